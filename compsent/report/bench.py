"""A benchmark as tables and as a JSON document."""

from typing import Any

from compsent.evaluation.bench.benchmark import Benchmark, CodecRow
from compsent.evaluation.bench.measurement import Speed
from compsent.report import comparison
from compsent.report.table import Column, Table

_AS_CLASSIFIER = ("accuracy", "accuracy_low", "accuracy_high", "macro_f1", "seconds")


def title(benchmark: Benchmark) -> str:
    """What was compressed."""
    payload = benchmark.payload
    if benchmark.evaluation:
        return f"{comparison.title(benchmark.evaluation)}; {payload.size:,} bytes"
    files = f" in {len(payload.blocks):,} files" if len(payload.blocks) > 1 else ""
    return f"{payload.name}: {payload.size:,} bytes{files}"


def figures(benchmark: Benchmark) -> list[dict[str, Any]]:
    """Each row's plain values, the same keys whatever was measured."""
    return [
        _figures(row) | {f"pareto_{plane}": plane in fronts for plane in row.trade_offs()}
        for row, fronts in zip(benchmark.rows, benchmark.fronts, strict=True)
    ]


def _figures(row: CodecRow) -> dict[str, Any]:
    found = row.measurement
    as_classifier = comparison.figures(row.result) if row.result else {}
    return {
        "backend": row.entry.name,
        "compressed_bytes": found and found.compressed_bytes,
        "ratio": row.ratio,
        "bits_per_character": row.bits_per_character,
        **_speed("compression", found.compression if found else None),
        **_speed("decompression", found.decompression if found else None),
        "peak_mb": found and found.peak_bytes / 1e6,
        "round_trip": bool(found and found.decompression),
        "cross_entropy": row.cross_entropy,
        **{key: as_classifier.get(key) for key in _AS_CLASSIFIER},
        "error": row.error,
    }


def _speed(name: str, speed: Speed | None) -> dict[str, Any]:
    return {
        f"{name}_mb_s": speed and speed.median,
        f"{name}_spread": speed and speed.spread,
        f"{name}_repeats": speed and len(speed.samples),
    }


def tables(benchmark: Benchmark) -> list[Table]:
    """The codecs as compressors and, on labelled text, as classifiers. The first is the CSV."""
    rows = figures(benchmark)
    shown = [
        Column("backend", "backend"),
        Column("ratio", "ratio", "{:.3f}", max),
        Column("bits_per_character", "bpc", "{:.3f}", min),
        Column("compression_mb_s", "compress", "{:,.2f}", max),
        Column("compression_spread", "", "±{:.0%}"),
        Column("decompression_mb_s", "decompress", "{:,.1f}", max),
        Column("decompression_spread", "", "±{:.0%}"),
        Column("peak_mb", "peak MB", "{:,.1f}"),
    ]
    hidden = [Column(key) for key in rows[0] if key not in {column.key for column in shown}]
    for row in rows:
        row["front"] = "c" * row["pareto_compression"] + "d" * row["pareto_decompression"]
    legend = [
        "bpc: bits per character. Speeds: median MB/s of input ± half the range.",
        "front: the Pareto front of ratio and compression (c) or decompression (d) speed.",
    ]
    columns = [*shown, Column("front", "front"), *hidden]
    first = Table(columns, rows, title(benchmark), legend + notes(benchmark))
    return [first, _as_classifiers(rows)] if benchmark.evaluation else [first]


def _as_classifiers(rows: list[dict[str, Any]]) -> Table:
    columns = [
        Column("backend", "backend"),
        Column("cross_entropy", "cross entropy", "{:.3f}", min),
        Column("accuracy", "accuracy", "{:.2%}", max),
        Column("accuracy_low", "95% interval", "{:.1%} - {accuracy_high:.1%}"),
        Column("seconds", "seconds", "{:.2f}"),
        Column("front", "front"),
    ]
    legend = [
        "cross entropy: bits per character of test documents, given their own class.",
        "front: the Pareto front of accuracy (a) and seconds.",
    ]
    marked = [row | {"front": "a" * row["pareto_accuracy"]} for row in rows]
    return Table(columns, marked, "As classifiers", legend)


def notes(benchmark: Benchmark) -> list[str]:
    """What a reader of any form of the result must know."""
    lines = [f"{failure.backend}: {failure.error}" for failure in benchmark.failures]
    if benchmark.evaluation:
        lines += [line for line in comparison.warnings(benchmark.evaluation) if line not in lines]
    measured = [(row.entry.name, row.measurement) for row in benchmark.rows if row.measurement]
    if one_way := [name for name, found in measured if not found.decompression]:
        lines.append(f"No decompress, so the round trip is not verified: {', '.join(one_way)}.")
    if len(one_way) < len(measured):
        lines.append("The round trip was verified for every row with a decompression speed.")
    return lines


def document(benchmark: Benchmark) -> dict[str, Any]:
    """Every figure, for `--format json`."""
    payload, entries = benchmark.payload, [row.entry for row in benchmark.rows]
    return {
        "data": {
            "name": payload.name,
            "blocks": len(payload.blocks),
            "bytes": payload.size,
            "characters": payload.characters,
            "sha256": payload.sha256,
        },
        **(comparison.provenance(benchmark.evaluation) if benchmark.evaluation else {}),
        "versions": comparison.versions(entries),
        "results": [
            row | {"options": entry.estimator.options}
            for row, entry in zip(figures(benchmark), entries, strict=True)
        ],
        "notes": notes(benchmark),
    }

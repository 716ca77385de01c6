"""A benchmark as tables and as a JSON document."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from compsent.evaluation.bench.benchmark import Benchmark, CodecRow
from compsent.evaluation.bench.measurement import Measurement, Speed
from compsent.evaluation.bench.payload import Payload
from compsent.report import captions, comparison_records
from compsent.report.table import Column, RateColumn, Table

_AS_CLASSIFIER = ("accuracy", "accuracy_low", "accuracy_high", "macro_f1", "seconds")
_BUSY_BELOW = 0.8  # of the time on the clock that was CPU time
_BUSY = (
    "The machine was too busy to trust the clock, or the codec waited for something; "
    "go by the CPU speeds of"
)
_MOST_FILES_SHOWN = 50
_MARKS = {"dictionary": "dictionary", "code_length_only": "code length", "busy": "busy"}
_COLUMNS = {
    column.key: column
    for column in (
        Column("backend", "backend"),
        Column("level_shown", "level"),
        Column("ratio", "ratio", "{:.3f}", max),
        Column("bits_per_character", "bpc", "{:.3f}", min),
        RateColumn("compression_mb_s", "compress", "{:,.2f}", max),
        Column("compression_spread", "", "±{:.0%}"),
        RateColumn("compression_cpu_mb_s", "CPU", "{:,.2f}", max),
        RateColumn("decompression_mb_s", "decompress", "{:,.1f}", max),
        Column("decompression_spread", "", "±{:.0%}"),
        RateColumn("decompression_cpu_mb_s", "CPU", "{:,.1f}", max),
        Column("peak_mb", "peak MB", "{:,.1f}"),
        Column("front", "front"),
    )
}
_OF_A_FILE = (
    "backend",
    "level_shown",
    "ratio",
    "bits_per_character",
    "compression_mb_s",
    "decompression_mb_s",
)


def title(benchmark: Benchmark) -> str:
    """What was compressed."""
    payload = benchmark.payload
    what, blocks = f"{payload.size:,} bytes", len(payload.blocks)
    if payload.records or blocks > 1:
        what += f" in {blocks:,} {'records' if payload.records else 'files'}"
    if benchmark.evaluation:
        return f"{captions.title(benchmark.evaluation)}; {what}"
    return f"{payload.name}: {what}"


def figures(benchmark: Benchmark) -> list[dict[str, Any]]:
    """Each row's plain values, the same keys whatever was measured."""
    return [
        _figures(row) | {f"pareto_{plane}": plane in fronts for plane in row.trade_offs()}
        for row, fronts in zip(benchmark.rows, benchmark.fronts, strict=True)
    ]


def _figures(row: CodecRow) -> dict[str, Any]:
    found = row.measurement
    as_classifier = comparison_records.figures(row.result) if row.result else {}
    return {
        "backend": row.entry.name,
        "level": row.entry.estimator.options.get("level"),
        "compressed_bytes": found and sum(found.sizes),
        "ratio": row.ratio,
        "bits_per_character": row.bits_per_character,
        **_speed("compression", found.compression if found else None),
        **_speed("decompression", found.decompression if found else None),
        "peak_mb": found and found.peak_bytes / 1e6,
        "round_trip": bool(found and found.decompression),
        "cross_entropy": row.cross_entropy,
        **{key: as_classifier.get(key) for key in _AS_CLASSIFIER},
        "error": row.error,
        "code_length_only": found and found.lengths_only,
        "dictionary": found and found.has_dictionary,
        "busy": found and _is_busy(found),
    }


def _is_busy(found: Measurement) -> bool:
    speeds = filter(None, (found.compression, found.decompression))
    return any(speed.cpu_share < _BUSY_BELOW for speed in speeds)


def by_file(payload: Payload, row: CodecRow) -> list[dict[str, Any]]:
    """The row's figures for each file or corpus."""
    if not (found := row.measurement):
        return []
    back = found.decompression
    return [
        {
            "data": portion.name,
            "backend": row.entry.name,
            "level": row.entry.estimator.options.get("level"),
            "bytes": portion.size,
            "compressed_bytes": size,
            "ratio": portion.size / size if size else None,
            "bits_per_character": 8 * size / portion.characters if portion.size else None,
            "compression_mb_s": found.compression.by_portion[number],
            "decompression_mb_s": back and back.by_portion[number],
        }
        for number, (portion, size) in enumerate(zip(payload.portions, found.sizes, strict=True))
    ]


def _speed(name: str, speed: Speed | None) -> dict[str, Any]:
    return {
        f"{name}_mb_s": speed and speed.median,
        f"{name}_spread": speed and speed.spread,
        f"{name}_repeats": speed and len(speed.samples),
        f"{name}_cpu_mb_s": speed and speed.cpu,
    }


def tables(benchmark: Benchmark) -> list[Table]:
    """The codecs as compressors; then as classifiers, or on each of a few files."""
    rows, first = figures(benchmark), _as_compressors(benchmark)
    if benchmark.evaluation:
        return [first, _as_classifiers(rows)]
    if not 1 < len(benchmark.payload.portions) <= _MOST_FILES_SHOWN:
        return [first]
    # The best of a column that spans several files would mean nothing.
    columns = [Column("data", "data"), *(replace(_COLUMNS[key], best=None) for key in _OF_A_FILE)]
    return [first, Table(columns, _file_rows(benchmark), "By file")]


def flat_table(benchmark: Benchmark) -> Table:
    """For CSV: each codec's totals and then, with its name under `data`, each of several files."""
    totals = _as_compressors(benchmark)
    keys = [key for key in totals.rows[0] if key != "level_shown"]
    rows = [*totals.rows, *_file_rows(benchmark)]
    return Table([Column(key) for key in (*keys, "data")], rows, notes=totals.notes)


def _file_rows(benchmark: Benchmark) -> list[dict[str, Any]]:
    """File after file, if there are several."""
    payload, rows = benchmark.payload, benchmark.rows
    each = [[own | _level_shown(row) for own in by_file(payload, row)] for row in rows]
    together = zip(*filter(None, each), strict=True) if payload.portions[1:] else ()
    return [row for rows in together for row in rows]


def _level_shown(row: CodecRow) -> dict[str, str]:
    """The level or, for a context model, the order that plays its part."""
    options = row.entry.estimator.options
    order = f"order {options['order']}" if "order" in options else ""
    return {"level_shown": str(options.get("level", order))}


def _as_compressors(benchmark: Benchmark) -> Table:
    rows = figures(benchmark)
    for values, row in zip(rows, benchmark.rows, strict=True):
        front = "c" * values["pareto_compression"] + "d" * values["pareto_decompression"]
        marks = (mark for key, mark in _MARKS.items() if values[key])
        values |= _level_shown(row) | {"front": front, "marks": ", ".join(marks)}
    marked = any(values["marks"] for values in rows)
    legend = [
        "bpc: bits per character. Speeds: median MB/s of input ± half the range, then by CPU time.",
        "front: the Pareto front of ratio and compression (c) or decompression (d) speed.",
    ]
    columns = [*_COLUMNS.values(), Column("marks", "" if marked else None)]
    return Table(columns, rows, title(benchmark), legend + notes(benchmark))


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
        lines += [line for line in captions.warnings(benchmark.evaluation) if line not in lines]
    payload, rows = benchmark.payload, [row for row in figures(benchmark) if row["ratio"]]

    def say(about: Callable[[dict[str, Any]], bool], remark: str) -> None:
        if names := [row["backend"] for row in rows if about(row)]:
            lines.append(f"{remark}: {', '.join(names)}.")

    say(lambda row: row["busy"], _BUSY)
    if payload.dictionary:
        lines.append(
            f"The dictionary has {len(payload.dictionary):,} bytes, and was trained on "
            f"{payload.training_records:,} other records."
        )
        say(lambda row: not row["dictionary"], "Cannot use a dictionary, and measured without")
    say(lambda row: row["code_length_only"], "Code lengths only, with no bytes to decompress")
    say(
        lambda row: not (row["round_trip"] or row["code_length_only"]),
        "No decompress, so the round trip is not verified",
    )
    if any(row["round_trip"] for row in rows):
        lines.append("The round trip was verified for every row with a decompression speed.")
    if len(payload.portions) > _MOST_FILES_SHOWN:
        lines.append("--format csv and --format json have a row for each file.")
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
            "records": payload.records,
            "dictionary_bytes": len(payload.dictionary),
            "training_records": payload.training_records,
        },
        **(comparison_records.provenance(benchmark.evaluation) if benchmark.evaluation else {}),
        "versions": comparison_records.versions(entries),
        "results": [
            values | {"options": row.entry.estimator.options, "files": by_file(payload, row)}
            for values, row in zip(figures(benchmark), benchmark.rows, strict=True)
        ],
        "notes": notes(benchmark),
    }

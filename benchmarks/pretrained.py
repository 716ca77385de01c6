"""Write the tables of docs/pretrained.md, and the README's choice of backend.

It needs both pretrained plugins and sentence-transformers. The exit status is 1 if a target for
speed or size is missed.
"""

import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from benchmarks import harness, peers
from benchmarks.harness import COMPSENT, Target, run
from compsent.report.table import Column, Table

E5, MINILM = "intfloat/e5-small-v2", "Xenova/all-MiniLM-L6-v2"
MULTILINGUAL = "embed:model=sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
BACKENDS = ["mix", "embed", "mix+embed"]
PEERS = {"e5 + LR": E5, "MiniLM + LR": MINILM}
SAMPLES = Path("build/benchmarks")
DRAWS = 5

# What the README calls the data, the corpus, and the training documents a class.
CHOICES = [
    ("Tweets", "twitter", "all"),
    ("Sentences of film reviews", "rt_sentences", "all"),
    ("Product reviews", "amazon", "all"),
    ("Product reviews, 5 a class", "amazon", 5),
    ("Questions, 6 types", "trec", "all"),
    ("Bank queries, 77 intents", "banking77", "all"),
    ("Bank queries, 20 a class", "banking77", 20),
    ("Bank queries, 5 a class", "banking77", 5),
    ("Medical abstracts, 23 topics", "ohsumed", "all"),
]


def accuracies(
    data: Path, backends: list[str], shots: object, *options: object
) -> dict[str, float]:
    """Each backend's mean, in percent."""
    draws = ["--shots", shots, "--repeats", 1 if shots == "all" else DRAWS, *options]
    chosen = ["--backends", ",".join(backends), "--jobs", 1, "--format", "json"]
    cells = run(*COMPSENT, "study", data, *chosen, *draws).json["cells"]
    return {name: 100 * cell["mean"] for name, cell in zip(backends, cells, strict=True)}


def peer_accuracies(data: Path, shots: object) -> dict[str, float]:
    draws = shots, 1 if shots == "all" else DRAWS
    command = sys.executable, "-m", "benchmarks.encoders"
    return {name: 100 * run(*command, model, data, *draws).json for name, model in PEERS.items()}


def choice(corpora: Path) -> Table:
    """English data, beside the pretrained peers."""
    rows = []
    for title, name, shots in CHOICES:
        data = corpora / f"{name}.jsonl.gz"
        figures = accuracies(data, BACKENDS, shots) | peer_accuracies(data, shots)
        rows.append(_with_best({"data": f"{title} ({name})"}, figures))
    return _table(rows, {name: name for name in [*BACKENDS, *PEERS]})


def languages(corpora: Path) -> Table:
    """Samples of Chinese and Russian reviews, with the default and a multilingual encoder."""
    hotels = peers.read(corpora / "zh_hotels.jsonl.gz")[::4]
    phones = [
        {"text": row["text"], "label": "good" if row["rating"] > 3 else "bad", "fold": row["fold"]}
        for row in peers.read(corpora / "russian/phones.jsonl.gz")[::5]
    ]
    titles = {name: name for name in BACKENDS} | {
        MULTILINGUAL: "multilingual embed",
        f"mix+{MULTILINGUAL}": "mix+multilingual",
    }
    rows = []
    for title, data in {"Chinese": _saved("zh", hotels), "Russian": _saved("ru", phones)}.items():
        for shots, note in {"all": "", 5: ", 5 a class"}.items():
            rows.append(_with_best({"data": title + note}, accuracies(data, list(titles), shots)))
    return _table(rows, titles)


def few_sentences(corpora: Path) -> Table:
    """`lm` beside the others, with ten examples a class."""
    data, figures = corpora / "rt_sentences.jsonl.gz", {}
    for backends in (["lm"], ["ppmd", "mix", "embed"]):
        figures |= accuracies(data, backends, 10, "--test-size", 200)
    row = _with_best({"data": "rt_sentences, 10 a class"}, figures)
    return _table([row], {name: name for name in figures})


def embedding_cost(corpora: Path) -> Target:
    data = corpora / "banking77.jsonl.gz"
    ours = harness.compare(data, "mix+embed:cache=0", "--jobs", 1)
    theirs = run(sys.executable, "-m", "benchmarks.encoders", E5, data)
    peer = "sentence-transformers with the same encoder, and logistic regression"
    return Target("`mix+embed` on banking77, with no cache", ours.cpu, peer, theirs.cpu, 0.5)


def coding(corpora: Path) -> list[Target]:
    data, unit = corpora / "twitter.jsonl.gz", "bits a character"
    found = run(sys.executable, "-m", "benchmarks.language_model", data).json
    what, plain = "`lm:shards=1` on 100 tweets", "a plain forward pass for each class"
    return [
        Target(what, found["lm"], "`ppmd` after 450 tweets", found["ppmd"], 0.85, unit),
        Target(what, found["lm"], "the same in lower case", found["ppmd_lower"], 0.85, unit),
        Target(what, found["seconds"], plain, found["plain_seconds"], 0.2, "CPU s a tweet"),
    ]


def _saved(name: str, rows: list[dict[str, Any]]) -> Path:
    SAMPLES.mkdir(parents=True, exist_ok=True)
    path = SAMPLES / f"{name}.jsonl"
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows), encoding="utf-8")
    return path


def _with_best(row: dict[str, Any], figures: dict[str, float]) -> dict[str, Any]:
    best = round(max(figures.values()), 1)
    return row | figures | {"bold": [name for name in figures if round(figures[name], 1) == best]}


def _table(rows: list[dict[str, Any]], titles: dict[str, str]) -> Table:
    columns = (Column(key, title, "{:.1f}") for key, title in titles.items())
    return Table([Column("data", "data"), *columns], rows)


def _listed(targets: Iterable[Target]) -> str:
    return "".join(
        f"- {t.what}: {t.ours:.3g} {t.unit}, against {t.reference:.3g} for {t.against} "
        f"(ratio {t.ratio:.2f}).\n"
        for t in targets
    )


if __name__ == "__main__":
    corpora = harness.corpora_argument()
    harness.write_page(Path("README.md"), {"choice": choice(corpora).markdown()})
    targets = [embedding_cost(corpora), *coding(corpora)]
    parts = {
        "languages": languages(corpora).markdown(),
        "few": few_sentences(corpora).markdown(),
        "costs": _listed(targets) + f"\nMeasured on {harness.machine()}, with one thread.\n",
    }
    harness.write_page(Path("docs/pretrained.md"), parts)
    print(*targets, sep="\n")
    sys.exit(not all(target.met for target in targets))

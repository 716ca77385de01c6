"""Write the tables of docs/decisions.md: abstention, and the rule with few examples."""

from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import roc_auc_score

import compsent
from benchmarks import harness, peers
from benchmarks.inputs import FOLDER
from compsent.report.table import Column, Table

_PRECISION, _LEFT_OUT, _DRAWS = 0.97, 20, 3
_BACKENDS = "c,ck,fk,ppm,ppmd,zlib,bz2,lzma,zstd,brotli"  # margins keep their labels anyway


def abstention(corpora: Path) -> Table:
    """On banking77: coverage at a precision, and how well confidence tells unknown intents."""
    corpus = compsent.read_corpus(corpora / "banking77.jsonl.gz")
    train, test = corpus.side("train"), corpus.side("test")
    model = compsent.TextClassifier(precision=_PRECISION).fit(train.texts, train.labels)
    tested = compsent.evaluate(model, test).to_dict()
    rows: dict[str, dict[str, Any]] = {
        name: {"name": name, "coverage": _coverage(right, confidence, tested["precision"])}
        for name, (right, confidence) in _confidences(train, test).items()
    }
    for seed in range(_DRAWS):
        left_out = np.random.default_rng(seed).choice(list(train.classes), _LEFT_OUT, replace=False)
        fewer = train.take(np.flatnonzero(~np.isin(train.labels, left_out)).tolist())
        for name, (_, confidence) in _confidences(fewer, test).items():
            share = roc_auc_score(~np.isin(test.labels, left_out), confidence) / _DRAWS
            rows[name]["auroc"] = rows[name].get("auroc", 0) + share
    columns = [
        Column("name", "confidence"),
        Column("coverage", f"coverage at {tested['precision']:.2%}", "{:.1%}"),
        Column("auroc", "AUROC of unknown intents", "{:.3f}"),
    ]
    note = (
        f"With a target of {_PRECISION}, mix answers {tested['coverage']:.1%} of the test split, "
        f"at a precision of {tested['precision']:.2%}."
    )
    return Table(columns, list(rows.values()), notes=[note])


def _confidences(train: compsent.Corpus, test: compsent.Corpus) -> dict[str, tuple[Any, Any]]:
    """Whether each first choice is right, and the confidence in it."""
    ours = compsent.TextClassifier().fit(train.texts, train.labels)
    peer = peers.PEERS["both"]().fit(train.texts, train.labels)
    chances, margins = ours.predict_proba(test.texts), peer.decision_function(test.texts)
    right, peer_right = (ours.classes_[s.argmax(axis=1)] == test.labels for s in (chances, margins))
    second, first = np.sort(margins, axis=1)[:, -2:].T
    return {
        "mix: probability": (right, chances.max(axis=1)),
        "both TF-IDF: best margin": (peer_right, first),
        "both TF-IDF: lead over the second": (peer_right, first - second),
    }


def _coverage(right: Any, confidence: Any, precision: float) -> float:
    """With the best threshold, chosen on these very documents."""
    precisions = right[np.argsort(-confidence)].cumsum() / np.arange(1, len(right) + 1)
    return float((np.flatnonzero(precisions >= precision - 1e-12)[-1] + 1) / len(right))


def few_examples(corpora: Path) -> Table:
    """The learnt rule's gain over the best score, in points of accuracy, on the same draws."""
    data = [corpora / f"{name}.jsonl.gz" for name in ("amazon", "twitter", "trec")]
    options = "--backends", _BACKENDS, "--shots", "5,10", "--repeats", 20, "--test-size", 200
    command = *harness.COMPSENT, "study", *data, *options, "--journal", FOLDER / "journal"
    learnt, best = (
        harness.run(*command, "--rule", rule, "--format", "json") for rule in ("learnt", "best")
    )
    gains: dict[str, list[float]] = {}
    for one, other in zip(learnt.json["cells"], best.json["cells"], strict=True):
        gains.setdefault(one["backend"], []).append(100 * (one["mean"] - other["mean"]))
    rows = [
        {"of": title} | {backend: summary(own) for backend, own in gains.items()}
        for title, summary in (("mean", np.mean), ("worst", min))
    ]
    return Table([Column("of", "gain"), *(Column(b, b, "{:+.1f}") for b in gains)], rows)


if __name__ == "__main__":
    folder = harness.corpora_argument()
    for part in (abstention, few_examples):
        harness.write_page(Path("docs/decisions.md"), {part.__name__: part(folder).markdown()})

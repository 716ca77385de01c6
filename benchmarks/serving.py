"""`predict` on a large table, and `audit` on flipped labels. The peer needs cleanlab installed."""

import csv
import json
import random
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks import inputs, peers
from benchmarks.harness import COMPSENT, Target, main, run

FLIPPED = 0.05
SEEDS = (0, 1, 2)
FOUND_AT_LEAST = {"amazon": 0.72, "r8": 0.93}
_PREDICT_PROBA = """
import csv, sys, time, compsent
model = compsent.load(sys.argv[1])
texts = [row["text"] for row in csv.DictReader(open(sys.argv[2], encoding="utf-8", newline=""))]
began = time.process_time()
model.predict_proba(texts)
print(time.process_time() - began)
"""


def tickets(corpora: Path, count: int) -> Path:
    """A CSV file of five columns, with texts drawn from banking77."""
    texts = [row["text"] for row in peers.read(corpora / "banking77.jsonl.gz")]
    draw, path = random.Random(0), inputs.FOLDER / f"tickets-{count}.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "created", "customer", "text", "amount"])
        for n in range(count):
            customer, amount = f"c{draw.randrange(9999)}", f"{draw.random() * 100:.2f}"
            writer.writerow(
                [f"{n:07}", f"2026-03-{n % 28 + 1:02}", customer, draw.choice(texts), amount]
            )
    return path


def predicting(corpora: Path) -> Iterator[Target]:
    model, table = inputs.FOLDER / "banking77.model", tickets(corpora, 100_000)
    run(*COMPSENT, "train", corpora / "banking77.jsonl.gz", "--output", model)
    script = run(sys.executable, "-c", _PREDICT_PROBA, model, table, repeats=3)

    def predict(table: Path, suffix: str, *options: object):
        output = inputs.FOLDER / f"labelled.{suffix}"
        return run(
            *COMPSENT, "predict", model, table, "--keep", "all", "--top", 3, "-o", output, *options
        )

    what = "predict --keep all --top 3, 100,000 rows"
    alone = {
        suffix: predict(table, suffix, "--jobs", 1)
        for suffix in ("csv", "jsonl", "parquet", "xlsx")
    }
    shared = predict(table, "csv")
    for name, cost in (alone | {"csv, all cores": shared}).items():
        yield Target(f"{what} to {name}", cost.cpu, "a script of predict_proba", script.cpu, 1.5)
        yield Target(f"{what} to {name}", cost.cpu, "that call alone", script.json, 1.5)
    large = tickets(corpora, 500_000)
    one, every = predict(large, "csv", "--jobs", 1), predict(large, "csv")
    yield Target("500,000 rows", one.megabytes, "100,000", alone["csv"].megabytes, 1.2, "MB")
    yield Target("500,000 rows on all cores", every.wall, "on one", one.wall, 0.9, "s")


def flipped(corpora: Path, name: str, seed: int) -> tuple[list[str], list[str], set[int]]:
    """Texts, labels of which some are now another class at random, and the positions of those."""
    rows, draw = peers.read(corpora / f"{name}.jsonl.gz"), random.Random(seed)
    labels = [row["label"] for row in rows]
    classes, wrong = sorted(set(labels)), draw.sample(range(len(rows)), round(FLIPPED * len(rows)))
    for row in wrong:
        labels[row] = draw.choice([label for label in classes if label != labels[row]])
    return [row["text"] for row in rows], labels, set(wrong)


def ranked_by_cleanlab(texts: list[str], labels: list[str]) -> list[list[int]]:
    """By each of its two usual scores, from word and character TF-IDF with logistic regression."""
    from cleanlab.rank import get_label_quality_scores
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import StratifiedKFold, cross_val_predict
    from sklearn.pipeline import make_union

    features = make_union(
        TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True),
        TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True),
    ).fit_transform(texts)
    targets = np.unique(labels, return_inverse=True)[1]
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    chances = cross_val_predict(
        LogisticRegression(), features, targets, cv=folds, method="predict_proba"
    )
    return [
        np.argsort(get_label_quality_scores(targets, chances, method=method)).tolist()
        for method in ("self_confidence", "normalized_margin")
    ]


def ranked_by_audit(texts: list[str], labels: list[str], name: str) -> list[int]:
    path = inputs.FOLDER / f"flipped-{name}.jsonl"  # a journal knows a run by its command alone
    rows = (json.dumps({"text": t, "label": label}) for t, label in zip(texts, labels, strict=True))
    path.write_text("\n".join(rows))
    lines = run(*COMPSENT, "audit", path, "--format", "json").output.splitlines()
    return [json.loads(line)["document"] for line in lines]


def auditing(corpora: Path) -> Iterator[Target]:
    for name, least in FOUND_AT_LEAST.items():
        missed = []
        for seed in SEEDS:
            texts, labels, wrong = flipped(corpora, name, seed)
            audited = ranked_by_audit(texts, labels, f"{name}-{seed}")
            rankings = [audited, *ranked_by_cleanlab(texts, labels)]
            missed.append([len(wrong - set(r[: len(wrong)])) / len(wrong) for r in rankings])
        ours, *theirs = np.mean(missed, axis=0)
        what = f"flipped labels of {name} outside audit's top 5%"
        yield Target(what, ours, "the aim", 1 - least, 1, "of 1")
        yield Target(what, ours, "cleanlab's better score", min(theirs), 1, "of 1")


def targets(corpora: Path) -> Iterator[Target]:
    inputs.FOLDER.mkdir(parents=True, exist_ok=True)
    yield from predicting(corpora)
    yield from auditing(corpora)


if __name__ == "__main__":
    main(targets)

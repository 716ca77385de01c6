"""Inputs cut from the corpora, kept in build/benchmarks."""

import gzip
import json
import random
from collections import Counter
from pathlib import Path
from typing import Any

from benchmarks import peers

FOLDER = Path("build/benchmarks")


def _write(name: str, rows: list[dict[str, Any]]) -> Path:
    FOLDER.mkdir(parents=True, exist_ok=True)
    path = FOLDER / f"{name}.jsonl.gz"
    with gzip.open(path, "wt", encoding="utf-8", compresslevel=1) as file:
        file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    return path


def sample(corpora: Path, name: str, *, train: int | None, test: int) -> Path:
    """A seeded draw from a corpus, split in two. `train=None` trains on all that is left."""
    stem = f"{Path(name).name}-{train or 'rest'}-{test}"
    if (FOLDER / f"{stem}.jsonl.gz").exists():
        return FOLDER / f"{stem}.jsonl.gz"
    rows = peers.read(corpora / f"{name}.jsonl.gz")
    random.Random(0).shuffle(rows)
    return _write(
        stem,
        [
            {
                "text": row["text"],
                "label": row.get("label") or ("pos" if int(row["rating"]) >= 8 else "neg"),
                "split": "test" if number < test else "train",
            }
            for number, row in enumerate(rows[: train and train + test])
        ],
    )


def huge_document(corpora: Path) -> Path:
    """One line of 10 MB: imdb50k reviews end to end."""
    path = FOLDER / "huge.txt"
    if not path.exists():
        FOLDER.mkdir(parents=True, exist_ok=True)
        text = " ".join(row["text"] for row in peers.read(corpora / "imdb50k.jsonl.gz")[:9000])
        path.write_text(" ".join(text.split())[:10_000_000] + "\n", encoding="utf-8")
    return path


def shots(corpus: Path, each: int, seed: int) -> Path:
    """A corpus with a split, but only this many training documents of each class."""
    rows, seen = peers.read(corpus), Counter[tuple[str, str]]()
    random.Random(seed).shuffle(rows)
    kept = []
    for row in rows:
        seen[row["split"], row["label"]] += 1
        if row["split"] == "test" or seen["train", row["label"]] <= each:
            kept.append(row)
    return _write(f"{corpus.name.split('.')[0]}-{each}-shots-{seed}", kept)


def against_the_rest(corpus: Path, count: int) -> list[Path]:
    """A corpus of two classes for each of `count` classes, from the largest to the smallest."""
    rows = peers.read(corpus)
    classes = [label for label, _ in Counter(row["label"] for row in rows).most_common()]
    return [
        _write(
            f"{corpus.name.split('.')[0]}-{label}",
            [row | {"label": "yes" if row["label"] == label else "no"} for row in rows],
        )
        for label in (classes[n * (len(classes) - 1) // (count - 1)] for n in range(count))
    ]


def thousand_classes(corpora: Path) -> Path:
    """10,000 training texts: goemotions comments, each with two of its class's six rare words."""
    texts = [row["text"] for row in peers.read(corpora / "goemotions.jsonl.gz")]
    words = [word for word, _ in Counter(" ".join(texts).lower().split()).most_common()]
    chance, rare = random.Random(0), [word for word in words[2000:] if word.isalpha()][:6000]
    own = [chance.sample(rare, 6) for _ in range(1000)]
    rows = [
        {
            "text": " ".join([text, *chance.sample(own[number % 1000], 2)]),
            "label": f"class{number % 1000}",
            "split": "train" if number < 10_000 else "test",
        }
        for number, text in enumerate(texts[:11_000])
    ]
    return _write("thousand", rows)

"""Inputs cut from the corpora, kept in build/benchmarks."""

import gzip
import json
import random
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

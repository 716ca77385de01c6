"""The one reader."""

import gzip
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from compsent.corpus.documents import Corpus
from compsent.corpus.records import spell
from compsent.errors import InputError


def read_corpus(
    source: Any = None,
    labels: Iterable[object] | None = None,
    *,
    text_column: str | None = None,
    label_column: str | None = None,
    second_label_column: str | None = None,
    encoding: str | None = None,
    scale: int | None = None,
    source_scale: int | None = None,
    keep_labels: str | Iterable[object] | None = None,
    where: str | Iterable[str] | None = None,
    labelled: bool = True,
    like: Corpus | None = None,
) -> Corpus:
    """Read JSON Lines, the demo corpus, or texts with their labels."""
    if labels is not None:
        return Corpus(list(source), [spell(label) for label in labels])
    if keep_labels or where:
        raise InputError("--labels and --where are not supported yet")
    demo = source in (None, "demo")
    path = Path(__file__).with_name("demo.jsonl") if demo else Path(source)
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    rows = [json.loads(line) for line in data.decode(encoding or "utf-8").split("\n") if line]
    columns = {key: [spell(row.get(key)) for row in rows] for key in rows[0]}
    stars = columns.get("rating") or columns.get("stars")
    ratings = [float(star) for star in stars] if stars else None
    found = columns.get(label_column or "label") or stars or []
    if scale and ratings:
        source_scale = source_scale or (10 if max(ratings) > 5 else 5)
        tops = {2: (7,), 3: (6, 8), 5: (3, 5, 7, 8)}[scale]
        found = [str(1 + sum(r * 10 / source_scale > top for top in tops)) for r in ratings]
    return Corpus(
        columns[text_column or "text"],
        found,
        name="the built-in demo corpus (model-written, model-labelled)" if demo else path.name,
        folds=columns.get("fold"),
        split=columns.get("split"),
        ratings=ratings,
        second_labels=columns[second_label_column] if second_label_column else None,
        columns=columns,
    )

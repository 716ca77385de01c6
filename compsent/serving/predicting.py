"""`compsent.predict`: a table goes in, and comes out with a model's labels."""

import os
from collections.abc import Iterable, Sequence
from typing import Any

from compsent.corpus.cells import as_strings
from compsent.corpus.streaming import open_rows
from compsent.files import PathLike, check_outputs
from compsent.report.records import check_suffix
from compsent.report.writing.blocks import Block, joined
from compsent.serving.labelling import Labelling
from compsent.storage.models import classifier_of


def predict(
    model: Any,
    data: Any,
    output: PathLike | None = None,
    *,
    keep: str | Iterable[str | int] | None = None,
    top: int | None = None,
    text_column: str | int | Sequence[str | int] | None = None,
    encoding: str | None = None,
    jobs: int | None = None,
) -> Block:
    """Label every row of `data`. The keywords are the options of `compsent predict`.

    `model` is a model file or a fitted `TextClassifier`. `data` is a path, a frame or a list.
    Returns a list of cells for each column, ready for a data frame. With `output`, the rows are
    streamed to that file instead, and the result is empty.
    """
    check_suffix(output)
    check_outputs([output], [path for path in (model, data) if isinstance(path, str | os.PathLike)])
    classifier = classifier_of(model)
    trained_on = classifier.text_columns
    with open_rows(data, text_column=text_column, trained_on=trained_on, encoding=encoding) as rows:
        labelling = Labelling(classifier, rows, columns_to_keep(keep), top, jobs)
        if output is None:
            return joined(labelling.blocks(nested=False))
        labelling.write(output)
        return {}


def columns_to_keep(keep: str | Iterable[str | int] | None) -> list[str]:
    """From `"id,date"`, or from a list."""
    return [name.strip() for name in keep.split(",")] if isinstance(keep, str) else as_strings(keep)

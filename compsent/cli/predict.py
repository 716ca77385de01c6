"""compsent predict"""

import os
import select
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Annotated, Literal

import typer

from compsent.cli.output import blaming, note
from compsent.cli.reading import EncodingOption, TextColumnOption
from compsent.corpus import stream_rows
from compsent.errors import InputError

ModelArgument = Annotated[Path, typer.Argument(metavar="MODEL", help="From `compsent train`.")]

_BATCH_TEXTS, _BATCH_CHARACTERS = 10_000, 2_000_000


def predict(
    model: ModelArgument,
    file: Annotated[
        str | None,
        typer.Argument(metavar="[FILE|-]", help="Texts to classify. Standard input by default."),
    ] = None,
    text: Annotated[
        list[str] | None, typer.Option(help="A text to classify. May be repeated.")
    ] = None,
    text_column: TextColumnOption = None,
    encoding: EncodingOption = None,
    format: Annotated[
        Literal["table", "json", "csv"], typer.Option(help="How to print results.")
    ] = "table",
) -> None:
    """Classify texts: one row out for each row in, in order."""
    from compsent.report import predictions, records
    from compsent.storage import model_file

    if text and file:
        raise InputError("give either FILE or --text, not both")
    classifier = model_file.load(model)
    files: deque[str] = deque()  # of a folder's texts that are read, and not yet printed

    def read() -> Iterator[str]:
        for row in stream_rows(
            file or "-",
            text_column=text_column,
            trained_on=classifier.text_columns,
            encoding=encoding,
            note=note,
        ):
            if row.file:
                files.append(row.file)
            yield row.text

    texts = text or read()
    is_piped = not text and file in (None, "-") and os.name == "posix"

    def classified() -> Iterator[records.Record]:
        for batch in _batches(texts, _input_has_paused if is_piped else lambda: False):
            with blaming(type(classifier.estimator).__name__):
                found = classifier.classify(batch)
            for record in predictions.records(classifier, found):
                yield record | {"file": files.popleft()} if files else record
            sys.stdout.flush()

    writers = {"json": records.json_lines, "csv": records.csv_lines}
    lines = (
        writers[format](classified()) if format in writers else map(predictions.line, classified())
    )
    sys.stdout.writelines(lines)


def _batches(texts: Iterable[str], has_paused: Callable[[], bool]) -> Iterator[list[str]]:
    """Bounded batches. One ends early where the sender may be waiting for its answer."""
    batch: list[str] = []
    size = 0
    for text in texts:
        batch.append(text)
        size += len(text)
        if len(batch) >= _BATCH_TEXTS or size >= _BATCH_CHARACTERS or has_paused():
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _input_has_paused() -> bool:
    return not select.select([sys.stdin], [], [], 0)[0]

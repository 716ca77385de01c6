"""compsent predict"""

import select
import sys
from collections.abc import Generator
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from compsent.cli.evaluating import JobsOption
from compsent.cli.output import OutputOption, blaming, check_output, note
from compsent.cli.reading import EncodingOption, TextColumnOption
from compsent.corpus.streaming import open_rows
from compsent.errors import InputError

if TYPE_CHECKING:
    from compsent.serving.labelling import Labelling

ModelArgument = Annotated[Path, typer.Argument(metavar="MODEL", help="From `compsent train`.")]


def predict(
    model: ModelArgument,
    file: Annotated[
        str | None,
        typer.Argument(metavar="[FILE|-]", help="Texts to classify. Standard input by default."),
    ] = None,
    text: Annotated[
        list[str] | None, typer.Option(help="A text to classify. May be repeated.")
    ] = None,
    keep: Annotated[
        str | None,
        typer.Option(metavar="all|COL,COL", help="Give back these columns, with a label added."),
    ] = None,
    top: Annotated[
        int | None, typer.Option(metavar="K", help="Give only the K likeliest classes.")
    ] = None,
    output: OutputOption = None,
    text_column: TextColumnOption = None,
    encoding: EncodingOption = None,
    format: Annotated[
        Literal["table", "json", "csv"] | None,
        typer.Option(help="How to print results. By default table, or csv with --keep."),
    ] = None,
    jobs: JobsOption = None,
) -> None:
    """Classify texts: one row out for each row in, in order."""
    from compsent.cli.predicting_time import timed_labelling
    from compsent.report.predictions import MOST_CLASSES_SHOWN
    from compsent.serving.labelling import Labelling
    from compsent.serving.predicting import columns_to_keep
    from compsent.storage import model_file

    if text and file:
        raise InputError("give either FILE or --text, not both")
    source = None if text else file or "-"
    check_output(output, format, [model, source])
    format = format or ("csv" if keep else "table")
    if format == "table" and keep:
        raise InputError("--keep needs columns to fill; give --format csv or json")
    if format == "table" and not output and top is None:
        top = MOST_CLASSES_SHOWN
    classifier = model_file.load(model)
    backend = type(classifier.estimator).__name__
    has_paused = _input_has_paused if source == "-" else lambda: False
    opened = partial(
        open_rows,
        source or text,
        text_column=text_column if source else None,
        trained_on=classifier.text_columns if source else (),
        encoding=encoding,
    )
    with opened(note=note if source else lambda line: None) as rows, ExitStack() as timing:
        labelling = Labelling(classifier, rows, columns_to_keep(keep), top, jobs, note, has_paused)
        timing.enter_context(
            timed_labelling(labelling, classifier.estimator, source, opened, prints=not output)
        )
        if output:
            with blaming(backend):
                labelling.write(output)
            note(f"Wrote {output}.")
            return
        exact = bool(keep) and not sys.stdout.isatty()
        with closing(_chunks(labelling, format, backend, exact=exact)) as chunks:
            for chunk in chunks:
                print(chunk, end="", flush=True)


def _chunks(
    labelling: "Labelling", format: str, backend: str, *, exact: bool
) -> Generator[str, None, None]:
    from compsent.report import predictions, records
    from compsent.report.writing.blocks import rows_of

    with blaming(backend), closing(labelling.blocks(nested=format != "csv")) as blocks:
        if format == "table":
            yield from ("".join(map(predictions.line, rows_of(block))) for block in blocks)
        else:
            format, regular = format.replace("json", "jsonl"), labelling.is_regular
            yield from records.text_chunks(format, blocks, regular=regular, note=note, exact=exact)


def _input_has_paused() -> bool:
    if sys.platform == "win32":  # where select takes only sockets
        import _winapi
        import msvcrt

        try:
            return not _winapi.PeekNamedPipe(msvcrt.get_osfhandle(sys.stdin.fileno()))[0]
        except OSError:  # it is no pipe
            return sys.stdin.isatty()
    return not select.select([sys.stdin], [], [], 0)[0]

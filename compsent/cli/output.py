"""Results go to standard output; notes go to standard error."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from compsent.errors import InputError, describe
from compsent.files import check_outputs
from compsent.report.escaping import printable, to_json
from compsent.report.table import Table


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"
    MARKDOWN = "markdown"
    LATEX = "latex"


FormatOption = Annotated[Format, typer.Option(case_sensitive=False, help="How to print results.")]


OutputOption = Annotated[
    Path | None,
    typer.Option(
        "--output", "-o", metavar="FILE", help="Write .csv, .tsv, .jsonl, .json, .parquet or .xlsx."
    ),
]


def check_output(output: Path | None, format: str | None, inputs: list[Path | str | None]) -> None:
    """Refuse, before the work, a file that cannot be written as asked."""
    from compsent.report.records import check_suffix, format_of

    check_suffix(output)
    if output and format and not format_of(output).startswith(format):
        raise InputError(f"the suffix of {output} sets its format; drop --format {format}")
    check_outputs([output], inputs)


def note(*lines: str) -> None:
    """Tell the user something that is not a result."""
    for line in lines:
        print(printable(line), file=sys.stderr)


@contextmanager
def blaming(backend: str) -> Iterator[None]:
    """Turn a backend's exception into one line and exit status 1."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        note(f"error: {backend} failed: {describe(error)}")
        raise typer.Exit(1) from None


def show(format: Format, document: object, *tables: Table) -> None:
    """Print a result: `document` as JSON, the first table as CSV, or else all the tables."""
    if format is Format.JSON:
        print(to_json(document, indent=2))
    elif format is Format.CSV:
        sys.stdout.write(tables[0].csv())
        note(*tables[0].notes)
    elif format is Format.MARKDOWN:
        sys.stdout.write("\n".join(table.markdown() for table in tables))
    elif format is Format.LATEX:
        sys.stdout.write("\n".join(table.latex() for table in tables))
    else:
        print("\n\n".join(table.text(terminal=sys.stdout.isatty()) for table in tables))

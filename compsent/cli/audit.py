"""compsent audit"""

import sys
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from compsent.cli.evaluating import Folding, Training, Working, finish
from compsent.cli.groups import with_groups
from compsent.cli.output import OutputOption, blaming, check_output, note
from compsent.cli.reading import Reading
from compsent.report.table import Column, Table

_ROWS_SHOWN = 20
_TEXT_SHOWN = 120  # characters
_COLUMNS = (
    Column("place", "place"),
    Column("label", "label"),
    Column("labels", "labels"),
    Column("suggested", "suggested"),
    Column("probability", "p", "{:.3f}"),
    Column("margin", "margin", "{:.3f}"),
    Column("backends_against", "against", "{}"),
    Column("evidence", "evidence"),
    Column("text", "text"),
)


@with_groups
def audit(
    data: Annotated[str, typer.Argument(metavar="DATA", help="Labelled texts.")],
    *,
    backends: Annotated[
        str,
        typer.Option(
            "--backends", "--backend", "-b", metavar="A,B", help="With several, they vote."
        ),
    ] = "mix",
    unlabelled: Annotated[
        str | None, typer.Option(metavar="FILE", help="Pick texts to label next from this.")
    ] = None,
    top: Annotated[int | None, typer.Option(metavar="N", min=1, help="How many to list.")] = None,
    output: OutputOption = None,
    format: Annotated[
        Literal["table", "json", "csv"] | None, typer.Option(help="How to print results.")
    ] = None,
    folding: Folding,
    training: Training,
    reading: Reading,
    working: Working,
) -> None:
    """List the labels that are likeliest to be wrong, or the texts to label next."""
    from compsent.auditing.cross_validation import cross_validate
    from compsent.auditing.listing import list_suspects
    from compsent.auditing.next_texts import DEFAULT_COUNT, list_next_texts
    from compsent.evaluation.entries import entries

    method = training.method()
    rows = entries(backends, paper=method.paper)
    files = [file for row in rows for file in row.estimator.files.values()]
    check_output(output, format, [data, unlabelled, *files])
    corpus = reading.read(data)
    if unlabelled:
        texts_only = Reading(reading.text_column, encoding=reading.encoding)
        pool = texts_only.read(unlabelled, labelled=False, label_column=False, like=corpus)
        with blaming(backends):
            found = list_next_texts(corpus, pool, rows, method, top or DEFAULT_COUNT)
        _show(found, output, format, [])
        return
    with working.resources() as resources:
        evaluation = cross_validate(corpus, rows, method, resources, **vars(folding))
    if evaluation.results and not evaluation.interrupted:
        is_table = not output and format in (None, "table")
        with blaming(evaluation.results[0].backend):
            found = list_suspects(evaluation, top or (_ROWS_SHOWN if is_table else None), note)
        notes = ["p: the probability of the label, from models that had not seen the document."]
        _show(found, output, format, [*notes, "--top lists more, and --output writes them all."])
    finish(evaluation)


def _show(
    found: list[dict[str, Any]], output: Path | None, format: str | None, notes: list[str]
) -> None:
    from compsent.report import records

    if output:
        records.write_records(output, found)
        note(f"Wrote {output}.")
    elif format in ("json", "csv"):
        format, exact = format.replace("json", "jsonl"), not sys.stdout.isatty()
        blocks = records.blocks_of(found, format) if found else []
        sys.stdout.writelines(
            records.text_chunks(format, blocks, regular=True, note=note, exact=exact)
        )
    elif found:
        rows = [{key: _brief(value) for key, value in record.items()} for record in found]
        hidden = {"backends_against"} if all(r.get("backends_against") == 1 for r in rows) else ()
        columns = [c for c in _COLUMNS if c.key in rows[0] and c.key not in hidden]
        print(Table(columns, rows, notes=notes).text(terminal=sys.stdout.isatty()))


def _brief(value: object) -> object:
    if isinstance(value, list):
        return ", ".join(value)
    if not isinstance(value, str):
        return value
    text = " ".join(value.split())
    return text if len(text) <= _TEXT_SHOWN else f"{text[: _TEXT_SHOWN - 3]}..."

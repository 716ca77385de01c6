"""compsent study"""

import shlex
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from compsent.cli.evaluating import Folding, SchemeOption, Training, TuneOption, Working
from compsent.cli.groups import with_groups
from compsent.cli.output import Format, FormatOption, note, show
from compsent.cli.reading import Reading
from compsent.cli.reporting import Reporting


@with_groups
def study(
    context: typer.Context,
    data: Annotated[
        list[str],
        typer.Argument(
            metavar="DATA...", help="Corpora, each by itself, or a study in a .toml file."
        ),
    ],
    backends: Annotated[
        str | None,
        typer.Option(
            "--backends",
            "-b",
            metavar="A,B:OPTION=VALUE",
            help="As in compare. ppmd,zlib,fk by default.",
        ),
    ] = None,
    *,
    shots: Annotated[
        str | None,
        typer.Option(metavar="5,20,all", help="Training documents a class. all by default."),
    ] = None,
    repeats: Annotated[
        int | None,
        typer.Option(metavar="N", help="Draws, or cross-validations, for each cell. 1 by default."),
    ] = None,
    test_size: Annotated[
        int | None, typer.Option(metavar="N", help="Test on this many documents a run, at most.")
    ] = None,
    tune: TuneOption = False,
    folding: Folding,
    training: Training,
    reading: Reading,
    scheme: SchemeOption = "or",
    folder: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Where a study file's corpora are. Beside it by default."),
    ] = None,
    working: Working,
    format: FormatOption = Format.TABLE,
    draws: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write which documents each run used, as a table."),
    ] = None,
    reporting: Reporting,
) -> None:
    """Evaluate backends on many corpora, training sizes and repeated draws."""
    from compsent.evaluation.study.datasets import Dataset
    from compsent.evaluation.study.design import design_study
    from compsent.report import study as reports
    from compsent.report import study_records
    from compsent.report.records import write_records

    options: dict[str, Any] = {
        "backends": backends,
        "shots": shots,
        "repeats": repeats,
        "test_size": test_size,
    }
    options |= {"tune": tune, "scheme": scheme} | vars(folding) | vars(training) | vars(reading)
    typed = {name: value for name, value in options.items() if _was_typed(context, name)}
    grid = design_study([Dataset(source) for source in data], typed, folder)
    reporting.check([*data, *grid.inputs], grid.entries, draws)
    quicker = "Quicker: a smaller --test-size, fewer --repeats, or --backends mix or fk."
    resumable = "" if working.journal else " With --journal DIR, a study can be resumed."
    with working.resources(quicker + resumable) as resources:
        grid.run(resources, note)
    tables = [reports.by_cell(grid)] if format is Format.CSV else reports.tables(grid)
    show(format, study_records.document(grid) if format is Format.JSON else None, *tables)
    if draws:
        write_records(draws, study_records.draw_records(grid))
    if reporting.report or reporting.plot:
        from compsent.report.page import study_page

        if reporting.report:
            command = shlex.join(["compsent", *sys.argv[1:]])
            study_page.write_report(grid, reporting.report, command)
        if reporting.plot and grid.cells != grid.failures:
            study_page.write_plot(grid, reporting.plot)
    if grid.interrupted:
        note("Interrupted. The cells that had finished are kept.")
        raise typer.Exit(130)
    if grid.failures:
        note(f"error: {len(grid.failures)} of {len(grid.cells)} cells failed; the notes say why")
        raise typer.Exit(1)


def _was_typed(context: typer.Context, option: str) -> bool:
    """A default must not outweigh a study file."""
    source = context.get_parameter_source(option)
    return source is not None and source.name != "DEFAULT"

"""The files of a study's `--report` and `--plot`."""

from compsent.errors import InputError
from compsent.evaluation.study.grid import StudyGrid
from compsent.files import PathLike, replacing
from compsent.report import study, study_records
from compsent.report.page import canvas, study_figures
from compsent.report.page.html import environment


def write_report(grid: StudyGrid, path: PathLike, command: str) -> None:
    """One page that needs no network and no script. `command` is what reproduces it."""
    page = (
        environment()
        .get_template("study.html")
        .render(
            tables=study.tables(grid),
            facts=study_records.document(grid),
            curves=study_figures.learning_curves(grid) if len(grid.sampling.shots) > 1 else [],
            diagrams=study_figures.critical_differences(grid),
            colours=study_figures.colours(grid),
            inline=canvas.inline,
            grid=grid,
            command=command,
        )
    )
    with replacing(path) as file:
        file.write(page.encode())


def write_plot(grid: StudyGrid, path: PathLike) -> None:
    """The learning curves, and then the critical-difference diagrams."""
    if not (panels := study_figures.main_panels(grid)):
        raise InputError(f"{path} is not written, as no cell has a result to draw")
    canvas.save(panels, path)

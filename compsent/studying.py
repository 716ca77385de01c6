"""`compsent.study`, and its result."""

import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from compsent.evaluation.entries import Backends
from compsent.evaluation.running import Resources
from compsent.evaluation.study.cells import Cell
from compsent.evaluation.study.datasets import Dataset
from compsent.evaluation.study.design import design_study
from compsent.evaluation.study.grid import StudyGrid
from compsent.files import PathLike, check_outputs
from compsent.report import study as reports
from compsent.report import study_records
from compsent.report.page.outputs import check_names

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False)
class Study:
    """What `study` found."""

    grid: StudyGrid
    call: str  # the Python that reproduces it
    inputs: list[Path]  # the files that it read, which no output may replace

    @property
    def cells(self) -> list[Cell]:
        """Each has `corpus`, `backend`, `shots`, `mean`, `sd`, `runs` and `error`."""
        return self.grid.cells

    @property
    def ranks(self) -> dict[str, float]:
        """Each backend's mean rank, over all corpora and sizes."""
        ranking = self.grid.ranking()
        return ranking.mean_ranks if ranking else {}

    def to_dict(self) -> dict[str, Any]:
        """The document of `compsent study --format json`."""
        return study_records.document(self.grid)

    def to_frame(self) -> "pd.DataFrame":
        """A pandas data frame with a row for each cell."""
        import pandas as pd

        return pd.DataFrame(map(reports.figures, self.cells))

    def to_latex(self) -> str:
        """The tables of `compsent study --format latex`."""
        return "\n".join(table.latex() for table in reports.tables(self.grid))

    def draws(self) -> list[dict[str, Any]]:
        """The records of `compsent study --draws`: which documents each run used."""
        return list(study_records.draw_records(self.grid))

    def report(self, path: PathLike) -> None:
        """Write the page of `compsent study --report`."""
        from compsent.report.page.study_page import write_report

        check_outputs([path], self.inputs)
        check_names(report=path)
        write_report(self.grid, path, self.call)

    def plot(self, path: PathLike) -> None:
        """Write the learning curves and critical-difference diagrams as .png, .svg or .pdf."""
        from compsent.report.page.study_page import write_plot

        check_outputs([path], self.inputs)
        check_names(plot=path)
        write_plot(self.grid, path)

    def __repr__(self) -> str:
        return "\n\n".join(table.text() for table in reports.tables(self.grid))


def study(
    corpora: Any,
    backends: Backends | None = None,
    *,
    shots: str | int | Iterable[str | int] | None = None,
    repeats: int | None = None,
    test_size: int | None = None,
    tune: bool | None = None,
    folds: int | None = None,
    seed: int | None = None,
    protocol: str | None = None,
    rule: str | None = None,
    clean: str | None = None,
    copies: str | None = None,
    case: str | None = None,
    positive: str | None = None,
    metric: str | None = None,
    scheme: str | None = None,
    folder: PathLike | None = None,
    jobs: int | None = None,
    client: Any = None,
    journal: PathLike | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Study:
    """Evaluate backends on several corpora and training sizes, as `compsent study` does.

    `corpora` is a study file, a corpus or a path, a list of those, or a mapping from names to
    them. The keywords are the command's options. None leaves one to the study file or the default.
    """
    said = {name: value for name, value in locals().items() if value is not None}
    for name in ("corpora", "folder", "jobs", "client", "journal", "progress"):
        said.pop(name, None)
    if not isinstance(corpora, Mapping | list | tuple):
        corpora = [corpora]
    if isinstance(corpora, Mapping):
        given = [Dataset(source, str(name)) for name, source in corpora.items()]
    else:
        given = [Dataset(source) for source in corpora]
    grid = design_study(given, said, folder)
    inputs = [Path(path).absolute() for own in given for path in own.paths]
    inputs += [Path(path).absolute() for path in grid.inputs]
    grid.run(Resources(jobs, client, progress, journal))
    named = ", ".join(repr(own.paths[0]) if own.paths else own.name or "corpus" for own in given)
    options = "".join(f", {name}={value!r}" for name, value in said.items())
    found = Study(grid, f"compsent.study([{named}]{options})", inputs)
    if grid.interrupted:
        raise KeyboardInterrupt(f"\n{found}")
    for cell in grid.failures:
        message = f"{cell.backend} failed on {cell.corpus}, {cell.shots} shots: {cell.error}"
        warnings.warn(message, RuntimeWarning, stacklevel=2)
    return found

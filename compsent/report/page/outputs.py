"""The files of `--report` and `--plot`. Jinja and Matplotlib load only when one is written."""

from pathlib import Path
from typing import TYPE_CHECKING

from compsent.errors import InputError
from compsent.files import PathLike, replacing

if TYPE_CHECKING:
    from compsent.evaluation.bench.benchmark import Benchmark
    from compsent.evaluation.compare import Evaluation


def check_names(report: PathLike | None = None, plot: PathLike | None = None) -> None:
    """Refuse a name that promises another format."""
    if report is not None and Path(report).suffix.lower() not in ("", ".html", ".htm"):
        raise InputError(f"{report}: a report is a web page; end its name in .html")
    if plot is not None and Path(plot).suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError(f"{plot}: a plot's name gives its format; end it in .png, .svg or .pdf")


def write_report(found: "Evaluation | Benchmark", path: PathLike, command: str) -> None:
    """Write the HTML page."""
    from compsent.report.page.html import page

    text = page(found, command)
    with replacing(path) as file:
        file.write(text.encode())


def write_plot(found: "Evaluation | Benchmark", path: PathLike) -> None:
    """Write the main figure."""
    from compsent.report.page.canvas import save
    from compsent.report.page.figures import Figures

    save(Figures(found).main(), path)

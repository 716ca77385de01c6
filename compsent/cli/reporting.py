"""The options that write a page or a figure."""

import shlex
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from compsent.files import PathLike, check_outputs
from compsent.report.page import outputs

if TYPE_CHECKING:
    from compsent.evaluation.bench.benchmark import Benchmark
    from compsent.evaluation.compare import Evaluation
    from compsent.evaluation.running import Entry


@dataclass(frozen=True)
class Reporting:
    report: Annotated[
        Path | None,
        typer.Option(metavar="FILE.html", help="Write a page of tables and charts."),
    ] = None
    plot: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write the main figure: .png, .svg or .pdf."),
    ] = None

    def check(
        self, data: Iterable[PathLike | None], rows: Sequence["Entry"], *others: Path | None
    ) -> None:
        """Before any work, refuse an output that cannot or must not be written, `others` too."""
        inputs = [*data, *(file for row in rows for file in row.estimator.files.values())]
        check_outputs([self.report, self.plot, *others], inputs)
        outputs.check_names(self.report, self.plot)

    def write(self, found: "Evaluation | Benchmark") -> None:
        if self.plot:
            outputs.write_plot(found, self.plot)
        if self.report:
            outputs.write_report(found, self.report, shlex.join(["compsent", *sys.argv[1:]]))

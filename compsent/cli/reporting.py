"""The options that say what to show of an evaluation, and which files to write."""

import shlex
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from compsent.cli.output import Format, show
from compsent.files import PathLike, check_outputs
from compsent.report.page import outputs
from compsent.report.table import Table

if TYPE_CHECKING:
    from compsent.evaluation.bench.benchmark import Benchmark
    from compsent.evaluation.compare import Evaluation
    from compsent.evaluation.entries import Entry

PredictionsOption = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE", help="Write each document's scores: .csv, .jsonl, .parquet, .xlsx."
    ),
]
AllMetricsOption = Annotated[
    bool, typer.Option("--all-metrics", help="Also show macro precision, recall and Wilcoxon's p.")
]
PerClassOption = Annotated[
    bool, typer.Option("--per-class", help="Show each class's precision, recall and F.")
]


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


def show_evaluation(
    format: Format,
    evaluation: "Evaluation",
    document: Callable[["Evaluation"], object],
    tables: list[Table],
    *,
    per_class: bool,
) -> None:
    """Print the document or the tables. As CSV, the table by class stands alone."""
    from compsent.report.comparison import by_class

    if per_class:
        tables = [*([] if format is Format.CSV else tables), by_class(evaluation)]
    show(format, document(evaluation) if format is Format.JSON else None, *tables)

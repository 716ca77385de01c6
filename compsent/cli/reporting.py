"""The options that say what to show of an evaluation, and which files to write."""

import shlex
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from compsent.cli.output import Format, FormatOption, show
from compsent.files import PathLike, check_outputs
from compsent.report.page import outputs
from compsent.report.table import Table

if TYPE_CHECKING:
    from compsent.evaluation.bench.benchmark import Benchmark
    from compsent.evaluation.compare import Evaluation
    from compsent.evaluation.entries import Entry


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


@dataclass(frozen=True)
class Showing:
    format: FormatOption = Format.TABLE
    all_metrics: Annotated[
        bool,
        typer.Option("--all-metrics", help="Also show macro precision, recall and Wilcoxon's p."),
    ] = False
    per_class: Annotated[
        bool, typer.Option("--per-class", help="Show each class's precision, recall and F.")
    ] = False
    predictions: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Write each document's scores: .csv, .jsonl, .parquet, .xlsx."
        ),
    ] = None

    def show(
        self,
        evaluation: "Evaluation",
        document: Callable[["Evaluation"], object],
        tables: list[Table],
    ) -> None:
        """Print the document or the tables, and write any predictions."""
        from compsent.report import comparison, comparison_records
        from compsent.report.records import write_records

        if self.per_class:  # as CSV, that table stands alone
            kept = [] if self.format is Format.CSV else tables
            tables = [*kept, comparison.by_class(evaluation)]
        show(self.format, document(evaluation) if self.format is Format.JSON else None, *tables)
        if self.predictions:
            write_records(self.predictions, comparison_records.predictions(evaluation))

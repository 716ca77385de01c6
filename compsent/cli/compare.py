"""compsent compare"""

from pathlib import Path
from typing import Annotated, Literal

import typer

from compsent.cli.evaluating import (
    BackendsOption,
    Folding,
    TestOption,
    Training,
    TuneOption,
    Working,
    finish,
    read_both,
)
from compsent.cli.groups import with_groups
from compsent.cli.output import Format, FormatOption, show
from compsent.cli.reading import DataArgument, Reading
from compsent.cli.reporting import Reporting


@with_groups
def compare(
    data: DataArgument = None,
    backends: BackendsOption = "ppmd,zlib,fk",
    test: TestOption = None,
    *,
    tune: TuneOption = False,
    folding: Folding,
    training: Training,
    reading: Reading,
    scheme: Annotated[
        Literal["or", "and"],
        typer.Option(help="With two assessors: either is right, or only agreed documents count."),
    ] = "or",
    working: Working,
    format: FormatOption = Format.TABLE,
    all_metrics: Annotated[
        bool,
        typer.Option("--all-metrics", help="Also show macro precision, recall and Wilcoxon's p."),
    ] = False,
    predictions: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write each document's scores: .csv, .tsv or .jsonl."),
    ] = None,
    reporting: Reporting,
) -> None:
    """Compare backends on the same folds of labelled text."""
    from compsent.evaluation.compare import evaluate
    from compsent.evaluation.metrics import Scheme
    from compsent.evaluation.running import entries
    from compsent.report import comparison
    from compsent.report.records import write_records

    method = training.method()
    rows = entries(backends, paper=method.paper, tune=tune)
    reporting.check([data, test], rows, predictions)
    corpus, test_corpus = read_both(reading, data, test)
    with working.resources() as resources:
        evaluation = evaluate(
            corpus,
            rows,
            method,
            resources,
            test=test_corpus,
            scheme=Scheme(scheme),
            **vars(folding),
        )
    ranking = comparison.ranking(evaluation, all_metrics=all_metrics)
    document = comparison.document(evaluation) if format is Format.JSON else None
    show(format, document, ranking, *comparison.distribution(evaluation))
    if predictions:
        write_records(predictions, comparison.predictions(evaluation))
    reporting.write(evaluation)
    finish(evaluation)

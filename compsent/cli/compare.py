"""compsent compare"""

from compsent.cli.evaluating import (
    BackendsOption,
    Folding,
    SchemeOption,
    TestOption,
    Training,
    TuneOption,
    Working,
    finish,
    read_both,
)
from compsent.cli.groups import with_groups
from compsent.cli.reading import DataArgument, Reading
from compsent.cli.reporting import Reporting, Showing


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
    scheme: SchemeOption = "or",
    working: Working,
    showing: Showing,
    reporting: Reporting,
) -> None:
    """Compare backends on the same folds of labelled text."""
    from compsent.evaluation.compare import compare_backends
    from compsent.evaluation.entries import entries
    from compsent.evaluation.metrics import Scheme
    from compsent.report import comparison, comparison_records

    method = training.method()
    rows = entries(backends, paper=method.paper, tune=tune)
    reporting.check([data, test], rows, showing.predictions)
    corpus, test_corpus = read_both(reading, data, test)
    with working.resources() as resources:
        evaluation = compare_backends(
            corpus,
            rows,
            method,
            resources,
            test=test_corpus,
            scheme=Scheme(scheme),
            **vars(folding),
        )
    ranking = comparison.ranking(evaluation, all_metrics=showing.all_metrics)
    tables = [ranking, *comparison.distribution(evaluation)]
    showing.show(evaluation, comparison_records.document, tables)
    reporting.write(evaluation)
    finish(evaluation)

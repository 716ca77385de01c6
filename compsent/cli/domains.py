"""compsent domains"""

from typing import Annotated

import typer

from compsent.cli.evaluating import BackendsOption, Folding, Training, Working, finish
from compsent.cli.groups import with_groups
from compsent.cli.output import Format, FormatOption, show
from compsent.cli.reading import DataArgument, Reading


@with_groups
def domains(
    data: DataArgument = None,
    backends: BackendsOption = "fk,mix",
    domain_column: Annotated[
        str, typer.Option(metavar="COLUMN", help="The column that names each text's domain.")
    ] = "domain",
    *,
    folding: Folding,
    training: Training,
    reading: Reading,
    working: Working,
    format: FormatOption = Format.TABLE,
) -> None:
    """Train on each domain, and test on every domain."""
    from compsent.evaluation.compare import Evaluation
    from compsent.evaluation.domains import design_domains
    from compsent.evaluation.entries import entries
    from compsent.report.breakdowns import by_domain

    method = training.method()
    rows = entries(backends, paper=method.paper)
    corpus = reading.read(data)
    column = corpus.column(domain_column)
    experiment = design_domains(corpus, column, method, **vars(folding))
    with working.resources() as resources:
        evaluation = Evaluation.of(experiment, rows, resources)
    show(format, *by_domain(evaluation, column))
    finish(evaluation)

"""compsent strength"""

from dataclasses import replace
from typing import Annotated

import typer

from compsent.cli.evaluating import BackendsOption, Folding, Training, Working, finish
from compsent.cli.groups import with_groups
from compsent.cli.output import Format, FormatOption, show
from compsent.cli.reading import DataArgument, Reading
from compsent.errors import InputError


@with_groups
def strength(
    data: DataArgument = None,
    backends: BackendsOption = "ck,fk",
    test: Annotated[
        str | None,
        typer.Option(metavar="RATED", help="Rated texts. By default, cross-validate on DATA."),
    ] = None,
    rating_column: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="The ratings' column in RATED.")
    ] = None,
    *,
    folding: Folding,
    training: Training,
    reading: Reading,
    working: Working,
    format: FormatOption = Format.TABLE,
) -> None:
    """Train on two classes, and show the mean polarity strength per rating."""
    from compsent.evaluation.compare import Evaluation
    from compsent.evaluation.entries import entries
    from compsent.evaluation.experiment import Experiment
    from compsent.report.breakdowns import by_rating

    method = training.method()
    rows = entries(backends, paper=method.paper)
    corpus = reading.read(data)
    corpus.check_single_label()
    if len(corpus.classes) != 2:
        raise InputError(f"{corpus.name} must have two classes; use --scale 2 or --labels")
    columns = [rating_column] if rating_column else None
    every_rating = replace(reading, label_column=columns, labels=None, scale=None)
    rated = None if test is None else every_rating.read(test)
    if not (rated or corpus).ratings:
        raise InputError(
            f"{(rated or corpus).name} has no ratings; use --test RATED and --rating-column"
        )
    experiment = Experiment.design(corpus, rated, method, **vars(folding))
    with working.resources() as resources:
        evaluation = Evaluation.of(experiment, rows, resources)
    show(format, *by_rating(evaluation))
    finish(evaluation)

"""compsent evaluate"""

from pathlib import Path
from typing import Annotated

import typer

from compsent.cli.evaluating import SchemeOption
from compsent.cli.groups import with_groups
from compsent.cli.output import blaming, note
from compsent.cli.predict import ModelArgument
from compsent.cli.reading import Reading
from compsent.cli.reporting import Reporting, Showing


@with_groups
def evaluate(
    model: ModelArgument,
    data: Annotated[
        str, typer.Argument(metavar="DATA", help="Labelled texts that the model has not seen.")
    ],
    *,
    against: Annotated[
        Path | None, typer.Option(metavar="OLD", help="Another model, to test the difference.")
    ] = None,
    metric: Annotated[
        str | None, typer.Option(metavar="NAME", help="What to judge by, as in compare.")
    ] = None,
    reading: Reading,
    all_rows: Annotated[
        bool, typer.Option("--all-rows", help="Also test on the training rows of the data's split.")
    ] = False,
    scheme: SchemeOption = "or",
    showing: Showing,
    reporting: Reporting,
) -> None:
    """Test a saved model on labelled text."""
    from compsent.evaluation.metrics import Scheme
    from compsent.evaluation.saved import SavedModel, evaluate_models
    from compsent.report import saved
    from compsent.storage import model_file

    reporting.check([data, model, against], [], showing.predictions)
    models = [SavedModel(str(path), model_file.load(path)) for path in (model, against) if path]
    corpus = reading.read(data, like=models[0].as_corpus())
    if not all_rows and len(tested := corpus.side("test")) < len(corpus):
        note(f"Leaving out {len(corpus) - len(tested):,} training rows; --all-rows keeps them.")
        corpus = tested
    with blaming("the model"):
        evaluation = evaluate_models(models, corpus, metric=metric, scheme=Scheme(scheme))
    tables = saved.tables(evaluation, all_metrics=showing.all_metrics)
    showing.show(evaluation, saved.document, tables)
    reporting.write(evaluation)

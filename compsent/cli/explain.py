"""compsent explain"""

import sys
from typing import Annotated, Literal

import typer

from compsent.cli.output import blaming, note
from compsent.cli.predict import ModelArgument
from compsent.report.escaping import to_json


def explain(
    model: ModelArgument,
    *,
    text: Annotated[str, typer.Option(help="The text to explain.")],
    top: Annotated[int, typer.Option(metavar="N", min=0, help="How many contexts to list.")] = 12,
    format: Annotated[
        Literal["table", "json"], typer.Option(help="How to print results.")
    ] = "table",
) -> None:
    """Show which characters and contexts of a text spoke for each class."""
    from rich.console import Console

    from compsent.report import predictions
    from compsent.storage import model_file
    from compsent.training.explanation import Explanation

    classifier = model_file.load(model)
    estimator, cleaned = classifier.estimator, classifier.method.cleaning(text)
    with blaming(type(estimator).__name__):
        found = classifier.classify([text])
        explanation = Explanation.of(estimator, cleaned)
    [record] = predictions.records(classifier, found)
    if explanation is None:
        note("This backend cannot attribute its scores to parts of a text.")
        explanation = Explanation.whole(estimator, cleaned, found.scores[0])
    if format == "json":
        scores = dict(zip(record["probabilities"], found.scores[0].tolist(), strict=True))
        document = record | {"scores": scores} | predictions.explanation_document(explanation)
        print(to_json(document, indent=2))
        return
    shown = predictions.classes_to_show(found, classifier.positive)
    print(predictions.line(record))
    Console().print(predictions.coloured(explanation, shown), "", sep="\n", soft_wrap=True)
    table = predictions.strongest(explanation, shown, top, estimator.higher_is_better)
    print(table.text(terminal=sys.stdout.isatty()))

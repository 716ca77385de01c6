"""compsent explain"""

import sys
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from compsent.cli.output import Format, blaming, note, show
from compsent.cli.predict import ModelArgument
from compsent.cli.reading import EncodingOption, TextColumnOption
from compsent.corpus import stream_texts
from compsent.errors import InputError
from compsent.report.escaping import to_json
from compsent.report.table import Column, Table

if TYPE_CHECKING:
    from compsent.training.classifier import Classifier


def explain(
    model: ModelArgument,
    data: Annotated[
        str | None,
        typer.Argument(metavar="[DATA]", help="Texts in which to find each class's contexts."),
    ] = None,
    *,
    text: Annotated[str | None, typer.Option(help="One text to explain.")] = None,
    top: Annotated[int, typer.Option(metavar="N", min=0, help="How many contexts to list.")] = 12,
    text_column: TextColumnOption = None,
    encoding: EncodingOption = None,
    format: Annotated[
        Literal["table", "json"], typer.Option(help="How to print results.")
    ] = "table",
) -> None:
    """Show what speaks for each class, in one text or over a corpus."""
    from compsent.storage import model_file

    if (data is None) == (text is None):
        raise InputError("give either DATA or --text")
    classifier = model_file.load(model)
    if text is not None:
        _explain_text(classifier, text, top, format)
        return
    options = {"text_column": text_column, "encoding": encoding, "note": note}
    texts = list(stream_texts(data, trained_on=classifier.text_columns, **options))
    _explain_corpus(classifier, texts, top, format)


def _explain_corpus(classifier: "Classifier", texts: list[str], top: int, format: str) -> None:
    from compsent.training.class_contexts import ClassContexts

    with blaming(type(classifier.estimator).__name__):
        found = ClassContexts.of(classifier, texts, top)
    if found.documents < len(texts):
        note(f"Read a sample of {found.documents:,} of the {len(texts):,} documents.")
    rows = [
        {"class": label, "contexts": ", ".join(f'"{each["context"]}"' for each in contexts)}
        for label, contexts in found.classes.items()
    ]
    columns = [Column("class", "class"), Column("contexts", "strongest contexts")]
    show(Format(format), vars(found), Table(columns, rows))


def _explain_text(classifier: "Classifier", text: str, top: int, format: str) -> None:
    from rich.console import Console

    from compsent.report import prediction_table, predictions
    from compsent.report.writing.blocks import rows_of
    from compsent.training.explanation import Explanation

    estimator, cleaned = classifier.estimator, classifier.method.cleaning(text)
    with blaming(type(estimator).__name__):
        found = classifier.classify([text])
        explanation = Explanation.of(estimator, cleaned)
    most = None if format == "json" else predictions.MOST_CLASSES_SHOWN
    [record] = rows_of(prediction_table.columns(classifier, found, most, nested=True))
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

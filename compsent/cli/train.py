"""compsent train"""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from compsent.cli.evaluating import Training, TuneOption
from compsent.cli.groups import with_groups
from compsent.cli.output import blaming, note
from compsent.cli.reading import Reading
from compsent.files import check_outputs

if TYPE_CHECKING:
    from compsent.training.abstention import Outlook
    from compsent.training.budget import PruningCost


@with_groups
def train(
    data: Annotated[
        list[str],
        typer.Argument(
            metavar="DATA...", help="Files, folders, - for standard input, or demo: one corpus."
        ),
    ],
    *,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="MODEL", help="The model file to write.")
    ],
    backend: Annotated[
        str, typer.Option("--backend", "-b", metavar="A:OPTION=VALUE", help="What to train.")
    ] = "mix",
    tune: TuneOption = False,
    training: Training,
    precision: Annotated[
        float | None,
        typer.Option(metavar="P", help="Abstain as needed for this share of labels to be right."),
    ] = None,
    max_size: Annotated[
        str | None,
        typer.Option(metavar="SIZE", help="Prune the model until its file fits, such as 750k."),
    ] = None,
    reading: Reading,
    all_rows: Annotated[
        bool, typer.Option("--all-rows", help="Also learn from the test rows of the data's split.")
    ] = False,
) -> None:
    """Train a classifier, and save it as one file."""
    from compsent.cli.training_time import timed_training
    from compsent.evaluation.entries import entry_to_train
    from compsent.report.details import summarise
    from compsent.storage import model_file
    from compsent.training.classifier import Classifier

    method = training.method(precision)
    entry = entry_to_train(backend, paper=method.paper, tune=tune)
    check_outputs([output], [*data, *entry.estimator.files.values()])
    corpus = reading.read(*data)
    if not all_rows and len(trained := corpus.side("train")) < len(corpus):
        note(f"Leaving out {len(corpus) - len(trained):,} test rows; --all-rows keeps them.")
        corpus = trained
    budget = model_file.budget_of(max_size, text_columns=corpus.text_columns)
    with blaming(backend), timed_training(entry, corpus.texts, corpus.labels):
        classifier = Classifier.train(
            entry.estimator,
            corpus.texts,
            corpus.labels,
            method,
            corpus.groups,
            entry.rivals,
            budget,
        )
    estimator = classifier.estimator
    model_file.save(replace(classifier, text_columns=corpus.text_columns), output)
    if chosen := summarise([entry.details(estimator, estimator.details())], estimator.options):
        note(f"{backend}: {chosen}")
    if cost := classifier.pruning_cost:
        note(_price(cost))
    elif budget:
        note(f"The model fits in {max_size} without pruning.")
    if outlook := classifier.decision.outlook:
        note(_expectation(outlook, method.positive))
    if classifier.positive is not None:
        towards = classifier.estimator.classes[classifier.positive]
        note(f"Strength points to {towards}; --positive changes that.")
    note(f"Wrote {output}: {backend}, trained on {len(corpus):,} documents.")


def _expectation(outlook: "Outlook", positive: object) -> str:
    if positive is None:
        label, reach = "A label", f"{outlook.coverage:.0%} of documents got one"
    else:
        label, reach = f"The label {positive}", f"its recall was {outlook.recall:.0%}"
    return (
        f"{label} needs a probability of {outlook.threshold:.3f}. On held-out documents, {reach}, "
        f"at a precision of {outlook.precision:.1%}."
    )


def _price(cost: "PruningCost") -> str:
    pruned = f"Pruned from {cost.full_size:,} to {cost.size:,} bytes."
    if not cost.documents:
        return f"{pruned} No document could be held out to measure the cost."
    return (
        f"{pruned} On {cost.documents:,} held-out documents, {cost.measure} went from "
        f"{cost.before:.1%} to {cost.after:.1%}."
    )

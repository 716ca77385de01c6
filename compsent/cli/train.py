"""compsent train"""

from pathlib import Path
from typing import Annotated

import typer

from compsent.cli.evaluating import Training
from compsent.cli.groups import with_groups
from compsent.cli.output import blaming, note
from compsent.cli.reading import DataArgument, Reading
from compsent.files import check_outputs


@with_groups
def train(
    data: DataArgument = None,
    *,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="MODEL", help="The model file to write.")
    ],
    backend: Annotated[
        str, typer.Option("--backend", "-b", metavar="A:OPTION=VALUE", help="What to train.")
    ] = "mix",
    training: Training,
    reading: Reading,
    all_rows: Annotated[
        bool, typer.Option("--all-rows", help="Also learn from the test rows of the data's split.")
    ] = False,
) -> None:
    """Train a classifier, and save it as one file."""
    from compsent import model_file
    from compsent.classifier import Classifier
    from compsent.registry import Spec
    from compsent.report.details import summarise

    method = training.method()
    estimator = Spec.parse(backend).create(paper=method.paper)
    check_outputs([output], [data, *estimator.files])
    corpus = reading.read(data)
    if corpus.split and "test" in corpus.split and not all_rows:
        note(f"Leaving out {corpus.split.count('test'):,} test rows; --all-rows keeps them.")
        corpus = corpus.take(row for row, part in enumerate(corpus.split) if part != "test")
    with blaming(backend):
        classifier = Classifier.train(estimator, corpus.texts, corpus.labels, method)
    model_file.save(classifier, output)
    if chosen := summarise([estimator.details()], estimator.options):
        note(f"{backend}: {chosen}")
    note(f"Wrote {output}: {backend}, trained on {len(corpus):,} documents.")
    if classifier.training:
        note("This model holds the training text. Share it only as you would share that text.")

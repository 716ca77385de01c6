"""compsent bench"""

from pathlib import Path
from typing import Annotated

import typer

from compsent.cli.evaluating import (
    BackendsOption,
    Folding,
    TestOption,
    Training,
    Working,
    finish,
    read_both,
)
from compsent.cli.groups import with_groups
from compsent.cli.output import Format, FormatOption, note, show
from compsent.cli.reading import Reading
from compsent.cli.reporting import Reporting
from compsent.corpus import Corpus
from compsent.errors import InputError


@with_groups
def bench(
    data: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="DATA",
            help="A labelled corpus, as for compare, or any files. The demo by default.",
        ),
    ] = None,
    backends: BackendsOption = "all",
    raw: Annotated[
        bool, typer.Option("--raw", help="Take DATA as plain bytes, even if it is a corpus.")
    ] = False,
    accuracy: Annotated[
        bool, typer.Option(help="On a corpus, also measure cross entropy and accuracy.")
    ] = True,
    repeats: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Timed passes. By default 5, or 3 if they are slow."),
    ] = None,
    test: TestOption = None,
    *,
    folding: Folding,
    training: Training,
    reading: Reading,
    working: Working,
    format: FormatOption = Format.TABLE,
    reporting: Reporting,
) -> None:
    """Measure compressors: ratio, speed, memory and, on labelled text, accuracy."""
    from compsent.evaluation.bench.benchmark import benchmark, installed_codecs
    from compsent.evaluation.bench.payload import Payload
    from compsent.evaluation.entries import entries
    from compsent.evaluation.experiment import Experiment
    from compsent.report import bench as report

    method, sources = training.method(), data or ["demo"]
    codecs = entries(installed_codecs() if backends == "all" else backends, paper=method.paper)
    reporting.check([*sources, test], codecs)
    meant = (test, folding, training, reading) != (None, Folding(), Training(), Reading())
    if meant and (raw or len(sources) > 1):
        raise InputError("options for a corpus need a single DATA, without --raw; drop them")
    if raw and not data:
        raise InputError("--raw needs DATA; name a file, a folder, or - for standard input")

    corpus, test_corpus, experiment = None, None, None
    if meant:
        corpus, test_corpus = read_both(reading, sources[0], test)
    elif not raw and len(sources) == 1:
        corpus = _corpus_if_labelled(sources[0])
    payload = Payload.of_files(sources) if corpus is None else Payload.of_corpus(corpus)
    if corpus is not None and accuracy:
        experiment = Experiment.design(corpus, test_corpus, method, **vars(folding))

    with working.resources() as resources:
        found = benchmark(payload, codecs, resources, experiment, repeats)
    show(format, report.document(found) if format is Format.JSON else None, *report.tables(found))
    reporting.write(found)
    finish(found)


def _corpus_if_labelled(source: str) -> Corpus | None:
    """The corpus in `source`, or else None and a note that says why it is taken as bytes."""
    try:
        return Reading().read(source)
    except InputError as error:
        path = Path(source)
        if not (path.is_file() or path.is_dir()):  # a pipe cannot be read a second time
            hint = "; for plain bytes, add --raw" if source == "-" or path.exists() else ""
            raise InputError(f"{error}{hint}") from None
        note(f"Measuring plain bytes, as this is not a labelled corpus ({error}).")
        return None

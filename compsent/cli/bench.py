"""compsent bench"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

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

if TYPE_CHECKING:
    from compsent.evaluation.bench.payload import Portion

_QUICKER = "Quicker: --no-accuracy, fewer --folds, or a lower level."


@with_groups
def bench(
    data: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="DATA",
            help="Labelled corpora, as for compare, or any files. The demo by default.",
        ),
    ] = None,
    backends: BackendsOption = "all",
    raw: Annotated[
        bool, typer.Option("--raw", help="Take DATA as plain bytes, even if it is a corpus.")
    ] = False,
    records: Annotated[
        bool, typer.Option("--records", help="Compress each document or line by itself.")
    ] = False,
    dictionary: Annotated[
        str | None,
        typer.Option(
            metavar="SIZE", help="Train one, such as 16k, on half the records; measure the rest."
        ),
    ] = None,
    accuracy: Annotated[
        bool | None,
        typer.Option(help="Also measure accuracy. By default on one corpus, without --records."),
    ] = None,
    repeats: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Timed passes. By default 5, or fewer if slow."),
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
    from compsent.evaluation.bench.payload import Payload, Portion
    from compsent.evaluation.entries import entries
    from compsent.evaluation.experiment import Experiment
    from compsent.report import bench as report

    method, sources = training.method(), data or ["demo"]
    codecs = entries(installed_codecs() if backends == "all" else backends, paper=method.paper)
    reporting.check([*sources, test], codecs)
    size = _dictionary_size(dictionary)
    evaluating = (test, folding, training) != (None, Folding(), Training())
    is_corpus = evaluating or reading != Reading()
    if (raw and is_corpus) or (len(sources) > 1 and evaluating):
        raise InputError("options for a corpus need a single DATA, without --raw; drop them")
    if raw and not data:
        raise InputError("--raw needs DATA; name a file, a folder, or - for standard input")

    corpus, test_corpus, experiment = None, None, None
    portions: list[Portion] = []
    for source in sources:
        if is_corpus:
            corpus, test_corpus = read_both(reading, source, test)
        elif not raw:
            corpus = _corpus_if_labelled(source, alone=len(sources) == 1)
        if corpus is None:
            portions += _plain(source, portions, records=records, raw=raw)
        else:
            portions.append(Portion.of_corpus(corpus, records=records))
    name = ", ".join(sources[:3]) + (", ..." if sources[3:] else "")
    if corpus is not None and len(sources) == 1:
        name = corpus.name
        if accuracy or (accuracy is None and (evaluating or not records)):
            experiment = Experiment.design(corpus, test_corpus, method, **vars(folding))
    payload = Payload(name, portions, records)
    payload = payload.with_dictionary(size) if size else payload

    with working.resources(_QUICKER) as resources:
        found = benchmark(payload, codecs, resources, experiment, repeats)
    tables = [report.flat_table(found)] if format is Format.CSV else report.tables(found)
    show(format, report.document(found) if format is Format.JSON else None, *tables)
    reporting.write(found)
    finish(found)


def _dictionary_size(text: str | None) -> int | None:
    from compsent.options import Size

    option = Size(0, "", low=256, high=2**24)
    try:
        return None if text is None else option.parse(text)
    except ValueError:
        raise InputError(f"--dictionary must be {option.allowed}, not {text!r}") from None


def _corpus_if_labelled(source: str, *, alone: bool) -> Corpus | None:
    """The corpus in `source`, or else None. Only a single DATA gets a note that says why."""
    path = Path(source)
    is_pipe = source == "-" or (path.exists() and not (path.is_file() or path.is_dir()))
    if is_pipe and not alone:
        return None
    try:
        return Reading().read(source)
    except InputError as error:
        if not (path.is_file() or path.is_dir()):  # a pipe cannot be read a second time
            raise InputError(f"{error}{'; for plain bytes, add --raw' * is_pipe}") from None
        if alone:
            note(f"Measuring plain bytes, as this is not a labelled corpus ({error}).")
        return None


def _plain(source: str, earlier: list["Portion"], *, records: bool, raw: bool) -> list["Portion"]:
    """A portion for each file of `source`."""
    from compsent.evaluation.bench.payload import Portion, check_size, files_of

    found, size = [], sum(portion.size for portion in earlier)
    for file in [None] if source == "-" else files_of(source):
        found.append(Portion.of_file(file, records=records, raw=raw))
        check_size(source, size := size + found[-1].size)
    return found

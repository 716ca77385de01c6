"""The options and the ending of every command that evaluates backends."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from compsent.cli.output import note
from compsent.cli.reading import Reading
from compsent.cli.waiting import waiting
from compsent.corpus import Corpus

if TYPE_CHECKING:
    from compsent.evaluation.bench.benchmark import Benchmark
    from compsent.evaluation.compare import Evaluation
    from compsent.evaluation.running import Resources
    from compsent.training.method import Method

BackendsOption = Annotated[
    str,
    typer.Option(
        "--backends",
        "-b",
        metavar="A,B:OPTION=VALUE",
        help="Backends and their options. 1..19 and 4/6/8 sweep an option.",
    ),
]
JobsOption = Annotated[
    int | None, typer.Option("--jobs", "-j", metavar="N", help="Workers. All cores by default.")
]
SchemeOption = Annotated[
    Literal["or", "and"],
    typer.Option(help="With two assessors: either is right, or only agreed documents count."),
]
TestOption = Annotated[
    str | None, typer.Option(metavar="DATA", help="Train on all of DATA, and test on this.")
]
TuneOption = Annotated[
    bool, typer.Option("--tune", help="Pick among a sweep's values inside the training data.")
]

_QUICKER = "Quicker: --backends mix or fk, or fewer --folds."


@dataclass(frozen=True)
class Training:
    protocol: Annotated[
        Literal["default", "paper"],
        typer.Option(help="paper: upper case, no shards, and a median threshold."),
    ] = "default"
    rule: Annotated[
        Literal["learnt", "best", "median"] | None,
        typer.Option(
            help="How scores become labels. learnt by default; best: the best score wins."
        ),
    ] = None
    clean: Annotated[
        Literal["default", "none"], typer.Option(help="none: leave the text exactly as read.")
    ] = "default"
    copies: Annotated[
        Literal["near", "exact"], typer.Option(help="Which copies of a text stay in one fold.")
    ] = "near"
    case: Annotated[
        Literal["lower", "upper", "keep"] | None,
        typer.Option(help="The letter case to clean text to. Lower by default."),
    ] = None
    positive: Annotated[
        str | None,
        typer.Option(metavar="LABEL", help="The class that strength, f1 and --precision are of."),
    ] = None
    metric: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="Tune the labels for this, and rank by it: accuracy, macro_f1, micro_f1, "
            "macro_recall, f1 or average_precision.",
        ),
    ] = None

    def method(self, precision: float | None = None) -> "Method":
        from compsent.training.method import Method

        return Method.named(**vars(self), precision=precision)


@dataclass(frozen=True)
class Folding:
    folds: Annotated[
        int | None,
        typer.Option(metavar="N", help="By default the data's own folds or split, or else 10."),
    ] = None
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="The seed of new folds. 0 by default.")
    ] = None


@dataclass(frozen=True)
class Working:
    jobs: JobsOption = None
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
    ] = None

    journal: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Keep finished work here, and reuse what is there."),
    ] = None

    @contextmanager
    def resources(self, quicker: str = _QUICKER) -> Iterator["Resources"]:
        """They tell the user how long to wait, for as long as the block runs."""
        from compsent.evaluation.running import Resources

        with waiting(quicker) as wait:
            yield Resources(self.jobs, self.scheduler, wait.count, self.journal, wait.watch)


def read_both(reading: Reading, data: str | None, test: str | None) -> tuple[Corpus, Corpus | None]:
    """The training corpus and any test corpus. Assessors are looked for where the tests are."""
    if test is None:
        return reading.read(data), None
    corpus = replace(reading, second_label_column=None).read(data)
    return corpus, reading.read(test, like=corpus)


def finish(evaluation: "Evaluation | Benchmark") -> None:
    """Exit with 130 after Ctrl-C, and with 1 if a backend failed."""
    if evaluation.interrupted:
        note("Interrupted. The rows that had finished are kept.")
        raise typer.Exit(130)
    if evaluation.failures:
        note(*(f"error: {row.backend} failed: {row.error}" for row in evaluation.failures))
        raise typer.Exit(1)

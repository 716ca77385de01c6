"""The compressor benchmark: size, speed and memory, and on labelled text, accuracy."""

from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from compsent.arrays import lengths_of, take
from compsent.codec.program import Program
from compsent.errors import InputError
from compsent.evaluation.bench.coders import check_measurable, compresses
from compsent.evaluation.bench.measurement import Measurement, measure
from compsent.evaluation.bench.payload import Payload
from compsent.evaluation.compare import Evaluation
from compsent.evaluation.entries import Entry
from compsent.evaluation.experiment import Experiment
from compsent.evaluation.pareto import front
from compsent.evaluation.results import Failure, Result
from compsent.evaluation.running import Resources
from compsent.evaluation.workers.process import Worker, WorkerError
from compsent.evaluation.workload import INTERRUPTED
from compsent.registry import discovery


@dataclass(frozen=True)
class CodecRow:
    """One codec's figures. What was not measured is None, and any `error` says why."""

    entry: Entry
    measurement: Measurement | None = None
    ratio: float | None = None
    bits_per_character: float | None = None
    result: Result | None = None  # as a classifier
    cross_entropy: float | None = None  # bits per character of held-out text
    error: str | None = None

    def trade_offs(self) -> dict[str, tuple[float, float] | None]:
        """Its point in each plane that has a Pareto front. Larger is better."""
        points: dict[str, tuple[float, float] | None]
        points = dict.fromkeys(("compression", "decompression", "accuracy"))
        # A ratio counts only if the round trip was verified.
        if self.ratio and self.measurement and self.measurement.decompression:
            points["compression"] = self.ratio, self.measurement.compression.median
            points["decompression"] = self.ratio, self.measurement.decompression.median
        if self.result:
            points["accuracy"] = self.result.accuracy, -self.result.seconds
        return points


@dataclass(frozen=True, repr=False)
class Benchmark:
    """Codecs' rows in the order asked for. `evaluation` is None if accuracy was not measured."""

    payload: Payload
    rows: list[CodecRow]
    evaluation: Evaluation | None = None

    @property
    def fronts(self) -> list[list[str]]:
        """For each row, the keys of `CodecRow.trade_offs` on whose Pareto front it is."""
        points = [row.trade_offs() for row in self.rows]
        marks = {plane: front([point[plane] for point in points]) for plane in points[0]}
        return [[plane for plane in marks if marks[plane][n]] for n in range(len(points))]

    @property
    def failures(self) -> list[Failure]:
        """The rows that are not whole."""
        return [Failure(row.entry, row.error) for row in self.rows if row.error]

    @property
    def interrupted(self) -> bool:
        return any(row.error == INTERRUPTED for row in self.rows)


def installed_codecs() -> list[str]:
    """The name of every compressor but programs, which are too slow to score to run unasked.

    `compsent backends` accounts for any that is broken.
    """
    names = []
    for backend in discovery.installed().backends.values():
        with suppress(InputError):
            if compresses(kind := backend.load()) and not issubclass(kind, Program):
                names.append(backend.name)
    return names


def benchmark(
    payload: Payload,
    codecs: Sequence[Entry],
    resources: Resources,
    experiment: Experiment | None = None,
    repeats: int | None = None,
) -> Benchmark:
    """Measure the codecs one at a time, and then evaluate them in `experiment`, if given.

    After Ctrl-C this still returns, with `interrupted` set.
    """
    for entry in codecs:
        check_measurable(entry.name, entry.estimator, payload)
    rows = [CodecRow(entry, error=INTERRUPTED) for entry in codecs]
    try:
        for number, entry in enumerate(codecs):
            if resources.progress:
                resources.progress(number, len(codecs))
            rows[number] = _measured(entry, payload, repeats)
    except KeyboardInterrupt:
        return Benchmark(payload, rows)

    sound = [number for number, row in enumerate(rows) if not row.error]
    if experiment is None or not sound:
        return Benchmark(payload, rows)
    evaluation = Evaluation.of(experiment, [codecs[number] for number in sound], resources)
    for number, found in zip(sound, evaluation.rows, strict=True):
        if isinstance(found, Failure):
            rows[number] = replace(rows[number], error=found.error)
        else:
            entropy = _cross_entropy(experiment, found)
            rows[number] = replace(rows[number], result=found, cross_entropy=entropy)
    return Benchmark(payload, rows, evaluation)


def _measured(entry: Entry, payload: Payload, repeats: int | None) -> CodecRow:
    with closing(Worker(partial(measure, payload=payload, repeats=repeats))) as worker:
        try:
            found = worker(entry.estimator)
        except WorkerError as error:
            return CodecRow(entry, error=str(error))
    if not (size := sum(found.sizes)):
        return CodecRow(entry, error="compress gave no bytes")
    return CodecRow(entry, found, payload.size / size, 8 * size / payload.characters)


def _cross_entropy(experiment: Experiment, result: Result) -> float | None:
    """The bits of all test documents under their own classes' models, over their characters."""
    tested = experiment.plan.tested
    own = experiment.numbered(experiment.corpus.labels)[tested]
    rates = result.outcome.scores[np.arange(len(tested)), own]
    lengths = lengths_of(take(experiment.texts, tested))
    modelled = ~np.isnan(rates) & (lengths > 0)  # a fold may not have trained on the class
    return float(np.average(rates[modelled], weights=lengths[modelled])) if modelled.any() else None

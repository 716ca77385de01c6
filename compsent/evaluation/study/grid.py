"""Running a study, one corpus after another, and keeping only its figures."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace

import numpy as np

from compsent.errors import InputError, describe
from compsent.evaluation.entries import Entry
from compsent.evaluation.experiment import Experiment
from compsent.evaluation.judge import Judge
from compsent.evaluation.metrics import Scheme
from compsent.evaluation.running import Resources, run_corpora
from compsent.evaluation.study.cells import Cell, against_the_best
from compsent.evaluation.study.datasets import Dataset
from compsent.evaluation.study.draws import Draw, draws
from compsent.evaluation.study.sampling import Sampling, Shots
from compsent.evaluation.study.statistics import Ranking
from compsent.evaluation.workload import INTERRUPTED, Workload
from compsent.training.method import Method


@dataclass(frozen=True)
class Drawn:
    """What is remembered of a corpus."""

    documents: int
    classes: dict[str, int]
    sha256: str
    splits: str  # how all of it is split
    overlap: int  # the most test documents of a run that have a copy in training
    draws: list[Draw]


@dataclass
class StudyGrid:
    """A study's design and, once it has run, its cells."""

    datasets: Sequence[Dataset]
    entries: Sequence[Entry]
    sampling: Sampling
    method: Method
    scheme: Scheme = Scheme.OR
    corpora: dict[str, Drawn] = field(default_factory=dict)
    blocks: dict[tuple[str, Shots], list[Cell]] = field(default_factory=dict)  # of each backend

    def run(self, resources: Resources, note: Callable[..., None] = lambda *lines: None) -> None:
        """Fill in the cells. After Ctrl-C this still returns, with `interrupted` set."""
        for dataset in self.datasets:
            self._fail(dataset.name, INTERRUPTED)
        finished = run_corpora(self._experiments(note), len(self.datasets), self.entries, resources)
        with suppress(KeyboardInterrupt), closing(finished):
            for workload in finished:
                self._enter(workload)
                del workload  # and its corpus with it

    @property
    def inputs(self) -> list[str]:
        """The files that it reads."""
        options = (file for entry in self.entries for file in entry.estimator.files.values())
        return [*(path for dataset in self.datasets for path in dataset.paths), *options]

    @property
    def cells(self) -> list[Cell]:
        """By corpus, then size, then backend."""
        return [cell for block in self.blocks.values() for cell in block]

    @property
    def failures(self) -> list[Cell]:
        return [cell for cell in self.cells if cell.error]

    @property
    def interrupted(self) -> bool:
        return any(cell.error == INTERRUPTED for cell in self.cells)

    def ranking(self, shots: Shots | None = None) -> Ranking | None:
        """Over the corpora at one size, or else at all. It leaves out what has failed cells."""
        blocks = [block for (_, size), block in self.blocks.items() if shots in (None, size)]
        means = np.array([[cell.mean for cell in block] for block in blocks], dtype=float)
        ran = ~np.isnan(means).all(axis=0)
        means = means[:, ran][~np.isnan(means[:, ran]).any(axis=1)]
        names = [entry.name for entry, kept in zip(self.entries, ran, strict=True) if kept]
        return Ranking(names, means) if means.size else None

    def _experiments(self, note: Callable[..., None]) -> Iterator[list[Experiment]]:
        for dataset in self.datasets:
            try:
                yield self._design(dataset, note)
            except (InputError, OSError) as error:
                if len(self.datasets) == 1:
                    raise
                note(f"Skipping {dataset.name}: {describe(error)}")
                self._fail(dataset.name, describe(error))

    def _design(self, dataset: Dataset, note: Callable[..., None]) -> list[Experiment]:
        corpus, test = dataset.read()
        note(*corpus.notes, *(test.notes if test else ()))
        corpus, folds = replace(corpus, name=dataset.name), None if test else self.sampling.folds
        is_given = not folds and (corpus.folds or corpus.split or test)
        whole = Experiment.design(
            corpus, test, self.method, folds, None if is_given else self.sampling.seed
        )
        own = draws(whole, self.sampling)
        experiments = [replace(whole, plan=draw.plan) for draw in own]
        overlap, corpus = max(experiment.overlap for experiment in experiments), whole.corpus
        self.corpora[dataset.name] = Drawn(
            len(corpus), corpus.classes, whole.sha256, whole.plan.description, overlap, own
        )
        return experiments

    def _fail(self, corpus: str, error: str) -> None:
        for shots in self.sampling.shots:
            cells = [Cell(corpus, entry.name, shots, error=error) for entry in self.entries]
            self.blocks[corpus, shots] = cells

    def _enter(self, workload: Workload) -> None:
        corpus, method = workload.experiments[0].corpus.name, workload.experiments[0].method
        metric = method.metric or ("micro_f1" if method.multi_label else "accuracy")
        for shots in self.sampling.shots:
            own = [n for n, draw in enumerate(self.corpora[corpus].draws) if draw.shots == shots]
            judges = [Judge(workload.experiments[n], self.scheme) for n in own]
            by_row = zip(self.entries, zip(*map(workload.outcomes, own), strict=True), strict=True)
            cells = [
                Cell(corpus, entry.name, shots, metric).judged(judges, outcomes)
                for entry, outcomes in by_row
            ]
            folds = len(judges[0].experiment.plan.splits)
            # Few-shot draws hardly overlap, and the repeats of a given split train on the same.
            correction = 0 if shots != "all" else 1 / (folds - 1) if folds > 1 else None
            self.blocks[corpus, shots] = against_the_best(cells, correction)

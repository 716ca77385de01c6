"""All the work on one corpus: which units its rows need, and the answers that they make."""

import secrets
from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import ceil

import cloudpickle
import numpy as np

from compsent.arrays import take
from compsent.corpus import Cleaning
from compsent.errors import describe
from compsent.estimator import CrossEntropyEstimator
from compsent.evaluation.answers import Answers, Scored, answer
from compsent.evaluation.backend_work import BackendWork, Texts
from compsent.evaluation.combining import combine, needs_hold_out
from compsent.evaluation.entries import Entry
from compsent.evaluation.experiment import Experiment
from compsent.evaluation.journal import Journal
from compsent.evaluation.workers.process import WorkerError
from compsent.evaluation.workers.tasks import Piece, Task
from compsent.training.committee import Committee, members_of

INTERRUPTED = "interrupted"

_TASKS_A_WORKER = 4  # so that they all end at about the same time


class Workload:
    """The experiments share a corpus and a method, and differ in their plans."""

    def __init__(
        self,
        experiments: Sequence[Experiment],
        rows: Sequence[Entry],
        workers: int,
        journal: Journal | None,
    ) -> None:
        self.experiments, self._rows, self._journal = experiments, rows, journal
        self._places = [  # of each split that has something to learn: its experiment and number
            (position, number)
            for position, experiment in enumerate(experiments)
            for number, examples in enumerate(experiment.examples)
            if examples is not None
        ]
        splits = [split for experiment in experiments for split in experiment.plan.splits]
        self._used = np.unique(np.concatenate([np.r_[s.train, s.test] for s in splits]))
        self.texts: dict[Cleaning, Texts] = {}
        self.backends: dict[bytes, BackendWork] = {}
        self._needs: dict[int, list[list[BackendWork]]] = {}  # by row: each candidate's members
        self._scored: dict[tuple[int, int], Scored | str] = {}  # by row and place; or why not
        for row, entry in enumerate(rows):
            try:
                self._needs[row] = [self._work_for(entry, own) for own in entry.candidates]
            except Exception as error:  # it cannot be pickled
                self._scored |= {(row, p): describe(error) for p in range(len(self._places))}
        wanted = ceil(_TASKS_A_WORKER * workers / len(splits)) if workers > 1 else 1
        for place in range(len(self._places)):
            for task, work in self._wholes(place):
                work.ask(task, wanted)
            self._settle(place)

    @property
    def is_done(self) -> bool:
        return len(self._scored) == len(self._rows) * len(self._places)

    def record(self, work: BackendWork, task: Task, result: Piece | WorkerError) -> None:
        """A failure costs the rows that need this backend their cell in that experiment."""
        places = [task.split]
        if isinstance(result, WorkerError):
            failed = self._places[task.split][0]
            places = [p for p, (position, _) in enumerate(self._places) if position == failed]
            work.fail(places, str(result))
        else:
            work.record(task, result)
        for place in places:
            self._settle(place)

    def outcomes(self, position: int) -> list[Answers | str]:
        """Each row's answers in one experiment, or why it has none."""
        places = {number: p for p, (own, number) in enumerate(self._places) if own == position}
        outcomes: list[Answers | str] = []
        for row, entry in enumerate(self._rows):
            found = {n: self._scored.get((row, place), INTERRUPTED) for n, place in places.items()}
            splits = {n: scored for n, scored in found.items() if isinstance(scored, Scored)}
            error = next((why for why in found.values() if isinstance(why, str)), None)
            outcomes.append(error or answer(self.experiments[position], entry.estimator, splits))
        return outcomes

    def _work_for(self, entry: Entry, candidate: CrossEntropyEstimator) -> list[BackendWork]:
        names = candidate.names if isinstance(candidate, Committee) else [entry.name]
        found = []
        for name, member in zip(names, members_of(candidate), strict=True):
            if (pickled := cloudpickle.dumps(member)) not in self.backends:
                texts = self._texts_for(member)
                self.backends[pickled] = BackendWork(name, member, pickled, texts, self._journal)
            found.append(self.backends[pickled])
        return found

    def _texts_for(self, estimator: CrossEntropyEstimator) -> Texts:
        experiment = self.experiments[0]
        cleaning = experiment.method.for_backend(estimator).cleaning
        if cleaning not in self.texts:
            texts = take(experiment.texts, self._used)
            if cleaning != experiment.method.cleaning:
                texts = list(map(cleaning, take(experiment.corpus.texts, self._used)))
            self.texts[cleaning] = Texts(secrets.token_hex(8), texts)
        return self.texts[cleaning]

    def _wholes(self, place: int) -> Iterator[tuple[Task, BackendWork]]:
        """Each backend's unit there, with held-out scores if any row needs them."""
        position, number = self._places[place]
        experiment = self.experiments[position]
        examples = experiment.examples[number]
        assert examples
        examples = replace(examples, rows=self._used.searchsorted(examples.rows))
        test = self._used.searchsorted(experiment.plan.splits[number].test)
        holds_out: dict[BackendWork, bool] = {}
        for row, candidates in self._needs.items():
            needed = needs_hold_out(self._rows[row], experiment, number)
            holds_out |= {m: needed or holds_out.get(m, False) for own in candidates for m in own}
        for work, needed in holds_out.items():
            share = (0, 1) if needed else None
            yield Task(work.texts.key, work.pickled, place, examples, test, share), work

    def _settle(self, place: int) -> None:
        """Decide for the rows that now have all that they need there."""
        position, number = self._places[place]
        for row, candidates in self._needs.items():
            backends = [work for members in candidates for work in members]
            if errors := [work.errors[place] for work in backends if place in work.errors]:
                self._scored[row, place] = errors[0]
            elif (row, place) not in self._scored and all(place in work.units for work in backends):
                units = [[work.units[place] for work in members] for members in candidates]
                try:
                    scored = combine(self._rows[row], self.experiments[position], number, units)
                    self._scored[row, place] = scored
                except Exception as error:  # such as for scores too large to compute with
                    self._scored[row, place] = describe(error)

"""Everything about a comparison that is the same for every backend."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from compsent.arrays import Rows
from compsent.classifier import Method
from compsent.corpus import Corpus
from compsent.decision import evidence
from compsent.errors import InputError
from compsent.evaluation import folds as folding
from compsent.evaluation.folds import Plan
from compsent.prepared import take


@dataclass(frozen=True)
class Experiment:
    """A corpus, its cleaned texts, and the plan by which they are split."""

    corpus: Corpus
    texts: list[str]
    plan: Plan
    method: Method
    seed: int

    @classmethod
    def design(
        cls, corpus: Corpus, test: Corpus | None, method: Method, folds: int | None, seed: int
    ) -> Self:
        """Use `test` if given, else the data's own folds or split, else new folds.

        Asking for a number of `folds` that the data does not have makes new ones.
        """
        if len(corpus.classes) < 2:
            raise InputError(f"{corpus.name} needs labels of at least two classes")
        if test is not None:
            if folds is not None:
                raise InputError("--folds and --test exclude each other; drop one")
            corpus = _joined(corpus, test)
        texts = list(map(method.cleaning, corpus.texts))
        if corpus.folds and folds in (None, len(set(corpus.folds))):
            plan = folding.given_folds(corpus.folds)
        elif corpus.split and folds is None:
            source = "the data's own split" if test is None else f"tested on {test.name}"
            plan = folding.single_split([part == "test" for part in corpus.split], source)
        else:
            count = folding.DEFAULT_FOLDS if folds is None else folds
            plan = folding.stratified_folds(texts, corpus.labels, count, seed)
        return cls(corpus, texts, plan, method, seed)

    @cached_property
    def classes(self) -> list[str]:
        """Every label, sorted: the columns of scores."""
        return sorted({*self.corpus.labels, *(self.corpus.second_labels or ())})

    @cached_property
    def training_labels(self) -> list[list[str]]:
        """For each split, the labels of its training rows."""
        return [take(self.corpus.labels, split.train) for split in self.plan.splits]

    @cached_property
    def trained_classes(self) -> list[str]:
        """The labels that some split trains on."""
        return sorted(set().union(*self.training_labels))

    @cached_property
    def majority(self) -> Rows:
        """For each test document, the commonest class among its training documents."""
        commonest = [np.bincount(self.numbered(labels)).argmax() for labels in self.training_labels]
        return self.plan.spread(commonest)

    def numbered(self, labels: Sequence[str]) -> Rows:
        """Labels as positions in `classes`."""
        position = {label: number for number, label in enumerate(self.classes)}
        return np.array([position[label] for label in labels], dtype=np.intp)

    @cached_property
    def evidence(self) -> list[Rows]:
        """For each split, `decision.evidence` of its test texts."""
        return [
            evidence(take(self.texts, split.test), "".join(take(self.texts, split.train)))
            for split in self.plan.splits
        ]

    @cached_property
    def overlap(self) -> int:
        """How many test documents have an equal text among their training documents."""
        return self.plan.overlap(self.texts)

    @cached_property
    def sha256(self) -> str:
        """A hash of the texts as read and their labels, in order."""
        digest = hashlib.sha256()
        for text, label in zip(self.corpus.texts, self.corpus.labels, strict=True):
            record = f"{len(label)}:{label}{len(text)}:{text}"
            digest.update(record.encode("utf-8", "surrogatepass"))
        return digest.hexdigest()


def _joined(train: Corpus, test: Corpus) -> Corpus:
    """One corpus with a split. Only the test rows' ratings and second labels are ever used."""
    if not test.labels:
        raise InputError(f"{test.name} has no labels; name their column with --label-column")
    return replace(
        train,
        texts=train.texts + test.texts,
        labels=train.labels + test.labels,
        rows=train.rows + test.rows,
        folds=None,
        split=["train"] * len(train) + ["test"] * len(test),
        ratings=test.ratings and [np.nan] * len(train) + test.ratings,
        second_labels=test.second_labels and train.labels + test.second_labels,
        columns={},
    )

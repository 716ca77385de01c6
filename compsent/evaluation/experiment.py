"""Everything about a comparison that is the same for every backend."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from compsent.arrays import Rows, numbered, take
from compsent.corpus import Corpus
from compsent.corpus.copies import Copies, Grouping
from compsent.errors import InputError
from compsent.evaluation.folds import Plan
from compsent.evaluation.planning import own_split, plan_folds
from compsent.examples import Examples, each_label
from compsent.measures import Sizes
from compsent.training.evidence import Evidence, alphabet_of
from compsent.training.method import Method
from compsent.training.selection import select_examples


@dataclass(frozen=True)
class Experiment:
    """A corpus, its cleaned texts, and the plan by which they are split."""

    corpus: Corpus
    copies: Copies
    grouping: Grouping
    plan: Plan
    method: Method
    seed: int

    @classmethod
    def design(
        cls,
        corpus: Corpus,
        test: Corpus | None,
        method: Method,
        folds: int | None,
        seed: int | None,
    ) -> Self:
        """Use `test` if given, else the data's own folds or split, else new folds."""
        if len(corpus.classes) < (1 if corpus.multi_label else 2):
            raise InputError(f"{corpus.name} needs labels of at least two classes")
        if test is not None:
            if folds is not None:
                raise InputError("--folds and --test exclude each other; drop one")
            corpus = _joined(corpus, test)
        copies, grouping = find_groups(corpus, method)
        if test is None:
            plan = plan_folds(corpus, copies, grouping.together, folds, seed)
        else:
            plan = own_split(corpus, f"tested on {test.name}", seed)
        trained = (
            corpus.labels if len(plan.splits) > 1 else take(corpus.labels, plan.splits[0].train)
        )
        method = method.suited_to(sorted(set(each_label(trained))), multi_label=corpus.multi_label)
        return cls(corpus, copies, grouping, plan, method, seed or 0)

    @property
    def texts(self) -> Sequence[str]:
        """As cleaned."""
        return self.copies.texts

    @cached_property
    def classes(self) -> list[str]:
        """Every label, sorted: the columns of scores."""
        return sorted({*self.corpus.classes, *(self.corpus.second_labels or ())})

    @cached_property
    def training_labels(self) -> list[list[Any]]:
        """For each split, the labels of its training rows."""
        return [take(self.corpus.labels, split.train) for split in self.plan.splits]

    @cached_property
    def examples(self) -> list[Examples | None]:
        """What each split learns from, or None if its training rows are all of one class."""
        found = []
        for split, labels in zip(self.plan.splits, self.training_labels, strict=True):
            grouping = self.grouping.take(split.train)
            if len(self.plan.splits) == 1:  # as `train` would, with no test text to link two
                grouping = self.copies.grouping(split.train, self.corpus.groups)
            examples = None
            if len(set(each_label(labels))) > (0 if self.method.multi_label else 1):
                examples = select_examples(
                    self.texts, split.train, labels, grouping, self.method.rule
                )
            found.append(examples)
        return found

    @cached_property
    def split_classes(self) -> list[list[str]]:
        """For each split, the labels that it trains on."""
        return [sorted(set(each_label(labels))) for labels in self.training_labels]

    @cached_property
    def trained_classes(self) -> list[str]:
        """The labels that some split trains on."""
        return sorted(set().union(*self.split_classes))

    @property
    def untrained_classes(self) -> list[str]:
        """The data's labels that no split trains on."""
        labels = {*self.corpus.classes, *(self.corpus.second_labels or ())}
        return sorted(labels - set(self.trained_classes))

    @property
    def positive_class(self) -> str | None:
        """The class that strength points to, if two are trained on."""
        position = self.method.positive_among(self.trained_classes)
        return None if position is None else self.trained_classes[position]

    @cached_property
    def split_sizes(self) -> Sizes:
        """Splits x classes: the numbers of training documents."""
        numbers = (self.numbered(list(each_label(labels))) for labels in self.training_labels)
        return np.array([np.bincount(own, minlength=len(self.classes)) for own in numbers])

    @property
    def trained_sizes(self) -> Sizes:
        """Of `trained_classes`, added up over the splits."""
        return np.asarray(self.split_sizes.sum(axis=0)[self.numbered(self.trained_classes)])

    @cached_property
    def target(self) -> int | None:
        """The position in `classes` of the one that `f1` and average precision are of."""
        position = self.method.target_among(self.trained_classes, self.trained_sizes)
        return None if position is None else self.classes.index(self.trained_classes[position])

    @cached_property
    def majority(self) -> Rows:
        """For each test document, the commonest class among its training documents."""
        return self.plan.spread(self.split_sizes.argmax(axis=1).tolist())

    def numbered(self, labels: Sequence[str]) -> Rows:
        """Labels as positions in `classes`."""
        position = {label: number for number, label in enumerate(self.classes)}
        return np.array([position[label] for label in labels], dtype=np.intp)

    @cached_property
    def evidence(self) -> list[Evidence]:
        """For each split, how much its test texts give a model of its examples to go on."""
        return [
            Evidence.of(
                take(self.texts, split.test),
                alphabet_of(take(self.texts, examples.rows if examples else split.train)),
            )
            for split, examples in zip(self.plan.splits, self.examples, strict=True)
        ]

    @cached_property
    def overlap(self) -> int:
        """How many test documents have a copy or a near copy among their training documents."""
        return self.plan.overlap(self.grouping.alike)

    @cached_property
    def group_overlap(self) -> int:
        """How many have a document of their given group there."""
        names = self.corpus.groups or [""] * len(self.corpus)
        return self.plan.overlap(numbered(name or row for row, name in enumerate(names)))

    @cached_property
    def sha256(self) -> str:
        """A hash of the texts as read and their labels, in order."""
        digest = hashlib.sha256()
        for text, label in zip(self.corpus.texts, self.corpus.labels, strict=True):
            record = f"{len(label)}:{label}{len(text)}:{text}"
            digest.update(record.encode("utf-8", "surrogatepass"))
        return digest.hexdigest()


def find_groups(corpus: Corpus, method: Method) -> tuple[Copies, Grouping]:
    """The cleaned texts' copies, and each document's group."""
    copies = Copies(list(map(method.cleaning, corpus.texts)), near=method.near_copies)
    return copies, copies.grouping(np.arange(len(corpus)), corpus.groups)


def _joined(train: Corpus, test: Corpus) -> Corpus:
    """One corpus with a split. Only the test rows' ratings and second labels are ever used."""
    if not test.labels:
        raise InputError(f"{test.name} has no labels; name their column with --label-column")
    test = test.labelled_for(multi_label=train.multi_label)
    groups = [name for side in (train, test) for name in side.groups or [""] * len(side)]
    return replace(
        train,
        texts=train.texts + test.texts,
        labels=train.labels + test.labels,
        rows=train.rows + test.rows,
        origins=train.origins and test.origins and train.origins + test.origins,
        folds=None,
        split=["train"] * len(train) + ["test"] * len(test),
        ratings=test.ratings and [np.nan] * len(train) + test.ratings,
        second_labels=test.second_labels and train.labels + test.second_labels,
        groups=groups if any(groups) else None,
        columns={},
    )

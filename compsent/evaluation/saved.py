"""Testing trained models on labelled data, by the measures of a comparison."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from compsent.arrays import Floats
from compsent.corpus import Corpus
from compsent.corpus.cells import spell
from compsent.errors import InputError
from compsent.evaluation.answers import Answers, majority_answers
from compsent.evaluation.compare import Evaluation
from compsent.evaluation.entries import Entry
from compsent.evaluation.experiment import Experiment, find_groups
from compsent.evaluation.folds import Plan, Split
from compsent.evaluation.judge import Judge
from compsent.evaluation.metrics import Scheme
from compsent.evaluation.results import judge_rows
from compsent.examples import Examples
from compsent.training.classifier import Classifier
from compsent.training.evidence import Evidence
from compsent.training.method import Method
from compsent.training.one_vs_rest import unwrapped

_BATCH = 5000  # documents


@dataclass(frozen=True)
class SavedModel:
    """A trained classifier, and what to call its row."""

    name: str
    classifier: Classifier

    @property
    def classes(self) -> list[str]:
        """As the reader would spell them."""
        return [spell(label) for label in self.classifier.estimator.classes]

    def as_corpus(self) -> Corpus:
        """What to read test data `like`, for the model's text columns and spellings."""
        columns = self.classifier.text_columns
        return Corpus(self.classes, self.classes, self.name, text_columns=columns)


@dataclass(frozen=True)
class SavedExperiment(Experiment):
    """One split without training rows. The first model stands in for what they would tell."""

    models: Sequence[SavedModel]

    @classmethod
    def of(cls, models: Sequence[SavedModel], corpus: Corpus, metric: str | None) -> Self:
        """`metric` ranks the models; by default it is the one that the first was tuned for."""
        first, own = models[0], models[0].classifier.method
        for model in models:
            if model.classifier.method.multi_label != own.multi_label:
                raise InputError(
                    "one model gives several labels, and one does not; test each alone"
                )
            if not corpus.classes.keys() & model.classes:
                raise InputError(
                    f"{corpus.name} has none of the labels of {model.name}; "
                    "use --scale or --label-column"
                )
        method = replace(
            own,
            metric=Method.named(metric=metric or own.metric).metric,
            positive=None if own.positive is None else spell(own.positive),
        )
        if metric:
            method.check_metric(first.classes)
        corpus = corpus.labelled_for(multi_label=own.multi_label)
        rows = np.arange(len(corpus))
        plan = Plan([Split("test", rows[:0], rows)], "tested with a saved model")
        return cls(corpus, *find_groups(corpus, method), plan, method, 0, models)

    @cached_property
    def classes(self) -> list[str]:
        known = (label for model in self.models for label in model.classes)
        return sorted({*self.corpus.classes, *(self.corpus.second_labels or ()), *known})

    @cached_property
    def examples(self) -> list[Examples | None]:
        return [None]

    @cached_property
    def split_classes(self) -> list[list[str]]:
        return [self.models[0].classes]

    @cached_property
    def split_sizes(self) -> Floats:
        shares = np.zeros((1, len(self.classes)))
        first = self.models[0]
        shares[0, self.numbered(first.classes)] = first.classifier.decision.model.prior
        return shares

    @cached_property
    def evidence(self) -> list[Evidence]:
        return [Evidence.of(self.texts, self.models[0].classifier.alphabet)]

    def answers(self, model: SavedModel) -> Answers:
        """What a model says of every document."""
        answers, began = majority_answers(self), time.perf_counter()
        columns = self.numbered(model.classes)
        for start in range(0, len(self.corpus), _BATCH):
            part = slice(start, start + _BATCH)
            answers.record(part, columns, model.classifier.classify(self.corpus.texts[part]))
        answers.seconds[0] = time.perf_counter() - began
        return answers


def evaluate_models(
    models: Sequence[SavedModel],
    corpus: Corpus,
    *,
    metric: str | None = None,
    scheme: Scheme = Scheme.OR,
) -> Evaluation:
    """A row for each model."""
    experiment = SavedExperiment.of(models, corpus, metric)
    judge = Judge(experiment, scheme)
    entries = [Entry(model.name, unwrapped(model.classifier.estimator)) for model in models]
    return Evaluation(judge, judge_rows(judge, entries, [experiment.answers(m) for m in models]))

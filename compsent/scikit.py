"""compsent as a scikit-learn classifier on raw text."""

import copy
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from compsent.arrays import Floats
from compsent.corpus.cells import spell
from compsent.errors import InputError
from compsent.estimator import CrossEntropyEstimator
from compsent.examples import each_label, given_labels
from compsent.files import PathLike
from compsent.registry.specs import Spec
from compsent.storage import model_file
from compsent.targets import Targets
from compsent.training.classifier import Classifier
from compsent.training.committee import Committee
from compsent.training.explanation import Explanation
from compsent.training.method import Method
from compsent.training.one_vs_rest import unwrapped
from compsent.training.pipeline import Predictions

_PREFIX = "backend__"


class TextClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Cleaning, a backend and a decision rule, trained as `compsent train` trains them.

    `backend` is a spec such as `"fk:order=8"`, or an estimator object. Its options are also
    parameters, such as `backend__order`. The other parameters are those of the command.
    """

    def __init__(
        self,
        backend: str | CrossEntropyEstimator = "mix",
        *,
        protocol: str = "default",
        rule: str | None = None,
        clean: str = "default",
        copies: str = "near",
        case: str | None = None,
        positive: object = None,
        metric: str | None = None,
        precision: float | None = None,
        max_size: int | str | None = None,
    ) -> None:
        self.backend, self.protocol, self.rule, self.positive = backend, protocol, rule, positive
        self.clean, self.copies, self.case = clean, copies, case
        self.metric, self.precision, self.max_size = metric, precision, max_size

    def fit(self, X: Iterable[str], y: Iterable[Any], groups: Iterable[Any] | None = None) -> Self:
        """Learn from texts and their labels. Documents of one group are held out together.

        For several labels a document, `y` has a list for each, or is a matrix of 0 and 1.
        """
        given = Targets.read(y)
        options = {k: v for k, v in self.get_params(deep=False).items() if k != "backend"}
        budget = model_file.budget_of(
            options.pop("max_size"), indicator_columns=given.indicator_columns
        )
        method = Method.named(**options)
        # Ensembles and cross_val_predict fit on labels that they have encoded as 0 and 1.
        classes = set(each_label(given.labels))
        if classes == {0, 1} and str(self.positive) not in map(str, classes):
            method = replace(method, positive=None)
        names = None if groups is None else [spell(group) for group in groups]
        trained = Classifier.train(
            self._estimator(), _texts(X), given.labels, method, names, budget=budget
        )
        self.pruning_cost_ = trained.pruning_cost
        self.classifier_ = replace(trained, indicator_columns=given.indicator_columns)
        self.classes_ = np.array(_classes(self.classifier_), dtype=given.dtype)
        return self

    def predict(self, X: Iterable[str]) -> NDArray[Any]:
        """Labels, in the form that `fit` was given. None where the model abstains."""
        found, method = self._classify(X), self.classifier_.method
        if self.classifier_.indicator_columns:
            return self._every_column(found.chosen).astype(int)
        if method.multi_label or method.precision:
            given = given_labels(
                found.chosen, self.classes_.tolist(), multi_label=method.multi_label
            )
            return np.fromiter(given, dtype=object)
        return self.classes_[found.best]

    def score(self, X: Iterable[str], y: Iterable[Any], sample_weight: Any = None) -> float:
        """The share of texts that get exactly their labels. An abstention is not right."""
        found, classifier = self._classify(X), self.classifier_
        classes, multi_label = classifier.estimator.classes, classifier.method.multi_label
        said = given_labels(found.chosen, classes, multi_label=multi_label)
        pairs = zip(said, Targets.read(y).labels, strict=True)
        return float(np.average([one == other for one, other in pairs], weights=sample_weight))

    def predict_proba(self, X: Iterable[str]) -> Floats:
        """Calibrated probabilities, texts x `classes_`."""
        return self._every_column(self._classify(X).probabilities)

    def strength(self, X: Iterable[str]) -> Floats:
        """Polarity strength from -1 to 1, for a model of two classes."""
        strength = self._classify(X).strength
        if strength is None:
            raise InputError("polarity strength needs a model of two classes")
        Method(positive=self.positive).positive_among(self.classifier_.estimator.classes)
        return strength

    def explain(self, text: str) -> Explanation | None:
        """Which parts of `text` spoke for which class, if the backend can tell."""
        check_is_fitted(self)
        return Explanation.of(self.classifier_.estimator, self.classifier_.method.cleaning(text))

    def save(self, path: PathLike) -> None:
        """Write a model file for `compsent.load` and `compsent predict`."""
        check_is_fitted(self)
        model_file.save(self.classifier_, path)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        own: dict[str, Any] = super().get_params(deep=False)
        options = self._backend_options() if deep else {}
        return own | {_PREFIX + name: value for name, value in options.items()}

    def set_params(self, **params: Any) -> Self:
        options = {k.removeprefix(_PREFIX): params.pop(k) for k in list(params) if _PREFIX in k}
        super().set_params(**params)
        if options and isinstance(self.backend, str):
            self.backend = str(Spec.parse(self.backend).with_options(options))
        elif options and isinstance(self.backend, CrossEntropyEstimator):
            self.backend = copy.copy(self.backend).set_options(**options)
        return self

    def _backend_options(self) -> dict[str, Any]:
        """None for a backend that is not valid, which it is for `fit` to refuse."""
        if isinstance(self.backend, CrossEntropyEstimator):
            return self.backend.options
        with suppress(ValueError):
            return Spec.parse(str(self.backend)).values(paper=self.protocol == "paper")
        return {}

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def _estimator(self) -> CrossEntropyEstimator:
        if isinstance(self.backend, str):
            return Spec.parse(self.backend).create(paper=self.protocol == "paper")
        return copy.deepcopy(self.backend)

    def _every_column(self, values: NDArray[Any]) -> NDArray[Any]:
        """With zeros for any column of an indicator matrix that had no document."""
        if not self.classifier_.indicator_columns:
            return values
        whole = np.zeros((len(values), len(self.classes_)), dtype=values.dtype)
        whole[:, self.classifier_.estimator.classes] = values
        return whole

    def _classify(self, X: Iterable[str]) -> Predictions:
        check_is_fitted(self)
        return self.classifier_.classify(_texts(X))


def load(path: PathLike) -> TextClassifier:
    """The fitted classifier in a model file."""
    classifier = model_file.load(path)
    estimator = unwrapped(classifier.estimator)
    method = classifier.method
    case: str | None = method.cleaning.case
    if isinstance(estimator, Committee) and estimator.keeps_case and case == "keep":
        case = "keep" if estimator.cleaning.case == "keep" else None  # which members may fold
    loaded = TextClassifier(
        str(Spec.of(estimator, paper=method.paper)),
        protocol=method.protocol,
        rule=method.rule,
        clean="default" if method.cleaning.enabled else "none",
        copies="near" if method.near_copies else "exact",
        case=case,
        positive=method.positive,
        metric=method.metric,
        precision=method.precision,
    )
    loaded.classifier_, loaded.classes_ = classifier, np.array(_classes(classifier))
    return loaded


def _classes(classifier: Classifier) -> list[Any]:
    return list(range(classifier.indicator_columns)) or classifier.estimator.classes


def _texts(X: Any) -> list[str]:
    """A list from any sequence of texts, or from a table of one column."""
    if isinstance(X, str | bytes):
        raise InputError("got one text where a list of texts is needed; pass [text]")
    shape = getattr(X, "shape", ())
    if len(shape) > 1 and shape[1:] != (1,):
        raise InputError(f"got a table of shape {shape}; pass only its column of texts")
    texts = np.asarray(X).ravel().tolist() if shape else list(X)
    for position, text in enumerate(texts):
        if not isinstance(text, str):
            raise InputError(f"text {position} is {text!r:.40}, not a string; drop or fill it")
    return texts

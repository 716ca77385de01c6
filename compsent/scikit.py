"""compsent as a scikit-learn classifier on raw text."""

import copy
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d

from compsent.arrays import Floats
from compsent.corpus.cells import spell
from compsent.errors import InputError
from compsent.estimator import CrossEntropyEstimator
from compsent.examples import check_labels
from compsent.files import PathLike
from compsent.registry.specs import Spec
from compsent.storage import model_file
from compsent.training.classifier import Classifier
from compsent.training.committee import Committee
from compsent.training.explanation import Explanation
from compsent.training.method import Method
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
    ) -> None:
        self.backend, self.protocol, self.rule, self.positive = backend, protocol, rule, positive
        self.clean, self.copies, self.case = clean, copies, case

    def fit(self, X: Iterable[str], y: Iterable[Any], groups: Iterable[Any] | None = None) -> Self:
        """Learn from texts and their labels. Documents of one group are held out together."""
        y = y if hasattr(y, "__len__") else list(y)
        check_labels(np.asarray(y, dtype=object).ravel().tolist())
        labels = column_or_1d(y, warn=True)
        check_classification_targets(labels)
        options = {k: v for k, v in self.get_params(deep=False).items() if k != "backend"}
        method = Method.named(**options)
        # Ensembles and cross_val_predict fit on labels that they have encoded as 0 and 1.
        if set(labels.tolist()) == {0, 1} and str(self.positive) not in map(str, set(labels)):
            method = replace(method, positive=None)
        names = None if groups is None else [spell(group) for group in groups]
        texts = _texts(X)
        self.classifier_ = Classifier.train(
            self._estimator(), texts, labels.tolist(), method, names
        )
        self.classes_ = np.array(self.classifier_.estimator.classes, dtype=labels.dtype)
        return self

    def predict(self, X: Iterable[str]) -> NDArray[Any]:
        """Labels, of the type that `fit` was given."""
        best = self._classify(X).best
        return self.classes_[best]

    def predict_proba(self, X: Iterable[str]) -> Floats:
        """Calibrated probabilities, texts x `classes_`."""
        return self._classify(X).probabilities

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

    def _classify(self, X: Iterable[str]) -> Predictions:
        check_is_fitted(self)
        return self.classifier_.classify(_texts(X))


def load(path: PathLike) -> TextClassifier:
    """The fitted classifier in a model file."""
    classifier = model_file.load(path)
    estimator = classifier.estimator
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
    )
    loaded.classifier_, loaded.classes_ = classifier, np.array(estimator.classes)
    return loaded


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

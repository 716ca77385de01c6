"""compsent as a scikit-learn classifier on raw text."""

import copy
from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d

from compsent import model_file, registry
from compsent.arrays import Floats
from compsent.classifier import Classifier, Method, Predictions
from compsent.errors import InputError
from compsent.estimator import CrossEntropyEstimator
from compsent.explanation import Explanation
from compsent.files import PathLike
from compsent.registry import Spec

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
        case: str | None = None,
        positive: object = None,
    ) -> None:
        self.backend, self.protocol, self.case, self.positive = backend, protocol, case, positive

    def fit(self, X: Iterable[str], y: Iterable[Any]) -> Self:
        """Learn from texts and their labels."""
        labels = column_or_1d(y if hasattr(y, "__len__") else list(y), warn=True)
        check_classification_targets(labels)
        method = Method.named(self.protocol, self.case, self.positive)
        self.classifier_ = Classifier.train(self._estimator(), _texts(X), labels.tolist(), method)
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
        options = self._estimator().options if deep else {}
        own: dict[str, Any] = super().get_params(deep=False)
        return own | {_PREFIX + name: value for name, value in options.items()}

    def set_params(self, **params: Any) -> Self:
        options = {k.removeprefix(_PREFIX): params.pop(k) for k in list(params) if _PREFIX in k}
        super().set_params(**params)
        if options and isinstance(self.backend, str):
            spec = Spec.parse(self.backend).with_options(options)
            spec.create()  # refuses a bad option now
            self.backend = str(spec)
        elif options:
            self.backend = self._estimator().set_options(**options)
        return self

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
    backend = registry.identify(estimator)
    assert backend
    loaded = TextClassifier(
        str(Spec(backend.name, {}).with_options(estimator.changed_options)),
        protocol=classifier.method.protocol,
        case=classifier.method.cleaning.case,
        positive=classifier.method.positive,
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

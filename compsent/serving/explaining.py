"""`compsent.explain`: what a model has learnt, shown on a corpus."""

from collections.abc import Sequence
from typing import Any

from compsent.corpus import stream_texts
from compsent.storage.models import classifier_of
from compsent.training.class_contexts import ClassContexts


def explain(
    model: Any,
    data: Any,
    *,
    top: int = 12,
    text_column: str | int | Sequence[str | int] | None = None,
    encoding: str | None = None,
) -> dict[Any, list[dict[str, Any]]]:
    """For each class, the `top` contexts of `data` that speak most for it.

    `model` is a model file or a fitted `TextClassifier`. `data` is a path, a frame or a list, and
    needs no labels. A context has its `context`, `documents` and `strength`.
    """
    classifier = classifier_of(model)
    options = {"text_column": text_column, "encoding": encoding}
    texts = list(stream_texts(data, trained_on=classifier.text_columns, **options))
    return ClassContexts.of(classifier, texts, top).classes

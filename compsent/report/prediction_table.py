"""The columns that `predict` gives."""

from typing import Any

import numpy as np

from compsent.arrays import Floats, Rows
from compsent.examples import given_labels
from compsent.report.writing.blocks import Block
from compsent.training.classifier import Classifier
from compsent.training.pipeline import Predictions


def columns(classifier: Classifier, found: Predictions, top: int | None, *, nested: bool) -> Block:
    """The label, and every class's probability, or else a confidence and the `top` classes.

    If `nested`, a row's probabilities are one object. Otherwise each has a column.
    """
    classes = np.array(classifier.estimator.classes, dtype=object)
    names, probabilities = list(map(str, classes)), found.probabilities
    multi_label = classifier.method.multi_label
    said = given_labels(found.chosen, classes.tolist(), multi_label=multi_label)
    table: Block = {"labels" if multi_label else "label": said}
    if top is None:
        if nested:
            table["probabilities"] = _objects([names] * len(probabilities), probabilities)
        else:
            headings = (f"probability_{name}" for name in names)
            table |= zip(headings, probabilities.T.tolist(), strict=True)
    else:
        table["confidence"] = probabilities[np.arange(len(probabilities)), found.best].tolist()
        ranked = _likeliest(probabilities, min(top, len(classes)))
        chances = np.take_along_axis(probabilities, ranked, axis=1)
        if nested and top:
            table["probabilities"] = _objects(np.array(names, object)[ranked].tolist(), chances)
        for rank in range(0 if nested else ranked.shape[1]):
            table[f"top_{rank + 1}"] = classes[ranked[:, rank]].tolist()
            table[f"top_{rank + 1}_probability"] = chances[:, rank].tolist()
    if found.strength is not None and classifier.positive is not None:
        table["strength"] = found.strength.tolist()
        table["towards"] = [classes[classifier.positive]] * len(probabilities)
    return table


def _objects(keys: list[list[str]], values: Floats) -> list[dict[str, Any]]:
    return list(map(dict, map(zip, keys, values.tolist())))


def _likeliest(probabilities: Floats, count: int) -> Rows:
    """Each row's first `count` classes. For a few of many, this is much quicker than sorting."""
    left, rows = probabilities.copy(), np.arange(len(probabilities))
    ranked = np.empty((len(left), count), dtype=np.intp)
    for rank in range(count):
        ranked[:, rank] = left.argmax(axis=1)
        left[rows, ranked[:, rank]] = -1
    return ranked

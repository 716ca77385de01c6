"""Labels in any form that scikit-learn's users give them."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import column_or_1d

from compsent.errors import InputError
from compsent.examples import check_labels, each_label, label_lists

_COLLECTIONS = (list, tuple, set, frozenset, np.ndarray)


@dataclass(frozen=True)
class Targets:
    """A label for each document, or a sorted list of them."""

    labels: list[Any]
    dtype: Any = None  # of single labels
    indicator_columns: int = 0  # if they came as a matrix, whose columns' numbers are the labels

    @classmethod
    def read(cls, y: Any) -> Self:
        y = y.toarray() if hasattr(y, "toarray") else y
        y = y if hasattr(y, "__len__") else list(y)
        cells = np.asarray(y, dtype=object)
        if cells.ndim == 2 and cells.shape[1] > 1 and set(cells.ravel().tolist()) <= {0, 1}:
            columns = cells.shape[1]
            return cls(label_lists(cells.astype(bool), range(columns)), indicator_columns=columns)
        is_column = getattr(y, "shape", ())[1:] == (1,)
        if not is_column and any(isinstance(cell, _COLLECTIONS) for cell in cells):
            return cls(_as_lists(cells.tolist()))
        check_labels(cells.ravel().tolist())
        labels = column_or_1d(y, warn=True)
        check_classification_targets(labels)
        return cls(labels.tolist(), labels.dtype)


def _as_lists(cells: list[Any]) -> list[list[Any]]:
    for position, cell in enumerate(cells):
        if not isinstance(cell, _COLLECTIONS):
            raise InputError(f"label {position} is {cell!r:.40}; give a list, as the others have")
    lists = [cell.tolist() if isinstance(cell, np.ndarray) else list(cell) for cell in cells]
    check_labels(list(each_label(lists)))
    return [sorted(set(own)) for own in lists]

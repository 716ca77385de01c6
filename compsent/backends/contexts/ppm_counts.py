"""Storing the two tables of `ppm` in little more than the room of one.

A string is a context about as often as it is a gram: the counts differ only at the ends of texts.
So most contexts are stored as one bit beside their gram.
"""

import numpy as np

from compsent.arrays import Mask, Rows, State
from compsent.backends.counts.keys import find
from compsent.backends.counts.stored import stored_array
from compsent.backends.counts.table import ClassTable


def save_counts(grams: ClassTable, contexts: ClassTable) -> State:
    """The grams, which of their cells the contexts have too, and the contexts' other cells."""
    twins = find(grams.keys | grams.targets, contexts.keys | contexts.targets)
    same = twins >= 0
    same[same] = (grams.keys[twins[same]] == contexts.keys[same]) & (
        grams.values[twins[same]] == contexts.values[same]
    )
    shared = np.zeros(len(grams.keys), dtype=bool)
    shared[twins[same]] = True
    others = _cells(contexts, ~same)
    return grams.save("gram") | others.save("context") | {"shared": np.packbits(shared)}


def load_counts(state: State, classes: int) -> tuple[ClassTable, ClassTable]:
    """The reverse of `save_counts`."""
    grams, others = (ClassTable.load(name, state, classes) for name in ("gram", "context"))
    bits = stored_array(state, "shared", (-(-len(grams.keys) // 8),))
    shared = _cells(grams, np.unpackbits(bits, count=len(grams.keys)).nonzero()[0])
    places = shared.keys.searchsorted(others.keys)
    arrays = zip(vars(shared).values(), vars(others).values(), strict=True)
    return grams, ClassTable(*(np.insert(most, places, few) for most, few in arrays))


def _cells(table: ClassTable, chosen: Mask | Rows) -> ClassTable:
    return ClassTable(table.keys[chosen], table.targets[chosen], table.values[chosen])

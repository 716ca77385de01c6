"""The first version of the state, which had dense tables of single-precision weights."""

import numpy as np

from compsent.arrays import State
from compsent.backends.counts.keys import Keys
from compsent.backends.counts.stored import stored_array, stored_keys
from compsent.backends.linear.mix.features import Singles
from compsent.backends.linear.mix.weights import MOST_LEVELS, Weights

_UNCHANGED = "order", "longest_phrase", "positions", "repeats", "padding"


def upgrade(state: State, columns: int) -> State:
    """With levels as fine as single precision, so that it scores as it did."""
    (word_keys, words), (phrase_keys, phrases), (piece_keys, pieces) = (
        (keys, stored_array(state, f"{name}_weights", (len(keys), columns)))
        for name in ("words", "phrases", "pieces")
        for keys in [stored_keys(state, f"{name}_keys")]
    )
    terms = np.concatenate([words, phrases])
    step = float(max(np.abs(table).max(initial=1e-9) for table in (terms, pieces)))
    step /= MOST_LEVELS / 2
    return (
        {name: state[name] for name in _UNCHANGED}
        | _weights(np.concatenate([word_keys, phrase_keys]), terms, step).save("terms")
        | _weights(piece_keys, pieces, step).save("pieces")
        | {"steps": np.full(columns, step), "intercepts": np.zeros(columns)}
    )


def _weights(keys: Keys, table: Singles, step: float) -> Weights:
    levels = np.rint(table / step).astype(np.int32)
    levels[~levels.any(axis=1), 0] = 1  # a word that was known stays known
    contexts, columns = (found.astype(np.int32) for found in levels.nonzero())
    cells = contexts, columns, levels[contexts, columns]
    return Weights.of(keys, cells, table.shape[1], np.ones(len(keys)))

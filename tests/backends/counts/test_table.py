import numpy as np
import pytest

import compsent
from compsent.backends.counts import packing


@pytest.mark.parametrize(("spec", "most"), [("ck", 6), ("fk:weight=log", 6), ("ppm", 18)])
def test_a_stored_table_is_small_and_loses_nothing(spec, most, demo):
    labels = [len(text) % 3 for text in demo.texts[:200]]
    fitted = compsent.create(spec).fit(demo.texts[:200], labels)
    state, restored = fitted.save_state(), compsent.create(spec)
    restored.classes = fitted.classes
    restored.load_state(state)
    assert np.array_equal(restored.estimate(demo.texts), fitted.estimate(demo.texts))
    assert sum(array.nbytes for array in state.values()) < most * len("".join(demo.texts[:200]))


@pytest.mark.parametrize("part", ["sizes", "targets", "values"])
def test_numbers_that_point_outside_the_table_are_refused(part, demo):
    fitted = compsent.create("fk").fit(demo.texts[:20], demo.labels[:20])
    state = fitted.save_state()
    state[f"vote_{part}"] = packing.pack(packing.unpack(state[f"vote_{part}"]) + 10**9)
    with pytest.raises(ValueError, match="does not fit"):
        fitted.load_state(state)

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from compsent.backends.counts import packing
from compsent.backends.counts.keys import KEY_MASK


@given(st.lists(st.integers(0, 2**48 - 1) | st.integers(0, 3) | st.integers(0, 5000)))
def test_numbers_come_back(numbers):
    assert packing.unpack(packing.pack(np.array(numbers, dtype=np.int64))).tolist() == numbers


def test_keys_come_back_from_half_the_bytes():
    keys = np.sort(np.random.default_rng(0).integers(2**64, size=400_000, dtype=np.uint64))
    keys &= KEY_MASK
    packed = packing.pack_keys(keys)
    assert np.array_equal(packing.unpack_keys(packed), keys)
    assert packed.nbytes < keys.nbytes / 2


@pytest.mark.parametrize(
    "damage",
    [
        lambda packed: packed[:-2],
        lambda packed: packed[:5],
        lambda packed: packed.astype(float),
        lambda packed: np.append(np.full(8, 255, np.uint8), packed[8:]),
    ],
)
def test_damage_is_refused(damage):
    with pytest.raises(ValueError, match="packed"):
        packing.unpack(damage(packing.pack(np.arange(100))))


def test_ascending_numbers_past_their_limit_are_refused():
    packed = packing.pack_ascending(np.array([1, 1, 7]))
    assert packing.unpack_ascending(packed, 8).tolist() == [1, 1, 7]
    with pytest.raises(ValueError, match="do not fit"):
        packing.unpack_ascending(packed, 7)

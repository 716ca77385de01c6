import math

import pytest

from compsent import InputError
from compsent.options import Choice, Flag, Integer, OrWord, Real, Size
from tests.toys import Words


class Knobs(Words):
    order = OrWord(Integer(1, "", low=1, high=32), "auto")
    k = Real(2.5, "", low=0, high=math.inf)
    shard = Size(1024, "", low=256, high=2**30)
    count = Choice("all", "", choices=["all", "documents"])
    exact = Flag(False, "")


@pytest.mark.parametrize(
    ("name", "given", "value"),
    [
        ("order", "8", 8),
        ("order", "AUTO", "auto"),
        ("k", "inf", math.inf),
        ("k", 0, 0.0),
        ("shard", "32k", 32768),
        ("shard", "1.5 MiB", 1572864),
        ("count", "Documents", "documents"),
        ("exact", "yes", True),
        ("exact", False, False),
    ],
)
def test_values_and_their_spellings(name, given, value):
    estimator = Knobs(**{name: given})
    assert getattr(estimator, name) == value
    assert Knobs(**estimator.options).options == estimator.options


@pytest.mark.parametrize(
    ("name", "given", "allowed"),
    [
        ("order", 0, "auto or a whole number from 1 to 32"),
        ("order", 2.5, "auto or a whole number from 1 to 32"),
        ("k", "nan", "a number from 0 to inf"),
        ("shard", "3x", "a size from 256 to 1G"),
        ("count", "some", "one of all, documents"),
        ("exact", "maybe", "true or false"),
    ],
)
def test_a_bad_value_gets_the_allowed_range(name, given, allowed):
    with pytest.raises(InputError, match=f"{name} must be {allowed}, not {given!r}"):
        Knobs(**{name: given})


def test_instances_do_not_share_values():
    assert Knobs(order=3).changed_options == {"order": 3}
    assert Knobs().changed_options == {}

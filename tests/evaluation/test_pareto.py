from hypothesis import given
from hypothesis import strategies as st

from compsent.evaluation.pareto import front


def test_equal_points_share_the_front_and_none_is_never_on_it():
    points = [(1, 3), (2, 2), (2, 2), (2, 1), None, (0, 3)]
    assert front(points) == [True, True, True, False, False, False]


@given(st.lists(st.tuples(*[st.integers(0, 3)] * 3), max_size=12))
def test_the_front_is_what_nothing_beats(points):
    def beats(one, other):
        gains = [a - b for a, b in zip(one, other, strict=True)]
        return min(gains) >= 0 and max(gains) > 0

    assert front(points) == [not any(beats(rival, p) for rival in points) for p in points]

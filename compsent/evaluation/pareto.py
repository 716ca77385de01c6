"""Which rows are worth choosing when two or more things matter."""

from collections.abc import Sequence
from operator import ge


def front(points: Sequence[Sequence[float] | None]) -> list[bool]:
    """Whether each point is on the Pareto front: no other is as good in all and better in one.

    Larger is better, so negate a cost. None, for a row without figures, is never on it.
    """
    rivals = {tuple(point) for point in points if point is not None}
    return [
        point is not None
        and not any(all(map(ge, rival, point)) for rival in rivals - {tuple(point)})
        for point in points
    ]

import numpy as np

from compsent import Attribution
from compsent.training.explanation import Explanation
from tests.toys import Words


class Costs(Words):
    higher_is_better = False
    classes = ("neg", "pos")

    def attribute(self, text):
        spans = np.array([[0, 2], [3, 5], [6, 8]])
        return Attribution(spans, np.array([[3.0, 1], [1, 7], [3, 1]]), np.zeros(2))


def test_contexts_are_pooled_ranked_and_coloured():
    explanation = Explanation.of(Costs(), "ok no ok")
    assert [(c.text, c.count, c.parts.tolist(), c.speaks_for) for c in explanation.contexts] == [
        ("no", 1, [1, 7], 0),
        ("ok", 2, [6, 2], 1),
    ]
    assert explanation.runs(3) == [
        ("ok", 1, 1),
        (" ", 0, 0),
        ("no", 0, 3),
        (" ", 0, 0),
        ("ok", 1, 1),
    ]

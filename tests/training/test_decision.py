import numpy as np
import pytest
from scipy.optimize import minimize

from compsent import Examples, HeldOut
from compsent.training.evidence import Evidence
from compsent.training.learning import learn_class_logistic
from compsent.training.logistic import Logistic
from compsent.training.scores import ratio, softmax
from tests.toys import Words


class CodeLengths(Words):
    higher_is_better = False


class Margins(Words):
    discriminative = True


def decide(estimator, scores, labels, rule="learnt", learning=None, known=1.0):
    """Learn from the first documents, half by default, and give the others' probabilities."""
    rows = np.arange(learning or len(labels) // 2)
    examples, held_out = Examples.of(rows, labels[: len(rows)], rows), HeldOut(rows, scores[rows])
    decision = learn_class_logistic(estimator, examples, np.full(len(rows), 4), held_out, rule)
    rest = scores[len(rows) :]
    evidence = Evidence(np.full(len(rest), 4), np.full(len(rest), known))
    return decision.probabilities(estimator, rest, evidence)


def test_the_ratio_is_the_papers():
    scores = np.array([[1.0, 3], [0, 0], [5, 0]])
    assert ratio(Words(), scores).tolist() == [0.5, 0, -1]
    assert ratio(Words(), scores, positive=0).tolist() == [-0.5, 0, 1]
    assert ratio(CodeLengths(), scores).tolist() == [-0.5, 0, 1]
    assert ratio(Margins(), np.log([[1.0, 3]])) == pytest.approx([0.5])


def test_the_papers_rule_cuts_at_the_median_ratio():
    rng = np.random.default_rng(0)
    scores, labels = rng.uniform(1, [2, 9], (202, 2)), rng.integers(2, size=202)
    r = ratio(Words(), scores)
    chances = decide(Words(), scores, labels, "median")
    assert chances.argmax(axis=1).tolist() == (r[101:] > np.median(r[:101])).tolist()


@pytest.mark.parametrize("known", [0, 0.3, 1])
def test_the_rule_best_lets_the_shortest_code_win_whatever_else_is_known(known):
    rng = np.random.default_rng(0)
    bits, labels = rng.uniform(2, [3, 4, 3], (400, 3)), rng.choice(3, 400, p=[0.1, 0.8, 0.1])
    chances = decide(CodeLengths(), bits, labels, "best", known=known)
    assert chances.argmax(axis=1).tolist() == bits[200:].argmin(axis=1).tolist()


def test_the_default_rule_undoes_a_head_start_among_unequal_classes():
    rng = np.random.default_rng(0)
    labels = rng.choice(3, 4000, p=[0.8, 0.15, 0.05])
    bits = rng.normal([2.0, 2.5, 2.7], 0.1, (4000, 3)) - 0.3 * np.eye(3)[labels]
    chances = decide(CodeLengths(), bits, labels)
    right = chances.argmax(axis=1) == labels[2000:]
    assert (bits.argmin(axis=1) == labels).mean() < 0.85
    assert right.mean() > 0.97
    assert chances.max(axis=1).mean() == pytest.approx(right.mean(), abs=0.01)


def test_ten_noisy_held_out_scores_neither_collapse_the_rule_nor_cost_accuracy():
    rng, labels, gains = np.random.default_rng(0), np.arange(410) % 2, []
    for _ in range(60):
        bits = rng.normal(3, 0.1, (410, 2)) - 0.04 * np.eye(2)[labels]
        said = decide(CodeLengths(), bits, labels, learning=10).argmax(axis=1)
        assert 0.1 < said.mean() < 0.9
        gains.append((said == labels[10:]).mean() - (bits.argmin(axis=1) == labels)[10:].mean())
    assert np.mean(gains) > -0.01


def test_an_extreme_score_of_a_poor_backend_gives_no_certainty():
    rng, labels = np.random.default_rng(0), np.arange(601) % 2
    bits = rng.normal(5, 0.2, (601, 2)) - 0.03 * np.eye(2)[labels]
    bits[-1] = 8, 0
    assert decide(CodeLengths(), bits, labels, learning=600).max() < 0.68


def test_margins_keep_their_labels_even_if_held_out_ones_were_wrong():
    margins = np.random.default_rng(0).normal(size=(200, 3))
    chances = decide(Margins(), margins, margins.argmin(axis=1))
    assert chances.argmax(axis=1).tolist() == margins[100:].argmax(axis=1).tolist()
    assert chances.max(axis=1).mean() < 0.35


def test_a_rare_class_is_as_often_right_as_its_probability_says():
    rng = np.random.default_rng(0)
    margin = rng.normal(-0.8, 0.15, 40_000) + (rng.random(40_000) < 0.1) * rng.exponential(
        0.8, 40_000
    )
    labels = (rng.random(40_000) < np.interp(margin, [-1, 0, 2], [0.01, 0.5, 0.85])).astype(int)
    chances = decide(Margins(), np.column_stack([-margin, margin]), labels, learning=2000)[:, 1]
    sure = chances > 0.7
    assert labels[2000:][sure].mean() == pytest.approx(chances[sure].mean(), abs=0.1)


def test_confidence_falls_to_the_prior_as_less_of_a_text_is_known():
    margins, labels = np.tile([[1.0, -1], [1, -1], [1, -1], [-1, 1]], (50, 1)), [0, 0, 0, 1] * 50
    rare = [decide(Margins(), margins, labels, known=k)[-1, 1] for k in (0, 0.4, 0.9, 1)]
    assert rare[0] == 0.25
    assert rare[1] == pytest.approx((0.25 + rare[3]) / 2)
    assert rare[2] == rare[3] > 0.9


def test_scores_that_say_nothing_get_the_classes_that_such_texts_had():
    labels = np.array([0, 0, 1, 1, 2] * 80)
    scores = np.eye(3)[labels] * (labels != 2)[:, None]
    assert decide(Words(), scores, labels).argmax(axis=1).tolist() == labels[200:].tolist()


def test_evidence_is_the_share_of_known_letters_or_else_of_known_signs():
    texts = ["", " ", "a", "яa!", "я!", "!", "?"]
    assert Evidence.of(texts, frozenset("a !")).known.tolist() == [0, 0, 1, 0.5, 0, 1, 0]


def test_newton_finds_what_a_general_optimiser_finds():
    rng = np.random.default_rng(0)
    truth, features = rng.integers(3, size=300), rng.normal(size=(300, 2))
    leads, counts = rng.normal(size=(300, 3)) + np.eye(3)[truth], np.tile([0.5, 1.5], 150)

    def loss(w):
        logs = np.log(softmax(w[0] * leads + features @ w[1:].reshape(2, 3)))
        fit = counts @ (300 * logs[np.arange(300), truth] + 2 * logs.mean(axis=1)) / 302
        return w[0] - np.log(w[0]) + w[1:4] @ w[1:4] / 2 + 2 * w[4:] @ w[4:] - fit

    slope, weights = Logistic(leads, np.zeros(3), truth, counts).fit(features, np.array([1, 0.5]))
    best = minimize(loss, np.ones(7), bounds=[(0.01, 9)] + [(-9, 9)] * 6, tol=1e-12).x
    assert [slope, *weights.ravel()] == pytest.approx(best, abs=1e-4)


def test_a_few_right_answers_give_no_certainty():
    chances = decide(Margins(), np.tile([[1.0, -1], [-1, 1]], (8, 1)), [0, 1] * 8)
    assert 0.75 < chances.max() < 0.91

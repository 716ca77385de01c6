import numpy as np
import pytest
from scipy.optimize import minimize

from compsent import HeldOut
from compsent.calibration import fit_softmax, softmax
from compsent.decision import Decision, evidence, ratio
from tests.toys import Words


class CodeLengths(Words):
    higher_is_better = False


class Margins(Words):
    discriminative = True


def decide(estimator, scores, labels, **options):
    """Learn from the first half of the documents, and give the second half's probabilities."""
    half = len(labels) // 2
    held_out = HeldOut(np.arange(half), scores[:half])
    rule = Decision.learn(estimator, ["text"] * half, labels[:half], held_out, **options)
    return rule.probabilities(estimator, scores[half:], np.full(half, 4))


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
    chances = decide(Words(), scores, labels, median=True)
    assert chances.argmax(axis=1).tolist() == (r[101:] > np.median(r[:101])).tolist()


def test_the_default_rule_undoes_a_head_start_among_unequal_classes():
    rng = np.random.default_rng(0)
    labels = rng.choice(3, 4000, p=[0.8, 0.15, 0.05])
    bits = rng.normal([2.0, 2.5, 2.7], 0.1, (4000, 3)) - 0.3 * np.eye(3)[labels]
    chances = decide(CodeLengths(), bits, labels)
    right = chances.argmax(axis=1) == labels[2000:]
    assert (bits.argmin(axis=1) == labels).mean() < 0.85
    assert right.mean() > 0.97
    assert chances.max(axis=1).mean() == pytest.approx(right.mean(), abs=0.01)


def test_margins_keep_their_labels_even_if_held_out_ones_were_wrong():
    margins = np.random.default_rng(0).normal(size=(200, 3))
    chances = decide(Margins(), margins, margins.argmin(axis=1))
    assert chances.argmax(axis=1).tolist() == margins[100:].argmax(axis=1).tolist()
    assert chances.max() < 0.34


def test_evidence_needs_a_known_letter_or_else_a_known_sign():
    texts = ["", " ", "a", "яa", "я!", "!", "?"]
    assert evidence(texts, known="a !").tolist() == [0, 0, 1, 2, 0, 1, 0]


def test_newton_finds_what_a_general_optimiser_finds():
    rng = np.random.default_rng(0)
    truth, traits = rng.integers(3, size=300), rng.normal(size=(300, 2))
    leads = rng.normal(size=(300, 3)) + np.eye(3)[truth]
    leads /= np.sqrt(np.mean(leads**2))

    def loss(w):
        logs = np.log(softmax(w[0] * leads + traits @ w[1:].reshape(2, 3)))
        fit = (300 * logs[np.arange(300), truth].sum() + 2 * logs.mean(axis=1).sum()) / 302
        return 0.025 * (w[0] - 1) ** 2 + 0.25 * w[1:] @ w[1:] - fit

    slope, weights = fit_softmax(leads, traits, np.zeros(3), truth)
    assert [slope, *weights.ravel()] == pytest.approx(minimize(loss, np.zeros(7)).x, abs=1e-4)


def test_a_few_right_answers_give_no_certainty():
    chances = decide(Margins(), np.tile([[1.0, -1], [-1, 1]], (8, 1)), [0, 1] * 8)
    assert chances.max(axis=1) == pytest.approx([0.9] * 8, abs=0.01)

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import logsumexp

import compsent
from compsent.backends.linear.mix.losses import log_losses
from compsent.backends.linear.mix.tuning import is_clear_gain


def fitted(write, spec="mix", documents=600):
    random = np.random.default_rng(0)
    labels = np.arange(documents) % 2
    texts = [" ".join(f"w{word}" for word in write(random, label)) for label in labels]
    return compsent.create(spec).fit(texts, labels.tolist()).details()


def verdict_first(random, label):
    return [20 * label + random.integers(20), *random.integers(40, size=11)]


def test_short_texts_get_emphasis_only_where_it_helps():
    def verdict_anywhere(random, label):
        return random.permutation(verdict_first(random, label))

    assert fitted(verdict_first)["opening"] > 1.5
    assert fitted(verdict_anywhere)["opening"] == 1


def test_noisy_labels_get_a_lower_cost():
    def noisy(random, label):
        return [label ^ (random.random() < 0.25), *random.integers(2, 900, size=10)]

    assert fitted(noisy)["c"] < 0.7


@pytest.mark.parametrize("classes", [30, 150])
def test_a_few_keywords_in_long_texts_of_many_classes_are_found(classes):
    random = np.random.default_rng(0)
    keywords, labels = random.integers(300, 1500, size=(classes, 25)), np.arange(2400) % classes
    rows = [[*random.zipf(1.2, 100) % 20_000, *random.choice(keywords[own], 3)] for own in labels]
    texts = [" ".join(f"w{word}" for word in random.permutation(row)) for row in rows]

    def accuracy(spec):
        mix = compsent.create(spec).fit(texts[600:], labels[600:].tolist())
        return np.mean(mix.estimate(texts[:600]).argmax(axis=1) == labels[:600])

    assert accuracy("mix") > accuracy("mix:ratio=1") + 0.03


def test_given_settings_stay():
    details = fitted(verdict_first, "mix:emphasis=false:c=5:ratio=0.5:piece_weight=0")
    assert [details[key] for key in ("opening", "c", "ratio", "piece_weight")] == [1, 5, 0.5, 0]


def test_a_gain_must_be_more_than_chance_and_worth_having():
    before, noise = np.ones(400), np.tile([0.5, -0.5], 200)
    assert is_clear_gain(before, before - 0.1 + noise)
    assert not is_clear_gain(before, before - 0.03 + noise)
    assert not is_clear_gain(before, before - 0.001)


@pytest.mark.parametrize("several", [False, True])
def test_losses_are_those_of_the_best_scale(several):
    random = np.random.default_rng(0)
    members = random.integers(5, size=300)[:, None] == np.arange(5)
    margins = 0.01 * (random.normal(size=members.shape) + 2 * members) - 3

    def slow(weights):
        logits = 100 * weights[0] * (margins + 3) + weights[1]
        if several:
            return np.logaddexp(0, np.where(members, -logits, logits)).sum()
        return (logsumexp(logits, axis=1) - logits[members]).sum()

    found = log_losses(margins, members, several=several).sum()
    assert found == pytest.approx(minimize(slow, [1, 0]).fun, rel=1e-3)

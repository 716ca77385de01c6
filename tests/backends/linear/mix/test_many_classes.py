import numpy as np
import pytest

import compsent
from compsent.backends.linear.mix import pruning, training, working_sets

FIXED = "mix:emphasis=false:c=1:phrase_weight=1:piece_weight=0.5:ratio="


def intents(classes, each=6):
    """Texts with one of their class's two words, a word of its family, and common words."""
    random = np.random.default_rng(0)
    words = ["".join(word) for word in random.choice(list("abcdefghijkl"), (3 * classes + 30, 6))]
    labels = np.arange(classes * each) % classes
    own = 30 + 2 * labels + random.integers(2, size=len(labels))
    family = 30 + 2 * classes + labels // 5
    rows = np.column_stack([own, family, random.integers(30, size=(len(labels), 4))])
    return [" ".join(words[n] for n in row) for row in rows], labels.tolist()


@pytest.mark.parametrize("ratio", [0, 0.5, 1])
def test_working_sets_give_the_weights_of_a_fit_on_all_documents(ratio, monkeypatch):
    texts, labels = intents(50)
    monkeypatch.setattr(training, "_TOLERANCE", 0.01)
    quick = compsent.create(f"{FIXED}{ratio}").fit(texts, labels).estimate(texts)
    monkeypatch.setattr(working_sets, "_MANY_CLASSES", 51)
    slow = compsent.create(f"{FIXED}{ratio}").fit(texts, labels).estimate(texts)
    assert np.abs(quick - slow).max() < 0.1 * slow.max()
    assert np.sqrt(np.mean((quick - slow) ** 2)) < 0.01 * slow.max()


def test_held_out_scores_of_many_classes_are_like_those_of_a_separate_fit():
    texts, labels = intents(50)
    rows = np.arange(len(texts))
    prepared = compsent.create(f"{FIXED}0").prepare(texts)
    examples = compsent.Examples.among(texts, rows, labels)
    plan = prepared.plan_hold_out(examples)
    quick = prepared.fit_holding_out(examples, plan)
    slow = compsent.Prepared.fit_holding_out(prepared, examples, plan)
    assert np.corrcoef(quick.ravel(), slow.ravel())[0, 1] > 0.98
    assert quick.max(axis=1).mean() == pytest.approx(slow.max(axis=1).mean(), rel=0.03)


def test_size_follows_the_text_and_not_contexts_times_classes(monkeypatch):
    monkeypatch.setattr(pruning, "_FEWEST_CELLS", 0)
    sizes = []
    for classes in 60, 240:
        texts, labels = intents(classes)
        mix = compsent.create(f"{FIXED}0").fit(texts, labels)
        assert np.mean(mix.estimate(texts).argmax(axis=1) == labels) > 0.98
        sizes.append(sum(array.nbytes for array in mix.save_state().values()))
    assert sizes[1] < 5 * sizes[0]

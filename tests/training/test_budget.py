import numpy as np
import pytest

import compsent
from compsent import InputError, TextClassifier
from compsent.training.budget import parse_budget


def saved(classifier, path):
    classifier.save(path)
    return path.stat().st_size


def test_a_pruned_model_fills_its_budget_and_says_what_that_cost(demo, tmp_path):
    train, test = slice(None, None, 2), slice(1, None, 2)
    full = TextClassifier().fit(demo.texts[train], demo.labels[train])
    small = TextClassifier(max_size="12k").fit(demo.texts[train], demo.labels[train])
    cost = small.pruning_cost_
    assert 11_500 < saved(small, tmp_path / "small") == cost.size <= 12_000
    assert saved(full, tmp_path / "full") == cost.full_size > 3 * cost.size
    assert cost.documents >= 100
    assert cost.measure == "accuracy"

    loaded = compsent.load(tmp_path / "small")
    assert np.array_equal(loaded.predict_proba(demo.texts), small.predict_proba(demo.texts))
    accuracy = loaded.score(demo.texts[test], demo.labels[test])
    assert accuracy > full.score(demo.texts[test], demo.labels[test]) - 0.06
    assert accuracy == pytest.approx(cost.after, abs=0.08)


def test_several_labels_are_measured_by_micro_f(demo, tmp_path):
    labels = [[word for word in ("the", "and") if word in text.split()] for text in demo.texts[:90]]
    small = TextClassifier(max_size=9000).fit(demo.texts[:90], labels)
    assert saved(small, tmp_path / "m") <= 9000
    assert small.pruning_cost_.measure == "micro F"


@pytest.mark.parametrize("backend", ["mix", "fk"])
def test_a_model_that_fits_is_left_alone(backend, demo):
    texts, labels = demo.texts[:40], demo.labels[:40]
    free, bound = (TextClassifier(backend, max_size=s).fit(texts, labels) for s in (None, "1M"))
    assert bound.pruning_cost_ is None
    assert np.array_equal(bound.predict_proba(texts), free.predict_proba(texts))


@pytest.mark.parametrize(
    ("backend", "size", "message"),
    [
        ("mix", "1k", "leaves no room"),
        ("fk", "4k", "cannot prune"),
        ("zlib", "2k", "cannot prune"),
        ("mix", "small", "such as 750k"),
        ("mix", 0, "such as 750k"),
    ],
)
def test_what_cannot_be_met_is_refused(backend, size, message, demo):
    with pytest.raises(InputError, match=message):
        TextClassifier(backend, max_size=size).fit(demo.texts[:40], demo.labels[:40])


def test_sizes_are_in_thousands():
    assert [parse_budget(size) for size in ("750k", "1.5MB", 4096)] == [750_000, 1_500_000, 4096]

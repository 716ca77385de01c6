import math
import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import compsent
from compsent import Examples, testing
from compsent.arrays import take
from compsent.backends.contexts import class_counts
from compsent.backends.contexts import order as order_search

text = st.text("ab \0\ud800好", max_size=14)
labelled = st.lists(st.tuples(text, st.sampled_from("xyz")), min_size=2, max_size=12).filter(
    lambda pairs: len({label for _, label in pairs}) > 1
)
specs = st.builds(
    "{}:order={}:count={}".format,
    st.sampled_from(["c", "ck", "ck:k=0", "ck:k=inf", "fk", "fk:k=1", "fk:k=0.5:weight=log"]),
    st.integers(1, 4),
    st.sampled_from(["occurrences", "documents"]),
)


def naive(spec, pairs, document, classes):
    options = compsent.create(spec).options
    order, k = options["order"], options.get("k", 0)

    def contexts(text):
        found = [text[start : start + order] for start in range(len(text) - order + 1)]
        return set(found) if options["count"] == "documents" else found

    weigh = {None: lambda g: 1, "linear": lambda g: g, "log": math.log1p}[options.get("weight")]
    scores = []
    for wanted in classes:
        own, others = Counter(), Counter()
        for text, label in pairs:
            (own if label == wanted else others).update(contexts(text))
        voters = [x for x in contexts(document) if own[x] > (k * others[x] if others[x] else 0)]
        scores.append(sum(weigh(own[x]) for x in voters))
    return scores


@given(specs, labelled, st.lists(text, min_size=1, max_size=4))
def test_scores_equal_the_naive_formula(spec, pairs, documents):
    estimator = compsent.create(spec).fit(*zip(*pairs, strict=True))
    documents = [*documents, pairs[0][0] + pairs[1][0]]
    expected = [naive(spec, pairs, document, estimator.classes) for document in documents]
    np.testing.assert_allclose(estimator.estimate(documents), expected)


@given(specs, labelled)
def test_held_out_scores_are_those_of_fits_without_each_part(spec, pairs):
    pairs = [*pairs, pairs[0], (pairs[1][0], pairs[0][1])]
    texts, labels = zip(*pairs, strict=True)
    prepared = compsent.create(spec).prepare(texts)
    examples = Examples.among(texts, np.arange(len(texts)), labels)
    plan = prepared.plan_hold_out(examples)
    left_out = [[at] for at in plan.alone] + [p.removed for p in plan.parts for _ in p.scored]
    found = prepared.fit_holding_out(examples, plan)
    for position, removed, scores in zip(plan.positions, left_out, found, strict=True):
        rest = [pair for at, pair in enumerate(pairs) if at not in removed]
        assert texts[position] not in dict(rest)
        np.testing.assert_allclose(scores, naive(spec, rest, texts[position], examples.classes))


def reviews(count, classes=2):
    rng = random.Random(0)
    words = ["".join(rng.choices("abcdefgh", k=rng.randint(2, 6))) for _ in range(60)]
    labels = [number % classes for number in range(count)]
    texts = [" ".join(rng.choices(words + words[label::classes], k=12)) for label in labels]
    return texts, labels


@pytest.mark.parametrize("spec", ["c:order=5", "ck", "fk:count=documents:weight=log"])
@pytest.mark.parametrize("cramped", [False, True])
def test_shared_folds_equal_separate_fits(spec, cramped, monkeypatch):
    if cramped:  # as a large corpus is: classes take turns, and the search takes a sample
        monkeypatch.setattr(class_counts, "_TABLE_CELLS", 1)
        monkeypatch.setattr(order_search, "PILOT_CHARACTERS", 2500)
    texts, labels = reviews(150, classes=5)
    prepared, rng = compsent.create(spec).prepare(texts), np.random.default_rng(0)
    everything = np.arange(150)
    folds = [(everything[everything // 15 != n], everything[n * 15 :][:15]) for n in range(4)]
    folds += [(everything[:50], everything[100:]), (rng.integers(150, size=150), everything)]
    for train, test in folds:
        plain = compsent.create(spec).fit(take(texts, train), take(labels, train))
        prepared.fit(train, take(labels, train))
        assert prepared.estimator.details() == plain.details()
        np.testing.assert_allclose(prepared.estimate(test), plain.estimate(take(texts, test)))


def test_auto_finds_the_order_that_tells_the_classes_apart():
    rng = random.Random(0)
    # Both classes have the same pairs of neighbours; only triples differ.
    pieces = [["axb", "cxd"], ["axd", "cxb"]]
    labels = [0, 1] * 100
    texts = ["".join(rng.choices("efghijklmn", k=8)) for _ in labels]
    texts = [t[:4] + rng.choice(pieces[y]) + t[4:] for t, y in zip(texts, labels, strict=True)]
    assert compsent.create("fk").fit(texts, labels).details() == {"order": 3}


def test_one_text_for_each_class_gets_a_usable_order():
    estimator = compsent.create("ck").fit(["a wonderful film", "a dreadful bore"], ["pos", "neg"])
    assert estimator.estimate(["dreadful", "wonderful"]).argmax(axis=1).tolist() == [0, 1]


def test_training_on_empty_texts_scores_nothing():
    estimator = compsent.create("fk").fit(["", ""], ["pos", "neg"])
    assert not estimator.estimate(["anything", ""]).any()


@pytest.mark.parametrize("case", testing.cases("fk:count=documents:weight=log:k=0.5"), ids=str)
def test_options_beyond_the_paper_conform(case):
    case.run()


@pytest.mark.parametrize("cells", [1, 2**24])
def test_held_out_scores_at_the_chosen_order_equal_fits_without_the_text(cells, monkeypatch):
    monkeypatch.setattr(class_counts, "_TABLE_CELLS", cells)
    texts, labels = reviews(60, classes=5)
    prepared = compsent.create("fk").prepare(texts)
    prepared.fit(np.arange(40), labels[:40])
    held = prepared.fit_held_out(np.arange(60), labels)
    spec = f"fk:order={prepared.estimator.details()['order']}"
    assert held.positions.tolist() == list(range(60))
    for at in range(0, 60, 7):
        rest = [pair for row, pair in enumerate(zip(texts, labels, strict=True)) if row != at]
        np.testing.assert_allclose(held.scores[at], naive(spec, rest, texts[at], range(5)))


def test_the_order_fits_inside_very_short_texts():
    letters = [chr(code) for code in range(ord("a"), ord("z") + 1)]
    estimator = compsent.create("fk").fit(letters, ["early"] * 13 + ["late"] * 13)
    assert estimator.estimate(["b", "y"]).argmax(axis=1).tolist() == [0, 1]

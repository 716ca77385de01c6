import subprocess
import sys

import numpy as np
import pytest

import compsent
from compsent.backends.linear.mix import features, machines
from compsent.examples import Examples, strata
from compsent.testing import cases


@pytest.fixture(scope="module")
def mix(demo):
    return compsent.create("mix").fit(demo.texts[::2], demo.labels[::2])


def labels_of(estimator, texts):
    return [estimator.classes[best] for best in estimator.estimate(texts).argmax(axis=1)]


@pytest.mark.parametrize("case", cases("mix:order=2:phrase=1:emphasis=false"), ids=str)
def test_conforms_with_other_options(case):
    case.run()


def test_learns_from_one_word_a_class_and_reads_new_words_by_their_pieces():
    tiny = compsent.create("mix").fit(["wonderful", "terrible", "average"], ["+", "-", "="])
    assert labels_of(tiny, ["Wonderfully", "terribly", "averaged"]) == ["+", "-", "="]


def test_phrases_learn_what_words_cannot():
    texts, labels = ["so good", "not bad", "so bad", "not good"], ["+", "+", "-", "-"]
    assert labels_of(compsent.create("mix").fit(texts * 2, labels * 2), texts) == labels


def test_unknown_contexts_score_nothing(mix):
    assert not mix.estimate(["", " \n", "жук 房间"]).any()


def test_nonsense_and_a_few_weak_words_score_little(mix, demo):
    random = np.random.default_rng(0)
    letters = list("abcdefghijklmnopqrstuvwxyz")
    nonsense = ["".join(random.choice([*letters, *" " * 5], size)) for size in (5, 50, 500)]
    one_long_word = "".join(random.choice(letters, 5000))
    typical = np.median(np.abs(mix.estimate(demo.texts[1::2])))
    assert np.abs(mix.estimate(["the", "a", ".", *nonsense, one_long_word])).max() < typical / 2


def test_batches_do_not_change_scores(mix, demo, monkeypatch):
    whole = mix.estimate(demo.texts[:50])
    monkeypatch.setattr(features, "_BATCH", 300)
    assert mix.estimate(demo.texts[:50]) == pytest.approx(whole)


def test_solving_classes_in_groups_does_not_change_scores(demo, monkeypatch):
    texts, labels = demo.texts[:100], [len(text) % 11 for text in demo.texts[:100]]
    together = compsent.create("mix").fit(texts, labels).estimate(texts)
    monkeypatch.setattr(machines, "_COLUMNS_AT_ONCE", 4)
    grouped = compsent.create("mix").fit(texts, labels).estimate(texts)
    assert grouped == pytest.approx(together, abs=0.1)


def test_attributes_to_whole_words_and_phrases_of_the_text_as_given():
    texts = ["iyi, not bad", "iyi, so bad"]
    mix = compsent.create("mix:phrase=2").fit(texts * 2, ["+", "-"] * 2)
    text = "  İYİ,  NOT bad"
    found = mix.attribute(text)
    spoke_for = {text[a:b] for a, b in found.spans[found.parts[:, 0] > 0.01]}
    assert spoke_for >= {"NOT", ",  NOT", "NOT bad"}
    assert found.parts.sum(axis=0) == pytest.approx(mix.estimate([text])[0])


@pytest.mark.parametrize("names", [["card"], ["card", "fee"], ["all", "card", "fee", "none"]])
def test_learns_several_labels_at_once(names, demo):
    wanted = np.random.default_rng(0).random((160, len(names))) < 0.3
    wanted = np.where([name in ("all", "none") for name in names], np.equal(names, "all"), wanted)
    texts = [
        " ".join([text[:40], *np.array(names)[own]])
        for text, own in zip(demo.texts, wanted, strict=False)
    ]
    rows = np.arange(120)
    prepared = compsent.create("mix").prepare(texts)
    held = prepared.hold_out(Examples(rows, strata(wanted[rows]), names, rows, wanted[rows]))
    assert np.mean((held.scores > 0) == wanted[held.positions]) > 0.95

    restored = compsent.create("mix")
    restored.classes = names
    restored.load_state(prepared.fitted().save_state())
    margins = restored.estimate(texts[120:])
    assert np.mean((margins > 0) == wanted[120:]) > 0.95
    found = restored.attribute(texts[120])
    assert found.base + found.parts.sum(axis=0) == pytest.approx(margins[0])


def test_a_state_for_other_classes_is_refused(mix):
    other = compsent.create("mix")
    other.classes = ["a", "b", "c"]
    with pytest.raises(ValueError, match="do not fit"):
        other.load_state(mix.save_state())


def test_a_saved_state_scores_with_numpy_alone(mix, tmp_path):
    np.savez(tmp_path / "state.npz", **mix.save_state())
    script = """
import sys, numpy, compsent
mix = compsent.create("mix")
mix.classes = [0, 1]
mix.load_state(dict(numpy.load(sys.argv[1])))
assert mix.attribute("greatish film").parts.any()
print(mix.estimate(["greatish film"])[0, 1], *{"scipy", "sklearn"} & set(sys.modules))
"""
    command = [sys.executable, "-c", script, tmp_path / "state.npz"]
    printed = subprocess.check_output(command, text=True)
    assert printed.split() == [str(mix.estimate(["greatish film"])[0, 1])]


@pytest.mark.parametrize(("name", "least"), [("amazon", 0.932), ("trec", 0.91)])
def test_is_as_accurate_as_nbsvm(corpora, name, least):
    corpus = compsent.read_corpus(corpora / f"{name}.jsonl.gz")
    (result,) = compsent.compare(corpus, ["mix"], jobs=1).results
    assert result.accuracy >= least


@pytest.mark.parametrize("rare", ["a", "z"])
def test_a_rare_class_of_two_needs_evidence_whichever_comes_first(rare, demo):
    texts = [text[:60] + " refund" * (n % 10 == 0) for n, text in enumerate(demo.texts[:90])]
    mix = compsent.create("mix").fit(texts, [rare if "refund" in text else "m" for text in texts])
    assert labels_of(mix, ["", "unheard of", "refund"]) == ["m", "m", rare]


def test_a_rare_class_is_found_in_new_documents(demo):
    rows = [n for n in range(400) if demo.labels[n] == "pos" or n % 5 == 0]
    train, test = demo.take(rows), demo.take(range(400, 600))
    said = compsent.TextClassifier().fit(train.texts, train.labels).predict(test.texts)
    assert np.mean(said[np.array(test.labels) == "neg"] == "neg") > 0.1

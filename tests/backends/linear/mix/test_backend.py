import subprocess
import sys

import numpy as np
import pytest

import compsent
from compsent.backends.linear.mix import features, training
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
    grouped = compsent.create("mix").fit(texts, labels).estimate(texts)
    monkeypatch.setattr(training, "_CLASSES_AT_ONCE", 11)
    together = compsent.create("mix").fit(texts, labels).estimate(texts)
    assert grouped == pytest.approx(together, abs=0.02)


def test_attributes_to_whole_words_and_phrases_of_the_text_as_given():
    texts = ["iyi, not bad", "iyi, so bad"]
    mix = compsent.create("mix:phrase=2").fit(texts * 2, ["+", "-"] * 2)
    text = "  İYİ,  NOT bad"
    found = mix.attribute(text)
    spoke_for = {text[a:b] for a, b in found.spans[found.parts[:, 0] > 0.01]}
    assert spoke_for >= {"NOT", ",  NOT", "NOT bad"}
    assert found.parts.sum(axis=0) == pytest.approx(mix.estimate([text])[0])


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

from math import exp, hypot, log, tanh

import numpy as np
import pytest

import compsent
from compsent.errors import InputError

# Twelve terms in four documents: good x 5 in 2, plot x 4 in 3, -good x 2 in 2, dull x 1.
TEXTS = ["good good good plot", "good good plot plots", "not good plot", "dull, not good"]
LABELS = [3, 3, 1, 1]
TEST = "Good, good plots indeed"  # four terms, where the mean is three

TF_GOOD, TF_PLOT = 2 / (2 + 0.5 + 1.5 * 4 / 3), 1 / (1 + 0.5 + 1.5 * 4 / 3)
GOOD = 0.4 + 0.6 * TF_GOOD * log(4.5 / 2) / log(5)
PLOT = 0.4 + 0.6 * TF_PLOT * log(4.5 / 3) / log(5)


def values(text=TEST, normalise=False, **options):
    model = compsent.create("romip", normalise=normalise, **options).fit(TEXTS, LABELS)
    return sorted(model.values(model.analyser.bag([text]).within(model.vocabulary)), reverse=True)


@pytest.fixture
def lexicon(tmp_path):
    path = tmp_path / "lexicon.csv"
    path.write_text("word,opinion\nPlots,0.2\nsuperb,1\ngood,0.9\n")
    return path


def test_tfidf_of_lemmas_that_occur_more_than_three_times():
    assert values(weighting="tfidf") == pytest.approx([0.5344, 0.4432], abs=1e-4)
    assert values(weighting="tfidf") == pytest.approx([GOOD, PLOT])
    assert values("dull, not good", weighting="tfidf") == []


def test_unit_length():
    length = hypot(GOOD, PLOT)
    assert values(weighting="tfidf", normalise=True) == pytest.approx(
        [GOOD / length, PLOT / length]
    )


def test_background_gives_the_document_frequencies(tmp_path):
    path = tmp_path / "news.txt"
    path.write_text("Plots were found\nThe plot failed\nRain is due\n")
    expected = [
        0.4 + 0.6 * TF_GOOD * log(3.5 / 1) / log(4),  # absent, so counted once
        0.4 + 0.6 * TF_PLOT * log(3.5 / 2) / log(4),
    ]
    assert values(weighting="tfidf", background=path) == pytest.approx(expected)


def test_opinion_weights_from_a_lexicon(lexicon):
    assert values(lexicon=lexicon, weighting="opinion") == pytest.approx([exp(0.4), exp(-0.3)])
    assert values(lexicon=lexicon) == pytest.approx([GOOD * exp(0.4), PLOT * exp(-0.3)])
    assert values(lexicon=lexicon, top=2) == pytest.approx([GOOD * exp(0.4), PLOT * exp(-0.5)])
    signed = values("not good", lexicon=lexicon, weighting="opinion", min_count=2)
    assert signed == pytest.approx([exp(0.4)])


def test_opinion_weights_from_the_ratings():
    # Standardised, the ratings are 1, 1, -1, -1.
    good, plot = exp(tanh(2 * 2 / (2 + 20)) - 0.5), exp(tanh(2 * 1 / (3 + 20)) - 0.5)
    assert values(weighting="opinion") == pytest.approx([good, plot])
    assert values(weighting="opinion", top=1) == pytest.approx([good, exp(-0.5)])


def test_a_weight_out_of_range_is_refused(lexicon):
    lexicon.write_text("word,opinion\ngood,0.5\nbad,-3\n")
    with pytest.raises(InputError, match="'bad' has the opinion '-3'"):
        values(lexicon=lexicon)


def test_a_saved_model_needs_none_of_its_files(tmp_path, lexicon):
    background, influencers = tmp_path / "news.txt", tmp_path / "influencers.txt"
    background.write_text("a plot\nrain\n")
    influencers.write_text("+good\n")
    files = {"lexicon": lexicon, "background": background, "influencers": influencers}
    model = compsent.create("romip", min_count=1, **files).fit(TEXTS, LABELS)
    for path in files.values():
        path.unlink()
    twin = type(model)(**model.options)
    twin.classes = model.classes
    twin.load_state(model.save_state())
    assert np.array_equal(twin.estimate([TEST]), model.estimate([TEST]))


def test_only_training_rows_choose_the_language():
    texts = [*TEXTS, "очень длинный русский отзыв о фильме " * 5]
    prepared = compsent.create("romip").prepare(texts)
    prepared.fit(np.arange(4), LABELS)
    assert prepared.fitted().details()["language"] == "en"


def test_a_signed_term_is_explained_by_both_its_words():
    model = compsent.create("romip:min_count=2").fit(TEXTS, LABELS)
    found = model.attribute("Well, NOT good")
    assert found.spans.tolist() == [[6, 14]]
    assert found.parts[0, 0] > 0


def test_a_prepared_fold_equals_a_separate_fit_with_every_option(tmp_path, lexicon):
    background = tmp_path / "news.txt"
    background.write_text("a plot\nrain\n")
    options = {"lexicon": lexicon, "background": background, "top": 2, "min_count": 1}
    prepared = compsent.create("romip", **options).prepare([TEST, *TEXTS])
    prepared.fit(np.arange(1, 5), LABELS)
    separate = compsent.create("romip", **options).fit(TEXTS, LABELS)
    assert np.array_equal(prepared.estimate(np.array([0])), separate.estimate([TEST]))

import pytest

from compsent.errors import InputError
from compsent.lexicon.lists import label_words

CANDIDATES = ["bad", "film", "love", "plot"]


@pytest.mark.parametrize(
    "labels", [("negative", "neutral", "positive"), ("NGTV", "NEUT", "PSTV"), ("-3", "0", "2.5")]
)
def test_common_labels_need_no_naming(labels):
    listed = label_words(zip(["bad", "Films", "loved"], labels, strict=True), "en")
    assert listed.among(CANDIDATES) == {"bad": True, "film": False, "love": True}


def test_unlisted_words_are_neutral_if_no_listed_word_is():
    listed = label_words([("bad", "neg"), ("love", "pos"), ("plot hole", "neg")], "en")
    assert listed.among(CANDIDATES) == {"bad": True, "film": False, "love": True, "plot": False}
    assert listed.phrases == 1


def test_senses_vote():
    entries = [("bad", "neg"), ("bad", "neutral"), ("plot", "neg"), *[("plot", "neutral")] * 2]
    assert label_words(entries, "en").is_opinion == {"bad": True, "plot": False}


def test_other_labels_must_be_named():
    entries = [("bad", "A"), ("film", "B")]
    assert label_words(entries, "en", ["B"]).is_opinion == {"bad": True, "film": False}
    with pytest.raises(InputError, match="--neutral"):
        label_words(entries, "en")
    with pytest.raises(InputError, match="no word is labelled 'C'"):
        label_words(entries, "en", ["C"])

from compsent.corpus import Corpus
from compsent.corpus.statistics import analyse


def test_figures():
    texts = ["One two. Three four five!", "one TWO?! six", "No", "no", "No"]
    figures = analyse(Corpus(texts, ["a", "a", "a", "b", "b"]))
    assert figures["characters"] == 25 + 13 + 6
    assert (figures["min_characters"], figures["max_characters"]) == (2, 25)
    assert figures["words_per_text"] == 11 / 5
    assert figures["words_per_sentence"] == 11 / 7
    assert figures["distinct_words"] == 8
    assert (figures["duplicates"], figures["conflicting_labels"]) == (2, 1)
    assert figures["conflicts"] == [{"rows": [3, 4, 5], "labels": ["a", "b", "b"], "text": "No"}]
    assert figures["per_class"]["b"]["characters"] == 4


def test_without_labels():
    figures = analyse(Corpus(["a", "a"]))
    assert (figures["documents"], figures["duplicates"], figures["classes"]) == (2, 1, {})

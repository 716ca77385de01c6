from math import log

import pytest

from compsent.backends.linear.tokens import tokenise
from compsent.lexicon.features import small_corpus, word_features
from compsent.lexicon.reviews import Reviews

LONG = "one two three four five six seven eight"


def test_the_small_corpus_is_the_short_and_the_exclamatory_sentences():
    small = small_corpus(tokenise([f"Too dull... {LONG}. {LONG}?! {LONG}", "", "?", "Fine"]))
    sentences = [
        " ".join(small.forms[i] for i in small.ids[small.owners == n])
        for n in range(small.documents)
    ]
    assert sentences == ["Too dull . . .", f"{LONG} ? !", "Fine"]


def test_features_of_one_word():
    # 4, 10 and 2 words; the ratings standardise to 1 / sqrt(2), 1 / sqrt(2) and -sqrt(2).
    texts = ["Good. Very good Smith", f"{LONG} good Good", "not good"]
    features = word_features(Reviews(texts, [5, 5, 1], least=1), news=["good news", "rain", "sun"])
    good = {name: values[features.words.index("good")] for name, values in features.values.items()}
    expected = {
        "frequency in reviews": 5,
        "document frequency in reviews": 3,
        "capitalised share in reviews": 1 / 6,
        "frequency in small corpus": 3,
        "weirdness of reviews over news": (5.5 / 17) / (1.5 / 5),
        "TFIDF of reviews by news": 5 * log(3.5) / log(4),
        "rating deviation": 2**0.5 / 22,
        "rating variance": 2 / 3 - 2 / 9,
        "highest class likelihood": log(4 / (3.5 / 15 * 13 + 1)),
        "lowest class likelihood": log(1 / (3.5 / 15 * 1 + 1)),
        "intensified share": 1 / 6,
        "reversed share": 1 / 6,
    }
    assert {name: good[name] for name in expected} == pytest.approx(expected)
    assert not [name for name in good if "descriptions" in name or "Russian" in name]

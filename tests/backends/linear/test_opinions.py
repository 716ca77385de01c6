import numpy as np
import pytest

from compsent.errors import InputError
from compsent.lexicon.reviews import Reviews

TEXTS = ["awful film", "fair film", "superb film 10"]


def opinions(labels):
    reviews = Reviews(TEXTS, labels, least=1)
    return dict(zip(reviews.words, reviews.opinions(), strict=True))


def test_numerals_are_ratings_in_the_order_of_their_values():
    extreme = np.tanh(2 * 1.5**0.5 / 21)  # 4 from the mean, where the deviation is 4 / sqrt(1.5)
    expected = {"awful": extreme, "fair": 0, "film": 0, "superb": extreme}
    assert opinions(["2", "6", "10"]) == pytest.approx(expected)


def test_other_labels_have_no_middle():
    each = np.tanh(2 / 21)
    expected = {"awful": each, "fair": each, "film": 0, "superb": each}
    assert opinions(["a", "b", "c"]) == pytest.approx(expected)


def test_a_negated_word_does_not_count_for_the_plain_one():
    reviews = Reviews(["good", "good", "not good"], [5, 4, 1], least=1)
    (row,) = reviews.ranked(reviews.opinions())
    assert (row["word"], row["reviews"], row["mean_rating"]) == ("good", 2, 4.5)


def test_reviews_that_cannot_be_ranked():
    with pytest.raises(InputError, match="all have one rating"):
        Reviews(TEXTS, [5, 5, 5])
    with pytest.raises(InputError, match="no word occurs 4 times"):
        Reviews(TEXTS, [1, 3, 5])

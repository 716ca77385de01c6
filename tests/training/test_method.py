import pytest

from compsent import InputError, TextClassifier
from compsent.training.method import Method


@pytest.mark.parametrize(
    ("positive", "negative"),
    [
        ("happy", "sad"),
        ("Good", "poor"),
        ("fresh", "rotten"),
        ("10", "2"),
        (1, -1),
        (True, False),
        ("+", "-"),
        ("helpful", "unhelpful"),
        ("neutral", "hate"),
        ("Recommended", "Not Recommended"),
        ("хороший", "плохой"),
        ("spam", "ham"),
    ],
)
def test_usual_names_point_the_usual_way(positive, negative):
    classes = sorted([positive, negative])
    assert classes[Method().positive_among(classes)] == positive


def test_strength_points_to_the_happy_class(demo):
    labels = ["happy" if label == "pos" else "sad" for label in demo.labels]
    assert TextClassifier().fit(demo.texts, labels).strength(["Wonderful, love it"]) > 0.3


def test_clean_none_leaves_the_text_as_read():
    text = " <b>Cafe\u0301</b>\r\n"
    assert Method.named("paper", clean="none").cleaning(text) == text
    with pytest.raises(InputError, match="drop --case upper"):
        Method.named(clean="none", case="upper")


def test_the_papers_protocol_takes_the_median_unless_told_otherwise():
    assert (Method.named("paper").rule, Method.named("paper", rule="best").rule) == (
        "median",
        "best",
    )
    with pytest.raises(InputError, match="learnt, best or median, not 'mean'"):
        Method.named(rule="mean")

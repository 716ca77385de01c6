import pytest

from compsent.corpus import read_corpus

CELLS = {
    "id": lambda i: i + 100,
    "prose": lambda i: f"the words of review {i}",
    "title": lambda i: f"a title for it {i}",
    "class": lambda i: "ab"[i % 2],
    "other": lambda i: "xyz"[i % 3],
    "stars": lambda i: i % 4 + 1,
}


def table(**kinds):
    return [{name: CELLS[kind](i) for name, kind in kinds.items()} for i in range(24)]


@pytest.mark.parametrize(
    "kinds",
    [
        {"Title": "title", "TEXT": "prose", "stars": "stars", " Label ": "class"},
        {"reviewText": "prose", "review_title": "title", "user_sentiment": "class", "x": "other"},
        {"review": "class", "comment": "prose"},
        {"tweet_id": "id", "Meinung": "prose", "Urteil": "class"},
        {"text": "prose", "fold": "stars", "domain": "other", "verdict": "class"},
        {"Отзыв": "prose", "Тональность": "class", "x": "other"},
    ],
)
def test_found_by_name_or_content(pairs, kinds):
    assert pairs(table(**kinds))[1] == ("the words of review 1", "b")


def test_doubt_lists_the_columns_and_names_the_option(pairs, refusal):
    rows = table(head="title", rest="prose", kind="class", shop="other")
    assert "text in 'head' or 'rest'; name it with --text-column" in refusal(rows)
    assert "label in 'kind' or 'shop'; name it with --label-column" in refusal(rows, text_column=2)
    assert pairs(rows, text_column="REST", label_column="4")[1] == ("the words of review 1", "y")
    assert "its columns are 'head', 'rest'" in refusal(rows, text_column="body")
    assert "both the text and the label" in refusal(rows, text_column=1, label_column=1)


def test_a_rating_beside_a_topic_is_ambiguous(refusal):
    assert "'rating' or 'category'" in refusal(
        table(text="prose", category="class", rating="stars")
    )


def test_unlabelled_reading_takes_only_evident_labels():
    assert read_corpus(table(text="prose", shop="other"), labelled=False).labels == []
    assert read_corpus(table(text="prose", label="class"), labelled=False).labels[:2] == ["a", "b"]

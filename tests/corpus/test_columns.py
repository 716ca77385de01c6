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
    assert "'category' or 'rating'" in refusal(
        table(text="prose", category="class", rating="stars")
    )


@pytest.mark.parametrize(
    "kinds",
    [{"text": "prose", "shop": "other"}, {"Review": "prose", "Liked": "class", "user": "other"}],
)
def test_labels_are_the_same_whether_or_not_they_are_needed(kinds):
    assert read_corpus(table(**kinds), labelled=False) == read_corpus(table(**kinds))


@pytest.mark.parametrize(
    ("kinds", "note"),
    [({"a": "class", "b": "other"}, "could have its label in"), ({"n": "id"}, "it is an id")],
)
def test_doubtful_labels_that_are_not_needed_are_a_note(kinds, note):
    corpus = read_corpus(table(text="prose", **kinds), labelled=False)
    assert (len(corpus), corpus.labels) == (24, [])
    assert note in corpus.notes[-1]


def test_labels_can_be_ignored(refusal):
    rows = {"text": ["a", "b"], "label": ["x", None]}
    assert read_corpus(rows, label_column=False, labelled=False).texts == ["a", "b"]
    assert "give labelled=False too" in refusal(rows, label_column=False)


def test_a_nearly_empty_column_is_no_rival(pairs):
    rows = table(v1="class", v2="prose")
    rows[3]["v3"], rows[9]["v3"] = "and tell all your friends", "or later if it rains"
    assert pairs(rows)[1] == ("the words of review 1", "b")


def test_dates_are_neither_text_nor_label(pairs):
    rows = [
        [f"Mon Apr 06 22:19:0{i % 2} PDT 2009", f"text number {i} here", i % 3] for i in range(9)
    ]
    assert pairs(rows)[1] == ("text number 1 here", "1")


def test_several_text_columns_are_joined_in_order():
    rows = table(head="title", rest="prose", label="class")
    rows[1]["head"] = None
    corpus = read_corpus(rows, text_column=["REST", 1])
    assert corpus.texts[:2] == ["the words of review 0\na title for it 0", "the words of review 1"]
    assert corpus.text_columns == ("rest", "head")
    assert read_corpus(rows, like=corpus).texts == corpus.texts

import pytest

from compsent.corpus import read_corpus

LISTS = [["a", "b"], [], ["b"], ["c"], ["a", "c"], ["a"]]
TEXTS = [f"review number {i}" for i in range(6)]


@pytest.mark.parametrize(
    ("cell", "options"),
    [
        (list, {}),
        (repr, {}),
        (lambda labels: repr(labels).replace(",", ""), {}),
        (lambda labels: f'{{"choices": {labels}}}'.replace("'", '"'), {}),
        ("|".join, {"multi_label": "|"}),
        (lambda labels: ", ".join(labels).upper().replace("A", "a"), {"multi_label": ","}),
    ],
)
def test_lists_in_a_column(cell, options):
    corpus = read_corpus(TEXTS, map(cell, LISTS), **options)
    assert [[label.lower() for label in labels] for labels in corpus.labels] == LISTS
    assert corpus.multi_label
    assert sorted(corpus.classes.values()) == [2, 2, 3]


def test_one_hot_columns():
    columns = {"text": TEXTS} | {name: [int(name in row) for row in LISTS] for name in "abc"}
    assert read_corpus(columns).labels == LISTS
    assert read_corpus(columns, label_column=["c", "a"]).labels[4] == ["c", "a"]
    exclusive = {"text": TEXTS, "a": [1, 0] * 3, "b": [0, 1] * 3}
    assert read_corpus(exclusive).labels == ["a", "b"] * 3


def test_one_hot_vectors():
    assert read_corpus(["a", "b"], [[0, 1, 1], [1, 0, 0]]).labels == [["1", "2"], ["0"]]


def test_lists_of_one_are_single_labels():
    corpus = read_corpus(["a", "b", "c"], [["x"], [], ["y"]])
    assert (corpus.labels, corpus.multi_label) == (["x", "y"], False)


def test_spellings_and_filters_apply_to_each_label():
    assert read_corpus(["a", "b"], [["x", "Y", "y"], ["y"]]).labels == [["x", "y"], ["y"]]
    assert read_corpus(TEXTS, LISTS, keep_labels="a,b").labels == [["a", "b"], ["b"], ["a"], ["a"]]
    assert read_corpus(TEXTS, LISTS, keep_labels="b,c").labels == ["b", "b", "c", "c"]

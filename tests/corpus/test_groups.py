import pytest

from compsent.corpus import read_corpus


def rows(**columns):
    return {"text": [f"review number {i}" for i in range(6)], **columns}


@pytest.mark.parametrize("name", ["label", "verdict"])
def test_a_column_called_group_needs_no_flag(name):
    corpus = read_corpus(rows(Group=["u", "u", "U", None, "NaN", 1.0], **{name: list("xyxyxy")}))
    assert corpus.groups == ["u", "u", "U", "", "", "1"]
    assert corpus.classes == {"x": 3, "y": 3}


def test_it_is_the_label_when_nothing_else_can_be():
    corpus = read_corpus(rows(group=list("xyxyxy")))
    assert (corpus.classes, corpus.groups) == ({"x": 3, "y": 3}, None)


def test_it_is_not_used_where_it_only_repeats_the_label():
    corpus = read_corpus(rows(group=list("uvuvuv"), label=list("xyxyxy")))
    assert corpus.groups is None
    assert "one value for each class" in corpus.notes[-1]


def test_a_named_column_is_the_group_and_no_label(refusal):
    data = rows(shop=list("uuvvww"), verdict=list("xyxyxy"))
    corpus = read_corpus(data, group_column="shop", where="shop=u,w")
    assert (corpus.groups, corpus.labels) == (list("uuww"), list("xyxy"))
    assert read_corpus(rows(label=list("xyxyxy")), group_column="shop", like=corpus).groups is None
    assert "both the group and the label" in refusal(data, group_column=2, label_column=2)

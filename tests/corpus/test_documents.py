import pytest

from compsent.corpus import Corpus, read_corpus
from compsent.errors import InputError


def test_take_keeps_everything_in_step():
    corpus = Corpus(
        ["a", "b", "c"], ["y", "x", "y"], folds=["0", "1", "2"], columns={"Shop": [1.0, None, " z"]}
    )
    part = corpus.take([2, 0])
    assert (part.texts, part.rows, part.folds) == (["c", "a"], [3, 1], ["2", "0"])
    assert part.column("shop") == ["z", "1"]
    assert list(corpus.classes.items()) == [("x", 1), ("y", 2)]
    assert len(corpus.take([])) == 0
    with pytest.raises(InputError, match="its columns are 'Shop'"):
        corpus.column("domain")


def test_duplicates_are_judged_after_cleaning_and_stay_in_training():
    corpus = Corpus(["Good", "bad", "good ", "BAD"], split=["test", "train", "train", "train"])
    assert corpus.without_duplicates().rows == [2, 3]
    assert corpus.notes == []


def test_each_document_keeps_its_place(folder):
    corpus = read_corpus(
        folder({"a.csv": "text,label\n\nx,1\ny,2\n", "b.jsonl": '{"text": "z", "label": 1}'})
    )
    assert list(map(corpus.take([2, 0]).place, [0, 1])) == ["b.jsonl, line 1", "a.csv, line 3"]
    assert read_corpus(folder({"x/1.txt": "a", "y/2.txt": "b"}, "classes")).place(1) == "y/2.txt"
    assert Corpus(["a", "b"]).place(1) == "row 2"


def test_lists_must_match():
    with pytest.raises(InputError, match="2 texts but 1 labels"):
        Corpus(["a", "b"], ["x"])

import subprocess
import sys

import pytest

from compsent.corpus import labels, read_corpus, tables


def rows(**columns):
    size = len(next(iter(columns.values())))
    return {"text": [f"review {i}" for i in range(size)], **columns}


def test_demo_says_what_it_is():
    corpus = read_corpus()
    assert "model-written, model-labelled" in corpus.name
    assert corpus.classes.keys() == {"neg", "pos"}
    assert len(corpus.ratings) == len(corpus.column("domain")) == len(read_corpus("demo"))


def test_spellings_of_a_label_are_one():
    corpus = read_corpus(rows(label=["Pos", " pos", "pos.", "pos", 1, 1.0, "1.0", "+1", "1e+00"]))
    assert corpus.classes == {"1": 5, "pos": 4}
    assert "'Pos' as 'pos'" in corpus.notes[-1]
    assert len(read_corpus(rows(label=["1.1", "1.10", "none"])).classes) == 3


def test_skipped_rows_are_told(save):
    text = "text,stars\na,1\n\nb,NA\n,2\ntext,stars\nc,2\nd,#N/A\nTotal,5\n"
    corpus = read_corpus(save(text))
    assert (corpus.texts, corpus.rows) == (["a", "c"], [2, 7])
    assert corpus.notes == [
        "Read 2 documents from data.csv (comma-separated; text: 'text'; label: 'stars').",
        "Classes: 1 (1), 2 (1).",
        "Skipped 1 row of column names (line 6).",
        "Skipped 2 rows with no 'stars' (line 4, line 8).",
        "Skipped 1 row of totals (line 9).",
        "Skipped 1 row with no text (line 5).",
    ]
    assert corpus.skipped["with no 'stars'"] == ["line 4", "line 8"]


def test_a_label_that_may_be_a_slip_is_pointed_out():
    corpus = read_corpus(rows(label=["a", "b"] * 6 + ["and then it broke"]))
    assert corpus.notes[-1] == "Kept 1 row whose label no other row has (item 13)."


def test_a_thousand_is_not_one():
    assert len(read_corpus(rows(label=["1", "1,000", "10", "10,000", "1,0"] * 2)).classes) == 4


def test_the_odd_empty_text_is_a_document_but_many_are_not():
    assert len(read_corpus(["a"] * 39 + [""], "xy" * 20)) == 40
    assert len(read_corpus(["a"] * 39 + [""], "xy" * 19 + "xz")) == 39
    assert len(read_corpus(["a"] * 30 + [""] * 10, "xy" * 20)) == 30


@pytest.mark.parametrize(
    ("scale", "points", "expected"),
    [
        (2, 10, "1111111222"),
        (3, 10, "1111112233"),
        (5, 10, "1112233455"),
        (2, 5, "11122"),
        (3, 5, "11123"),
        (5, 5, "12345"),
    ],
)
def test_scales(scale, points, expected):
    ratings = list(range(1, points + 1))
    corpus = read_corpus(rows(label=["x"] * points, Stars=ratings), scale=scale)
    assert ("".join(corpus.labels), corpus.ratings) == (expected, ratings)
    assert f"out of {points}" in corpus.notes[2]


def test_source_scale_is_given_or_inferred_before_filters():
    low = rows(rating=[2, 5, 9], shop=["a", "a", "b"])
    assert read_corpus(low, scale=5, where="shop=a").labels == ["1", "2"]
    assert read_corpus(rows(rating=[2, 5]), scale=5, source_scale=10).labels == ["1", "2"]
    assert read_corpus(rows(rating=["4,5", "1 star", "3/5"]), scale=2).ratings == [4.5, 1, 3]


def test_a_test_set_is_read_like_its_training_set():
    assert read_corpus(["c"], ["POS"], like=read_corpus(["a", "b"], ["neg", "pos"])).labels == [
        "pos"
    ]
    train = read_corpus(rows(rating=[1, 10]), scale=2)
    assert read_corpus(rows(rating=[5]), scale=2, source_scale=10, like=train).labels == ["1"]
    assert read_corpus(rows(rating=[5]), scale=2, source_scale=[10, 5], like=train).labels == ["2"]


def test_second_assessor_shares_spelling_and_scale():
    both = rows(label1=["pos", "neg", "pos"], label2=["POS", "pos", None])
    assert read_corpus(both, second_label_column="label2").second_labels == ["pos", "pos"]
    rated = rows(rating=[1, 4], other=[9, 2])
    corpus = read_corpus(rated, second_label_column="other", scale=5)
    assert (corpus.labels, corpus.second_labels) == (["1", "2"], ["5", "1"])


def test_filters():
    data = rows(label=["a", "b", "c", "NA", "a", "b"], Shop=["x", "X ", "y", "x", "z", "z"])
    assert read_corpus(data, keep_labels="B,NA").rows == [2, 4, 6]
    assert read_corpus(data, where="shop=x").rows == [1, 2]
    assert read_corpus(data, where=["shop=y", "shop=z"]).rows == [3, 5, 6]
    assert read_corpus(data, where={"shop": "y,z", "label": ["a", "c"]}).rows == [3, 5]


@pytest.mark.parametrize(
    ("cells", "split"),
    [
        (["Train", "dev", "TEST"], ["train", "train", "test"]),
        (["train", "valid", "train"], ["train", "test", "train"]),
        (["train"] * 3, None),
    ],
)
def test_split(cells, split):
    assert read_corpus(rows(label=[0, 1, 0], split=cells)).split == split


def test_folds():
    assert read_corpus(rows(label=[0, 1, 0], Fold=[0, 1.0, "1"])).folds == ["0", "1", "1"]


def test_weights_are_read_only_on_request(refusal):
    weights = rows(weight=[i / 100 for i in range(30)])
    assert read_corpus(weights, label_column="weight", labelled=False).labels[7] == "0.07"
    assert "is a measure" in refusal(weights, label_column="weight")


@pytest.mark.parametrize(
    ("values", "is_measure"),
    [
        ([0, 1, 1 / 6], True),
        ([0, 0.2, 0.4, 0.6, 1], True),
        ([0, 0.5, 1], False),
        ([1, 1.5, 2, 2.5, 3, 3.5, 4, 4.5, 5], False),
        (["1.1", "1.2", "2.1", "2.2"], False),
    ],
)
def test_fractions_are_classes_only_as_half_stars_or_codes(values, is_measure):
    corpus = read_corpus(rows(label=values * 10), labelled=False)
    assert len(corpus.classes) == (0 if is_measure else len(values))
    assert ("is a measure" in corpus.notes[-1]) == is_measure


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (rows(label=["a", "A"]), {}, "two classes are needed"),
        (rows(label=range(30)), {}, "30 different values in 30 rows, so it is an id"),
        (rows(label=["a", "b", "a|b"]), {}, "item 3 seems to have several labels"),
        (rows(label=[[[0, 4, "ORG"]], []]), {}, "item 1 has spans"),
        (rows(rating=[1, 0]), {"scale": 2}, "item 2: '0' is not a rating from 1 to 5"),
        (rows(rating=[1, 7]), {"scale": 2, "source_scale": 5}, "'7' is not a rating"),
        (rows(rating=[1, 5]), {"scale": 4}, "2, 3 or 5"),
        (rows(label=[0, 1]), {"keep_labels": "2"}, "choose from '0', '1'"),
        (rows(label=[0, 1]), {"where": "books"}, "COLUMN=VALUE"),
        (rows(label=[0, 1], split=["train", "tst"]), {}, "item 2: the split 'tst'"),
        (rows(label=[0, 1, 0], fold=[0, 1, None]), {}, "item 3 has no fold"),
        ([(["a"], 0), ("b", 1)], {}, "item 1 has list where the text should be"),
        ([], {}, "is empty"),
    ],
)
def test_refusals(refusal, source, options, message):
    assert message in refusal(source, **options)


def test_limits(refusal, monkeypatch):
    many = rows(label=list(range(labels.MAX_CLASSES + 1)) * 2)
    assert "past the limit of 1,000" in refusal(many)
    monkeypatch.setattr(tables, "MAX_DOCUMENT", 5)
    assert "item 2 is past the limit of 5 characters" in refusal(["short", "longer"], "ab")


def test_importing_the_reader_loads_no_other_library():
    program = (
        "import sys; before = set(sys.modules); import compsent.corpus;"
        "new = {name.split('.')[0] for name in set(sys.modules) - before};"
        "print(*new - sys.stdlib_module_names)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == [
        "compsent"
    ]

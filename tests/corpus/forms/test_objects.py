import json

import numpy as np
import pandas as pd
import polars as pl
import pytest

from compsent.corpus import read_corpus


@pytest.fixture
def frame(reviews):
    return pd.DataFrame(reviews, columns=["text", "label"])


@pytest.mark.parametrize("orient", ["records", "columns", "index", "split", "values", "table"])
@pytest.mark.parametrize("indent", [None, 2])
def test_json_as_pandas_writes_it(save, pairs, reviews, frame, orient, indent):
    assert pairs(save(frame.to_json(orient=orient, indent=indent), "a.json")) == reviews


@pytest.mark.parametrize("indent", [None, 2])
def test_objects_one_after_another(save, pairs, reviews, indent):
    objects = ({"review": {"text": text}, "label": [label]} for text, label in reviews)
    text = "\n".join(json.dumps(value, indent=indent) for value in objects)
    assert pairs(save(text, "a.jsonl")) == reviews


@pytest.mark.parametrize(
    ("text", "line"), [('{"a": 1}\n\n{"a": }\n', 3), ('{"a": 1\n{"a": 2}\n', 1), ("[" * 9999, 1)]
)
def test_bad_json_is_refused_with_its_line(save, refusal, text, line):
    assert f"line {line} is not valid JSON" in refusal(save(text, "a.jsonl"))


def test_python_objects(pairs, reviews, frame):
    polars = pl.DataFrame(frame.to_dict("list"))
    dictionaries = [frame.to_dict("records"), frame.to_dict("list")]
    for source in (reviews, iter(reviews), frame, polars, polars.lazy(), *dictionaries):
        assert pairs(source) == reviews


def test_texts_beside_labels(refusal):
    corpus = read_corpus(np.array(["a", "b", "c"]), pd.Series([1, None, 0], dtype="Int64"))
    assert (corpus.texts, corpus.labels) == (["a", "c"], ["1", "0"])
    assert "2 texts but 1 labels" in refusal(["a", "b"], ["x"])
    assert "cannot read documents from int" in refusal(5)


def test_keys_that_name_a_split(save, labelled):
    parts = {"train": labelled[:8], "oos_val": labelled[8:9], "test": labelled[9:], "version": 1}
    corpus = read_corpus(save(json.dumps(parts), "a.json"))
    assert corpus.split == ["train"] * 9 + ["test"] * 3
    assert (corpus.texts, corpus.place(9)) == ([text for text, _ in labelled], "test, item 1")
    assert "Skipped other keys: 'version'." in corpus.notes


def test_tables_inside_an_object(save, pairs, labelled):
    rows = [{"text": text, "intent": label} for text, label in labelled]
    shapes = [
        {"nlu": {"examples": rows, "synonyms": [{"value": "a"}]}},
        {"name": "shop", "features": [{"name": "text"}], "rows": [{"row": row} for row in rows]},
        {label: [text for text, own in labelled if own == label] for label in ("pos", "neg")},
    ]
    for shape in shapes:
        assert sorted(pairs(save(json.dumps(shape), "a.json"))) == sorted(labelled)


def test_a_key_may_change_its_name_on_the_way(pairs):
    rows = [{"text": "a", "label": "x"}, {"Text": "b", "LABEL": "y"}, {"body": "c", "class": "x"}]
    assert pairs(rows) == [("a", "x"), ("b", "y"), ("c", "x")]

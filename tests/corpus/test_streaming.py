import gzip
import io
import os
import sys
import tracemalloc

import pytest

from compsent.corpus import stream_rows, stream_texts
from compsent.errors import InputError


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "good, really\n\nNA\n"),
        ("a.txt.gz", gzip.compress(b"good, really\r\n\r\nNA")),
        ("a.csv", 'text\n"good, really"\n\nNA\n'),
        ("a.csv", "Review\ngood, really\n\nNA\n"),
        ("a.csv", 'ref,comment\n1,"good, really"\n2,\n3,NA\n'),
        ("a.csv", 'Export\n\nid,text\n1,"good, really"\n,\n3,NA\n'),
        ("a.jsonl", '{"text": "good, really"}\n{"text": null}\n{"text": "NA"}\n'),
        ("a.json", '["good, really", "", "NA"]'),
        ("a.ft", "__label__a __label__b good, really\n\n__label__a NA\n"),
    ],
)
def test_one_text_for_each_row(save, name, content):
    assert list(stream_texts(save(content, name))) == ["good, really", "", "NA"]


@pytest.mark.parametrize(
    "lines",
    [
        ["Great phone, thanks", "Awful, thanks", "Fine, thanks"],
        ["Lovely, honestly", "Broke, honestly", "Comments, feedback", "Dull, honestly"],
        ["\tAn indented line", "\tAnother", "A third"],
        ["价格高,不好", "很好,很干净"],
        ["review", '"Wow" he said', "I liked it, review, rating", "a\tb"],
    ],
)
def test_plain_lines_stay_whole(save, lines):
    assert list(stream_texts(save("\n".join(lines), "a.txt"))) == lines


def test_a_line_typed_is_a_line_given(monkeypatch):
    out, into = os.pipe()
    os.set_blocking(out, False)  # so that reading ahead would show as a missing line, not a hang
    with os.fdopen(out) as stdin, os.fdopen(into, "wb", buffering=0) as keyboard:
        monkeypatch.setattr(sys, "stdin", stdin)
        texts = stream_texts("-")
        for line in ("text,label", "", "привет"):
            keyboard.write(f"{line}\n".encode())
            assert next(texts) == line


def test_standard_input_is_a_table_if_a_column_is_named(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"a,b\nx,y\n")))
    told = []
    assert list(stream_texts("-", text_column="B", note=told.append)) == ["y"]
    assert told == ["Reading standard input (comma-separated; text: 'b')."]


@pytest.mark.parametrize(
    ("name", "top", "line"),
    [("a.txt", "", "{}"), ("a.csv", "id,text\n", "1,{}"), ("a.jsonl", "", '{{"text": "{}"}}')],
)
def test_memory_is_bounded(save, name, top, line):
    path = save(top + (line.format("word " * 600) + "\n") * 4000, name)
    tracemalloc.start()
    count = sum(1 for _ in stream_texts(path))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert count == 4000
    assert peak < path.stat().st_size / 3


def test_a_missing_column_is_refused(save):
    with pytest.raises(InputError, match="no column 'body'"):
        list(stream_texts(save("id,text\n1,a\n"), text_column="body"))


@pytest.mark.parametrize(
    ("name", "content", "texts"),
    [
        (
            "a.csv",
            'id,text\n1,"May\nSadly, no\nSadly, yes"\n2,b\n',
            ["May\nSadly, no\nSadly, yes", "b"],
        ),
        ("a.tsv", 'id\ttext\n1\t"Best\n2\tb\n3\tIt is 8"\n', ['"Best', "b", 'It is 8"']),
        ("a.csv", "a1,Terrible\na2,It works very well\n", ["Terrible", "It works very well"]),
        ("a.csv", ",review\n0,a\n1,b\n", ["a", "b"]),
        ("a.jsonl", '{"text": "a"}\n{"Text": "b"}\n{"body": "c"}\n', ["a", "b", "c"]),
    ],
)
def test_no_row_is_gained_or_lost(save, name, content, texts):
    assert list(stream_texts(save(content, name))) == texts


@pytest.mark.parametrize(
    ("options", "text", "told"),
    [
        ({}, "long body", "text: 'text'"),
        ({"trained_on": ["review_title"]}, "short", "text: 'ReviewTitle'"),
        ({"trained_on": ["ReviewTitle", "text"]}, "short\nlong body", "'ReviewTitle' + 'text'"),
        ({"trained_on": ["Summary"]}, "long body", "has no 'Summary'; took 'text'"),
        ({"trained_on": ["Summary", "ReviewTitle"]}, "short", "no 'Summary'; took 'ReviewTitle'"),
        ({"trained_on": ["column 1"]}, "long body", "has no 'column 1'; took 'text'"),
        ({"trained_on": ["text"], "text_column": [3, 2]}, "long body\nshort", "'text' + 'Rev"),
    ],
)
def test_the_columns_are_those_of_the_model(save, options, text, told):
    path, notes = save(",ReviewTitle,text\n0,short,long body\n"), []
    assert list(stream_texts(path, note=notes.append, **options)) == [text]
    assert told in notes[-1]


def test_an_unnamed_column_is_judged_by_more_than_one_row(save):
    path = save("a1,Terrible\n" + "".join(f"a{i},It works very well\n" for i in range(2, 9)))
    assert next(stream_texts(path, trained_on=["column 2"])) == "Terrible"


def test_a_row_comes_with_its_cells_and_its_place(save):
    (_, row) = stream_rows(save('id,text,price\n1,"a\nb",2\n007, c ,1.50\n'))
    assert (row.cells, row.place) == ({"id": "007", "text": " c ", "price": "1.50"}, "line 4")


def test_rows_with_no_text_are_told(save):
    notes = []
    path = save('{"text": "a"}\n{"remark": "b"}\n', "a.jsonl")
    assert list(stream_texts(path, note=notes.append)) == ["a", ""]
    assert notes == ["Kept 1 row with no text, from line 2."]

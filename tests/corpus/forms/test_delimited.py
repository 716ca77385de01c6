import csv

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from compsent.corpus import read_corpus
from compsent.corpus.forms import delimited
from compsent.corpus.records import Hints
from compsent.errors import InputError


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize(
    "top",
    [
        [],
        [["Review", " LABEL "]],
        [["Meinung", "Urteil"]],
        [["0", "1"]],
        [["Reviews"], []],
        [["Reviews", ""], ["Exported", "today"], [], ["text", "label"]],
        [["Export"], ["By", "shop"], [], ["Meinung", "Urteil"]],
    ],
)
def test_ordinary_ways_to_save(save, pairs, reviews, delimiter, end, top):
    rows = [*top, *reviews[:3], [], *reviews[3:], ["", ""]]
    path = save(rows, delimiter=delimiter, lineterminator=end, quoting=csv.QUOTE_ALL)
    assert pairs(path) == reviews
    if "\n" in end:
        assert pairs(save(rows, delimiter=delimiter, lineterminator=end)) == reviews


@pytest.mark.parametrize(
    "content",
    [
        'sep=;\ntext;label\n"a, b";x\nc;y\n',
        'id, text, label\n1, "a, b", x\n2, c, y\n',
        'label,text \nx,"a, b" \ny,c\n',
        ',text,label,\n0,"a, b",x,\n1,c,y,,\n',
    ],
)
def test_other_habits(save, pairs, content):
    assert pairs(save(content)) == [("a, b", "x"), ("c", "y")]


@pytest.mark.parametrize("delimiter", ",\t")
@pytest.mark.parametrize("label_first", [False, True])
@pytest.mark.parametrize("plain", [4, 400])
def test_stray_quotes_swallow_no_rows(save, pairs, delimiter, label_first, plain):
    odd = ['"Never closed', "in between", 'a 5"', '"Great" film', 'so "so"', '"Open again', "end"]
    expected = [(f"plain row {i}", "pos") for i in range(plain)] + [(text, "neg") for text in odd]
    lines = [delimiter.join(row[::-1] if label_first else row) for row in expected]
    path = save("\n".join(lines))
    assert pairs(path) == expected
    assert f"from line {plain + 1}" in read_corpus(path).notes[-1]


def test_quotes_escaped_wrongly(save, pairs):
    path = save('text,label\n"say \\"hi\\", ok",a\n"say "hi" now, ok",b\n')
    assert pairs(path) == [('say "hi", ok', "a"), ('say "hi" now, ok', "b")]


def test_a_bare_separator_is_refused_with_its_line(save, refusal):
    assert "line 4 has 3 cells" in refusal(save('text,label\n"a\nb",x\nnice, really,y\n'))


def test_labels_that_look_like_column_names(save, pairs):
    rows = [("a fine piece", "review"), ("a short note", "comment")] * 2
    assert pairs(save(rows)) == rows


@settings(max_examples=200)
@given(st.lists(st.tuples(*[st.text('ab ,;"\n\\', max_size=8)] * 2), min_size=1, max_size=6))
def test_whatever_the_csv_module_writes_is_read_back(cells):
    class Lines(list):
        write = list.append

    rows = [("text", "title", "label"), *((*row, "xy"[i % 2]) for i, row in enumerate(cells))]
    written = Lines()
    csv.writer(written, lineterminator="\n").writerows(rows)
    lines = "".join(written).splitlines(keepends=True)
    layout = delimited.sniff(lines, Hints(), named_as_table=True)
    records = delimited.read(iter(lines), layout, "file", Hints())
    assert [tuple(row.values()) for _, row in records.rows] == rows[1:]


@settings(max_examples=200)
@given(st.lists(st.sampled_from([*',;\t"\n\r 1[]{}:é', "text", "label", "a b c", "__label__"])))
def test_any_file_is_read_or_refused(tmp_path_factory, pieces):
    path = tmp_path_factory.getbasetemp() / "any.txt"
    path.write_bytes("".join(pieces).encode())
    try:
        corpus = read_corpus(path)
    except InputError:
        return
    assert len(corpus.classes) >= 2


def test_quotes_that_never_close_cannot_take_quadratic_time(save, refusal):
    assert "a quote never closes" in refusal(save("text,label\n" + 'a","b\n' * 3000))

import csv

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from compsent.corpus import read_corpus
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


def test_backslashes_may_escape_the_quotes(save, pairs, reviews):
    rows = [("a, b", "pos"), ('say "hi"\nand go', "neg"), *reviews]
    assert pairs(save(rows, doublequote=False, escapechar="\\", quoting=csv.QUOTE_ALL)) == rows


def test_single_quotes_around_a_separator(save, pairs):
    path = save("pos;'it's fine; he said \"new\"'\nneg;no good\npos;all good\n")
    assert pairs(path)[0] == ('it\'s fine; he said "new"', "pos")


def test_single_quotes_throughout(save, pairs):
    rows = [("it's fine", "pos"), ("no; never", "neg"), ("all good", "pos")]
    assert pairs(save([row[::-1] for row in rows], delimiter=";", quotechar="'")) == rows


def test_a_bare_comma_before_a_space_is_text(save, pairs, refusal):
    assert pairs(save('text,label\n"a\nb",x\nnice, really,y\n'))[1] == ("nice, really", "y")
    assert "line 4 has 3 cells" in refusal(save('text,label\n"a\nb",x\nnice,really,y\n'))


@pytest.mark.parametrize("cell", ["Great phone, thanks\nFast, thanks\nBuy it", "a,pos\nb,neg\nc"])
def test_lines_in_a_valid_cell_stay_in_it(save, pairs, labelled, cell):
    rows = [*labelled, (cell, "pos")]
    assert pairs(save([("text", "label"), *rows])) == rows


def test_an_unclosed_quote_in_a_short_row(save):
    text = 'rating\treview\tseen\n1\t"It rattles\n5\tIt is dry\t1\n1\t"Cracked, and late"\t0\n'
    assert read_corpus(save(text)).texts == ['"It rattles', "It is dry", "Cracked, and late"]


def test_a_broken_cell_of_several_lines_is_refused(save, refusal):
    text = 'label,text\npos,fine\nneg,"It came\nSadly, it said "no" twice"\npos,good\n'
    assert "line 3: a quote" in refusal(save(text))


def test_the_limit_of_the_csv_module_is_left_as_found(save):
    before = csv.field_size_limit()
    assert len(read_corpus(save([("a b " * before, "x"), ("c", "y")])).texts[0]) == 4 * before
    assert csv.field_size_limit() == before < 10**6


def test_labels_that_look_like_column_names(save, pairs):
    rows = [("a fine piece", "review"), ("a short note", "comment")] * 2
    assert pairs(save(rows)) == rows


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


def test_quotes_that_never_close_take_no_row(save):
    corpus = read_corpus(save("label,text\n" + 'a","b\nc","d\n' * 3000))
    assert corpus.rows == list(range(2, 6002))


def test_too_many_columns(save, refusal):
    assert "limit of 20,000 columns" in refusal(save(("a," * 20_001 + "\n") * 2))

import pytest

from compsent.corpus import read_corpus, stream_texts


@pytest.mark.parametrize(
    "line",
    [
        "__label__{1} {0}",
        "__label__{1},{0}",
        "__label__{1} , {0}",
        "__label__{1}\t{0}",
        "{0} __label__{1}",
        "{1} {0}",
        "{1}: {0}",
    ],
)
def test_a_label_in_the_line(save, pairs, labelled, line):
    rows = [(f"{text}, I think", label) for text, label in labelled]
    path = save("".join(line.format(*row) + "\n" for row in rows), "a.txt")
    assert pairs(path) == rows
    assert list(stream_texts(path)) == [text for text, _ in rows]


@pytest.mark.parametrize("names", [("1", "0"), ("DESC:manner", "NUM:date"), ("SPAM", "OK")])
def test_codes_before_lower_case_in_a_sorted_file(save, pairs, names):
    rows = [(f"text {number} of many", name) for name in names for number in range(400)]
    assert pairs(save("".join(f"{label} {text}\n" for text, label in rows), "a.txt")) == rows


def test_the_way_that_sentences_begin_is_no_label(save):
    lines = [f"{word} is item {number}?" for word in ("What", "Where") for number in range(9)]
    assert read_corpus(save("\n".join(lines), "a.txt"), labelled=False).texts == lines


def test_fasttext_labels_under_a_header(save, pairs):
    path = save('label,text\n__label__x,"a, b"\n__label__y,c\n')
    assert pairs(path) == [("a, b", "x"), ("c", "y")]

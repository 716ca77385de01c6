import pytest

from compsent.corpus import read_corpus


@pytest.mark.parametrize("position", [0, 3, 12])
def test_rows_above_a_header_are_documents(save, pairs, labelled, position):
    rows = [*labelled[:position], ("tweet", "polarity"), *labelled[position:]]
    assert pairs(save(rows)) == labelled


def test_a_header_far_down_is_no_document(save, labelled):
    corpus = read_corpus(save([*labelled * 30, ("tweet", "polarity"), *labelled]))
    assert corpus.skipped == {"of column names": ["line 361"]}


@pytest.mark.parametrize(
    "header",
    [
        ("text", "pos"),
        ("comments", "neg"),
        ("v1", "v2"),
        ("What did you think of it?", "Verdict"),
        ("Your honest opinion", "Verdict"),
    ],
)
def test_a_header_is_no_document(save, pairs, labelled, header):
    assert pairs(save([header, *labelled])) == labelled


@pytest.mark.parametrize(
    "first", [("Terrible", "neg"), ("Is it any good?", "pos"), ("Nothing to say on it.", "meh")]
)
def test_a_document_is_no_header(save, pairs, labelled, first):
    assert pairs(save([first, *labelled])) == [first, *labelled]


def test_titles_and_a_guessed_header_are_told_by_line(save, labelled):
    corpus = read_corpus(save([("Shop",), ("Rows", 12), (), ("Meinung", "Urteil"), *labelled]))
    assert corpus.notes[2:] == [
        "Skipped 2 rows above the table (line 1, line 2).",
        "Took line 4 for the header: 'Meinung', 'Urteil'.",
    ]


def test_row_names_as_r_writes_them(save, pairs, labelled):
    rows = [("text", "label"), *((number, *row) for number, row in enumerate(labelled, 1))]
    assert pairs(save(rows, delimiter="\t")) == labelled

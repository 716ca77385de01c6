import openpyxl
import polars as pl
import pytest

from compsent.corpus import read_corpus, stream_texts


@pytest.fixture
def workbook(tmp_path):
    def write(**sheets):
        book = openpyxl.Workbook()
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "a.xlsx")
        return tmp_path / "a.xlsx"

    return write


def test_the_table_is_found_among_notes_and_titles(workbook, pairs, reviews):
    table = [[], ["Reviews"], [None, "Text", "Label"], *([None, *row] for row in reviews)]
    path = workbook(Notes=[["Exported on Monday " * 50], ["by the shop"]], Data=table)
    assert pairs(path) == reviews
    corpus = read_corpus(path)
    assert corpus.rows[0] == 4
    assert "Skipped sheets with other columns: 'Notes'." in corpus.notes


def test_sheets_with_the_same_columns_are_joined(workbook):
    header = ["text", "stars"]
    corpus = read_corpus(workbook(Train=[header, ["a", 1], [42, 5.0]], Test=[header, ["c", 1]]))
    assert (corpus.texts, corpus.labels) == (["a", "42", "c"], ["1", "5", "1"])
    assert corpus.split == ["train", "train", "test"]


def test_a_far_off_cell_is_refused(workbook, refusal):
    assert "past the limit" in refusal(workbook(Data=[["a"], *[[]] * 9999, {"XFD": "b"}]))


def test_parquet(tmp_path, pairs, reviews):
    frame = pl.DataFrame([*reviews, (None, None)], ["text", "label"], orient="row")
    frame.cast({"label": pl.Categorical}).write_parquet(tmp_path / "a.parquet")
    assert pairs(tmp_path / "a.parquet") == reviews
    assert list(stream_texts(tmp_path / "a.parquet")) == [text for text, _ in reviews] + [""]

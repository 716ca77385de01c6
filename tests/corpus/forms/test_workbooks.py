import zipfile

import openpyxl
import pytest

from compsent.corpus import read_corpus
from compsent.corpus.forms import workbooks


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
    assert corpus.place(2) == "sheet Test, row 2"


def test_a_far_off_cell_is_refused(workbook, refusal):
    assert "past the limit" in refusal(workbook(Data=[["a"], *[[]] * 9999, {"XFD": "b"}]))


@pytest.mark.parametrize("days", [1e10, -1e12])
def test_a_duration_that_overflows(workbook, pairs, reviews, days):
    path = workbook(Data=[["text", "label", "took"], *([*row, days] for row in reviews)])
    book = openpyxl.load_workbook(path)
    book["Data"]["C2"].number_format = "[h]:mm:ss"
    book.save(path)
    assert pairs(path) == reviews


def rewrite(path, changes):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()} | changes
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return path


def test_one_long_string_in_every_row_is_refused(workbook, refusal, monkeypatch):
    rows = '<row><c t="s"><v>0</v></c></row>' * 2000
    parts = {
        "xl/sharedStrings.xml": f"<sst><si><t>{'word ' * 50_000}</t></si></sst>",
        "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{rows}</sheetData></worksheet>",
    }
    monkeypatch.setattr(workbooks, "MAX_WORKBOOK", 100_000_000)
    assert "past the limit of 100,000,000 bytes in memory" in refusal(rewrite(workbook(), parts))


def test_a_damaged_workbook(workbook, refusal):
    assert "damaged" in refusal(rewrite(workbook(), {"xl/workbook.xml": "<workbook><she"}))

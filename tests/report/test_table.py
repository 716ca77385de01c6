import csv
import json

import pytest

from compsent.report.escaping import spreadsheet_cell, to_json
from compsent.report.table import Column, RateColumn, Table

TABLE = Table(
    [Column("name", "name"), Column("share", "share", "{:.0%}"), Column("hidden")],
    [{"name": "a|[b]<i>\x1b\n", "share": 0.255, "hidden": -1.5}, {"name": "=SUM(A1)"}],
)


def test_markdown_and_terminal_forms_keep_text_as_text():
    assert r"| a\|\[b\]\<i\>\\x1b\\n | 26% |" in TABLE.markdown()
    assert r"a|[b]<i>\x1b\n" in TABLE.text()
    assert "hidden" not in TABLE.markdown() + TABLE.text()


def test_csv_has_every_column_unrounded():
    assert list(csv.reader(TABLE.csv().splitlines(keepends=True))) == [
        ["name", "share", "hidden"],
        ["a|[b]<i>\\x1b\n", "0.255", "-1.5"],
        ["'=SUM(A1)", "", ""],
    ]


@pytest.mark.parametrize("text", ["=1", "+A1", "-2+3", "@x", "  =1", "\n=1"])
def test_a_formula_becomes_text(text):
    assert spreadsheet_cell(text) == f"'{text}"


def test_a_signed_number_is_left_alone():
    assert spreadsheet_cell("-1") == "-1"


def test_json_is_strict_and_printable():
    text = to_json({"k": float("inf"), "t": "é\x9b\u202e\ud800"})
    assert text.isprintable()
    assert json.loads(text) == {"k": "inf", "t": "é\x9b\u202e\ud800"}


def test_an_old_windows_console_gets_no_escape_codes(monkeypatch):
    table = Table([Column("name", "name")], [{"name": "a"}], "Title")
    assert "\x1b" in table.text(terminal=True)
    monkeypatch.setattr("rich.console.detect_legacy_windows", lambda: True)
    assert "\x1b" not in table.text(terminal=True)


def test_a_slow_rate_is_not_shown_as_zero():
    column = RateColumn("speed", "speed", "{:,.2f}")
    cells = [column.cell({"speed": speed}) for speed in (0.000123, 0.01, 1000, None)]
    assert cells == ["0.00012", "0.01", "1,000.00", ""]

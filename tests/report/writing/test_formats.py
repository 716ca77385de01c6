import csv
import io
import json
from datetime import UTC, date, datetime

import openpyxl
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from compsent.errors import InputError
from compsent.report.escaping import without_formula
from compsent.report.records import SUFFIXES, text_chunks, write_blocks, write_records
from compsent.report.writing import workbook

texts = st.text("a1=+-@\"',;%\t\r\n \x00\x1b\x7fя\u2028\ufeff", max_size=4)
scalars = texts | st.none() | st.booleans() | st.integers() | st.floats(-1e300, 1e300)
FORMULAS = ["=1+1", "+A1", "-A1", "@SUM(A1)", "\t=1", "\r=1", "\x00=1", "{=1}", "https://a.example"]


def written(format, block, **options):
    return "".join(text_chunks(format, [block], regular=True, note=lambda line: None, **options))


@settings(max_examples=200)
@given(st.lists(st.tuples(texts, texts), max_size=3), texts, st.sampled_from(["csv", "tsv"]))
def test_the_csv_module_reads_back_every_text(rows, name, format):
    text = written(format, {name: [a for a, _ in rows], "b": [b for _, b in rows]})
    read = csv.reader(io.StringIO(text, newline=""), delimiter="," if format == "csv" else "\t")
    assert list(read) == [list(map(without_formula, row)) for row in [(name, "b"), *rows]]


@given(st.lists(st.tuples(scalars, st.lists(scalars, max_size=2)), max_size=4), texts)
def test_the_json_module_reads_back_every_value(rows, name):
    block = {name: [a for a, _ in rows], "b": [b for _, b in rows]}
    expected = [{name: a, "b": b} for a, b in rows]
    assert json.loads(written("json", block)) == expected
    lines = written("jsonl", block).splitlines()
    assert list(map(json.loads, lines)) == expected
    assert not {"\x1b", "\x7f"} & set("".join(lines))


def test_formulas_are_guarded_and_numbers_are_not():
    assert all(without_formula(text) == f"'{text}" for text in FORMULAS[:7])
    assert all(without_formula(text) == text for text in ["-1.5e3", "-1,000.50", "+.5", "a=1"])
    assert written("csv", {"a": ["x;=1"], "b": ["\x1b"]}, exact=False) == 'a,b\n"x;=1",\\x1b\n'


def test_a_workbook_holds_text_as_text(tmp_path):
    inexact = [10**15 + 1, datetime(2026, 1, 2, tzinfo=UTC), date(1850, 1, 2), float("inf"), [1]]
    write_blocks(tmp_path / "a.xlsx", [{"=A1": FORMULAS + inexact}])
    cells = [cell for (cell,) in openpyxl.load_workbook(tmp_path / "a.xlsx").active]
    assert {(cell.data_type, cell.hyperlink) for cell in cells} == {("s", None)}
    assert [cell.value for cell in cells[:5]] == ["=A1", *FORMULAS[:4]]
    assert [cell.value for cell in cells[-5:]] == [
        *("1000000000000001", "2026-01-02T00:00:00+00:00", "1850-01-02", "inf", "[1]")
    ]


def test_a_workbook_refuses_what_it_would_cut_short(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="row 2 of 'a' has more than the 32,767 characters"):
        write_blocks(tmp_path / "a.xlsx", [{"a": ["", "x" * 32_768]}])
    monkeypatch.setattr(workbook, "_MOST_ROWS", 3)
    with pytest.raises(InputError, match="more than the 3 rows"):
        write_blocks(tmp_path / "a.xlsx", [{"a": [1, 2]}] * 2)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("first", "second", "read"),
    [
        (None, 2**60, [None, 2**60]),
        (1, 0.5, [1.0, 0.5]),
        (2**60 + 1, 0.5, [str(2**60 + 1), "0.5"]),
        (1, 2**70, ["1", str(2**70)]),
        (True, 1, ["True", "1"]),
        ([], ["a"], [[], ["a"]]),
        ({"a": 1}, "\ud800", ['{"a": 1}', "\\ud800"]),
        (date(2026, 1, 2), None, [date(2026, 1, 2), None]),
        (date(2026, 1, 2), datetime(2026, 1, 2, 3), [datetime(2026, 1, 2, h) for h in (0, 3)]),
        (b"\xff", None, [b"\xff", None]),
    ],
)
def test_a_parquet_column_holds_all_its_cells(first, second, read, tmp_path):
    write_blocks(tmp_path / "a.parquet", [{"a": [first]}, {"a": [second]}])
    assert repr(pl.read_parquet(tmp_path / "a.parquet")["a"].to_list()) == repr(read)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_no_records_still_make_a_file(suffix, tmp_path):
    write_records(tmp_path / f"a{suffix}", [])
    assert (tmp_path / f"a{suffix}").exists()

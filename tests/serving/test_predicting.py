import csv
import json
import os
import tracemalloc
from datetime import UTC, date, datetime
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest

import compsent
from compsent.serving import batches, parallel
from tests.toys import Words

TEXTS = ["an apple", "", "zinc and\r\niron", "elm"]
READERS = {
    ".csv": pd.read_csv,
    ".parquet": pd.read_parquet,
    ".xlsx": lambda path: pd.read_excel(path, engine="openpyxl"),
}


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(batches, "_MOST_ROWS", 2)


def write_lines(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def test_top_classes_are_those_of_predict_proba(topics, small_batches):
    found, chances = compsent.predict(topics, TEXTS, top=9), topics.predict_proba(TEXTS)
    ranked = np.argsort(-chances, axis=1, kind="stable")
    assert found["label"] == topics.predict(TEXTS).tolist()
    assert found["confidence"] == chances.max(axis=1).tolist()
    for rank in range(3):
        assert found[f"top_{rank + 1}"] == topics.classes_[ranked[:, rank]].tolist()
        assert found[f"top_{rank + 1}_probability"] == chances[range(4), ranked[:, rank]].tolist()
    assert len(found) == 8
    assert compsent.predict(topics, TEXTS)["probability_tree"] == chances[:, 2].tolist()


def test_the_command_gives_back_the_table(cli, tmp_path, model):
    rows = [["id", "label", "text"], ["007", "-1,5", "an\tapple\r\n"], ["=1+1", "", "zinc\u202b"]]
    with (tmp_path / "in.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    done = cli("predict", model, "in.csv", "--keep", "all", "-o", "out.csv")
    with (tmp_path / "out.csv").open(newline="", encoding="utf-8") as file:
        out = list(csv.reader(file))
    rows[2][0] = "'=1+1"
    assert [row[:3] for row in out] == rows
    assert [row[3] for row in out] == ["predicted_label", "fruit", "metal"]
    assert "Put ' before 1 cell" in done.stderr
    assert "the model's is predicted_label" in done.stderr

    printed = cli("predict", model, "in.csv", "--keep", "ID", "--top", "2", "--format", "json")
    first = json.loads(printed.stdout.splitlines()[0])
    assert list(first) == ["id", "label", "confidence", "probabilities"]
    assert len(first["probabilities"]) == 2
    assert next(iter(first["probabilities"].items())) == ("fruit", first["confidence"])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"keep": "id,nope"}, "has no column 'nope'; its columns are 'id', 'text'"),
        ({"top": 0}, "--top must be 1 or more"),
        ({"output": "out.xls"}, "cannot write that format"),
        ({"output": "in.csv"}, "is an input"),
    ],
)
def test_bad_requests_write_nothing(options, message, topics, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.csv").write_text("id,text\n1,elm\n")
    with pytest.raises(compsent.InputError, match=message):
        compsent.predict(topics, "in.csv", **{"output": "out.csv"} | options)
    assert [path.name for path in tmp_path.iterdir()] == ["in.csv"]


def test_a_fault_late_in_the_input_leaves_the_old_output(topics, tmp_path, small_batches):
    (tmp_path / "in.jsonl").write_text('{"text": "elm"}\n' * 5 + "{broken\n")
    (tmp_path / "out.csv").write_text("old")
    with pytest.raises(compsent.InputError, match="line 6"):
        compsent.predict(topics, tmp_path / "in.jsonl", tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text() == "old"


def test_nested_json_comes_back_whole(topics, tmp_path):
    own = {"a.b": 2**70, "meta": {"x": {"y": [1, {"z": None}]}, "e": {}}, "c": {"choices": ["k"]}}
    path = write_lines(tmp_path / "in.jsonl", [{"text": "elm"} | own] * 2)
    compsent.predict(topics, path, tmp_path / "out.json", keep="all")
    _, row = json.loads((tmp_path / "out.json").read_text())
    assert {key: row[key] for key in own} == own
    found = compsent.predict(topics, path, keep="meta,meta.x.y")
    assert (found["meta"][0], found["meta.x.y"][0]) == (own["meta"], [1, {"z": None}])


@pytest.mark.parametrize("suffix", READERS)
def test_keys_and_types_that_come_late_are_kept(suffix, topics, tmp_path, small_batches):
    rows = [{"text": "elm", "n": 1}] * 4 + [{"text": "zinc", "n": 1.5, "label": "mine"}]
    out = tmp_path / f"out{suffix}"
    compsent.predict(topics, write_lines(tmp_path / "in.jsonl", rows), out, keep="all")
    frame = READERS[suffix](out)
    assert frame["n"].tolist() == [1, 1, 1, 1, 1.5]
    assert frame["label"].tolist() == ["tree"] * 4 + ["metal"]
    assert frame["input_label"].fillna("").tolist() == [""] * 4 + ["mine"]


def test_parquet_columns_keep_their_types(topics, tmp_path, small_batches):
    frame = pl.DataFrame(
        {
            "text": ["elm", "zinc", None] * 500,
            "small": pl.Series([1, None, 3] * 500, dtype=pl.Int8),
            "price": [Decimal("1.10")] * 1500,
            "at": pl.Series([1, 2, 3] * 500).cast(pl.Datetime("ns", "UTC")),
            "inner": [{"a": [1]}, None, {"a": []}] * 500,
            "label": ["unkept"] * 1500,
        }
    )
    frame.write_parquet(tmp_path / "in.parquet")
    kept = frame.columns[:-1]
    compsent.predict(topics, tmp_path / "in.parquet", tmp_path / "out.parquet", keep=kept, jobs=1)
    out = pl.read_parquet(tmp_path / "out.parquet")
    assert out.select(kept).schema == frame.select(kept).schema
    assert out.select(kept).equals(frame.select(kept))
    assert out["label"][-3:-1].to_list() == ["tree", "metal"]


def test_a_workbook_comes_back_as_it_was(topics, tmp_path):
    cells = ["elm", "007", 7, 0.25, True, None, datetime(2026, 3, 1, 9, 30), "<r><t>x</t></r>"]
    book = openpyxl.Workbook()
    book.active.append(["text", *"abcdefg"])
    book.active.append(cells)
    book.save(tmp_path / "in.xlsx")
    compsent.predict(topics, tmp_path / "in.xlsx", tmp_path / "out.xlsx", keep="all")
    _, row = openpyxl.load_workbook(tmp_path / "out.xlsx").active.values
    assert list(row[:9]) == [*cells, "tree"]
    assert repr(compsent.predict(topics, tmp_path / "in.xlsx", keep="b")["b"]) == "[7]"


def test_a_frames_missing_values_and_dates(topics, tmp_path):
    times = [datetime(2026, 3, 1, tzinfo=UTC), None]
    frame = pd.DataFrame({"text": ["elm", None], "at": times, "on": [date(2026, 3, 1), None]})
    compsent.predict(topics, frame, tmp_path / "out.jsonl", keep="all")
    rows = map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())
    assert [[row[name] for name in frame] for row in rows] == [
        ["elm", "2026-03-01T00:00:00+00:00", "2026-03-01"],
        [None, None, None],
    ]


@pytest.mark.parametrize("suffix", READERS)
def test_a_table_without_rows_keeps_its_header(suffix, topics, tmp_path):
    (tmp_path / "in.csv").write_text("id,text\n")
    compsent.predict(topics, tmp_path / "in.csv", out := tmp_path / f"out{suffix}", keep="all")
    frame = READERS[suffix](out)
    assert (list(frame), len(frame)) == (["id", "text", "label", "confidence"], 0)


def test_abstentions_are_missing_and_several_labels_are_lists(demo, tmp_path):
    texts, out = ["Superb, I love it, excellent", "好"], tmp_path / "out.parquet"
    wary = compsent.TextClassifier("ppm", precision=0.9).fit(demo.texts, demo.labels)
    compsent.predict(wary, texts, out, top=1)
    assert pl.read_parquet(out)["label"].to_list() == ["pos", None]
    compsent.predict(wary, texts, tmp_path / "out.csv", top=1)
    assert (tmp_path / "out.csv").read_text().splitlines()[2].startswith(",0.5,neg,0.5,")

    labels = [["fruit"], ["fruit", "metal"], ["metal"], []] * 8
    known = [f"{' '.join(own)} and so on {n}" for n, own in enumerate(labels)]
    several = compsent.TextClassifier().fit(known, labels)
    compsent.predict(several, known[:4], out, keep="all")
    assert pl.read_parquet(out)["labels"].to_list() == labels[:4]
    assert "fruit" in compsent.explain(several, known)["fruit"][0]["context"]


def test_workers_give_the_same_rows_in_order(topics, small_batches, monkeypatch):
    alone = compsent.predict(topics, TEXTS * 6, keep="all", top=2, jobs=1)
    monkeypatch.setattr(parallel, "_SECONDS_ALONE", 0)
    assert compsent.predict(topics, TEXTS * 6, keep="all", top=2, jobs=2) == alone


@pytest.mark.parametrize("jobs", [1, 3])
def test_a_backend_gets_as_many_threads_as_there_are_jobs(jobs):
    seen = []

    class Noting(Words):
        def estimate(self, texts):
            seen.append(self.threads)
            return super().estimate(texts)

    model = compsent.TextClassifier(Noting()).fit(["a", "b"], ["a", "b"])
    compsent.predict(model, ["a"], jobs=jobs)
    assert seen[-1] == jobs


def test_workers_hold_nothing_back_while_the_input_has_paused(monkeypatch):
    monkeypatch.setattr(parallel, "_SECONDS_ALONE", 0)
    sent = []
    items = ((sent.append(n) or n, None) for n in range(3))
    answers = parallel.answered(lambda _: os.getpid(), items, 2, has_paused=lambda: True)
    found = [(n == sent[-1], process == os.getpid()) for n, process in answers]
    assert found == [(True, True), (True, False), (True, False)]


def test_memory_does_not_grow_with_the_rows(topics, tmp_path, monkeypatch):
    monkeypatch.setattr(batches, "_MOST_ROWS", 100)

    def peak(count):
        rows = ({"text": "elm", "note": f"{n:01000}"} for n in range(count))
        tracemalloc.start()
        compsent.predict(topics, rows, tmp_path / "out.csv", keep="all", jobs=1)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(3000) < 1.5 * peak(300)

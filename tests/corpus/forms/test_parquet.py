import polars as pl
import pytest
from arro3.core import Array, DataType, Field, Table
from arro3.io import write_parquet

from compsent.corpus import read_corpus, stream_texts


def test_parquet(tmp_path, pairs, reviews):
    frame = pl.DataFrame([*reviews, (None, None)], ["text", "label"], orient="row")
    frame.cast({"label": pl.Categorical}).write_parquet(tmp_path / "a.parquet")
    assert pairs(tmp_path / "a.parquet") == reviews
    assert list(stream_texts(tmp_path / "a.parquet")) == [text for text, _ in reviews] + [""]


def test_strings_stored_as_binary_beside_a_far_date(tmp_path, pairs, reviews):
    frame = pl.DataFrame(reviews, ["text", "label"], orient="row").cast(pl.Binary)
    others = {"day": pl.lit(3_000_000).cast(pl.Date), "image": pl.lit(b"\xff\x00")}
    frame.with_columns(**others).write_parquet(tmp_path / "a.parquet")
    assert pairs(tmp_path / "a.parquet") == reviews


def test_list_views(tmp_path, capfd):
    if not hasattr(DataType, "list_view"):
        pytest.skip("this arro3 cannot write them")
    frame = pl.DataFrame({"text": ["a", "b"], "labels": [["x", "y"], ["x"]]})
    table = Table.from_arrow(frame)
    kind = DataType.list_view(Field("item", DataType.string()))
    views = Array.from_arrow(table["labels"].chunk(0)).cast(kind)
    write_parquet(table.set_column(1, "labels", views), tmp_path / "a.parquet")
    assert read_corpus(tmp_path / "a.parquet").labels == [["x", "y"], ["x"]]
    assert capfd.readouterr().err == ""

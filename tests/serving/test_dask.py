"""The manual's recipe, on a real scheduler with two worker processes on loopback."""

import re
from pathlib import Path

import pandas as pd
import pytest

import compsent

distributed = pytest.importorskip("distributed", reason="needs the dask extra")
pytest.importorskip("dask.dataframe", reason="needs dask[dataframe]", exc_type=ImportError)


def test_partitions_get_the_labels_of_a_local_run(model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "reviews.model").write_bytes(model.read_bytes())
    (tmp_path / "reviews.parquet").mkdir()
    frame = pd.DataFrame({"id": range(40), "text": ["a pear", "gold", None, "an oak"] * 10})
    for number, rows in enumerate([frame[:15], frame[15:15], frame[15:30], frame[30:]]):
        rows.to_parquet(f"reviews.parquet/{number}.parquet", index=False)
    page = (Path(__file__).parents[2] / "docs/predicting.md").read_text("utf-8")
    [recipe] = re.findall(r"^```py\n(.*?)^```", page, re.M | re.S)

    options = {"n_workers": 2, "threads_per_worker": 2, "dashboard_address": None}
    with (
        distributed.LocalCluster(host="127.0.0.1", **options) as cluster,
        distributed.Client(cluster) as client,
    ):
        exec(recipe, {"__name__": "__main__"})
        assert any(client.run(lambda dask_worker: dask_worker.state.executed_count).values())

    found = pd.read_parquet("labelled").sort_values("id")
    for name, cells in compsent.predict(model, frame, keep="id", top=1).items():
        assert found[name].tolist() == cells

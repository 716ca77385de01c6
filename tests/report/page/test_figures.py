import sys
from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.text import Annotation

import compsent
from compsent.evaluation.entries import entries
from compsent.report.page import charts
from compsent.report.page.figures import Figures
from compsent.report.page.names import distinct_labels, label
from compsent.report.page.series import Series, series, setting


@pytest.fixture(scope="module")
def found(demo):
    return compsent.compare(demo, "fk:order=10/auto/3,ck:order=3/4,zlib", folds=3, jobs=1)


def drawn(panel):
    axes = Figure().add_subplot()
    panel.draw(axes)
    return axes


@pytest.mark.parametrize(
    ("suffix", "start"), [("png", b"\x89PNG"), ("pdf", b"%PDF"), ("svg", b"<?xml")]
)
def test_a_plot_owes_nothing_to_the_users_settings_and_leaves_them_alone(
    found, tmp_path, suffix, start
):
    first, second = tmp_path / f"1.{suffix}", tmp_path / f"2.{suffix}"
    found.plot(first)
    with matplotlib.rc_context({"text.usetex": True, "font.size": 30}):
        before = matplotlib.rcParams.copy()
        found.plot(second)
        assert dict.__eq__(matplotlib.rcParams, before)  # a plain == would start pyplot
    assert first.read_bytes().startswith(start)
    assert first.read_bytes() == second.read_bytes()
    assert "matplotlib.pyplot" not in sys.modules


@pytest.mark.filterwarnings("error")
def test_names_stay_text_in_an_svg(found, tmp_path):
    names = ["<script>&", "$x$", r"$\bad{$", "_a", "好评", "\x00\u202e\uffff"]
    rows = [
        replace(row, entry=replace(row.entry, name=name, swept=False))
        for row, name in zip(found.rows, names, strict=True)
    ]
    replace(found, rows=rows).plot(tmp_path / "out.svg")
    texts = {element.text for element in ElementTree.parse(tmp_path / "out.svg").iter()}
    assert {*names[:-1], r"\x00\u202e\uffff"} < texts


def test_long_names_lose_their_middle():
    assert label("fk:count=documents:weight=log:order=12", 20) == "fk:count=…:order=12"
    assert label("好" * 11, 20) == "好好好好…好好好好"


def test_long_names_keep_the_part_that_differs():
    sweep = [f"fk:count=documents:k={k}:weight=log:order=12" for k in (2, 3)]
    assert distinct_labels([*sweep, "zlib"]) == ["fk:…:k=2", "fk:…:k=3", "zlib"]
    grid = [f"mix:first_option={a}:second_option={b}" for a in "12" for b in "34"]
    assert distinct_labels(grid) == ["mix:1:3", "mix:1:4", "mix:2:3", "mix:2:4"]
    cards = [f"payment_declined_by_{kind}_card_at_the_terminal" for kind in ("debit", "credit")]
    debit, credit = distinct_labels(cards)
    assert ("debit" in debit, "credit" in credit, len(credit) <= 26) == (True, True, True)


def test_every_point_of_a_crowded_front_is_named(monkeypatch):
    curve = Series("fk", "black")
    points = [
        charts.Point(f"fk:order={n}", str(n), curve, n / 400, n / 400, True) for n in range(9)
    ]
    points += [charts.Point("zlib", "zlib", Series("zlib", "red"), 1, y, False) for y in (-1, 1)]
    names, figure = set(), Figure((4.5, 3))
    monkeypatch.setattr(Annotation, "draw", lambda name, on: names.add(name.get_text()))
    charts.trade_off(figure.add_subplot(), points, charts.AxisScale("x"), charts.AxisScale("y"))
    figure.draw_without_rendering()
    assert names >= {*"01234567", "fk:order=8"}


def test_the_front_is_the_rows_that_none_beats(found):
    results = sorted(found.results, key=lambda result: -result.accuracy)
    rows = [
        replace(result, outcome=replace(result.outcome, seconds=[seconds]))
        for result, seconds in zip(results, [5, 9, 2, 3, 2.5, 0], strict=True)
    ]
    [front] = drawn(*Figures(replace(found, rows=rows)).time()).lines
    assert front.get_xydata().tolist() == [
        [seconds, results[n].accuracy] for n, seconds in [(5, 0.001), (2, 2), (0, 5)]
    ]


def test_each_fold_is_a_dot(found):
    best = max(found.results, key=lambda result: result.accuracy)
    dots = drawn(*Figures(found).folds()).collections[0].get_offsets()
    assert dots[:, 0].tolist() == [fold.metrics.accuracy for fold in best.folds]


def test_sweeps_of_one_option_share_a_chart_with_numbers_in_order(found):
    axes = drawn(*Figures(found).sweeps())
    ticks = [tick.get_text() for tick in axes.get_xticklabels()]
    assert ticks == ["3", "4", "10", "auto"]
    points = {
        f"{name.get_text()}:order={ticks[int(x)]}": y
        for name, line in zip(axes.get_legend().get_texts(), axes.lines, strict=True)
        for x, y in line.get_xydata()
    }
    assert points == {r.backend: r.accuracy for r in found.results if r.entry.swept}


def test_the_option_with_most_values_runs_along_the_curve():
    rows = entries("fk:k=2/3:order=4..6,zlib:shard=32k/4k,zlib")
    curves = {(s.name, s.option) for s in series(rows).values()}
    assert curves == {("fk:k=2", "order"), ("fk:k=3", "order"), ("zlib", "shard"), ("zlib", None)}
    assert setting(rows[-2], "shard") == (4096, "4k")


def test_names_in_a_crowd_do_not_overlap_and_the_front_comes_first(monkeypatch):
    places = np.random.default_rng(0).random((60, 2)).tolist()
    points = [
        charts.Point(f"backend {n}", "", Series(str(n), "black"), x, y, on_front=n == 59)
        for n, (x, y) in enumerate(places)
    ]
    boxes, figure = {}, Figure((4.5, 3))
    monkeypatch.setattr(
        Annotation,
        "draw",
        lambda name, on: boxes.update({name.get_text(): name.get_window_extent(on)}),
    )
    charts.trade_off(figure.add_subplot(), points, charts.AxisScale("x"), charts.AxisScale("y"))
    figure.draw_without_rendering()
    assert next(iter(boxes)) == "backend 59"
    assert len(boxes) > 10
    assert not any(a.fully_overlaps(b) for a, b in combinations(boxes.values(), 2))

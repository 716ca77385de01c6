import html
import re
import shlex
import subprocess
import sys
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from scipy.stats import binomtest

import compsent
from compsent.evaluation.mistakes import Mistakes
from compsent.evaluation.results import Failure, judge_rows
from compsent.evaluation.workload import INTERRUPTED
from compsent.report.page import views
from compsent.training.explanation import Explanation


def sections(path):
    """Each section's words, by its id."""
    found = re.findall(r'<section id="(\w+)">(.*?)</section>', path.read_text("utf-8"), re.DOTALL)
    return {name: words(body) for name, body in found}


def words(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


@pytest.fixture(scope="module")
def found():
    return compsent.compare("demo", iter(["zlib", "fk:order=2/5"]), folds=3, seed=4, jobs=1)


def test_the_page_has_the_results_and_the_call_that_repeats_them(found, tmp_path):
    found.report(tmp_path / "out.html")
    page = sections(tmp_path / "out.html")
    assert (
        " ".join(page) == "ranking time sweeps significance confusion strength mistakes reproduce"
    )
    ranked = sorted(found.results, key=lambda result: -result.accuracy)
    places = [page["ranking"].index(f"{r.backend} {r.accuracy:.2%}") for r in ranked]
    assert places == sorted(places)
    (a, b), (c, d) = found.judge.confusion(ranked[0].outcome.predicted)
    assert f"{ranked[0].accuracy:.2%} neg pos neg {a} {b} pos {c} {d}" in page["confusion"]
    assert f"{ranked[0].backend} misclassified {b + c} of 600" in page["mistakes"]
    assert (
        "compsent.compare('demo', ['zlib', 'fk:order=2/5'], folds=3, seed=4)" in page["reproduce"]
    )
    assert f"numpy {np.__version__}" in page["reproduce"]


def test_pairwise_p_values_are_holm_corrected_over_all_pairs(found):
    right = [found.judge.right(result.outcome.predicted) for result in found.results]
    raw = {
        (a, b): binomtest((right[a] & ~right[b]).sum(), (right[a] != right[b]).sum()).pvalue
        for a, b in combinations(range(3), 2)
    }
    corrected, floor = views.pairwise(found.judge, found.results), 0
    for tests_left, (a, b) in zip((3, 2, 1), sorted(raw, key=raw.get), strict=True):
        floor = min(1, max(floor, tests_left * raw[a, b]))
        assert corrected[a, b] == corrected[b, a] == pytest.approx(floor)


def test_words_are_marked_for_the_class_that_they_speak_for(tmp_path):
    train = compsent.Corpus(["lovely"] * 5 + ["shoddy"] * 5, ["pos"] * 5 + ["neg"] * 5)
    test = compsent.Corpus(["lovely, lovely and shoddy"], ["neg"])
    compsent.compare(train, "fk:order=3", test=test, jobs=1).report(tmp_path / "out.html")
    page = (tmp_path / "out.html").read_text("utf-8")
    marked = {
        side: "".join(re.findall(rf'<mark class="{side} s\d">(.*?)</mark>', page))
        for side in ("good", "bad")
    }
    assert marked == {"good": "shoddy", "bad": "lovelylovely"}
    assert "neg taken for pos row 1" in words(page)
    assert "neg 5 50.0% 1 100.0%" in sections(tmp_path / "out.html")["classes"]


def test_an_excerpt_is_the_most_misleading_stretch_in_whole_words():
    text = "plain " * 50 + "decoy " + "plain " * 50 + "wrong " + "plain " * 50
    favoured, force = np.zeros(len(text), int), np.zeros(len(text))
    force[300:305], force[606:611], favoured[606:611] = 1, 0.5, 1
    evidence = Explanation(text, ["true", "predicted"], np.zeros(2), [], favoured, force)
    passage = views.Passage.of(text, evidence, 40)
    assert ("wrong", 1, 2) in passage.runs
    assert set("".join(run[0] for run in passage.runs).split()) == {"plain", "wrong"}
    assert (passage.cut_before, passage.cut_after) == (True, True)
    assert "".join(run[0] for run in views.Passage.of(text, evidence).runs) == text


def test_the_command_reports_beside_a_failed_row_and_a_backend_without_evidence(
    cli, toys, tmp_path
):
    arguments = ["compare", "-b", "words,raises", "--folds", "2", "-j", "1", "--report", "a b.html"]
    cli(*arguments, "--plot", "a.PDF", status=1, env=toys)
    page = sections(tmp_path / "a b.html")
    assert "raises: RuntimeError: no luck" in page["ranking"]
    assert "cannot attribute" in page["mistakes"]
    assert page["mistakes"].count("taken for") == 6
    assert shlex.join(["compsent", *arguments]) in page["reproduce"]
    assert (tmp_path / "a.PDF").read_bytes().startswith(b"%PDF")


def test_bench_reports_on_plain_bytes(cli, tmp_path):
    (tmp_path / "data").write_bytes(b"to be or not to be " * 500)
    cli("bench", "--raw", "data", "-b", "zlib:level=1/9", "--repeats", "1", "--report", "out.html")
    page = sections(tmp_path / "out.html")
    assert " ".join(page) == "compressors speed sweeps reproduce"
    assert "Ratio by level" in page["sweeps"]


def test_after_an_interrupt_the_finished_rows_are_reported_without_more_work(
    found, tmp_path, monkeypatch
):
    monkeypatch.delattr(Mistakes, "explained")
    outcomes = [found.results[0].outcome, INTERRUPTED, INTERRUPTED]
    rows = judge_rows(found.judge, [row.entry for row in found.rows], outcomes)
    replace(found, rows=rows).report(tmp_path / "out.html")
    assert "Interrupted." in (tmp_path / "out.html").read_text("utf-8")
    assert sections(tmp_path / "out.html")["mistakes"].count("taken for") == 6


def test_a_comparison_in_which_every_backend_failed_says_so(found, tmp_path):
    failed = replace(found, rows=[Failure(row.entry, "no luck") for row in found.rows])
    failed.report(tmp_path / "out.html")
    failed.plot(tmp_path / "out.svg")
    assert list(sections(tmp_path / "out.html")) == ["ranking", "reproduce"]
    for name in ("out.html", "out.svg"):
        assert "No backend finished" in (tmp_path / name).read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["compare", "--plot", "out.jpg"], "end it in .png, .svg or .pdf"),
        (["compare", "--report", "out.pdf"], "end its name in .html"),
        (["compare", "--report", "nowhere/out.html"], "folder does not exist"),
        (["compare", "--report", "out", "--predictions", "out"], "two outputs"),
        (["compare", "data", "--report", "data"], "is an input"),
        (["bench", "data", "--report", "data"], "is an input"),
    ],
)
def test_bad_outputs_are_refused_before_any_work(cli, tmp_path, arguments, message):
    (tmp_path / "data").write_text("precious")
    done = cli(*arguments, "-b", "zlib", status=2)
    [line] = done.stderr.splitlines()
    assert (message in line, done.stdout) == (True, "")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["precious"]


def test_python_refuses_bad_outputs_too(tmp_path):
    data = tmp_path / "data"
    data.write_text("text,label\n" + "".join(f"{n} {n % 2 * 'so'} on,{n % 2}\n" for n in range(9)))
    found = compsent.compare(data, "zlib", folds=2, jobs=1)
    with pytest.raises(compsent.InputError, match="is an input"):
        found.report(data)
    with pytest.raises(compsent.InputError, match=r"\.png, \.svg or \.pdf"):
        found.plot(tmp_path / "out")


def test_a_notebook_gets_a_table_whose_styles_touch_nothing_else(found):
    fragment = found._repr_html_()
    assert f"zlib {found.results[0].accuracy:.2%}" in words(fragment)
    rules = [line.strip() for line in fragment.splitlines() if line.endswith("; }")]
    assert rules
    assert all(rule.startswith(".compsent ") for rule in rules)


def test_the_libraries_load_only_when_asked_for():
    code = (
        "import sys, compsent.api, compsent.cli; print({'jinja2', 'matplotlib'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"

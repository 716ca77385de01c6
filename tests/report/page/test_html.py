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
from sklearn.dummy import DummyClassifier

import compsent
from compsent.evaluation.mistakes import Mistakes
from compsent.evaluation.results import Failure, judge_rows
from compsent.evaluation.workload import INTERRUPTED
from compsent.report.page import matrices, views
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
        " ".join(page)
        == "ranking data time sweeps by_class confidence significance confusion strength mistakes"
        " reproduce"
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


def test_a_pair_has_one_p_value_in_the_ranking_and_the_matrix(demo):
    found = compsent.compare(demo, "fk:order=2/3/4/9", folds=2, jobs=1)
    ranked = views.leaders(found.results)
    corrected, floor = matrices.pairwise(found.judge, ranked), 0
    assert [corrected[n, 0] for n in (1, 2, 3)] == [result.p for result in ranked[1:]]
    right = [found.judge.right(result.outcome.predicted) for result in ranked]
    raw = {
        (a, b): binomtest((right[a] & ~right[b]).sum(), (right[a] != right[b]).sum()).pvalue
        for a, b in combinations((1, 2, 3), 2)
    }
    for tests_left, (a, b) in zip((3, 2, 1), sorted(raw, key=raw.get), strict=True):
        floor = min(1, max(floor, tests_left * raw[a, b]))
        assert corrected[a, b] == corrected[b, a] == pytest.approx(floor)


def test_a_rare_class_ranks_the_page_by_macro_f(demo, tmp_path):
    rare = [n for n, label in enumerate(demo.labels) if label == "pos"][:30]
    corpus = demo.take([n for n, label in enumerate(demo.labels) if label == "neg"] + rare)
    backends = {"ignores": DummyClassifier(), "tries": compsent.TextClassifier(metric="macro_f1")}
    found = compsent.compare(corpus, backends, folds=2, jobs=1)
    found.report(tmp_path / "out.html")
    page, best = words((tmp_path / "out.html").read_text("utf-8")), found.results[1]
    assert f"Best macro F {best.macro_f1:.3f} tries" in page
    assert "pos 0.000 0.000 0.000 30" in sections(tmp_path / "out.html")["by_class"]
    assert "Precision against recall, of pos" in page


def test_the_page_explains_the_scale_and_the_notes_and_names_the_file(demo, tmp_path):
    for number, (text, stars) in enumerate(zip(demo.texts, demo.ratings, strict=True)):
        if number % 5 == 0:
            (folder := tmp_path / "data" / f"{stars:.0f}").mkdir(parents=True, exist_ok=True)
            (folder / f"{number}.txt").write_text(text, "utf-8")
    corpus = compsent.read_corpus(tmp_path / "data", scale=2)
    compsent.compare(corpus, "mix", folds=2, jobs=1).report(tmp_path / "out.html")
    page = sections(tmp_path / "out.html")
    assert "1-3 -> 1, 4-5 -> 2" in page["data"]
    assert "Opening and ending are the weights" in page["ranking"]
    assert len(re.findall(r"taken for \d \d/\d+\.txt , fold", page["mistakes"])) == 6
    assert "Calibration" in page["confidence"]  # though its labels needed none


def test_several_labels_have_a_page(demo, tmp_path):
    labels = [sorted(pair) for pair in zip(demo.labels, demo.column("domain"), strict=True)]
    found = compsent.compare(compsent.Corpus(demo.texts, labels), "fk:order=4", folds=2, jobs=1)
    found.report(tmp_path / "out.html")
    page = sections(tmp_path / "out.html")
    assert "Ranked by micro F" in page["ranking"]
    assert "Precision against recall, of all labels" in page["confidence"]
    assert "neg taken for pos" in page["confusion"]
    assert page["mistakes"].count("its labels:") == 6
    assert "<mark" in (tmp_path / "out.html").read_text("utf-8")


def test_a_saved_models_page_is_about_it_even_if_the_old_one_is_better(demo, tmp_path):
    train, few, test = (demo.take(range(*ends)) for ends in [(0, 600, 2), (0, 600, 8), (1, 600, 2)])
    new = compsent.TextClassifier("ppm", precision=0.7).fit(few.texts, few.labels)
    old = compsent.TextClassifier("ppm").fit(train.texts, train.labels)
    found = compsent.evaluate(new, test, against=old)
    found.report(tmp_path / "out.html")
    found.plot(tmp_path / "out.svg")
    markup, facts = (tmp_path / "out.html").read_text("utf-8"), found.to_dict()
    page = sections(tmp_path / "out.html")
    assert f"{facts['coverage']:.2%} at a precision of {facts['precision']:.2%}" in words(markup)
    assert "Against the old model worse" in words(markup)
    assert {"time", "significance"}.isdisjoint(page)
    assert f"{facts['against']['worse_classes'][0]['old_f1']:.3f}" in page["worse"]
    assert page["mistakes"].startswith("Worst mistakes model misclassified")
    assert "<mark" in markup
    assert "Calibration" in (tmp_path / "out.svg").read_text("utf-8")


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
    assert list(sections(tmp_path / "out.html")) == ["ranking", "data", "reproduce"]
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

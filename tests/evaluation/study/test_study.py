import csv
import json
import random
from dataclasses import replace

import numpy as np
import pytest

import compsent
from tests.toys import Raises, Sliced, Words


class NeedsTwenty(Words):
    def learn(self, texts, targets):
        if len(texts) < 20:
            raise ValueError("too few")
        super().learn(texts, targets)


@pytest.fixture(scope="module")
def halves(demo):
    return {"even": demo.take(range(0, 300, 2)), "odd": demo.take(range(1, 300, 2))}


def test_a_cell_equals_compare_on_its_draw_for_any_jobs(halves):
    backends, options = "zlib,mix,fk+mix", {"shots": [10, "all"], "folds": 2}
    found = compsent.study(halves, backends, jobs=1, **options)
    shared = compsent.study(halves, backends, jobs=2, **options)
    assert [cell.runs for cell in found.cells] == [cell.runs for cell in shared.cells]
    draw = [d for d in found.draws() if (d["corpus"], d["shots"]) == ("odd", "10")]
    train, test = (
        halves["odd"].take(d["document"] for d in draw if d["split"] == side)
        for side in ("train", "test")
    )
    few = compsent.compare(train, backends, test=test, jobs=1)
    whole = compsent.compare(halves["odd"], backends, folds=2, jobs=1)
    assert [cell.mean for cell in found.cells[6:]] == [
        r.accuracy for r in few.results + whole.results
    ]
    assert sum(found.ranks.values()) == pytest.approx(6)


def test_a_failed_cell_or_corpus_costs_only_itself(halves, tmp_path):
    (tmp_path / "bad.csv").write_text("text,label\nfine,a\ngood,a\n")
    corpora = {"bad": tmp_path / "bad.csv", **halves}
    backends = {"picky": NeedsTwenty(), "words": Words(), "never": Raises()}
    with pytest.warns(RuntimeWarning, match="failed on"):
        found = compsent.study(corpora, backends, shots="5,20", repeats=2, jobs=1)
    finished = [
        (cell.corpus, cell.backend, cell.shots) for cell in found.cells if cell.sd is not None
    ]
    assert finished == [
        (c, *own) for c in halves for own in [("words", 5), ("picky", 20), ("words", 20)]
    ]
    assert found.ranks == {"picky": 1.5, "words": 1.5}
    assert "picky on odd: ValueError: too few" in repr(found)


def test_tuning_on_random_labels_gives_chance(demo):
    labels = random.Random(0).sample(demo.labels, len(demo))
    corpus = replace(demo, labels=labels)
    [cell] = compsent.study(corpus, "fk:order=2..6:k=0/1/2/4", tune=True, folds=3, jobs=1).cells
    assert cell.mean == pytest.approx(0.5, abs=0.05)


def test_tuning_picks_the_same_in_compare_and_train(cli, tmp_path):
    spec = "fk:order=1/5/24"
    done = cli("compare", "demo", "--test", "demo", "-b", spec, "--tune", "--format", "json")
    [row] = json.loads(done.stdout)["results"]
    assert (row["backend"], row["options"]["order"]) == (spec, [1, 5, 24])
    assert row["folds"][0]["details"]["chosen_order"] == 5
    assert "chosen order 5" in cli("train", "demo", "-b", spec, "--tune", "-o", "m").stderr
    assert compsent.load(tmp_path / "m").backend == "fk:order=5"
    assert "add --tune" in cli("train", "demo", "-b", spec, "-o", "m", status=2).stderr


def test_held_out_documents_are_shared_among_workers_with_the_same_result(demo):
    texts = [f"{n} {text} " * 12 for n, text in enumerate(demo.texts)]
    corpus = replace(demo, texts=texts, folds=None, split=["train"] * 590 + ["test"] * 10)
    totals, found = [], []
    for jobs in (1, 2):
        run = compsent.compare(
            corpus, [Sliced(), "zstd"], jobs=jobs, progress=lambda _, n: totals.append(n)
        )
        found.append([result.outcome.probabilities for result in run.results])
    assert totals[-1] > totals[0]
    assert np.array_equal(*found)


def test_a_study_file_and_every_output(cli, tmp_path, demo):
    (tmp_path / "paper").mkdir()
    with (tmp_path / "paper/a.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("x", "y"), *zip(demo.labels[:200], demo.texts, strict=False)])
    (tmp_path / "paper/study.toml").write_text(
        'backends = ["fk", "c"]\nshots = [5, 20]\nrepeats = 5\ntest-size = 50\n'
        '[[corpora]]\ndata = "demo"\n'
        '[[corpora]]\ndata = "a.csv"\nname = "<b>50%_$"\ntext_column = "y"\nlabel_column = "x"\n'
    )
    outputs = ["--report", "page.html", "--plot", "figure.svg", "--draws", "draws.csv"]
    done = cli("study", "paper/study.toml", "--repeats", "2", "--format", "json", *outputs)
    found = json.loads(done.stdout)
    assert [(c["corpus"], c["shots"], len(c["runs"])) for c in found["cells"][::2]] == [
        (name, shots, 2) for name in ("demo", "<b>50%_$") for shots in (5, 20)
    ]
    assert all(c["sd"] == pytest.approx(np.std(c["runs"], ddof=1)) for c in found["cells"])
    assert [test["corpora"] for test in found["tests"] if "friedman" in test] == [2, 2]
    page = (tmp_path / "page.html").read_text()
    assert (page.count("<svg"), "<b>50" in page) == (4, False)
    assert "critical difference" in (tmp_path / "figure.svg").read_text()
    assert len((tmp_path / "draws.csv").read_text().splitlines()) == 1 + 2 * 2 * (10 + 40 + 2 * 50)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("shots = ", "cannot read it as TOML"),
        ("shots = 5", "names no corpora"),
        ('corpora = ["demo"]\nrepeat = 2', "did you mean repeats"),
        ('corpora = ["demo"]\nrepeats = "2"', "repeats must be a whole number"),
        ('[[corpora]]\ndata = "demo"\nshots = 5', "corpus 1: shots holds for the whole study"),
        ('corpora = ["demo", "absent.csv"]', "absent.csv: no such file"),
        ('corpora = ["demo", "demo"]', "two corpora are called demo"),
    ],
)
def test_a_bad_study_file_gets_a_remedy(tmp_path, text, message):
    (tmp_path / "study.toml").write_text(text)
    with pytest.raises(compsent.InputError, match=message):
        compsent.study(tmp_path / "study.toml")

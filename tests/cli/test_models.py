import json
import os
import subprocess
import sys

import pytest

import compsent


@pytest.fixture(scope="module")
def model(tmp_path_factory, demo):
    path = tmp_path_factory.mktemp("model") / "demo.model"
    compsent.TextClassifier().fit(demo.texts, demo.labels).save(path)
    return path


def test_train_meets_a_size_and_says_what_it_cost(cli, tmp_path):
    said = cli("train", "demo", "--max-size", "20k", "--output", "m").stderr
    assert f"to {(tmp_path / 'm').stat().st_size:,} bytes" in said
    assert "held-out documents, accuracy went from" in said
    assert (tmp_path / "m").stat().st_size <= 20_000


def test_the_command_trains_as_python_does(cli, tmp_path, model):
    assert "holds the training text" not in cli("train", "demo", "--output", "m").stderr
    texts = ["Excellent, I love it", "a waste of money"]
    ours, theirs = (compsent.load(path).predict_proba(texts) for path in (tmp_path / "m", model))
    assert ours == pytest.approx(theirs, abs=1e-4)


def test_one_row_out_for_each_row_in(cli, model):
    done = cli(
        "predict", model, "--format", "json", stdin="Great, love it\n\nżółć ąę\n你好\nawful\n"
    )
    records = [json.loads(line) for line in done.stdout.splitlines()]
    assert len(records) == 5
    assert (records[0]["label"], records[4]["label"]) == ("pos", "neg")
    assert records[0]["strength"] > 0 > records[4]["strength"]
    assert records[1]["probabilities"] == records[3]["probabilities"] == {"neg": 0.5, "pos": 0.5}


def test_a_file_needs_no_labels(cli, tmp_path, model):
    (tmp_path / "new.csv").write_text('id;Text\n1;"Great,\nlove it"\n2;\n3;awful waste\n')
    header, *rows = cli("predict", model, "new.csv", "--format", "csv").stdout.splitlines()
    assert header == "label,probability_neg,probability_pos,strength,towards"
    assert [row[:3] for row in rows] == ["pos", "neg", "neg"]


def test_each_line_is_answered_before_the_next_is_sent(model):
    command = [sys.executable, "-m", "compsent", "predict", model]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as run:
        for text, label in [("Great, love it", "pos"), ("awful waste", "neg")]:
            print(text, file=run.stdin, flush=True)
            assert run.stdout.readline().startswith(label)


def test_an_explanation_adds_up(cli, model):
    text = "Excellent \x1b[2J [red] but broke"
    document = json.loads(cli("explain", model, "--text", text, "--format", "json").stdout)
    for label, score in document["scores"].items():
        parts = sum(context["parts"][label] for context in document["contexts"])
        assert document["base"][label] + parts == pytest.approx(score, abs=1e-5)
    shown = cli("explain", model, "--text", text).stdout
    assert "excellent \\x1b[2j [red] but broke" in shown


def test_a_plugin_model_holds_its_text_and_needs_its_plugin(cli, toys):
    assert (
        "holds the training text" in cli("train", "demo", "-b", "words", "-o", "m", env=toys).stderr
    )
    assert cli("predict", "m", "--text", "love it", env=toys).stdout.startswith("pos")
    assert "cannot attribute" in cli("explain", "m", "--text", "love it", env=toys).stderr
    assert "install or repair toys" in cli("predict", "m", "--text", "love it", status=2).stderr


def test_a_backend_that_raises_writes_no_model(cli, tmp_path, toys):
    done = cli("train", "demo", "-b", "raises", "-o", "m", env=toys, status=1)
    assert "raises failed: RuntimeError: no luck" in done.stderr
    assert not list(tmp_path.iterdir())


def test_train_never_falls_back_on_the_demo(cli, tmp_path):
    assert "DATA" in cli("train", "-o", "m", stdin="text,label\na,b\n", status=2).stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell")
@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("train - -o data.csv < data.csv", "data.csv is an input"),
        ("train - -o m <&-", "standard input is closed"),
        ("predict {model} <&-", "standard input is closed"),
        ("corpus >&-", "standard output is closed"),
    ],
)
def test_standard_streams_that_cannot_serve_get_one_line(command, message, tmp_path, model):
    (tmp_path / "data.csv").write_text(rows := "text,label\ngood,pos\nbad,neg\n")
    line = f"{sys.executable} -m compsent {command.format(model=model)}"
    done = subprocess.run(line, shell=True, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 2
    [error] = done.stderr.splitlines()
    assert message in error
    assert (tmp_path / "data.csv").read_text() == rows


def test_several_paths_to_train_and_a_folder_to_predict(cli, tmp_path):
    (tmp_path / "in").mkdir()
    texts = {"pos.txt": "fine\ngood\n", "neg.txt": "poor\nbad\n", "in/10": "a", "in/2": "b"}
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    assert "neg (2), pos (2)" in cli("train", "pos.txt", "neg.txt", "-b", "ppm", "-o", "m").stderr
    lines = cli("predict", "m", "in").stdout.splitlines()
    assert [line.split("\t")[-1] for line in lines] == ["file=2", "file=10"]


def test_predict_reads_the_column_that_was_trained_on(cli, tmp_path):
    (tmp_path / "a.csv").write_text("Title,text,label\n" + "good,awful,pos\nawful,good,neg\n" * 4)
    cli("train", "a.csv", "--text-column", "title", "-b", "ppm", "-o", "m")
    lines = cli("predict", "m", "a.csv").stdout.splitlines()
    assert [line.split("\t")[0] for line in lines] == ["pos", "neg"] * 4

import csv
import json
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

import compsent


def write_jsonl(path, rows):
    path.write_text("".join(json.dumps({"text": t, "label": label}) + "\n" for t, label in rows))


def test_the_main_job(cli):
    table = cli("compare", "--backends", "ppmd,zlib,fk").stdout
    assert "demo corpus" in table
    rows = {line.split()[0]: line.split()[1] for line in table.splitlines() if "% - " in line}
    assert list(rows) == ["ppmd", "zlib", "fk", "majority"]
    assert all(float(rows[name].rstrip("%")) > 70 for name in ("ppmd", "zlib", "fk"))


def test_json_and_predictions_agree(cli, tmp_path):
    done = cli(
        "compare", "-b", "ck:k=inf,fk:order=4/6", "--format", "json", "--predictions", "p.csv"
    )
    document = json.loads(done.stdout)
    assert document["corpus"]["classes"] == {"neg": 300, "pos": 300}
    assert [r["backend"] for r in document["results"]] == ["ck:k=inf", "fk:order=4", "fk:order=6"]
    assert document["results"][0]["options"]["k"] == "inf"
    assert any("picked on test folds" in note for note in document["notes"])
    records = list(csv.DictReader((tmp_path / "p.csv").read_text().splitlines()))
    for result in document["results"]:
        own = [record for record in records if record["backend"] == result["backend"]]
        assert sum(r["label"] == r["predicted"] for r in own) / 600 == result["accuracy"]
        assert sum(fold["documents"] for fold in result["folds"]) == 600
    pos, neg, ratio = (float(records[0][key]) for key in ("score_pos", "score_neg", "ratio"))
    assert ratio == pytest.approx((pos - neg) / (pos + neg))


def test_a_test_file_shows_overlap_and_class_shares_and_keeps_labels_as_text(cli, tmp_path):
    rows = [(f"{label} {n}", label) for n in range(9) for label in ("=1+1", "[red]\x1b[2J")]
    write_jsonl(tmp_path / "train.jsonl", rows)
    write_jsonl(tmp_path / "test.jsonl", rows[:3])
    done = cli(
        "compare", "train.jsonl", "--test", "test.jsonl", "-b", "fk", "--predictions", "p.csv"
    )
    assert "also in training, or nearly: 3." in done.stdout
    assert ["[red]\\x1b[2J", "9", "50.0%", "1", "33.3%"] in map(str.split, done.stdout.splitlines())
    assert "\x1b" not in done.stdout + done.stderr
    assert ",'=1+1," in (tmp_path / "p.csv").read_text()


def test_a_failure_exits_with_1_and_keeps_the_other_rows(cli, toys):
    done = cli("compare", "-b", "crashes,chatters", "--format", "csv", env=toys, status=1)
    crashed, finished, _ = csv.DictReader(done.stdout.splitlines())
    assert "crashed" in crashed["error"]
    assert float(finished["accuracy"]) > 0.7


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-b", "ppdm"], "did you mean"),
        (["-b", "fk:order=0"], "from 1 to"),
        (["--folds", "1"], "--folds must be from 2"),
        (["--jobs", "0"], "--jobs must be 1 or more"),
        (["--fold", "3"], "--folds"),
        (["--seed", "x"], "--seed"),
        (["data.jsonl", "--predictions", "data.jsonl"], "is an input"),
        (["data.jsonl", "--test", "demo"], "none of the labels"),
    ],
)
def test_bad_usage_gets_one_line(cli, tmp_path, arguments, message):
    write_jsonl(tmp_path / "data.jsonl", [(f"text {n}", "ab"[n % 2]) for n in range(20)])
    done = cli("compare", *arguments, status=2)
    assert message in done.stderr.splitlines()[-1]
    assert not done.stdout


@pytest.mark.parametrize(
    ("send", "number"), [(os.killpg, signal.SIGINT), (os.kill, signal.SIGTERM)]
)
def test_an_interrupt_keeps_finished_rows_and_leaves_no_process(tmp_path, toys, send, number):
    flag = tmp_path / "flag"
    command = [
        "compsent",
        "compare",
        "-j",
        "1",
        "-b",
        f"words,hangs:flag={flag}",
        "--format",
        "json",
    ]
    with subprocess.Popen(
        [sys.executable, "-m", *command],
        env=os.environ | toys,
        stdout=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while not flag.exists() and process.poll() is None:
            time.sleep(0.02)
        started = [psutil.Process(int(pid)) for pid in flag.read_text().split()]
        send(process.pid, number)
        words, hangs = json.load(process.stdout)["results"]
    assert (process.returncode, words["error"], hangs["error"]) == (130, None, "interrupted")
    _, left = psutil.wait_procs(started, timeout=2)
    assert [child for child in left if child.status() != psutil.STATUS_ZOMBIE] == []


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGHUP])
def test_no_process_outlives_a_killed_command(tmp_path, toys, number):
    flag = tmp_path / "flag"
    command = [sys.executable, "-m", "compsent", "compare", "-j", "1", "-b", f"hangs:flag={flag}"]
    with subprocess.Popen(
        command,
        env=os.environ | toys,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
    ) as process:
        while not flag.exists() and process.poll() is None:
            time.sleep(0.02)
        started = [psutil.Process(int(pid)) for pid in flag.read_text().split()]
        process.send_signal(number)
    _, left = psutil.wait_procs(started, timeout=5)
    assert [child for child in left if child.status() != psutil.STATUS_ZOMBIE] == []


def test_strength_rises_with_the_rating(cli):
    [result] = json.loads(cli("strength", "-b", "fk", "--format", "json").stdout)["results"]
    means = {entry["rating"]: entry["mean"] for entry in result["strength"]}
    assert max(means[1], means[2]) < min(means[4], means[5])


def test_a_cross_domain_cell_is_a_train_and_test_run(cli):
    [result] = json.loads(cli("domains", "-b", "fk", "--format", "json").stdout)["results"]
    cells = {(cell["train"], cell["test"]): cell["accuracy"] for cell in result["domains"]}
    films, kitchen = (
        compsent.read_corpus("demo", where=f"domain={d}") for d in ("films", "kitchen")
    )
    assert cells["films", "films"] == compsent.compare(films, "fk").results[0].accuracy
    assert (
        cells["films", "kitchen"] == compsent.compare(films, "fk", test=kitchen).results[0].accuracy
    )


def test_a_redirected_table_is_utf8_in_any_locale(cli):
    assert "─" in cli("compare", "-b", "fk", env={"PYTHONIOENCODING": "cp1252"}).stdout

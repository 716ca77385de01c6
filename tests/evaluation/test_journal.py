import importlib
import subprocess
import sys
from dataclasses import replace

import pytest

import compsent
from compsent.evaluation import fingerprints
from tests.toys import Cased, Words


def run(corpora, backends, journal, stop_at=None):
    """The figures, and how many tasks they took."""
    tasks = [0]

    def progress(done, _):
        tasks.append(done)
        if done == stop_at:
            raise KeyboardInterrupt

    found = compsent.study(
        corpora, backends, shots=9, repeats=2, jobs=1, journal=journal, progress=progress
    )
    return [cell.runs for cell in found.cells], tasks[-1]


def test_only_what_is_new_or_damaged_is_computed(demo, tmp_path):
    corpora = {"a": demo.take(range(36)), "b": demo.take(range(100, 200))}
    with pytest.raises(KeyboardInterrupt):
        run(corpora, [Words()], tmp_path, stop_at=1)
    figures, tasks = run(corpora, [Words()], tmp_path)
    assert (figures, tasks) == (run(corpora, [Words()], None)[0], 3)
    assert run(corpora, [Words()], tmp_path) == (figures, 0)

    cut, flipped, *_ = tmp_path.iterdir()
    cut.write_bytes(cut.read_bytes()[:100])
    flipped.write_bytes(flipped.read_bytes()[:-1] + b"?")
    assert run(corpora, [Words()], tmp_path) == (figures, 2)
    assert run(corpora, [Words(), Cased()], tmp_path)[1] == 4

    first, *others = corpora["a"].labels
    corpora["a"] = replace(corpora["a"], labels=["neg" if first == "pos" else "pos", *others])
    assert run(corpora, [Words()], tmp_path)[1] == 2


def test_a_fingerprint_follows_options_files_and_a_plugins_code(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "own").mkdir()
    (tmp_path / "own/__init__.py").write_text(
        "from tests.toys import Counted\nclass Own(Counted): ..."
    )
    own, word_list = importlib.import_module("own").Own, tmp_path / "words.txt"

    def fingerprint(helper="", words="", log=word_list):
        (tmp_path / "own/helper.py").write_text(helper)
        log.write_text(words)
        fingerprints._hash_package.cache_clear()
        return fingerprints.fingerprint(own(log=log))

    plain = fingerprint()
    others = [fingerprint(helper="x = 1"), fingerprint(words="a"), fingerprint(log=tmp_path / "b")]
    assert plain == fingerprint()
    assert len({plain, *others}) == 4
    del sys.modules["own"]


def test_a_scripts_own_class_has_one_fingerprint_for_each_meaning(tmp_path):
    (tmp_path / "script.py").write_text(
        "import sys, compsent\n"
        "from compsent.evaluation.fingerprints import fingerprint\n"
        "class Own(compsent.Codec):\n"
        "    def compress(self, data): return data[:KEPT]\n"
        "KEPT = int(sys.argv[1])\n"
        "print(fingerprint(Own()).hex())"
    )
    one, again, other = (
        subprocess.check_output([sys.executable, tmp_path / "script.py", kept]) for kept in "112"
    )
    assert one == again != other

import json

import pytest

import compsent
from compsent import InputError
from compsent.evaluation.entries import entries
from compsent.registry import specs

CODEC = """
import zlib
from compsent import Codec
from compsent.options import Integer

class MyCodec(Codec):
    level = Integer(6, "compression level", low=1, high=9)

    def compress(self, data):
        return zlib.compress(data, self.level)
"""


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "Mine").mkdir()
    (tmp_path / "Mine/zlib.py").write_text(CODEC)
    return "Mine/zlib.py"


def test_a_class_in_a_file_is_swept_and_sent_to_workers(file, cli):
    spec = f"{file}:MyCodec:level=1/9"
    done = cli("bench", "-b", spec, "--no-accuracy", "--repeats", 1, "--format", "json")
    low, high = json.loads(done.stdout)["results"]
    assert high["backend"] == f"{file}:MyCodec:level=9"
    assert low["ratio"] < high["ratio"]


def test_it_can_sit_on_a_committee(file):
    [entry] = entries(f"fk+{file}:MyCodec:level=2")
    assert entry.estimator.members[1].level == 2


@pytest.mark.parametrize(
    ("spec", "complaint"),
    [
        ("{}", "name the class too"),
        ("{}:level=3", "name the class too"),
        ("{}:Mycodec", "MyCodec"),
        ("{}:Integer", "not a subclass"),
        ("absent.py:MyCodec", "no such file"),
        ("broken.py:MyCodec", "ZeroDivisionError"),
    ],
)
def test_a_mistake_is_named(file, tmp_path, spec, complaint):
    (tmp_path / "broken.py").write_text("1 / 0")
    with pytest.raises(InputError, match=complaint):
        entries(spec.format(file))


def test_what_a_model_file_can_reach_runs_no_file(tmp_path):
    (tmp_path / "trap.py").write_text("open(__file__ + '.ran', 'w').close()")
    name = f"{tmp_path}/trap.py:Codec"
    for look_up, text in (
        (specs.find, name),
        (compsent.create, name),
        (compsent.create, f"fk+{name}"),
    ):
        with pytest.raises(InputError):
            look_up(text)
    assert not (tmp_path / "trap.py.ran").exists()

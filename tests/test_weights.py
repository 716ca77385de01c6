import os
import pickle
import shutil
import subprocess
import sys

import huggingface_hub
import numpy as np
import pytest

from compsent import CrossEntropyEstimator, InputError
from compsent.options import ModelName
from compsent.weights import Checkpoint, ModelFiles

FILES = ModelFiles(weights=("small.bin", "large-*.bin"), others=("config.json",))
COMMIT = "ab" * 20


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "model").mkdir()
    for name in ("large-1.bin", "large-2.bin", "config.json", "README.md"):
        (folder / name).write_text(name)
    return folder


@pytest.fixture
def hub(folder, tmp_path, monkeypatch):
    """A hub whose every model is `folder`. It lists the patterns that were downloaded."""
    snapshot, downloads = tmp_path / COMMIT, []

    def snapshot_download(name, revision, allow_patterns, local_files_only=False):
        if not local_files_only:
            downloads.append(allow_patterns)
            shutil.copytree(folder, snapshot)
        return str(snapshot.resolve(strict=True))

    monkeypatch.setattr(huggingface_hub, "snapshot_download", snapshot_download)
    monkeypatch.setattr(huggingface_hub, "list_repo_files", lambda *_, **__: os.listdir(folder))  # noqa: PTH208
    monkeypatch.setattr("compsent.weights._size", lambda *_: 4_000_000)
    return downloads


def test_the_first_kind_of_weights_that_is_there_is_taken(folder):
    assert Checkpoint.find(str(folder), FILES).main.name == "large-1.bin"
    (folder / "small.bin").touch()
    assert Checkpoint.find(str(folder), FILES).main.name == "small.bin"


@pytest.mark.parametrize("name", ["large-2.bin", "config.json"])
def test_a_pin_refuses_a_change_to_any_file_that_is_read(folder, name):
    weights = Checkpoint.find(str(folder), FILES)
    (folder / "README.md").write_text("another")
    assert Checkpoint.pinned(str(folder), FILES, weights.pin, download=False) == weights
    (folder / name).write_text("another")
    for restore in (
        lambda: Checkpoint.pinned(str(folder), FILES, weights.pin, download=False),
        lambda: pickle.loads(pickle.dumps(weights)),
    ):
        with pytest.raises(InputError, match="not the weights that it was trained with"):
            restore()


def test_a_folder_without_a_model_is_named(tmp_path):
    with pytest.raises(InputError, match=r"has no small\.bin or large-\*\.bin"):
        Checkpoint.find(str(tmp_path), FILES)
    with pytest.raises(InputError, match="there is no folder"):
        Checkpoint.find(str(tmp_path / "gone"), FILES)


def test_a_download_says_its_size_and_happens_once(hub, capsys):
    first, second = Checkpoint.find("owner/model", FILES), Checkpoint.find("owner/model", FILES)
    assert (first, first.revision) == (second, COMMIT)
    assert hub == [["large-*.bin", "config.json"]]
    assert capsys.readouterr() == ("", "Downloading the model owner/model (12 MB)\n")


def test_a_model_file_alone_starts_no_download(hub, folder):
    pin = np.array([COMMIT, Checkpoint.find(str(folder), FILES).sha256])
    with pytest.raises(InputError, match=f"`hf download owner/model --revision {COMMIT}`"):
        Checkpoint.pinned("owner/model", FILES, pin, download=False)
    assert hub == []
    assert Checkpoint.pinned("owner/model", FILES, pin, download=True).revision == COMMIT


def test_offline_one_line_says_what_to_fetch(tmp_path):
    code = "from compsent.weights import *; Checkpoint.find('owner/model', ModelFiles(('a',), ()))"
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", code], env=offline, capture_output=True, text=True)
    last = done.stderr.splitlines()[-1]
    assert "InputError: cannot download" in last
    assert "`hf download owner/model`" in last


class Pretrained(CrossEntropyEstimator):
    model = ModelName("owner/usual", "the model")

    def estimate(self, texts):
        raise NotImplementedError


def test_a_folder_becomes_absolute_and_a_hub_name_stays(folder, monkeypatch):
    monkeypatch.chdir(folder.parent)
    assert Pretrained(model="model").model == str(folder)
    assert Pretrained(model="owner/model-v1.5").model == "owner/model-v1.5"
    for bad in ("", "./missing", "a/b/c", "a b", "a/--b"):
        with pytest.raises(InputError, match="a folder, or a hub name"):
            Pretrained(model=bad)

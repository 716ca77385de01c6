from pathlib import Path

import pytest

import compsent
from compsent import InputError
from compsent.files import check_outputs, replacing


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    target = tmp_path / "out"
    target.write_text("old")

    def fail_halfway():
        with replacing(target) as file:
            file.write(b"half")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fail_halfway()
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_private_file_stays_private(tmp_path):
    target = tmp_path / "out"
    target.touch(0o600)
    with replacing(target) as file:
        file.write(b"new")
    assert (target.read_text(), target.stat().st_mode & 0o777) == ("new", 0o600)


@pytest.mark.parametrize(
    ("outputs", "message"),
    [
        (["data/pos.txt"], "is an input"),
        (["link"], "is an input"),
        (["data"], "is a folder"),
        (["missing/out"], "folder does not exist"),
        (["out", "./out"], "two outputs"),
    ],
)
def test_unsafe_outputs_are_refused(tmp_path, monkeypatch, outputs, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data").mkdir()
    (tmp_path / "data/pos.txt").touch()
    (tmp_path / "link").symlink_to("data/pos.txt")
    with pytest.raises(InputError, match=message):
        check_outputs(outputs, ["data", None])


@pytest.mark.parametrize("locked", ["folder/out", "folder"])
def test_a_read_only_output_is_refused_before_the_work(locked, tmp_path):
    (tmp_path / "folder").mkdir()
    (tmp_path / "folder/out").write_text("precious")
    (tmp_path / locked).chmod(0o555)
    with pytest.raises(InputError, match="read-only"):
        check_outputs([tmp_path / "folder/out"], [])


def test_only_options_that_name_files_are_inputs():
    assert compsent.create("fk:weight=log").files == {}
    assert compsent.create("romip:influencers=none:lexicon=a.csv").files == {"lexicon": "a.csv"}


def test_an_output_that_another_program_has_locked_is_refused_before_the_work(
    tmp_path, monkeypatch
):
    def locked(*_):
        raise PermissionError

    (tmp_path / "out.xlsx").touch()
    monkeypatch.setattr(Path, "open", locked)
    with pytest.raises(InputError, match="another program has it open"):
        check_outputs([tmp_path / "out.xlsx"], [])

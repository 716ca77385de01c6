import sys
import tempfile
import zlib

import psutil
import pytest

import compsent
from compsent import InputError, Program
from compsent.cli import backends
from compsent.options import Choice, Integer, Option
from compsent.registry import discovery


def running(code, *arguments, **members):
    """A backend whose program is this Python code."""
    members |= {"program": sys.executable, "compressing": ("-S", "-c", code, *arguments)}
    return type("Script", (Program,), members)


@pytest.fixture(autouse=True)
def leaves_no_files(tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    yield
    assert not list(scratch.iterdir())


def test_data_goes_through_pipes_or_files():
    piped = "import sys, zlib; sys.stdout.buffer.write(zlib.compress(sys.stdin.buffer.read()))"
    assert running(piped)().compress(b"\r\n\0" * 99) == zlib.compress(b"\r\n\0" * 99)
    copying = "import shutil, sys; shutil.copy(*sys.argv[1:]); print('chatter')"
    assert running(copying, "{plain}", "{packed}")().compress(b"abc") == b"abc"


def test_options_are_single_arguments_that_no_shell_sees():
    options = {"level": Integer(1, "", low=1, high=9), "mode": Choice("a; b", "", choices=["a; b"])}
    kind = running("import sys; print(sys.argv[1:])", "-{level}", "{mode}", "$HOME", **options)
    assert kind(level=7).compress(b"").strip() == b"['-7', 'a; b', '$HOME']"


class Text(Option):
    allowed = "any text"

    def parse(self, text):
        return text


def test_no_option_names_a_program_or_passes_free_text():
    with pytest.raises(InputError, match="unknown option 'program'"):
        running("pass")(program="other")
    with pytest.raises(InputError, match="not an option"):
        type("Chosen", (Program,), {"program": Text("xz", "")})()
    with pytest.raises(InputError, match="must be a number or Choice"):
        running("pass", "{flags}", flags=Text("-9", ""))().compress(b"")


def test_a_failure_shows_the_programs_own_words():
    with pytest.raises(RuntimeError, match="status 1: disk is full"):
        running("raise SystemExit('disk is full')", "{plain}")().compress(b"abc")
    with pytest.raises(RuntimeError, match="did not write"):
        running("pass", "{packed}")().compress(b"abc")


def test_a_program_that_hangs_is_ended():
    before = psutil.Process().children(recursive=True)
    with pytest.raises(RuntimeError, match=r"took over 0\.2 s; raise the option timeout"):
        running("import time; time.sleep(60)", "{plain}")(timeout=0.2).compress(b"abc")
    assert set(psutil.Process().children(recursive=True)) <= set(before)


def test_a_missing_program_is_listed_with_how_to_get_it(monkeypatch, capsys):
    class Absent(Program):
        program, how_to_get = "compsent-absent-program", "ask its author"

    catalogue = discovery.Catalogue({"absent": discovery.Backend("absent", "toys", Absent)})
    monkeypatch.setattr(discovery, "installed", lambda: catalogue)
    backends.backends()
    assert "is not on the PATH; ask its author" in capsys.readouterr().out
    with pytest.raises(InputError, match="ask its author"):
        compsent.create("absent")

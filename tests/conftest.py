import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

import compsent

settings.register_profile("quick", max_examples=30, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def shared():
    """The folder of real corpora and files, which is not part of the project."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "corpora").is_dir():
        pytest.skip("needs the real corpora in a folder 'shared' beside the checkout")
    return folder


@pytest.fixture(scope="session")
def corpora(shared):
    return shared / "corpora"


@pytest.fixture
def cli(tmp_path):
    """Run the real command in an empty folder, and check its exit status."""

    def run(*arguments, status=0, stdin="", env=None):
        done = subprocess.run(
            [sys.executable, "-m", "compsent", *map(str, arguments)],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            cwd=tmp_path,
            env=os.environ | (env or {}),
            check=False,
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def demo():
    return compsent.read_corpus("demo")


@pytest.fixture(scope="session")
def toys(tmp_path_factory):
    """An environment in which the estimators of tests/toys.py are an installed plugin."""
    folder = tmp_path_factory.mktemp("site")
    record = folder / "toys-1.0.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("Metadata-Version: 2.1\nName: toys\nVersion: 1.0\n")
    (record / "entry_points.txt").write_text("[compsent]\ntoys = toys\n")
    shutil.copy(Path(__file__).with_name("toys.py"), folder)
    return {"PYTHONPATH": str(folder)}

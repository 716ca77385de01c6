"""Both install routes give a command that runs the main job outside the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
OFFLINE = ["--quiet", "--no-deps", "--no-build-isolation", "--no-index"]


def run(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


def wheel(folder):
    run(sys.executable, "-m", "pip", "wheel", *OFFLINE, "--wheel-dir", folder, ROOT)
    return next(folder.glob("compsent-*.whl"))


def git_url(folder):
    if not (shutil.which("git") and (ROOT / ".git").exists()):
        pytest.skip("needs git and a git checkout")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("route", [wheel, git_url])
def test_the_installed_command_runs_the_main_job(route, tmp_path):
    site = tmp_path / "site"
    run(sys.executable, "-m", "pip", "install", *OFFLINE, "--target", site, route(tmp_path))
    outside = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}}
    where = run(sys.executable, "-c", "import compsent; print(compsent.__file__)", **outside)
    assert where.startswith(str(site))
    job = ["compare", "--backends", "ppmd,zlib,fk", "--folds", "2", "--report", "page.html"]
    assert run(site / "bin/compsent", *job, **outside).count("% - ") == 4

import json
import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def install(package):
    """Install a package with pip, off the network, and give the environment that sees it."""
    site = package.parent / "site"
    flags = ["--quiet", "--no-index", "--no-deps", "--no-build-isolation", "--target", site]
    subprocess.run([sys.executable, "-m", "pip", "install", *flags, package], check=True)
    return {"PYTHONPATH": str(site)}


def statuses(done):
    return {row["check"]: row["status"] for row in json.loads(done.stdout)["checks"]}


@pytest.mark.parametrize("kind", ["codec", "estimator"])
def test_a_new_plugin_installs_and_passes_as_it_stands(cli, tmp_path, kind):
    assert (
        "pip install -e ./compsent-my-own" in cli("plugin", "new", "My-Own", "--kind", kind).stderr
    )
    package = tmp_path / "compsent-my-own"
    env = install(package)
    found = statuses(cli("plugin", "check", "my-own", "--format", "json", env=env))
    assert set(found.values()) == {"passed"}
    assert ("round_trip" in found) == (kind == "codec")
    subprocess.run([sys.executable, "-m", "pytest"], cwd=package, env=os.environ | env, check=True)


def test_the_tutorial_builds_the_real_lz4_plugin(cli, tmp_path):
    tutorial, real = (ROOT / "docs/plugins.md").read_text(), ROOT / "plugins/compsent-lz4"
    source = re.findall(r"```python\n(.*?)```", tutorial, re.DOTALL)[0]
    assert source == (real / "compsent_lz4.py").read_text()

    cli("plugin", "new", "lz4")
    package = tmp_path / "compsent-lz4"
    (package / "compsent_lz4.py").write_text(source)
    [dependencies] = re.findall(r"```toml\n(dependencies.*)\n", tutorial)
    project = (package / "pyproject.toml").read_text().replace("dependencies = []", dependencies)
    assert project == (real / "pyproject.toml").read_text()
    (package / "pyproject.toml").write_text(project)
    cli("plugin", "check", "lz4:level=3", env=install(package))


def test_a_new_plugin_does_not_send_pip_to_look_for_compsent(cli, tmp_path):
    cli("plugin", "new", "compsent-x", "--output", "a/b")
    project = tomllib.loads((tmp_path / "a/b/pyproject.toml").read_text())["project"]
    assert (project["name"], project["dependencies"]) == ("compsent-x", [])


@pytest.mark.parametrize(
    ("name", "complaint"),
    [
        ("7z", "a letter first"),
        ("../x", "cannot name"),
        ("x-", "cannot name"),
        ("zlib", "built-in"),
    ],
)
def test_a_bad_name_is_refused(cli, tmp_path, name, complaint):
    assert complaint in cli("plugin", "new", name, status=2).stderr
    assert not list(tmp_path.iterdir())


def test_work_is_never_overwritten(cli, tmp_path):
    (tmp_path / "README.md").write_text("mine")
    assert "already exists" in cli("plugin", "new", "x", "--output", ".", status=2).stderr
    assert (tmp_path / "README.md").read_text() == "mine"


def test_a_failed_check_gives_its_cause_and_status_1_without_pytest(cli, tmp_path):
    cli("plugin", "new", "upside", "--kind", "estimator")
    module = tmp_path / "compsent-upside/compsent_upside.py"
    source = module.read_text().replace("is_better = False", "is_better = True")
    module.write_text(
        source.replace("        scores = np", "        print(1)\n        scores = np")
    )
    env = install(module.parent)
    (tmp_path / "site/pytest.py").write_text("raise ImportError")
    done = cli("plugin", "check", "upside", "--format", "json", status=1, env=env)
    failed = [check for check, status in statuses(done).items() if status == "failed"]
    assert failed == ["direction", "many_classes"]
    assert "is higher_is_better = True right?" in done.stdout


SLOW = """
import time, zlib
from compsent import Codec

class Slow(Codec):
    def prime(self, history):
        alone = len(zlib.compress(history))
        return lambda document: 8 * (len(zlib.compress(history + document)) - alone)

    def attribute(self, text):
        time.sleep(2.2)
"""


def test_checks_can_be_picked_and_a_slow_one_is_named(cli, tmp_path):
    (tmp_path / "slow.py").write_text(SLOW)
    picked = ["--only", "held_out,attribution,groups_unseen", "--skip", "groups_unseen"]
    done = cli("plugin", "check", "slow.py:Slow", *picked)
    assert "1 passed, 1 skipped" in done.stdout
    assert "Check 2 of 2: attribution" in done.stderr
    assert "held_out" in cli("plugin", "check", "zlib", "--only", "heldout", status=2).stderr

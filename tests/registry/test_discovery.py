"""A broken plugin is listed with its cause, and harms nothing else."""

import json

import pytest

SOUND = """
import zlib
from compsent import Codec, hookimpl

class Sound(Codec):
    'A sound codec.'
    def compress(self, data):
        return zlib.compress(data)

@hookimpl
def compsent_backends():
    return {"sound": Sound}
"""
OFFER = '{"sound": Sound}'

BROKEN = {
    "absent": ("import no_such_library", "No module named 'no_such_library'"),
    "syntax": ("def (", "SyntaxError"),
    "exits": ("raise SystemExit('needs a licence')", "needs a licence"),
    "misspelt": (SOUND.replace("_backends", "_backend"), "unknown hook 'compsent_backend'"),
    "undecorated": (SOUND.replace("@hookimpl", ""), "no @hookimpl function"),
    "argument": (SOUND.replace("backends()", "backends(app)"), "'app'"),
    "raises": (SOUND.replace(OFFER, "1 / 0"), "ZeroDivisionError"),
    "lists": (SOUND.replace(OFFER, "[Sound]"), "must return a dict"),
    "clash": (SOUND.replace('"sound"', '"zlib"'), "zlib is already taken by compsent"),
    "twin": (SOUND, "sound is already taken by compsent-sound"),
    "colon": (SOUND.replace('"sound"', '"a:b"'), "the name 'a:b'"),
    "object": (SOUND.replace(OFFER, '{"thing": Sound()}'), "not a subclass"),
    "lazy": (SOUND.replace(OFFER, '{"lazy": "nowhere:Lazy"}'), "No module named 'nowhere'"),
    "abstract": (SOUND.replace(OFFER, '{"bare": Codec}'), "must define compress"),
}


@pytest.fixture(scope="module")
def env(tmp_path_factory):
    """An environment with all those plugins, laid out as pip lays them out."""
    site = tmp_path_factory.mktemp("site")
    chatty = "print('hello')\n" + SOUND
    for name, source in {"sound": chatty, **{n: s for n, (s, _) in BROKEN.items()}}.items():
        (site / f"compsent_{name}.py").write_text(source)
        about = site / f"compsent_{name}-1.dist-info"
        about.mkdir()
        (about / "METADATA").write_text(f"Name: compsent-{name}\nVersion: 1\n")
        (about / "entry_points.txt").write_text(f"[compsent]\n{name} = compsent_{name}\n")
    return {"PYTHONPATH": str(site)}


def test_each_broken_plugin_is_listed_with_its_cause(cli, env):
    listing = json.loads(cli("backends", "--format", "json", env=env).stdout)
    causes = {problem["package"]: problem["cause"] for problem in listing["problems"]}
    assert causes.keys() == {f"compsent-{name}" for name in BROKEN}
    for name, (_, cause) in BROKEN.items():
        assert cause in causes[f"compsent-{name}"]
    packages = {backend["name"]: backend["package"] for backend in listing["backends"]}
    assert (packages["zlib"], packages["sound"]) == ("compsent", "compsent-sound")


def test_the_table_lists_them_too(cli, env):
    assert "Broken plugin compsent-absent: ModuleNotFoundError" in cli("backends", env=env).stdout


def test_other_commands_keep_working(cli, env):
    cli("plugin", "check", "sound", env=env)
    done = cli("compare", "--backends", "zlib,sound", "--folds", 2, "--format", "json", env=env)
    assert all(row["accuracy"] > 0.5 for row in json.loads(done.stdout)["results"])


def test_asking_for_a_broken_backend_gives_the_cause(cli, env):
    assert "no_such_library" in cli("plugin", "check", "absent", status=2, env=env).stderr
    assert "reinstall compsent-lazy" in cli("plugin", "check", "lazy", status=2, env=env).stderr

import subprocess
import sys

import pytest

import compsent
from compsent.registry.specs import Spec


def test_create_sets_options():
    estimator = compsent.create("FK:order=8:k=2.5", k=1)
    assert (estimator.order, estimator.k, estimator.higher_is_better) == (8, 1.0, True)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("zlb", "unknown backend 'zlb'; did you mean zlib"),
        ("fk:ordr=3", "fk: unknown option 'ordr'; did you mean order"),
        ("zlib:level=77", r"zlib: option level must be a whole number from \d to 9, not '77'"),
        ("fk:8", "write each option as :name=value"),
        ("fk:k=1:k=2", "given twice"),
    ],
)
def test_mistakes_get_a_remedy(spec, message):
    with pytest.raises(compsent.InputError, match=message):
        compsent.create(spec)


def test_sweeps_multiply():
    specs = Spec.parse("fk:order=2..3/8:k=0/inf").sweep()
    assert list(map(str, specs)) == [f"fk:order={n}:k={k}" for n in (2, 3, 8) for k in (0, "inf")]


def test_a_path_is_no_sweep():
    [spec] = Spec.parse(r"romip:background=C:\data/../news.txt").sweep()
    assert spec.options == {"background": r"C:\data/../news.txt"}


def test_a_huge_sweep_is_refused():
    with pytest.raises(compsent.InputError, match="1000 rows at most"):
        Spec.parse("fk:order=1..99999999999").sweep()


def test_the_papers_protocol_yields_to_what_is_typed():
    assert Spec.parse("zlib").create(paper=True).shard == "none"
    assert Spec.parse("zlib:shard=8k").create(paper=True).shard == 8192
    assert Spec.parse("romip").create(paper=True).changed_options == {"normalise": False, "c": 1}


def test_listing_backends_imports_nothing_heavy():
    code = (
        "import sys, compsent.cli, compsent.registry.discovery as d;"
        "[backend.load() for backend in d.built_in().backends.values()];"
        "print(*sys.modules)"
    )
    modules = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "compsent.backends.codecs.zstd" in modules
    assert not modules & {"sklearn", "scipy", "pyppmd", "zstandard", "brotli", "matplotlib"}

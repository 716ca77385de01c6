"""The main command's CPU time and accuracy, against release 0.1.0 from the git history."""

import compileall
import io
import subprocess
import sys
import tarfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks import inputs
from benchmarks.harness import Cost, Target, main, run

RELEASE, BACKENDS = "120e27f", "ppmd,zlib,fk"


def _released_tree() -> Path:
    folder = inputs.FOLDER / RELEASE
    if not folder.exists():
        archive = subprocess.check_output(["git", "archive", RELEASE, "compsent"])
        with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
            tar.extractall(folder, filter="data")
    return folder


def _compare(tree: Path, data: Path, repeats: int) -> Cost:
    compileall.compile_dir(tree / "compsent", quiet=1)  # as an installation would
    python = ["env", f"PYTHONPATH={tree.resolve()}", sys.executable, "-P", "-m", "compsent"]
    options = ["--backends", BACKENDS, "--jobs", 1, "--format", "json"]
    return run(*python, "compare", data, *options, repeats=repeats)


def against_release(name: str, data: Path, repeats: int) -> Iterator[Target]:
    then, now = (_compare(tree, data, repeats) for tree in (_released_tree(), Path()))
    yield Target(f"{BACKENDS} on {name}", now.cpu, "0.1.0", then.cpu, 0.7)
    for old, new in zip(then.json["results"], now.json["results"], strict=True):
        ours, theirs = (100 - 100 * row["accuracy"] for row in (new, old))
        what = f"{new['backend']}'s errors on {name}"
        yield Target(what, ours, "0.1.0, and half a point", theirs + 0.5, 1, "%")


def targets(corpora: Path) -> Iterator[Target]:
    yield from against_release("the demo", Path("demo"), repeats=5)
    yield from against_release("polarity", corpora / "polarity.jsonl.gz", repeats=1)


if __name__ == "__main__":
    main(targets)

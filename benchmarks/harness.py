"""What the benchmarks share: whole-process measurement, and targets as ratios."""

import argparse
import json
import os
import platform
import re
import subprocess
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

COMPSENT = [sys.executable, "-m", "compsent"]
# Idle BLAS threads spin, which would add to the peers' CPU time without being their work.
_ONE_THREAD = os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
# A process starts with its parent's peak memory, so a small parent does the measuring.
_LAUNCHER = """
import os, sys, time
start = time.perf_counter()
_, status, used = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
figures = used.ru_utime + used.ru_stime, time.perf_counter() - start, used.ru_maxrss / 1024
print("\\n", *figures, file=sys.stderr)
sys.exit(bool(status))
"""


@dataclass(frozen=True)
class Cost:
    """What a process and all its children used. `megabytes` is the largest one's peak."""

    cpu: float
    wall: float
    megabytes: float
    output: str

    @property
    def json(self) -> Any:
        return json.loads(self.output)


def run(*command: object, repeats: int = 1) -> Cost:
    """Run a command, and give the cost of its median run by CPU time.

    If BENCHMARK_JOURNAL names a file, measurements are kept there, so that a long run can resume.
    """
    words, journal = [str(part) for part in command], os.environ.get("BENCHMARK_JOURNAL")
    if journal and Path(journal).exists():
        for entry in map(json.loads, Path(journal).read_text().splitlines()):
            if entry.pop("command") == words:
                return Cost(**entry)
    costs = sorted((_run_once(words) for _ in range(repeats)), key=lambda cost: cost.cpu)
    median = costs[(repeats - 1) // 2]
    if journal:
        with Path(journal).open("a") as file:
            print(json.dumps({"command": words, **vars(median)}), file=file)
    return median


def compare(data: Path, backends: str, *options: object, repeats: int = 1) -> Cost:
    """Run `compsent compare` for JSON."""
    command = [*COMPSENT, "compare", data, "--backends", backends, "--format", "json", *options]
    return run(*command, repeats=repeats)


def peer(name: str, data: Path, *scale: int, repeats: int = 1) -> Cost:
    """Run one of benchmarks.peers on the same folds."""
    return run(sys.executable, "-m", "benchmarks.peers", name, data, *scale, repeats=repeats)


def machine() -> str:
    """The hardware and Python that figures were measured on."""
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.+)", cpuinfo.read_text() if cpuinfo.exists() else "")
    processor = model[1] if model else platform.machine()
    return (
        f"{os.cpu_count()} cores ({processor}), {platform.system()}, "
        f"Python {platform.python_version()}"
    )


def _run_once(command: list[str]) -> Cost:
    launcher = [sys.executable, "-S", "-c", _LAUNCHER]
    done = subprocess.run(
        launcher + command, capture_output=True, text=True, env=_ONE_THREAD, check=False
    )
    *errors, figures = done.stderr.splitlines()
    if done.returncode:
        raise RuntimeError(f"{' '.join(command)} failed: {' '.join(errors)}")
    return Cost(*map(float, figures.split()), output=done.stdout)


def write_page(page: Path, parts: dict[str, str]) -> None:
    """Replace what stands between each `<!-- name -->` and the next `<!-- end -->`."""
    text = page.read_text(encoding="utf-8")
    for name, part in parts.items():
        before, rest = text.split(f"<!-- {name} -->\n")
        text = f"{before}<!-- {name} -->\n{part}{rest[rest.index('<!-- end -->') :]}"
    page.write_text(text, encoding="utf-8")


@dataclass(frozen=True)
class Target:
    """`ours / reference` must be at most `limit`."""

    what: str
    ours: float
    against: str
    reference: float
    limit: float
    unit: str = "CPU s"

    @property
    def ratio(self) -> float:
        return self.ours / self.reference

    @property
    def met(self) -> bool:
        return self.ratio <= self.limit

    def __str__(self) -> str:
        return (
            f"{'met   ' if self.met else 'MISSED'} {self.what}: {self.ours:.4g} {self.unit}; "
            f"{self.against}: {self.reference:.4g}; ratio {self.ratio:.3g}, limit {self.limit:.3g}"
        )


def corpora_argument() -> Path:
    """The folder that the command line names."""
    parser = argparse.ArgumentParser(description=sys.modules["__main__"].__doc__)
    parser.add_argument("corpora", type=Path, help="the folder of corpora")
    return Path(parser.parse_args().corpora)


def main(targets: Callable[[Path], Iterable[Target]]) -> None:
    """Run one benchmark module's targets. The exit status is 1 if any is missed."""
    missed = False
    for target in targets(corpora_argument()):
        print(target, flush=True)
        missed |= not target.met
    sys.exit(missed)

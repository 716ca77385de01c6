"""What the benchmarks share: whole-process measurement, and targets as ratios."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

COMPSENT = [sys.executable, "-m", "compsent"]


@dataclass(frozen=True)
class Cost:
    """What a process and all its children used. `megabytes` is the largest one's peak."""

    cpu: float
    wall: float
    megabytes: float
    output: str


def run(*command: object, repeats: int = 1) -> Cost:
    """Run a command, and give the cost of its median run by CPU time."""
    costs = [_run_once([str(part) for part in command]) for _ in range(repeats)]
    median = statistics.median_low(cost.cpu for cost in costs)
    return next(cost for cost in costs if cost.cpu == median)


def _run_once(command: list[str]) -> Cost:
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            raise RuntimeError(f"{' '.join(command)} failed: {errors.read()}")
        return Cost(usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss / 1024, output.read())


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


def main(targets: Callable[[Path], Iterable[Target]]) -> None:
    """Run one benchmark module's targets. The exit status is 1 if any is missed."""
    parser = argparse.ArgumentParser(description=sys.modules["__main__"].__doc__)
    parser.add_argument("corpora", type=Path, help="the folder of corpora")
    missed = False
    for target in targets(parser.parse_args().corpora):
        print(target, flush=True)
        missed |= not target.met
    sys.exit(missed)

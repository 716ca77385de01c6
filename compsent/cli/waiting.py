"""Telling the user how long to wait: a bar on a terminal, and a line wherever a run is long."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from compsent.cli.output import note
from compsent.runtime import Pacer, Runtime

if TYPE_CHECKING:
    from rich.progress import Progress

    from compsent.evaluation.timekeeping import Standing

_LONG_SECONDS = 60
_PATIENCE_SECONDS = 8  # for an informed estimate
_QUIET_SECONDS = 1  # before a bar is worth drawing


class Wait:
    """Is told the time left, and passes it on. `quicker` names another choice."""

    def __init__(self, quicker: str, cleanup: ExitStack) -> None:
        self._quicker, self._cleanup, self._began = quicker, cleanup, time.monotonic()
        self._announced = 0.0
        self._is_watching = False
        self._bar: Progress | None = None

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._began

    def expect(self, seconds_left: float, slowest: str = "", *, informed: bool = True) -> None:
        """A long run is announced once, and again if its estimate doubles."""
        total = self.elapsed + seconds_left
        is_news = total > max(_LONG_SECONDS, 2 * self._announced) and seconds_left > total / 4
        if is_news and (informed or self.elapsed > _PATIENCE_SECONDS):
            self._announced, blame = total, f", and {slowest} takes longest" if slowest else ""
            note(f"This will take about {in_words(total)}{blame}. {self._quicker}")
        if sys.stderr.isatty() and self.elapsed > _QUIET_SECONDS:
            bar = self._bar = self._bar or self._cleanup.enter_context(_bar())
            left = f"about {in_words(seconds_left)} left" if informed or seconds_left else ""
            words = f"{in_words(self.elapsed)} so far{left and ', '}{left}"
            bar.update(bar.task_ids[0], completed=self.elapsed / total, description=words)

    def watch(self, standing: "Standing") -> None:
        self._is_watching = True
        self.expect(standing.seconds_left, standing.slowest, informed=standing.informed)

    def count(self, done: int, total: int) -> None:
        """For want of a better estimate, take all tasks as alike."""
        if done and not self._is_watching:
            self.expect(self.elapsed * (total - done) / done, informed=done > 1)

    def following_backends(self) -> Runtime:
        """For work in this process: what backends report is the estimate."""
        return Runtime(
            Pacer(lambda step: self.expect(step.seconds_left, informed=self.elapsed > 2))
        )


@contextmanager
def waiting(quicker: str) -> Iterator[Wait]:
    """Any bar is gone when the block ends."""
    with ExitStack() as cleanup:
        yield Wait(quicker, cleanup)


def in_words(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} minutes" if seconds < 5400 else f"{seconds / 3600:.1f} hours"


def _bar() -> "Progress":
    from rich import progress
    from rich.console import Console

    bar = progress.Progress(
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        "{task.description}",
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=4,
    )
    bar.add_task("", total=1)
    return bar

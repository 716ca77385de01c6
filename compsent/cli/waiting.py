"""Telling the user how long to wait: a bar on a terminal, and a line wherever a run is long."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING

from compsent.cli.output import note
from compsent.runtime import Pacer, Runtime, Step

if TYPE_CHECKING:
    from rich.progress import Progress

    from compsent.evaluation.timekeeping import TimeLeft

_LONG_SECONDS = 60
_PATIENCE_SECONDS = 10  # for an informed estimate, or for a new one to settle
_FIRST_INFORMED_SECONDS = 2
_SECONDS_BETWEEN_TICKS = 0.5
_QUIET_SECONDS = 1  # before a bar is worth drawing


class Wait:
    """Is told the time left, and passes it on. `quicker` names another choice."""

    def __init__(self, quicker: str, cleanup: ExitStack, *, has_bar: bool) -> None:
        self._has_bar = has_bar
        self._quicker, self._cleanup, self._began = quicker, cleanup, time.monotonic()
        self._announced = self._last_without_news = 0.0
        self._is_watching = False
        self.step: Step | None = None  # what a backend in this process last reported
        self._bar: Progress | None = None

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._began

    def expect(self, seconds_left: float, slowest: str = "", *, informed: bool = True) -> None:
        """A long run is announced once, and again if its estimate doubles and stays so."""
        total = self.elapsed + seconds_left
        is_news = total > max(_LONG_SECONDS, 2 * self._announced) and seconds_left > total / 4
        if not is_news:
            self._last_without_news = self.elapsed
        is_sure = informed or self.elapsed > _PATIENCE_SECONDS
        if self._announced:
            is_sure = self.elapsed - self._last_without_news > _PATIENCE_SECONDS
        if is_news and is_sure:
            self._announced, blame = total, f", and {slowest} takes longest" if slowest else ""
            self._last_without_news = self.elapsed
            note(f"This will take about {in_words(total)}{blame}. {self._quicker}")
        if self._has_bar and self.elapsed > _QUIET_SECONDS:
            bar = self._bar = self._bar or self._cleanup.enter_context(_bar())
            left = f"about {in_words(seconds_left)} left" if informed or seconds_left else ""
            words = f"{in_words(self.elapsed)} so far{left and ', '}{left}"
            bar.update(bar.task_ids[0], completed=self.elapsed / total, description=words)

    def watch(self, left: "TimeLeft") -> None:
        self._is_watching = True
        self.expect(left.seconds_left, left.slowest, informed=left.informed)

    def count(self, done: int, total: int) -> None:
        """For want of a better estimate, take all tasks as alike."""
        if done and not self._is_watching:
            self.expect(self.elapsed * (total - done) / done, informed=done > 1)

    @contextmanager
    def following(self, seconds_left: Callable[[], float]) -> Iterator[None]:
        """For work in this thread. Another asks for the estimate, which may draw on `step`."""
        over = threading.Event()

        def tick() -> None:
            while not over.wait(_SECONDS_BETWEEN_TICKS):
                with suppress(Exception):  # an estimate is not worth a failure
                    left = max(0, seconds_left())
                    self.expect(left, informed=left > 0 and self.elapsed > _FIRST_INFORMED_SECONDS)

        (ticker := threading.Thread(target=tick)).start()
        try:
            with Runtime(Pacer(partial(setattr, self, "step"))).applied():
                yield
        finally:
            over.set()
            ticker.join()


class Background:
    """A figure that is worked out beside the run, once it is first asked for."""

    def __init__(self, work: Callable[[], float]) -> None:
        self._work, self._figure = work, 0.0
        self._thread = threading.Thread(target=self._run, daemon=True)

    def result(self) -> float:
        """0 until it is known, or if it cannot be: then the run itself will say what is wrong."""
        if self._thread.ident is None:
            self._thread.start()
        return self._figure

    def _run(self) -> None:
        with suppress(Exception):
            self._figure = self._work()


@contextmanager
def waiting(quicker: str, *, prints: bool = False) -> Iterator[Wait]:
    """Any bar is gone when the block ends. There is none among results that the block `prints`."""
    has_bar = sys.stderr.isatty() and not (prints and sys.stdout.isatty())
    with ExitStack() as cleanup:
        yield Wait(quicker, cleanup, has_bar=has_bar)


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

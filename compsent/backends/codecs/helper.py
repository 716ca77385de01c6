"""The parent's side of the helper processes in `streams`."""

import os
import pickle
import signal
import subprocess
import sys
import weakref
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain

from compsent.arrays import shares
from compsent.backends.codecs import streams
from compsent.backends.codecs.streams import Reading, Stream

_MOST_HELPERS = 8


def can_fork() -> bool:
    """Whether there is a fork, and a Python interpreter to run the helper on."""
    return hasattr(os, "fork") and bool(sys.executable) and not hasattr(sys, "frozen")


class Helpers:
    """Processes that each keep a share of the streams primed. They end with this object."""

    def __init__(self, *, huge_pages: bool = False) -> None:
        # Huge pages make a large model quicker to fork, and would bloat a small one.
        self._settings = {"GLIBC_TUNABLES": "glibc.malloc.hugetlb=1"} if huge_pages else {}
        self._helpers: list[_Helper] = []
        self._primed: Sequence[Stream] | None = None

    def read(
        self, streams: Sequence[Stream], documents: Sequence[bytes], copies: int = 1, cores: int = 1
    ) -> list[list[Reading]]:
        """Documents x streams. Passing the same `streams` again saves priming."""
        count = min(cores, len(streams), _MOST_HELPERS)
        if len(self._helpers) != count or not all(helper.is_alive for helper in self._helpers):
            self._helpers, self._primed = [_Helper(self._settings) for _ in range(count)], None
        try:
            for helper, share in zip(self._helpers, shares(streams, count), strict=True):
                fresh = None if streams is self._primed else list(map(tuple, share))
                helper.send((fresh, copies, documents))
            self._primed = streams
            return [list(chain(*map(_Helper.receive, self._helpers))) for _ in documents]
        except BaseException:  # Ctrl-C too, or unread answers would go to the next request
            for helper in self._helpers:
                helper.stop()
            raise


class _Helper:
    def __init__(self, settings: dict[str, str]) -> None:
        self._process = _start(settings)
        self.stop = weakref.finalize(self, _stop, self._process, os.getpid())

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def send(self, request: object) -> None:
        assert self._process.stdin
        with suppress(BrokenPipeError):  # `receive` will say why
            pickle.dump(request, self._process.stdin)
            self._process.stdin.flush()

    def receive(self) -> list[Reading]:
        assert self._process.stdout
        assert self._process.stderr
        try:
            return list(pickle.load(self._process.stdout))
        except (EOFError, pickle.UnpicklingError):
            errors = self._process.stderr.read().decode(errors="replace")
            cause = errors.strip().rpartition("\n")[2] or "killed"
            raise RuntimeError(f"the compressor's process died: {cause}") from None


def _start(settings: dict[str, str]) -> subprocess.Popen[bytes]:
    command = [sys.executable, "-P", "-S", streams.__file__, str(os.getpid()), *sys.path]
    pipe = subprocess.PIPE
    return subprocess.Popen(
        command,
        stdin=pipe,
        stdout=pipe,
        stderr=pipe,
        process_group=0,
        env=settings | dict(os.environ),
    )


def _stop(process: subprocess.Popen[bytes], owner: int) -> None:
    if os.getpid() != owner:
        return
    with suppress(OSError), process:  # leaving the block closes the pipes and reaps
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)

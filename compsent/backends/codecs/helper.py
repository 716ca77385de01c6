"""The parent's side of the helper process in `streams`."""

import os
import pickle
import signal
import subprocess
import sys
import weakref
from collections.abc import Sequence
from contextlib import suppress

from compsent.backends.codecs import streams
from compsent.backends.codecs.streams import Reading, Stream


def can_fork() -> bool:
    """Whether there is a fork, and a Python interpreter to run the helper on."""
    return hasattr(os, "fork") and bool(sys.executable) and not hasattr(sys, "frozen")


class Helper:
    """A process that keeps streams primed. It starts when needed and ends with this object."""

    def __init__(self, *, huge_pages: bool = False) -> None:
        # Huge pages make a large model quicker to fork, and would bloat a small one.
        self._settings = {"GLIBC_TUNABLES": "glibc.malloc.hugetlb=1"} if huge_pages else {}
        self._process: subprocess.Popen[bytes] | None = None
        self._primed: Sequence[Stream] | None = None

    def read(
        self, primed: Sequence[Stream], documents: Sequence[bytes], copies: int = 1
    ) -> list[list[Reading]]:
        """Documents x streams. Passing the same `primed` again saves priming."""
        if self._process is None or self._process.poll() is not None:
            self._process, self._primed = _start(self._settings), None
            self._stop = weakref.finalize(self, _stop, self._process, os.getpid())
        requests, answers, errors = self._process.stdin, self._process.stdout, self._process.stderr
        assert requests
        assert answers
        assert errors
        try:
            fresh = None if primed is self._primed else list(map(tuple, primed))
            pickle.dump((fresh, copies, documents), requests)
            requests.flush()
            self._primed = primed
            return [pickle.load(answers) for _ in documents]
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            cause = errors.read().decode(errors="replace").strip().rpartition("\n")[2]
            self._stop()
            raise RuntimeError(f"the compressor's process died: {cause or 'killed'}") from None
        except BaseException:  # after Ctrl-C, unread answers would go to the next request
            self._stop()
            raise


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

"""Streaming encoders described as plain data, and the helper process that forks them.

These encoders cannot be copied, but a process can. The helper runs this file as a script, and
stays small and single-threaded, so that forking it is quick and safe whatever its parent is.
Hence this file imports only the standard library.
"""

import os
import pickle
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from operator import methodcaller
from pkgutil import resolve_name
from typing import Any, NamedTuple

Reading = tuple[int, bytes]
"""The size of a finished stream, and the output of its `probe`."""


class Stream(NamedTuple):
    """The calls that compress one history and then a document. Each returns some output."""

    encoder: str  # "module:Class"
    arguments: tuple[Any, ...]
    opening: Sequence[methodcaller]  # these feed the history
    feed: str  # the method that takes the document
    closing: methodcaller
    probe: methodcaller | None = None  # asks the closed encoder for more, which is not counted
    room: int = sys.maxsize  # the longest document for which the opening is right

    def open(self) -> tuple[Any, int]:
        """A primed encoder, and the size of its output so far."""
        encoder = resolve_name(self.encoder)(*self.arguments)
        return encoder, sum(len(call(encoder)) for call in self.opening)

    def close(self, opened: tuple[Any, int], document: bytes) -> Reading:
        """Use up what `open` gave."""
        encoder, size = opened
        size += len(getattr(encoder, self.feed)(document)) + len(self.closing(encoder))
        return size, self.probe(encoder) if self.probe else b""

    def replay(self, document: bytes) -> Reading:
        """The reading that a fork would give, from scratch."""
        return self.close(self.open(), document)


def serve(parent: int) -> None:
    """Answer requests of (new streams or None, copies, documents) with each document's readings.

    With several primed copies of the streams, one fork serves as many documents.
    """
    from ctypes import PyDLL

    # os.fork() costs twice as much, to repair threads and random state that are not in use here.
    fork = PyDLL(None).fork
    requests, answers = sys.stdin.buffer, sys.stdout.buffer
    _follow(parent)
    streams: list[Stream] = []
    primed: list[list[tuple[Any, int]]] = []
    while True:
        fresh, copies, documents = pickle.load(requests)
        if fresh is not None:
            streams, primed = list(map(Stream._make, fresh)), []
        while len(primed) < copies:
            primed.append([stream.open() for stream in streams])
        for start in range(0, len(documents), len(primed)):
            child = fork()
            if child == 0:
                for states, document in zip(
                    primed, documents[start : start + len(primed)], strict=False
                ):
                    pairs = zip(streams, states, strict=True)
                    pickle.dump([stream.close(state, document) for stream, state in pairs], answers)
                answers.flush()
                os._exit(0)
            if child < 0:
                sys.exit("the system refused another process")
            if status := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]):
                sys.exit(signal.strsignal(-status) if status < 0 else status)


def _follow(parent: int) -> None:
    """End this process and its fork soon after the parent ends, even in mid-document."""
    helper = os.getpid()

    def check(*_: object) -> None:
        # A tick that comes just before a fork is handled by the fork too, whose parent differs.
        if os.getpid() == helper and os.getppid() != parent:
            os.killpg(0, signal.SIGKILL)

    signal.signal(signal.SIGALRM, check)
    signal.setitimer(signal.ITIMER_REAL, 0.25, 0.25)


if __name__ == "__main__":
    sys.path[:] = sys.argv[2:]
    with suppress(EOFError):
        serve(int(sys.argv[1]))

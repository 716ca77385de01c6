"""A function that runs in a process of its own, so that its crash costs nothing else.

This is a fresh interpreter, not a fork or `multiprocessing`: it is safe in threaded and daemon
processes, and never runs the user's script a second time.
"""

import contextlib
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from tempfile import TemporaryDirectory
from typing import Generic, TypeVar

import cloudpickle

from compsent.errors import InputError, describe
from compsent.processes import kill_tree
from compsent.runtime import Pacer, Runtime, Step, cores

Question = TypeVar("Question")
Answer = TypeVar("Answer")

# Ctrl-C, unless the parent ignores it, ends a worker at once and in silence.
_START = f"""
import signal
if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
from {__name__} import serve
serve()
"""
# One thread each: workers share out the cores, and sums come out the same for any --jobs.
_THREAD_LIMITS = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)
# Have glibc keep freed memory for the next fold's arrays, which saves a quarter of their time.
_KEEP_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(2**25), "MALLOC_TRIM_THRESHOLD_": str(2**28)}


def count_jobs(asked: int | None) -> int:
    """How many workers `--jobs` allows."""
    if asked is not None and asked < 1:
        raise InputError(f"--jobs must be 1 or more, not {asked}")
    return asked or cores()


class WorkerError(Exception):
    """The function raised or its process died. The message is one line."""


class Worker(Generic[Question, Answer]):
    """Calls `function` in a child process, which starts when needed and keeps its state."""

    def __init__(self, function: Callable[[Question], Answer]) -> None:
        self._function = function
        self._process: subprocess.Popen[bytes] | None = None
        self._starting = threading.Lock()
        # A process that is killed cannot remove its own temporary files.
        self._scratch = TemporaryDirectory(prefix="compsent-", ignore_cleanup_errors=True)
        self._busy = self._closed = False
        self.step: Step | None = None  # what a backend at work there last reported

    def __call__(self, question: Question) -> Answer:
        with self._starting:
            if self._closed:
                raise WorkerError("interrupted")
            messages = [question] if self._process else [self._function, question]
            process = self._process = self._process or _start(self._scratch.name)
            self._busy = True
        assert process.stdin
        assert process.stdout
        try:
            for message in messages:
                cloudpickle.dump(message, process.stdin)
            process.stdin.flush()
            while isinstance(reply := pickle.load(process.stdout), Step):
                self.step = reply
            answer: Answer | WorkerError = reply
        except (EOFError, OSError, pickle.UnpicklingError):
            self._process = None
            raise WorkerError(f"its process {_fate(_reap(process))}") from None
        finally:
            self.step = None
        self._busy = False
        if isinstance(answer, WorkerError):
            raise answer
        return answer

    def close(self) -> None:
        """End the process. If it is at work, kill it and all that it started."""
        with self._starting:
            self._closed, process = True, self._process
        if process and self._busy:
            kill_tree(process.pid)
            process.wait()
        elif process:
            _reap(process)
        self._scratch.cleanup()


def _start(scratch: str) -> subprocess.Popen[bytes]:
    path = os.pathsep.join(entry or "." for entry in sys.path)
    settings = dict.fromkeys(_THREAD_LIMITS, "1") | {"PYTHONPATH": path, "TMPDIR": scratch}
    return subprocess.Popen(
        [sys.executable, "-P", "-c", _START, str(os.getpid())],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={**_KEEP_MEMORY, **os.environ, **settings},
    )


def _reap(process: subprocess.Popen[bytes]) -> int:
    # Leaving the block closes the pipes, which a worker takes as its cue to exit.
    with contextlib.suppress(OSError), process:
        pass
    return process.wait()


def _fate(status: int) -> str:
    if status >= 0:
        return f"exited with status {status}"
    hint = ", perhaps for lack of memory: try fewer --jobs" if -status == signal.SIGKILL else ""
    return f"crashed ({signal.strsignal(-status)}){hint}"


def serve() -> None:
    """The child's side: answer questions until the parent closes the pipe."""
    questions, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # Whatever the function prints or reads must not touch those pipes.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    threading.Thread(target=_follow, args=(int(sys.argv[1]),), daemon=True).start()
    own = os.getpid()

    def send(reply: bytes) -> None:
        if os.getpid() == own:  # and not a backend's fork
            answers.write(reply)
            answers.flush()

    runtime = Runtime(Pacer(lambda step: send(pickle.dumps(step))), threads=1)
    with contextlib.suppress(EOFError, BrokenPipeError), questions, answers, runtime.applied():
        function = pickle.load(questions)
        while True:
            question = pickle.load(questions)
            try:
                reply = cloudpickle.dumps(function(question))
            except Exception as error:
                reply = pickle.dumps(WorkerError(describe(error)))
            send(reply)


def _follow(parent: int) -> None:
    """End this process and its children soon after the parent is killed, even in mid-task."""
    time.sleep(1)  # most workers are done before psutil is worth importing
    import psutil

    with contextlib.suppress(psutil.NoSuchProcess):
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.25)
    kill_tree(os.getpid())

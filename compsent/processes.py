"""Ending child processes."""

import os
from contextlib import suppress


def kill_tree(pid: int) -> None:
    """Kill a process and all that it started."""
    import psutil

    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(pid)
        if pid != os.getpid():
            parent.suspend()  # so that it starts no more children
        for process in [*parent.children(recursive=True), parent]:
            with suppress(psutil.NoSuchProcess):
                process.kill()

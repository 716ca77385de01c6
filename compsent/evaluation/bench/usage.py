"""The CPU time and memory that this process and its children use."""

import ctypes
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil

if sys.platform != "win32":
    import resource

_MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024


class CpuClock:
    """Seconds of CPU time, with those of children that have ended or are being followed."""

    def __init__(self) -> None:
        self._children: list[psutil.Process] = []

    def follow_children(self) -> bool:
        """Count the children that now run too. Says whether there have been any at all."""
        self._children = psutil.Process().children(recursive=True)
        return bool(self._children or _ended_children()[1])

    def __call__(self) -> float:
        seconds = time.process_time() + _ended_children()[0]
        for child in self._children:
            with suppress(psutil.Error):
                seconds += sum(child.cpu_times()[:4])
        return seconds


def _ended_children() -> tuple[float, int]:
    """Their CPU seconds, and the largest one's peak memory. Windows keeps no such account."""
    if sys.platform == "win32":
        return 0, 0
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime, used.ru_maxrss * _MAXRSS_UNIT


def children_peak(work: Callable[[], object]) -> int:
    """The most memory that this process's children have had, watching them during `work`.

    The system's own account is exact, but starts a child at its parent's peak.
    """
    own, seen = psutil.Process(), 0
    command = own.cmdline()
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(work)
        while not running.done():
            with suppress(psutil.Error):
                # One that has yet to start its program still shows its parent's memory.
                children = [c for c in own.children(recursive=True) if c.cmdline() != command]
                seen = max(seen, sum(child.memory_info().rss for child in children))
        running.result()
    recorded = _ended_children()[1]
    return max(seen, recorded if recorded > 1.1 * peak() else 0)


def restart_peak() -> int:
    """Forget this process's peak so far, where the system allows, and give the new one."""
    if sys.platform == "linux":
        with suppress(AttributeError):  # only glibc has it
            ctypes.CDLL(None).malloc_trim(0)  # or the codec would reuse freed memory unseen
        with suppress(OSError):
            Path("/proc/self/clear_refs").write_text("5")
    return peak()


def peak() -> int:
    """The most resident memory that this process has had, in bytes."""
    if sys.platform == "linux":  # where getrusage would start from the parent's peak
        return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) * 1024
    if sys.platform == "win32":
        return int(psutil.Process().memory_info().peak_wset)
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * _MAXRSS_UNIT

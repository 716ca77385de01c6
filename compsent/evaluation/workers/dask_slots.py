"""The parts of a cluster run that need Dask itself."""

import contextlib
import socket
import time
from collections.abc import Sequence
from typing import Any

from distributed import Client, WorkerPlugin, get_worker
from distributed.comm.addressing import get_address_host_port

from compsent.errors import InputError, describe
from compsent.evaluation.workers.process import Worker, WorkerError
from compsent.evaluation.workers.tasks import Piece, Scorer, Task

_PATIENCE_SECONDS = 30  # for a cluster without workers


def connect(address: str) -> Any:
    """A client of the scheduler at `address`."""
    try:
        # A client that fails to connect takes long to give up, and then fails to close as well.
        socket.create_connection(get_address_host_port(address), timeout=10).close()
        return Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError, NotImplementedError) as error:
        raise InputError(
            f"no Dask scheduler answers at {address} ({describe(error)}); check --scheduler"
        ) from None


def threads_of(client: Any) -> list[str]:
    """Each worker's address, once for each of its threads."""
    try:
        client.wait_for_workers(1, timeout=_PATIENCE_SECONDS)
    except TimeoutError:
        raise InputError(
            "the Dask scheduler has no workers; start some with `dask worker`"
        ) from None
    return [address for address, count in sorted(client.nthreads().items()) for _ in range(count)]


def withdraw(client: Any, name: str) -> None:
    """Take the corpus off the workers, which ends their processes."""
    with contextlib.suppress(Exception):  # the cluster may be gone, and the results matter more
        client.unregister_worker_plugin(name)


class Host(WorkerPlugin):
    """The corpus on a Dask worker. As a plugin it is shipped once, also to workers that join."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = texts
        self._idle: list[Worker[Task, Piece]] = []
        self._all: list[Worker[Task, Piece]] = []

    def run(self, task: Task) -> Piece | WorkerError:
        try:
            worker = self._idle.pop()
        except IndexError:
            worker = Worker(Scorer(self._texts))
            self._all.append(worker)
        try:
            return worker(task)
        except WorkerError as error:
            return error
        finally:
            self._idle.append(worker)

    def teardown(self, worker: object) -> None:
        for process in self._all:
            process.close()


def _run(host: str, task: Task) -> Piece | WorkerError:
    plugin = get_worker().plugins[host]
    assert isinstance(plugin, Host)
    return plugin.run(task)


class RemoteSlot:
    """Prefers one Dask worker, which has its backend prepared. If that dies, Dask picks another."""

    def __init__(self, client: Any, host: str, address: str) -> None:
        self._client, self._host, self._address = client, host, address
        self._closed = False

    def __call__(self, task: Task) -> Piece:
        # A closure, so that Dask takes the task as it is and does not search it for keys.
        host = self._host
        try:
            future = self._client.submit(
                lambda: _run(host, task),
                workers=[self._address],
                allow_other_workers=True,
                pure=False,
            )
            result = self._wait(future)
        except Exception as error:
            result = WorkerError(f"the cluster failed ({describe(error)})")
        if isinstance(result, WorkerError):
            raise result
        return result

    def _wait(self, future: Any) -> Piece | WorkerError:
        staffed = time.monotonic()
        while not self._closed:
            with contextlib.suppress(TimeoutError):
                result: Piece | WorkerError = future.result(timeout=0.5)
                return result
            if self._client.nthreads():
                staffed = time.monotonic()
            elif time.monotonic() - staffed > _PATIENCE_SECONDS:
                return WorkerError("the cluster has no workers left; start some and run again")
        return WorkerError("interrupted")

    def close(self) -> None:
        self._closed = True

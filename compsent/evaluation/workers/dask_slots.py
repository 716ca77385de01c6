"""The parts of a cluster run that need Dask itself."""

import contextlib
import secrets
import socket
import time
from collections.abc import Sequence
from typing import Any

from distributed import Client, WorkerPlugin, get_worker
from distributed.comm.addressing import get_address_host_port

from compsent.errors import InputError, describe
from compsent.evaluation.workers.pool import ScoringProcess
from compsent.evaluation.workers.process import WorkerError
from compsent.evaluation.workers.tasks import Piece, Task
from compsent.runtime import Step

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


class DaskPool:
    """A slot for each thread that the cluster has now."""

    def __init__(self, client: Any) -> None:
        self._client, self._host = client, f"compsent-{secrets.token_hex(8)}"
        self._plugins: set[str] = set()
        self.slots = [RemoteSlot(client, self._host, address) for address in threads_of(client)]

    def offer(self, corpus: str, texts: Sequence[str]) -> None:
        if self._host not in self._plugins:
            self._register(self._host, Host())
        self._register(f"{self._host}-{corpus}", Shelf(texts))

    def withdraw(self, corpus: str) -> None:
        self._unregister(f"{self._host}-{corpus}")

    def close(self) -> None:
        """Take everything off the workers, which ends their processes."""
        for name in list(self._plugins):
            self._unregister(name)

    def _register(self, name: str, plugin: WorkerPlugin) -> None:
        self._plugins.add(name)
        try:
            self._client.register_plugin(plugin, name=name)
        except Exception as error:
            raise InputError(
                f"the cluster refused the corpus ({describe(error)}); "
                "install this version of compsent for the scheduler and every worker"
            ) from None

    def _unregister(self, name: str) -> None:
        self._plugins.remove(name)
        with contextlib.suppress(Exception):  # the cluster may be gone, and results matter more
            self._client.unregister_worker_plugin(name)


class Shelf(WorkerPlugin):
    """A corpus on a Dask worker. As a plugin it is shipped once, also to workers that join."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.texts = texts


class Host(WorkerPlugin):
    """A Dask worker's scoring processes: one for each slot that has sent it a task."""

    def __init__(self) -> None:
        self.processes: dict[str, ScoringProcess] = {}

    def teardown(self, worker: object) -> None:
        for process in self.processes.values():
            process.worker.close()


def _run(host: str, slot: str, task: Task) -> Piece | WorkerError:
    plugins: dict[str, Any] = get_worker().plugins
    process: ScoringProcess = plugins[host].processes.setdefault(slot, ScoringProcess())
    try:
        return process.run(task, plugins[f"{host}-{task.corpus}"].texts)
    except WorkerError as error:
        return error


def _step(host: str, slot: str, dask_worker: Any) -> Step | None:
    process: ScoringProcess | None = dask_worker.plugins[host].processes.get(slot)
    return process.worker.step if process else None


class RemoteSlot:
    """Prefers one Dask worker, which has its backend prepared. If that dies, Dask picks another."""

    def __init__(self, client: Any, host: str, address: str) -> None:
        self._client, self._host, self.machine = client, host, address
        self._name, self._closed = secrets.token_hex(8), False
        self.step: Step | None = None

    def __call__(self, task: Task) -> Piece:
        # A closure, so that Dask takes the task as it is and does not search it for keys.
        host, slot = self._host, self._name
        try:
            future = self._client.submit(
                lambda: _run(host, slot, task),
                workers=[self.machine],
                allow_other_workers=True,
                pure=False,
            )
            result = self._wait(future)
        except Exception as error:
            result = WorkerError(f"the cluster failed ({describe(error)})")
        self.step = None
        if isinstance(result, WorkerError):
            raise result
        return result

    def _wait(self, future: Any) -> Piece | WorkerError:
        staffed = time.monotonic()
        while not self._closed:
            with contextlib.suppress(TimeoutError):
                result: Piece | WorkerError = future.result(timeout=0.5)
                return result
            if workers := self._client.nthreads():
                self.step = self._ask_for_step() if self.machine in workers else None
                staffed = time.monotonic()
            elif time.monotonic() - staffed > _PATIENCE_SECONDS:
                return WorkerError("the cluster has no workers left; start some and run again")
        return WorkerError("interrupted")

    def _ask_for_step(self) -> Step | None:
        with contextlib.suppress(Exception):  # that worker may have died
            steps = self._client.run(_step, self._host, self._name, workers=[self.machine])
            step: Step | None = steps[self.machine]
            return step
        return None

    def close(self) -> None:
        self._closed = True

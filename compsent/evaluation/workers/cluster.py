"""Slots on a Dask cluster. Each Dask thread drives the same worker process as a local run."""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from compsent.errors import InputError, describe
from compsent.evaluation.workers.scheduling import Slot


@contextmanager
def remote_slots(client: Any, texts: Sequence[str]) -> Iterator[list[Slot]]:
    """A slot for each thread of the cluster, or none without a client or an address."""
    if client is None:
        yield []
        return
    try:
        from compsent.evaluation.workers import dask_slots
    except ModuleNotFoundError:
        raise InputError('a scheduler needs Dask: pip install ".[dask]" in a checkout') from None
    with ExitStack() as cleanup:
        if isinstance(client, str):
            client = cleanup.enter_context(dask_slots.connect(client))
        threads = dask_slots.threads_of(client)
        name = f"compsent-{secrets.token_hex(8)}"
        cleanup.callback(dask_slots.withdraw, client, name)
        try:
            client.register_plugin(dask_slots.Host(texts), name=name)
        except Exception as error:
            raise InputError(
                f"the cluster refused the corpus ({describe(error)}); "
                "install this version of compsent for the scheduler and every worker"
            ) from None
        yield [dask_slots.RemoteSlot(client, name, address) for address in threads]

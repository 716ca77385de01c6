"""Choosing between this machine and a Dask cluster, whose threads drive the same processes."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import Any

from compsent.errors import InputError
from compsent.evaluation.workers.pool import LocalPool, Pool


@contextmanager
def open_pool(jobs: int | None, client: Any) -> Iterator[Pool]:
    """On the cluster of a client or an address, or else here."""
    if client is None:
        yield LocalPool(jobs)
        return
    try:
        from compsent.evaluation.workers import dask_slots
    except ModuleNotFoundError:
        raise InputError('a scheduler needs Dask: pip install ".[dask]" in a checkout') from None
    with ExitStack() as cleanup:
        if isinstance(client, str):
            client = cleanup.enter_context(dask_slots.connect(client))
        yield cleanup.enter_context(closing(dask_slots.DaskPool(client)))

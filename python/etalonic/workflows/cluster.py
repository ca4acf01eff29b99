"""Connecting to a running Dask cluster."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any

from etalonic.errors import InputError


@contextmanager
def connected(address: str | None) -> Iterator[Any]:
    """A client of the scheduler at this address, or None without an address."""
    if address is None:
        yield None
        return
    if not find_spec("distributed"):
        raise InputError('a cluster needs the dask extra: pip install ".[dask]"')
    from distributed import Client, KilledWorker

    logging.getLogger("asyncio").disabled = True  # after Ctrl-C it traces each abandoned wait
    with Client(address, timeout=10, set_as_default=False) as client:
        if not client.nthreads():
            raise InputError(f"the cluster at {address} has no workers")
        try:
            yield client
        except KilledWorker:
            raise OSError(f"workers at {address} keep dying; try a smaller --memory") from None

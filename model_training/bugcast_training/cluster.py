"""Run the jobs of `Workers.each` on a Dask cluster."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager

from bugcast.support.errors import BugcastError
from bugcast_training.extras import needs_extra

_TIMEOUT_SECONDS = 20


@contextmanager
def cluster_executor(address: str | None) -> Iterator[Executor | None]:
    """Connect to the Dask scheduler at `address`. Without an address, yield None, so that jobs run on this machine.

    If a worker is lost, the scheduler gives its jobs to another.
    """
    if address is None:
        yield None
        return
    with needs_extra("cluster"):
        from distributed import Client, KilledWorker
    try:
        client = Client(address, timeout=_TIMEOUT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise BugcastError(f"no Dask scheduler answers at {address}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_TIMEOUT_SECONDS)
        except TimeoutError:
            raise BugcastError(f"the Dask scheduler at {address} has no workers") from None
        try:
            yield client.get_executor(pure=False)
        except KilledWorker:
            raise BugcastError("one job was on several Dask workers as they died: give them more memory") from None

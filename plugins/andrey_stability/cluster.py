"""Jobs on a Dask cluster. Imported only when a scheduler is named."""

from collections.abc import Callable, Iterator
from typing import Any

import dask
import joblib
from distributed import Client

from andrey_core.errors import ConfigError

CONNECT_SECONDS = 10
WAIT_FOR_WORKER_SECONDS = 120


def run_numbered(client: Client, job: Callable[[int], Any], count: int) -> Iterator[Any]:
    """Yields ``job(0)``, ``job(1)``, ... as the cluster finishes them, in that order."""
    # The job, with its table, leaves this process once. It goes as a task's result because the
    # scheduler can make that again, whereas scattered data die with the workers that hold them.
    with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 TB"}):
        held = client.submit(_hold, job, pure=False)
    for task in client.map(_run, [held] * count, range(count), pure=False):
        try:
            outcome = task.result()
        except Exception as error:
            raise _refusal(
                "The cluster could not finish. Check that it is running, has memory to spare, and "
                f"has the same packages as this machine. {error}"
            ) from error
        yield outcome


def _hold(job: Any) -> Any:
    return job


def _run(job: Any, number: int) -> Any:
    # A fit's own use of joblib stays on its worker.
    with joblib.parallel_config("threading"):
        return job(number)


def _refusal(message: str) -> ConfigError:
    return ConfigError(message, ("scheduler",))


def connect(address: str) -> Client:
    """A client of the scheduler at ``address``, once it has a worker."""
    try:
        cluster = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise _refusal(
            f"No Dask scheduler answers at {address!r} ({error}). Give the address that it prints "
            "when it starts, such as tcp://127.0.0.1:8786."
        ) from error
    try:
        cluster.wait_for_workers(1, timeout=WAIT_FOR_WORKER_SECONDS)
    except TimeoutError as error:
        cluster.close()
        raise _refusal(f"The cluster has no worker. Start one: dask worker {address}") from error
    return cluster

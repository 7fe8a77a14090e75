"""Runs numbered jobs through joblib, on this machine or on a Dask cluster."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from operator import call
from typing import Any

import joblib

from andrey_core.errors import ConfigError

# Below this, starting processes costs about as much as they save.
LONG_JOB_SECONDS = 8.0
# Each holds a fit in memory, so a large machine is not filled unasked.
MOST_UNASKED_WORKERS = 8
CONNECT_SECONDS = 10
WAIT_FOR_WORKER_SECONDS = 120

Job = Callable[[int], Any]
Run = Callable[[Job, int, int], Iterator[Any]]


def workers_worth_starting(seconds: float) -> int:
    return min(joblib.cpu_count(), MOST_UNASKED_WORKERS) if seconds > LONG_JOB_SECONDS else 1


@contextmanager
def pool(scheduler: str | None) -> Iterator[Run]:
    """Yields ``run(job, count, workers)``, which gives ``job(0)``, ``job(1)``, ... in order."""
    if scheduler is None:
        yield _run
    else:
        with _connect(scheduler) as client:
            yield partial(_run_on_cluster, client)


def _run(job: Any, count: int, workers: int, **options: Any) -> Iterator[Any]:
    parallel = joblib.Parallel(workers, return_as="generator", **options)
    return parallel(joblib.delayed(call)(job, number) for number in range(count))


def _connect(scheduler: str) -> Any:
    try:
        from distributed import Client
    except ImportError as error:
        raise ConfigError(
            "A scheduler needs Dask. Install andrey-kit with its extra 'dask', as in "
            "pip install '.[dask]'.",
            ("scheduler",),
        ) from error
    try:
        return Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ConfigError(
            f"No Dask scheduler answers at {scheduler!r} ({error}). Give the address that it "
            "prints when it starts, such as tcp://127.0.0.1:8786.",
            ("scheduler",),
        ) from error


def _held(job: Job) -> Job:
    return job


def _run_on_cluster(client: Any, job: Job, count: int, workers: int) -> Iterator[Any]:
    import dask

    # The job, with its table, leaves this process once. It goes as a task's result because the
    # scheduler can make that again, whereas scattered data die with the workers that hold them.
    with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 TB"}):
        held = client.submit(_held, job, pure=False)
    with joblib.parallel_config("dask", client=client):
        yield from _run(held, count, -1, batch_size=1)

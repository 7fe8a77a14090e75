"""Runs numbered jobs through joblib, on this machine or on a Dask cluster."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from operator import call
from typing import Any

import joblib

from andrey_core.errors import ConfigError

# Below this, starting processes costs about as much as they save.
LONG_JOB_SECONDS = 8.0
# Each holds a fit in memory, so a large machine is not filled unasked.
MOST_UNASKED_WORKERS = 8

Job = Callable[[int], Any]


def workers_worth_starting(seconds: float) -> int:
    return min(joblib.cpu_count(), MOST_UNASKED_WORKERS) if seconds > LONG_JOB_SECONDS else 1


@contextmanager
def pool(scheduler: str | None) -> Iterator[Callable[[Job, int, int], Iterator[Any]]]:
    """Yields ``run(job, count, workers)``, which gives ``job(0)``, ``job(1)``, ... in order."""
    if scheduler is None:
        yield _run_here
        return
    try:
        from andrey_stability.cluster import connect
    except ImportError as error:
        raise ConfigError(
            "A scheduler needs Dask. Install andrey-kit with its extra 'dask', as in "
            "pip install '.[dask]'.",
            ("scheduler",),
        ) from error
    with connect(scheduler) as cluster:
        yield lambda job, count, _: cluster.run_numbered(job, count)


def _run_here(job: Job, count: int, workers: int) -> Iterator[Any]:
    parallel = joblib.Parallel(workers, return_as="generator")
    return parallel(joblib.delayed(call)(job, number) for number in range(count))

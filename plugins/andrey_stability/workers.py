"""Runs numbered jobs on this machine, through joblib, or on a Dask cluster."""

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from operator import call
from typing import Any

import joblib
from joblib.parallel import get_active_backend

from andrey_core.errors import ConfigError

# Below this, starting processes costs about as much as they save.
LONG_JOB_SECONDS = 8.0
# Each holds a fit in memory, so a large machine is not filled unasked.
MOST_UNASKED_WORKERS = 8
WATCH_SECONDS = 0.2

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
        from andrey_stability.cluster import connect, run_numbered
    except ImportError as error:
        raise ConfigError(
            "A scheduler needs Dask. Install andrey-kit with its extra 'dask', as in "
            "pip install '.[dask]'.",
            ("scheduler",),
        ) from error
    with connect(scheduler) as client:
        yield lambda job, count, _: run_numbered(client, job, count)


def _run_here(job: Job, count: int, workers: int) -> Iterator[Any]:
    # joblib's `multiprocessing` back end can only hand back all its results at once.
    streams = get_active_backend()[0].supports_return_generator
    parallel = joblib.Parallel(
        workers,
        return_as="generator" if streams else "list",
        initializer=_end_with,
        initargs=(os.getpid(),),
    )
    return iter(parallel(joblib.delayed(call)(job, number) for number in range(count)))


def _end_with(starter: int) -> None:
    """Makes a worker end with the process that started it, which a signal may stop unannounced."""
    parent = os.getppid()

    def watch() -> None:
        with suppress(ProcessLookupError):
            while os.getppid() == parent:
                os.kill(starter, 0)  # it may have ended before this worker was up
                time.sleep(WATCH_SECONDS)
        os._exit(1)

    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()

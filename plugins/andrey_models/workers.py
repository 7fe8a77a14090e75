"""Spreads work that is independent from column to column over threads."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from andrey_core.parts import Problem

Outcome = TypeVar("Outcome")
# On fewer rows the time goes to Python itself, which threads cannot share.
LEAST_THREADED_ROWS = 5000
# Each thread holds a design matrix, so more of them cost memory sooner than they save time.
MOST_DEFAULT_THREADS = 4


def thread_count(problem: Problem) -> int:
    if len(problem.values) < LEAST_THREADED_ROWS:
        return 1
    return problem.settings.workers or min(os.cpu_count() or 1, MOST_DEFAULT_THREADS)


def in_threads(
    threads: int, function: Callable[..., Outcome], *arguments: Iterable[Any]
) -> list[Outcome]:
    if threads == 1:
        return list(map(function, *arguments))
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(function, *arguments))

"""What the benchmarks share: settings, Markdown tables, public data, time and memory."""

import multiprocessing
import resource
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import pandas as pd
from andrey_bench.simulation import Simulation

from andrey_core.formats.graphs import read_named_graph

T = TypeVar("T")


class Settings(NamedTuple):
    data: Path | None
    seed: int
    quick: bool
    only: tuple[str, ...] = ("*",)

    def size(self, full: T, quick: T) -> T:
        return quick if self.quick else full

    def seeds(self, count: int) -> range:
        return range(self.seed, self.seed + self.size(count, 1))

    def public_graphs(self) -> Iterator[tuple[str, Simulation]]:
        """Each public table with its accepted edges, by name."""
        for path in sorted(self.data.glob("graphs/*/data.csv")) if self.data else ():
            edges = [link[:2] for link in read_named_graph(path.with_name("edges.csv")).links]
            yield path.parent.name, Simulation(pd.read_csv(path), edges)


class Markdown(NamedTuple):
    """A table under a title. Floats show two decimals; format a cell yourself for anything else."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Any]]

    def __str__(self) -> str:
        rule = ["---", *["---:"] * (len(self.header) - 1)]
        lines = [f"| {' | '.join(map(_cell, row))} |" for row in (self.header, rule, *self.rows)]
        return "\n".join([f"### {self.title}", "", *lines])


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:,.2f}"
    return f"{value:,}" if isinstance(value, int) else str(value)


class Measurement(NamedTuple):
    """``peak_gib`` is of the whole process, with the interpreter and the input."""

    seconds: float
    peak_gib: float
    value: Any


def measure(
    function: Callable[..., Any], *data: Any, repeats: int = 1, **options: Any
) -> Measurement:
    """The shortest of ``repeats`` calls of ``function(*data, **options)``, in a fresh process.

    A first call on a corner of the data keeps imports out of the time. ``function`` must be
    importable, and what it returns must pickle.
    """
    # A forked child of the small server starts its own peak; a spawned one inherits ours.
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
        return pool.submit(_measure_here, function, data, options, repeats).result()


def _measure_here(
    function: Callable[..., Any], data: Sequence[Any], options: dict[str, Any], repeats: int
) -> Measurement:
    function(*map(_corner, data), **options)
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        value = function(*data, **options)
        times.append(time.perf_counter() - start)
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
    return Measurement(min(times), peak / 2**30, value)


def _corner(values: Any) -> Any:
    return getattr(values, "iloc", values)[(slice(200), slice(4))[: values.ndim]]

"""Draws a random graph, and a table that follows it."""

from collections.abc import Collection, Hashable
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.random import Generator

from andrey_bench.mechanisms import FAMILIES
from andrey_core.errors import ConfigError, nearest
from andrey_core.numerics import Floats, Ints
from andrey_core.numerics.layout import standardize
from andrey_core.requirements import require_memory

LEAST_ROWS = 10
MOST_COLUMNS = 10_000
_LEVELS = {2: np.array(["no", "yes"]), 3: np.array(["low", "medium", "high"])}


class Simulation(NamedTuple):
    """A table, and its true edges as (cause, effect) pairs of column names."""

    table: pd.DataFrame
    edges: list[tuple[Hashable, Hashable]]

    def with_empty_cells(self, share: float, seed: int) -> "Simulation":
        """Empties each cell with probability ``share``."""
        _check_range("empty", share, 0, 1)
        if not share:
            return self
        draws = np.random.default_rng(seed).spawn(1)[0].random(self.table.shape)
        return self._replace(table=self.table.mask(draws < share))


def simulate(
    family: str = "mixed",
    *,
    rows: int = 1000,
    columns: int = 10,
    edges: int | None = None,
    text: float = 0.0,
    empty: float = 0.0,
    seed: int = 0,
) -> Simulation:
    """A table on a uniformly drawn graph; by default it has as many edges as columns.

    Each column is standardized as it is made, and the columns come in random order, so neither a
    variance nor a position gives the order away. A share ``text`` of the columns is cut into two
    or three named levels before it acts on its effects. A share ``empty`` of the cells is blank.
    """
    require_family(family, FAMILIES)
    pairs = columns * (columns - 1) // 2
    edges = min(columns, pairs) if edges is None else edges
    _check_range("rows", rows, LEAST_ROWS, np.inf)
    _check_range("columns", columns, 2, MOST_COLUMNS)
    _check_range("edges", edges, 0, pairs)
    _check_range("text", text, 0, 1)
    require_memory(32.0 * rows * columns, f"A table of {rows:,} x {columns:,}")

    rng = np.random.default_rng(seed)
    order = rng.permutation(columns)
    causes, effects = (order[places] for places in _forward_pairs(columns, edges, rng))
    cut = set(rng.permutation(columns)[: round(text * columns)])
    values = np.empty((rows, columns), order="F")
    words = {}
    for column in order:
        drawn = FAMILIES[family](values[:, causes[effects == column]], rng)
        if column in cut:
            drawn, words[column] = _cut_into_levels(drawn, rng)
        values[:, column] = standardize(drawn)

    names = [f"x{column + 1}" for column in range(columns)]
    table = pd.DataFrame({name: words.get(i, values[:, i]) for i, name in enumerate(names)})
    links = sorted(zip(causes, effects, strict=True))
    made = Simulation(table, [(names[i], names[j]) for i, j in links])
    return made.with_empty_cells(empty, seed)


def require_family(family: str, known: Collection[str]) -> None:
    if family not in known:
        raise ConfigError(
            f"There is no family {family!r}.{nearest(family, known)} "
            f"The families are {', '.join(known)}."
        )


def _check_range(name: str, value: float, least: float, most: float) -> None:
    if not least <= value <= most:
        span = f"at least {least:,}" if most == np.inf else f"from {least:,} to {most:,}"
        raise ConfigError(f"simulate accepts {span} for {name}; got {value!r}.")


def _forward_pairs(columns: int, count: int, rng: Generator) -> tuple[Ints, Ints]:
    """Distinct pairs i < j, drawn by their number j(j − 1)/2 + i without listing them all."""
    starts = np.arange(columns + 1) * np.arange(-1, columns) // 2
    numbers = rng.choice(starts[-1], count, replace=False)
    later = np.searchsorted(starts, numbers, side="right") - 1
    return numbers - starts[later], later


def _cut_into_levels(values: Floats, rng: Generator) -> tuple[Floats, np.ndarray]:
    count = int(rng.integers(2, 4))
    shares = (np.arange(1, count) + rng.uniform(-0.25, 0.25, count - 1)) / count
    codes = np.searchsorted(np.quantile(values, shares), values)
    return codes.astype(float), _LEVELS[count][codes]

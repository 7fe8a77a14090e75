"""The default method on series and panels: accuracy, false edges, and time and memory at scale."""

from collections.abc import Iterator
from typing import Any

import attrs
import numpy as np
import pandas as pd
from andrey_bench.simulation import simulate
from harness import Markdown, Settings, measure

import andrey_core
from andrey_core.metrics import compare

KINDS: dict[str, dict[str, Any]] = {
    "Straight links": {"family": "linear"},
    "Mixed links": {"family": "mixed"},
    "Mixed, with empty cells": {"family": "mixed", "empty": 0.05},
    "Mixed, 50 units of 20 steps": {"family": "mixed", "units": 50},
    "Mixed, 50 units of 20 rows, no time": {"family": "mixed", "units": 50, "lags": 0},
}
SIZES = [(1000, 20), (10_000, 20), (100_000, 20), (2000, 50), (2000, 100), (2000, 200)]


def run(settings: Settings) -> Iterator[Markdown]:
    size = settings.size({"rows": 1000, "columns": 10}, {"rows": 400, "columns": 3})
    lines = []
    for name, kind in KINDS.items():
        draws = [simulate(**{"lags": 3} | kind | size, seed=seed) for seed in settings.seeds(10)]
        scores = [compare(andrey_core.discover(each.table), each.truth) for each in draws]
        lines.append([name, np.mean([each.lag_f1 or each.f1 for each in scores])])
    yield Markdown("Nothing declared, 10 tables each", ["1,000 rows, 10 columns", "F1"], lines)

    lines = []
    for name, make in (("Random walks", _walks), ("Running totals", _totals), ("Drifts", _drifts)):
        tables = [make(np.random.default_rng(seed), *size.values()) for seed in settings.seeds(10)]
        lines.append(
            [name, np.mean([len(andrey_core.discover(t).structure.links) for t in tables])]
        )
    yield Markdown("Unrelated columns, 10 tables each", ["Table", "False edges"], lines)

    lines = []
    for rows, columns in settings.size(SIZES, [(300, 4)]):
        made = simulate(rows=rows, columns=columns, lags=3, seed=settings.seed)
        seconds, peak, graph = measure(_graph, made.table)
        lines.append([f"{rows:,} x {columns}", seconds, peak, compare(graph, made.truth).lag_f1])
    yield Markdown("Scale", ["Steps x columns", "Seconds", "Peak GiB", "F1"], lines)


def _walks(rng: np.random.Generator, rows: int, columns: int) -> np.ndarray:
    return rng.normal(size=(rows, columns)).cumsum(axis=0)


def _totals(rng: np.random.Generator, rows: int, columns: int) -> np.ndarray:
    return rng.exponential(size=(rows, columns)).cumsum(axis=0)


def _drifts(rng: np.random.Generator, rows: int, columns: int) -> np.ndarray:
    """Noise about a line and a season of 24 steps."""
    steps = np.arange(rows)[:, None]
    season = np.sin(2 * np.pi * (steps / 24 + rng.random(columns)))
    return rng.normal(size=(rows, columns)) + season + rng.normal(0, 3, columns) * steps / rows


def _graph(table: pd.DataFrame) -> andrey_core.Result:
    """The result without its table, which need not travel back."""
    return attrs.evolve(andrey_core.discover(table), table=None)

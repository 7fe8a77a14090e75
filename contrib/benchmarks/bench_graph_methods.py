"""Every graph method on the same tables."""

import warnings
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from andrey_bench.mechanisms import FAMILIES
from andrey_bench.simulation import Simulation, simulate
from harness import Markdown, Settings

import andrey_core
from andrey_core.metrics import compare

METHODS: dict[str, Any] = {
    "`likelihood`": "likelihood",
    "`score_matching`": "score_matching",
    "`likelihood` order, `cam`": {
        "use": "order_and_prune",
        "orderer": "likelihood",
        "pruner": "cam",
    },
    "`score_jacobian`, `likelihood` pruning": {
        "use": "order_and_prune",
        "orderer": "score_jacobian",
        "pruner": "likelihood",
    },
}
CASES: dict[str, dict[str, Any]] = {f"`{family}`": {"family": family} for family in FAMILIES} | {
    "`mixed`, 30% of columns text": {"family": "mixed", "text": 0.3},
    "`mixed`, 10% of cells empty": {"family": "mixed", "empty": 0.1},
}


def run(settings: Settings) -> Iterator[Markdown]:
    rows, columns = settings.size((1000, 20), (200, 4))
    seeds = settings.seeds(10)
    lines = []
    for name, case in CASES.items():
        draws = [simulate(**case, rows=rows, columns=columns, seed=seed) for seed in seeds]
        lines.append([name, *(_cell(method, draws) for method in METHODS.values())])
    title = f"SHD (F1): means of {len(seeds)} tables of {rows:,} x {columns}, with {columns} edges"
    yield Markdown(title, ["Table", *METHODS], lines)

    lines = [
        [name, *(_cell(method, [known]) for method in METHODS.values())]
        for name, known in settings.public_graphs()
    ]
    if lines:
        yield Markdown("SHD (F1) on public tables", ["Table", *METHODS], lines)


def _cell(method: Any, draws: Sequence[Simulation]) -> str:
    figures = []
    for table, true in draws:
        try:
            with warnings.catch_warnings(action="ignore", category=andrey_core.DataWarning):
                result = andrey_core.discover(table, method=method)
        except andrey_core.DataError:
            return "refused"
        scores = compare(result.structure.oriented_edges(), true)
        figures.append([scores.shd, scores.f1])
    return "{:.1f} ({:.2f})".format(*np.mean(figures, axis=0))

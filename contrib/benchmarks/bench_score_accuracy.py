"""Where SCORE's order is right, where it is chance, and what more rows do for it."""

from collections.abc import Iterator, Sequence

import numpy as np
from andrey_bench.simulation import Simulation, simulate
from harness import Markdown, Settings

import andrey_core
from andrey_core.metrics import compare

# Family, rows, columns, edges.
CASES = [
    ("smooth", 1000, 10, 10),
    ("smooth", 1000, 20, 20),
    ("smooth", 1000, 20, 80),
    ("smooth", 1000, 50, 50),
    *((family, 1000, 20, 20) for family in ("joint-smooth", "location-scale", "mixed")),
    *((family, 1000, 20, 20) for family in ("log-normal", "nearly-linear", "linear")),
    *((family, 10_000, 10, 10) for family in ("smooth", "nearly-linear", "linear")),
]
HEADER = ["Table", "Rows x columns", "Edges", "Exact: forward", "SHD", "Low-rank: forward", "SHD"]
LOW_RANK = {"use": "order_and_prune", "orderer": {"use": "score_jacobian", "exact_rows": 0}}


def run(settings: Settings) -> Iterator[Markdown]:
    lines = []
    for family, rows, columns, edges in settings.size(CASES, [("smooth", 200, 4, 3)]):
        draws = [
            simulate(family, rows=rows, columns=columns, edges=edges, seed=seed)
            for seed in settings.seeds(10)
        ]
        lines.append(_line(f"`{family}`", draws))
    lines += [_line(name, [known]) for name, known in settings.public_graphs()]
    yield Markdown(
        "SCORE, exact and low-rank; simulated rows are means of 10 tables", HEADER, lines
    )


def _line(name: str, draws: Sequence[Simulation]) -> list[object]:
    table, true = draws[0]
    small = len(table) <= andrey_core.build("orderer", "score_jacobian").exact_rows
    exact = _cells("score_matching", draws) if small else ["", ""]
    return [name, "{:,} x {}".format(*table.shape), len(true), *exact, *_cells(LOW_RANK, draws)]


def _cells(method: object, draws: Sequence[Simulation]) -> list[str]:
    """The share of true edges that run forward in the order, and the SHD after pruning."""
    forward, distances = [], []
    for table, true in draws:
        result = andrey_core.discover(table, method=method)
        order = list(table.columns[list(result.ordering)])
        forward += [order.index(cause) < order.index(effect) for cause, effect in true]
        distances.append(compare(result.structure.oriented_edges(), true).shd)
    return [f"{np.mean(forward):.0%}", f"{np.mean(distances):.1f}"]

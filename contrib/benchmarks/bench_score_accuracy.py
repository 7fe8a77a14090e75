"""Where SCORE's order is right, where it is chance, and what more rows do for it."""

from collections.abc import Iterable, Iterator

import numpy as np
from andrey_bench.simulation import Simulation, simulate
from harness import Markdown, Settings

import andrey_core
from andrey_core.metrics import compare

# Family, rows, columns, edges.
CASES = [
    ("smooth", 1000, 10, 10),
    ("smooth", 10_000, 10, 10),
    ("smooth", 100_000, 10, 10),
    ("smooth", 1000, 20, 20),
    ("smooth", 1000, 20, 80),
    ("smooth", 1000, 50, 50),
    ("joint-smooth", 1000, 10, 10),
    ("location-scale", 1000, 10, 10),
    ("mixed", 1000, 10, 10),
    ("log-normal", 1000, 10, 10),
    ("nearly-linear", 1000, 10, 10),
    ("nearly-linear", 10_000, 10, 10),
    ("linear", 1000, 10, 10),
]
HEADER = ["Table", "Rows x columns", "Edges", "Forward in the order", "SHD", "F1"]


def run(settings: Settings) -> Iterator[Markdown]:
    lines = []
    for family, rows, columns, edges in settings.size(CASES, [("smooth", 200, 4, 3)]):
        draws = (
            simulate(family, rows=rows, columns=columns, edges=edges, seed=seed)
            for seed in settings.seeds(10)
        )
        lines.append(_line(f"`{family}`", draws))
    lines += [_line(name, [known]) for name, known in settings.public_graphs()]
    yield Markdown("score_matching; simulated rows are means of 10 tables", HEADER, lines)


def _line(name: str, draws: Iterable[Simulation]) -> list[object]:
    figures = []
    for table, true in draws:
        result = andrey_core.score_matching(table)
        order = list(table.columns[list(result.ordering)])
        forward = np.mean([order.index(cause) < order.index(effect) for cause, effect in true])
        scores = compare(result.structure.oriented_edges(), true)
        figures.append([forward, scores.shd, scores.f1])
    forward, shd, f1 = np.mean(figures, axis=0)
    return [name, "{:,} x {}".format(*table.shape), len(true), f"{forward:.0%}", f"{shd:.1f}", f1]

"""The default method's time and memory, and its time beside andrey's DirectLiNGAM if installed."""

from collections.abc import Iterator
from importlib import import_module
from importlib.util import find_spec

from andrey_bench.simulation import simulate
from harness import Markdown, Settings, measure

import andrey_core
from andrey_core.metrics import compare

# Rows, columns, edges, share of empty cells.
SIZES = [
    (1000, 20, 20, 0),
    (1000, 20, 60, 0),
    (10_000, 20, 20, 0),
    (100_000, 20, 20, 0),
    (1_000_000, 20, 20, 0),
    (2000, 100, 100, 0),
    (2000, 1000, 1000, 0),
    (40_000, 40, 40, 0.1),
]


def run(settings: Settings) -> Iterator[Markdown]:
    lines = []
    for rows, columns, edges, empty in settings.size(SIZES, [(200, 4, 4, 0.1)]):
        table, true = simulate(
            rows=rows, columns=columns, edges=edges, empty=empty, seed=settings.seed
        )
        seconds, peak, found = measure(_edges, table)
        size = f"{rows:,} x {columns:,}" + f", {empty:.0%} empty" * bool(empty)
        lines.append([size, edges, seconds, peak, compare(found, true).f1])
    yield Markdown("likelihood", ["Rows x columns", "Edges", "Seconds", "Peak GiB", "F1"], lines)

    if find_spec("andrey") and not settings.quick:
        values = simulate("linear", rows=2000, columns=100, seed=settings.seed).table.to_numpy()
        ours, theirs = (measure(fit, values).seconds for fit in (_edges, _direct_lingam))
        header = ["Table", "likelihood, s", "DirectLiNGAM, s", "Ratio"]
        yield Markdown(
            "Beside andrey", header, [["linear, 2,000 x 100", ours, theirs, theirs / ours]]
        )


def _edges(table: object) -> list:
    return andrey_core.discover(table).structure.oriented_edges()


def _direct_lingam(values: object) -> None:
    import_module("andrey").direct_lingam(values)

"""How many edges CAM's pruning keeps among independent columns, as rows grow scarce."""

from collections.abc import Iterator

import numpy as np
from andrey_bench.simulation import simulate
from harness import Markdown, Settings

import andrey_core

ALPHA = 0.001


def run(settings: Settings) -> Iterator[Markdown]:
    columns, lines = settings.size(40, 5), []
    for rows in (2 * columns, 3 * columns, 5 * columns, 10 * columns):
        draws = (
            simulate("smooth", rows=rows, columns=columns, edges=0, seed=seed).table
            for seed in settings.seeds(10)
        )
        counts = [len(andrey_core.score_matching(table, alpha=ALPHA).edges) for table in draws]
        lines.append([rows, f"{np.mean(counts):.1f}"])
    expected = ALPHA * columns * (columns - 1) / 2
    title = f"{columns} independent columns, where an exact test would keep {expected:.1f} edges"
    yield Markdown(title, ["Rows", "False edges"], lines)

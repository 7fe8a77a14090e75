"""SCORE's time and memory, and its pruning beside R's mgcv where that is installed."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
from andrey_bench.simulation import simulate
from harness import Markdown, Settings, measure

import andrey_core
from andrey_core.metrics import compare

SIZES = [(1000, 10), (1000, 20), (1000, 50), (3000, 10), (10_000, 10), (100_000, 10), (10**6, 10)]


def run(settings: Settings) -> Iterator[Markdown]:
    rows = []
    for size in settings.size(SIZES, [(200, 4), (3500, 3)]):
        table = simulate("smooth", rows=size[0], columns=size[1], seed=settings.seed).table
        seconds, peak, result = measure(
            andrey_core.score_matching, table, repeats=3 if size[0] <= 1000 else 1
        )
        rows.append(["{:,} x {}".format(*size), result.metadata["stein"], seconds, peak])
    yield Markdown("score_matching", ["Rows x columns", "Estimate", "Seconds", "Peak GiB"], rows)

    if shutil.which("Rscript") and not settings.quick:
        header = ["1,000 rows x", "Whole fit, s", "mgcv's pruning, s", "Ratio", "Edges", "Differ"]
        rows = [_beside_mgcv(columns, settings.seed) for columns in (10, 20, 50)]
        yield Markdown("score_matching beside mgcv, one thread each", header, rows)


def _beside_mgcv(columns: int, seed: int) -> list[float]:
    table = simulate("smooth", columns=columns, seed=seed).table
    ours, _, result = measure(andrey_core.score_matching, table, repeats=3)
    theirs, edges = _mgcv_pruning(table.iloc[:, list(result.ordering)])
    differing = compare(result.structure.oriented_edges(), edges).shd
    return [columns, ours, theirs, round(theirs / ours), len(edges), differing]


def _mgcv_pruning(ordered: pd.DataFrame) -> tuple[float, list[list[str]]]:
    printed = subprocess.check_output(
        ["Rscript", Path(__file__).with_name("pruning.R")],
        input=ordered.to_csv(index=False),
        text=True,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
    )
    *edges, seconds = printed.splitlines()
    return float(seconds), [edge.split() for edge in edges]

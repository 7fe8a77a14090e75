"""The time and memory that diagnostics, a picture and a report add to a fit."""

import time
from collections.abc import Iterator
from itertools import pairwise

import pandas as pd
from andrey_bench.simulation import simulate
from harness import Markdown, Settings, measure

import andrey_core

SIZES = [(1000, 30), (1_000_000, 20), (2000, 1000)]


def run(settings: Settings) -> Iterator[Markdown]:
    lines = []
    for rows, columns in settings.size(SIZES, [(200, 4)]):
        table = simulate(rows=rows, columns=columns, seed=settings.seed).table
        whole = measure(_fit_and_show, table)
        lines.append([f"{rows:,} x {columns:,}", *whole.value, whole.peak_gib])
    header = ["Rows x columns", "Diagnostics, s", "PNG, s", "Report, s", "Peak with the fit, GiB"]
    yield Markdown("After the default method", header, lines)


def _fit_and_show(table: pd.DataFrame) -> list[float]:
    result = andrey_core.discover(table)
    times = [time.perf_counter()]
    result = result.diagnose()
    times.append(time.perf_counter())
    for extension in ("png", "html"):
        andrey_core.build("exporter", extension).export(result)
        times.append(time.perf_counter())
    return [after - before for before, after in pairwise(times)]

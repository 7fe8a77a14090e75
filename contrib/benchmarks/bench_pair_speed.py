"""Time and memory of HSIC and of each pair method, as rows grow."""

from collections.abc import Iterator

import numpy as np
from bench_pair_methods import METHODS
from harness import Markdown, Measurement, Settings, measure
from pair_families import location_scale

import andrey_core


def run(settings: Settings) -> Iterator[Markdown]:
    sizes = settings.size([1000, 10_000, 100_000, 1_000_000], [200])
    header = [*(f"{rows:,} rows, ms" for rows in sizes), f"Peak GiB at {sizes[-1]:,}"]
    rng = np.random.default_rng(settings.seed)

    test = andrey_core.build("independence_test", "hsic_gamma").test
    laws = {"Gaussian": rng.normal, "Cauchy": rng.standard_cauchy, "Poisson": rng.poisson}
    lines = [
        _line(name, [measure(test, *law(size=(2, rows)), repeats=3) for rows in sizes])
        for name, law in laws.items()
    ]
    yield Markdown("hsic_gamma", ["Columns", *header], lines)

    pair = np.column_stack(location_scale(rng, sizes[-1]))
    lines = [
        _line(
            name,
            [measure(andrey_core.direction, pair[:rows], method=spec, repeats=2) for rows in sizes],
        )
        for name, spec in METHODS.items()
    ]
    yield Markdown("direction, on a location-scale pair", ["Method", *header], lines)


def _line(name: str, runs: list[Measurement]) -> list[object]:
    return [name, *(round(1000 * each.seconds) for each in runs), runs[-1].peak_gib]

"""Linear pairs, law by law, and pairs on which naming any direction is a mistake."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from bench_pair_methods import METHODS, cell, simulated
from harness import Markdown, Settings
from pair_families import unit

Density = Callable[[np.random.Generator, int], np.ndarray]
LAWS: dict[str, Density] = {
    "Gaussian": lambda rng, rows: rng.normal(size=rows),
    "Gumbel": lambda rng, rows: rng.gumbel(size=rows),
    "Laplace": lambda rng, rows: rng.laplace(size=rows),
    "Uniform": lambda rng, rows: rng.uniform(size=rows),
    "Student's t, 3 degrees": lambda rng, rows: rng.standard_t(3, rows),
}


def linear(law: Density, slope: float, rng: np.random.Generator, rows: int) -> list[np.ndarray]:
    cause = unit(law(rng, rows))
    return [cause, slope * cause + unit(law(rng, rows))]


def two_readings(rng: np.random.Generator, rows: int) -> list[np.ndarray]:
    hidden = unit(rng.gumbel(size=rows))
    return [hidden + spread * rng.normal(size=rows) for spread in rng.uniform(0.3, 1, 2)]


def run(settings: Settings) -> Iterator[Markdown]:
    rows, seeds = settings.size(1000, 100), settings.seeds(100)
    cases = {name: partial(linear, law, 0.8) for name, law in LAWS.items()} | {
        "Independent Gumbel columns": partial(linear, LAWS["Gumbel"], 0),
        "Two noisy readings of one Gumbel variable": two_readings,
    }
    lines = [
        [name, *(cell(method, simulated(case, rows, seeds)) for method in METHODS.values())]
        for name, case in cases.items()
    ]
    title = (
        f"Slope 0.8, {len(seeds)} pairs of {rows:,} rows: % that lean from the first column "
        "(% named that way / the other way)"
    )
    yield Markdown(title, ["Cause and noise", *METHODS], lines)

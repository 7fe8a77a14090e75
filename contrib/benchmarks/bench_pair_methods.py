"""Every pair method on the same pairs."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pair_families
import pandas as pd
from harness import Markdown, Settings

import andrey_core

METHODS: dict[str, Any] = {
    "`pair_likelihood`": "pair_likelihood",
    "`loci`": "loci",
    "`loci`, likelihood": {"use": "loci", "criterion": "likelihood"},
    "`nnsem`": "nnsem",
    "`esa_2scm`": "esa_2scm",
    "`scm_selector`": "scm_selector",
}
# Rows of cause and effect, and the pair's weight.
Pair = tuple[np.ndarray, float]


def run(settings: Settings) -> Iterator[Markdown]:
    legend = "% that lean the right way (% named rightly / wrongly)"
    rows, seeds = settings.size(1000, 100), settings.seeds(50)
    for title, families in [("Tuning", pair_families.TUNING), ("Held-out", pair_families.HELD_OUT)]:
        sets = ((each.__name__, simulated(each, rows, seeds)) for each in families)
        yield _table(f"{title} families, {len(seeds)} pairs of {rows:,} rows: {legend}", sets)
    if settings.data:
        yield _table(f"Public sets (see README.md for their authors): {legend}", public(settings))


def simulated(family: Any, rows: int, seeds: range) -> list[Pair]:
    return [(np.column_stack(family(np.random.default_rng(seed), rows)), 1.0) for seed in seeds]


def public(settings: Settings) -> Iterator[tuple[str, list[Pair]]]:
    for path in sorted(settings.data.glob("pairs/*.csv.gz")) if settings.data else ():
        pairs = [
            (rows[["cause", "effect"]].to_numpy(), rows["weight"].iloc[0])
            for _, rows in pd.read_csv(path).groupby("pair")
        ]
        yield path.name.removesuffix(".csv.gz"), settings.size(pairs, pairs[:1])


def _table(title: str, sets: Iterable[tuple[str, list[Pair]]]) -> Markdown:
    lines = [[name, *(cell(method, pairs) for method in METHODS.values())] for name, pairs in sets]
    return Markdown(title, ["Pairs", *METHODS], lines)


def cell(method: Any, pairs: Sequence[Pair]) -> str:
    outcomes = []
    for number, (pair, _) in enumerate(pairs):
        # Every other pair is swapped, so that a bias towards the first column earns nothing.
        swapped = number % 2
        with warnings.catch_warnings(action="ignore", category=andrey_core.DataWarning):
            found = andrey_core.direction(pair[:, ::-1] if swapped else pair, method=method)
        right = found.metadata["leaning"] == ("backward" if swapped else "forward")
        named = found.metadata["verdict"] == "directed"
        outcomes.append([right, named and right, named and not right])
    shares = np.average(outcomes, axis=0, weights=[weight for _, weight in pairs])
    return "{:.0f} ({:.0f} / {:.0f})".format(*100 * shares)

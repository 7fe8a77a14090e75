"""How often an effect's 95% interval holds the truth, with the order stated and with it found."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from effect_studies import STUDIES
from harness import Markdown, Settings

import andrey_core
from andrey_core.effects import Contrast

COLUMNS = 8


def run(settings: Settings) -> Iterator[Markdown]:
    sizes, lines = settings.size((200, 2000), (200,)), []
    for name, make in STUDIES.items():
        lines.append([name])
        for rows in sizes:
            pairs = []
            for seed in settings.seeds(100):
                table, truth, stated = make(rows, np.random.default_rng(seed))
                before = table.columns.drop(["x", "y"])
                found = andrey_core.effect(table, "x", "y", before=before, **stated)
                pairs += zip(found.contrasts, truth, strict=True)
            lines[-1] += _summary(pairs)[:3]
    header = [f"{what}, {rows:,} rows" for rows in sizes for what in ("Held", "Width", "No number")]
    yield Markdown("Told what came first, over 100 tables", ["Study", *header], lines)

    lines = []
    for noise in ("gumbel", "normal"):
        pairs = [_in_a_graph(noise, settings.size(2000, 200), seed) for seed in settings.seeds(100)]
        lines.append([noise.title(), *_summary(pairs)])
    header = ["Noise", "Held", "Width", "No number", "One number", "Of those, held"]
    yield Markdown(f"Told nothing, over 100 linear graphs of {COLUMNS} columns", header, lines)


def _in_a_graph(noise: str, rows: int, seed: int) -> tuple[Contrast, float]:
    """The answer and the truth for a random column and a later one."""
    rng, shape = np.random.default_rng(seed), (COLUMNS, COLUMNS)
    weights = rng.uniform(0.4, 1, shape) * rng.choice([-1, 1], shape) * (rng.random(shape) < 0.35)
    totals = np.linalg.inv(np.eye(COLUMNS) - np.triu(weights, 1))
    table = pd.DataFrame(getattr(rng, noise)(size=(rows, COLUMNS)) @ totals).add_prefix("v")
    cause, outcome = np.sort(rng.choice(COLUMNS, 2, replace=False))
    found = andrey_core.effect(table[rng.permutation(table.columns)], f"v{cause}", f"v{outcome}")
    return found.contrasts[0], totals[cause, outcome]


def _summary(pairs: list[tuple[Contrast, float]]) -> list[str]:
    numbers = [(each.estimate, each.low, each.high, truth) for each, truth in pairs]
    table = pd.DataFrame(numbers, columns=["estimate", "low", "high", "truth"], dtype=float)
    held, single = table.truth.between(table.low, table.high), table.estimate.notna()
    return [
        f"{held[table.low.notna()].mean():.0%}",
        f"{(table.high - table.low).median():.2f}",
        f"{table.low.isna().mean():.0%}",
        f"{single.mean():.0%}",
        f"{held[single].mean():.0%}",
    ]

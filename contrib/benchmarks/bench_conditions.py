"""The default on tables with experiments in them."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from andrey_bench.simulation import simulate
from harness import Markdown, Settings

import andrey_core
from andrey_core.metrics import compare

# Each public set's control, and whether its targets are given to the method.
PUBLIC = {"light-tunnel-conditions": ("reference", False), "sachs-conditions": ("cd3_cd28", True)}


def run(settings: Settings) -> Iterator[Markdown]:
    size = settings.size(
        {"rows": 2100, "columns": 12, "edges": 18, "conditions": 6},
        {"rows": 300, "columns": 4, "conditions": 2},
    )
    lines = []
    for family in ("linear-gaussian", "mixed"):
        figures = []
        for made in (simulate(family, **size, seed=seed) for seed in settings.seeds(10)):
            pooled = andrey_core.discover(made.table.drop(columns=made.design["condition"]))
            blind = andrey_core.discover(made.table, **made.design)
            told = andrey_core.discover(made.table, **made.design, targets=made.targets)
            scores = [compare(each, made.truth) for each in (pooled, blind, told)]
            figures.append([*(each.shd for each in scores), scores[1].target_f1])
        lines.append([f"`{family}`", *np.mean(figures, axis=0).tolist()])
    header = ["Table", "SHD, pooled", "Targets unknown", "Targets given", "F1 of the targets found"]
    yield Markdown("Simulated experiments", header, lines)
    if settings.data:
        header = ["Table", "F1 of the arrows", "Conditions whose target ranks first"]
        yield Markdown("Public experiments", header, [_public(settings, name) for name in PUBLIC])


def _public(settings: Settings, name: str) -> list:
    folder, (control, told) = settings.data / "graphs" / name, PUBLIC[name]
    targets = pd.read_csv(folder / "targets.csv").groupby("condition").target.agg(list).to_dict()
    result = andrey_core.discover(
        pd.read_csv(folder / "data.csv.gz"),
        condition="condition",
        control=control,
        targets=targets if told else None,
    )
    first = result.changes.groupby("condition").column.first()
    right = sum(first.get(condition) in columns for condition, columns in targets.items())
    true = pd.read_csv(folder / "edges.csv").to_numpy().tolist()
    return [name, compare(result.structure.oriented_edges(), true).f1, f"{right} of {len(targets)}"]

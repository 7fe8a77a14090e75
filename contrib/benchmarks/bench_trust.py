"""How often steady arrows are true, and how often the diagnostics raise a doubt."""

from collections.abc import Iterator
from typing import Any

import networkx
import numpy as np
from andrey_bench.simulation import Simulation, simulate
from harness import Markdown, Settings

import andrey_core
from andrey_core.graph import Edge

STEADY = 0.95
MODELS: dict[str, dict[str, Any]] = {
    "`linear`": {"family": "linear"},
    "`linear-gaussian`": {"family": "linear-gaussian"},
    "`mixed`": {"family": "mixed"},
    "`mixed`, with text and empty cells": {"family": "mixed", "text": 0.3, "empty": 0.1},
}


def run(settings: Settings) -> Iterator[Markdown]:
    size = settings.size({"rows": 1000, "columns": 10}, {"rows": 150, "columns": 4, "edges": 5})
    steady, doubts = [], []
    for name, model in MODELS.items():
        draws = [simulate(**model, **size, seed=seed) for seed in settings.seeds(40)]
        right = [each for draw in draws[:3] for each in _steady(draw, settings.size(40, 2))]
        steady.append([name, sum(len(draw.edges) for draw in draws[:3]), len(right), sum(right)])
        hidden = [each for each in map(_with_hidden_cause, draws) if each]
        refitted = [andrey_core.discover(each.table).diagnose() for each in hidden]
        cases = map(_on_true_graph, draws), map(_on_true_graph, hidden), refitted
        doubts.append([name, *(f"{np.mean(list(map(_doubted, case))):.0%}" for case in cases)])
    header = ["Table", "True edges", "Steady arrows", "Of those, true"]
    yield Markdown(f"Arrows in {STEADY:.0%} of 40 subsamples, over 3 tables", header, steady)
    header = ["Table", "True graph", "A cause hidden", "A cause hidden, graph found"]
    yield Markdown("Share of 40 tables in which the diagnostics raise a doubt", header, doubts)


def _steady(draw: Simulation, n_subsamples: int) -> list[bool]:
    shares = andrey_core.stability(draw.table, n_subsamples=n_subsamples).arrow_shares() or {}
    return [arrow in draw.edges for arrow, share in shares.items() if share >= STEADY]


def _with_hidden_cause(draw: Simulation) -> Simulation | None:
    """The table without its column with the most effects, if that has at least two."""
    hidden, effects = max(networkx.DiGraph(draw.edges).out_degree, key=lambda each: each[1])
    edges = [edge for edge in draw.edges if hidden not in edge]
    return Simulation(draw.table.drop(columns=hidden), edges) if effects > 1 else None


def _on_true_graph(draw: Simulation) -> andrey_core.Result:
    table = andrey_core.Table.from_data(draw.table)
    edges = [Edge(*map(table.labels.index, ends), 0.5) for ends in draw.edges]
    graph = networkx.DiGraph((edge.cause, edge.effect) for edge in edges)
    graph.add_nodes_from(range(table.shape[1]))
    return andrey_core.Result.of(table, edges, networkx.topological_sort(graph), {}).diagnose(table)


def _doubted(result: andrey_core.Result) -> bool:
    return any(column["doubts"] for column in result.metadata["diagnostics"]["columns"])

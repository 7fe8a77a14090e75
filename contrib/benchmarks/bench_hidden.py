"""How well the default finds hidden causes, how often it invents one, and what traits cost."""

import time
from collections.abc import Iterator
from typing import Any

import numpy as np
from andrey_bench.simulation import simulate
from harness import Markdown, Settings

import andrey_core
from andrey_core.metrics import compare

HIDDEN: dict[str, dict[str, Any]] = {
    "`linear`, two of 5 columns": {"family": "linear", "hidden": 2, "group": 5},
    "`mixed`, two of 5 columns": {"family": "mixed", "hidden": 2, "group": 5},
    "`mixed`, two of 4 columns": {"family": "mixed", "hidden": 2, "group": 4},
    "`mixed`, two of 3 columns": {"family": "mixed", "hidden": 2, "group": 3},
    "`mixed`, three pairs": {"family": "mixed", "hidden": 3, "group": 2},
    "`linear-gaussian`, three pairs": {"family": "linear-gaussian", "hidden": 3, "group": 2},
}
NOTHING_HIDDEN = [("linear-gaussian", 1.5), ("mixed", 1), ("mixed", 3)]


def run(settings: Settings) -> Iterator[Markdown]:
    yield _recovery(settings)
    yield _inventions(settings)
    yield _questionnaires(settings)


def _recovery(settings: Settings) -> Markdown:
    size = settings.size({"rows": 2000, "columns": 15}, {"rows": 100, "columns": 10, "edges": 2})
    rows = []
    for name, model in list(HIDDEN.items())[: settings.size(None, 1)]:
        scores = []
        for seed in settings.seeds(5):
            made = simulate(**model, **size, seed=seed)
            result = andrey_core.discover(made.table)
            found, true = (
                set(zip(result.edges.cause, result.edges.effect, strict=True)),
                set(made.edges),
            )
            right = len(found & true)
            shared = compare(result, made.truth).hidden_f1
            scores.append([shared, right / max(len(found), 1), right / len(true)])
        rows.append([name, *np.mean(scores, axis=0).tolist()])
    header = ["Hidden causes", "F1 of who shares one", "Precision of arrows", "Recall of arrows"]
    return Markdown("Hidden causes among 15 columns of 2,000 rows", header, rows)


def _inventions(settings: Settings) -> Markdown:
    length, columns = settings.size((1000, 20), (100, 7))
    rows = []
    for family, density in NOTHING_HIDDEN[: settings.size(None, 1)]:
        size = {"rows": length, "columns": columns, "edges": round(density * columns)}
        tables = [simulate(family, **size, seed=seed).table for seed in settings.seeds(5)]
        false = sum(len(andrey_core.discover(table).hidden) for table in tables)
        rows.append([f"`{family}`, {size['edges']} edges", len(tables), false])
    return Markdown("Nothing hidden", ["Graph", "Tables", "Hidden causes claimed"], rows)


def _questionnaires(settings: Settings) -> Markdown:
    rows = []
    for items in settings.size([20, 40], [5]):
        size = {"rows": settings.size(1000, 200), "columns": items}
        # The first call pays for imports.
        andrey_core.discover(simulate("questionnaire", **size).table)
        scores = []
        for seed in settings.seeds(5):
            made = simulate("questionnaire", **size, seed=seed)
            result, seconds = _timed(made.table)
            sparse = _timed(simulate("mixed", **size, seed=seed).table)[1]
            scores.append(
                [compare(result, made.truth).hidden_f1, len(result.edges), seconds, sparse]
            )
        shared, edges, seconds, sparse = np.mean(scores, axis=0).tolist()
        rows.append([items, shared, edges, seconds, seconds / sparse])
    header = ["Items", "F1 of who shares one", "Edges", "CPU seconds", "Over a sparse table's"]
    return Markdown("1,000 answers, with a trait for every five items", header, rows)


def _timed(table: Any) -> tuple[andrey_core.Result, float]:
    start = time.process_time()
    return andrey_core.discover(table), time.process_time() - start

"""From arranged rows to the edges among the table's columns that vary from row to row."""

from typing import NamedTuple

import attrs
import numpy as np

from andrey_core.edge import Edge, HiddenCause
from andrey_core.knowledge import Constraints
from andrey_core.numerics import Ints
from andrey_core.requirements import require_memory
from andrey_core.sections import Change
from andrey_core.table import Table
from andrey_likelihood.conditions import Conditions
from andrey_likelihood.learn import Finding, learn
from andrey_likelihood.rows.arrange import Arrangement
from andrey_likelihood.rows.echoes import without_echoes
from andrey_likelihood.rows.posing import pose
from andrey_likelihood.search.graph import SEARCH_ROWS

# Measured: a cell's features, and its share of the design matrices.
BYTES_A_CELL = 500
# The cap on cells counts at least this many columns, since a fit's own cost grows with the rows.
LEAST_COLUMNS = 10


class Settings(NamedTuple):
    tolerance: float = 0.05
    max_cells: int = 2_000_000
    workers: int | None = None
    max_lag: int | None = None


class Solution(NamedTuple):
    """``edges`` and ``hidden`` are by the table's indices, and the engine's own ``finding`` by
    places in ``columns``. ``rows_left_out`` counts those beyond ``max_cells``."""

    columns: Ints
    edges: list[Edge]
    hidden: list[HiddenCause]
    changes: list[Change]
    finding: Finding | None = None
    rows_left_out: int = 0


def solve(
    table: Table, arranged: Arrangement, knowledge: Constraints, seed: int, settings: Settings
) -> Solution:
    """In a series a required edge may be at any lag, and is put within the step if none shows."""
    if not arranged.lagged:
        return _learn(table, arranged, knowledge, seed, settings)
    varying = np.isin(np.arange(table.shape[1]), arranged.columns)
    wanted = knowledge.required & varying & varying[:, None]
    forced = np.zeros_like(wanted)
    while True:
        solution = _learn(table, arranged, attrs.evolve(knowledge, required=forced), seed, settings)
        lacking = wanted & ~forced
        for edge in solution.edges:
            lacking[edge.cause, edge.effect] = False
        if not lacking.any():
            return solution
        forced = forced | lacking


def _learn(
    table: Table, arranged: Arrangement, knowledge: Constraints, seed: int, settings: Settings
) -> Solution:
    conditions, width = Conditions.of(table), len(arranged.columns) + len(arranged.lagged)
    if not len(arranged.columns) or width + bool(conditions) < 2:
        return Solution(arranged.columns, [], [], [])
    most = max(settings.max_cells // max(width, LEAST_COLUMNS), 2 * SEARCH_ROWS)
    rows = min(len(arranged.rows), most)
    require_memory(BYTES_A_CELL * rows * width, "likelihood")
    posed = pose(table, arranged, knowledge, rows, seed)
    problem = attrs.evolve(posed.problem, workers=settings.workers)
    if conditions:
        codes = table.values[posed.rows, conditions.column]
        problem = conditions.added_to(problem, codes, posed.columns)
    finding = learn(problem, settings.tolerance)
    changes = conditions.changes(problem, finding.edges, posed.columns) if conditions else []
    edges = without_echoes(posed.in_table(finding.edges), arranged, knowledge, settings.tolerance)
    hidden = [
        attrs.evolve(each, effects=posed.columns[list(each.effects)]) for each in finding.hidden
    ]
    return Solution(posed.columns, edges, hidden, changes, finding, len(arranged.rows) - rows)

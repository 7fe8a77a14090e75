"""From a cleaned table to its graph: the problems within units, and then the one between them."""

from collections.abc import Callable
from typing import NamedTuple

import attrs
import numpy as np
from andrey_models.usable import unusable

from andrey_core.design import Design
from andrey_core.edge import Edge, HiddenCause
from andrey_core.errors import KnowledgeError
from andrey_core.knowledge import Constraints, topological_order
from andrey_core.numerics import Ints
from andrey_core.parts import Problem, Settings, Solution
from andrey_core.protocols import Cleaned
from andrey_core.requirements import require_memory
from andrey_core.result import Result
from andrey_core.sections import Change
from andrey_core.table import Table
from andrey_rows import reversal
from andrey_rows.account import account, copies_note, effort_notes, reasons
from andrey_rows.arrange import Arrangement, arrange
from andrey_rows.between_units import between_units
from andrey_rows.conditions import Conditions
from andrey_rows.posing import pose
from andrey_rows.timeline import unit_codes

Solve = Callable[[Problem], Solution]
# Measured: a cell's features, and its share of the design matrices.
BYTES_A_CELL = 500
# The cap on cells counts at least this many columns, since a fit's own cost grows with the rows,
# and leaves at least this many rows.
LEAST_COLUMNS_COUNTED, LEAST_ROWS_SAMPLED = 10, 6000


class _Within(NamedTuple):
    """What was found among the columns that vary from row to row, by the table's indices.

    ``rows_left_out`` counts those beyond ``max_cells``.
    """

    edges: list[Edge]
    hidden: list[HiddenCause]
    changes: list[Change]
    unfinished: list[int]
    rows_left_out: int = 0


def solve_table(
    cleaned: Cleaned, declared: Design, knowledge: Constraints, settings: Settings, solve: Solve
) -> Result:
    """The arguments are those of ``RowModel.pose``."""
    table, design, notes = cleaned.table, cleaned.table.design, list(cleaned.notes)
    if cleaned.copies.any() and not design.is_series and unit_codes(table, design) is None:
        table = table.take_rows(np.flatnonzero(~cleaned.copies))
        notes.append(copies_note(cleaned))
    left_out = {*cleaned.set_aside, *design.role_columns}
    usable = [at for at in range(table.shape[1]) if at not in left_out]
    arranged = arrange(table, design, usable, settings.max_lag, knowledge.needed)
    _check_stated_groups(table, knowledge, arranged.columns)
    within = _with_required_edges(table, arranged, knowledge, settings, solve)
    edges = within.edges
    if declared.time is None and design.time is True:
        false = reversal.timeless(
            table, [e for e in edges if not knowledge.required[e.cause, e.effect]]
        )
        if any(edge.strength > reversal.SORTED for edge in false):
            table = attrs.evolve(cleaned.table, design=attrs.evolve(design, time=False))
            found = solve_table(
                attrs.evolve(cleaned, table=table), declared, knowledge, settings, solve
            )
            return attrs.evolve(found, notes=[reversal.UNORDERED, *found.notes])
        edges = [edge for edge in edges if edge not in false]
        notes += [reversal.DROPPED] * bool(false)

    def solve_units(units: Table, known: Constraints) -> Result:
        as_it_is = Cleaned(units, unusable(units), np.zeros(units.shape[0], bool), [])
        return solve_table(as_it_is, units.design, known, settings, solve)

    between, changes = between_units(table, arranged, edges, knowledge, solve_units)
    conditions, precedes = Conditions.of(table), knowledge.precedes.copy()
    for edge in edges + between:
        precedes[edge.cause, edge.effect] |= not edge.lag
    notes += effort_notes(table, within.unfinished) + (conditions.notes if conditions else [])
    set_aside = cleaned.set_aside | reasons(arranged)
    sampled = within.rows_left_out
    return Result.of(
        table,
        edges + between,
        topological_order(precedes),
        {
            "rows_used": table.shape[0] - sampled if sampled else len(cleaned.copies),
            "set_aside": [],
        },
        kind="series" if design.is_series else "dag",
        set_aside={table.labels[at]: set_aside[at] for at in sorted(set_aside)},
        notes=account(table, declared, arranged) + notes,
        hidden=within.hidden,
        changes=within.changes if changes is None else changes,
        design=attrs.evolve(arranged.design, control=conditions.control if conditions else None),
    )


def _check_stated_groups(table: Table, knowledge: Constraints, columns: Ints) -> None:
    for column in {each for group in knowledge.hidden or () for each in group} - set(columns):
        raise KnowledgeError(
            f"The knowledge states a hidden cause of {table.labels[column]!r}, but that column is "
            "set aside, or does not vary within a unit. Remove it from that group."
        )


def _with_required_edges(
    table: Table, arranged: Arrangement, knowledge: Constraints, settings: Settings, solve: Solve
) -> _Within:
    """In a series a required edge may be at any lag, and is put within the step if none shows."""
    if not arranged.lagged:
        return _within(table, arranged, knowledge, settings, solve)
    varying = np.isin(np.arange(table.shape[1]), arranged.columns)
    wanted = knowledge.required & varying & varying[:, None]
    forced = np.zeros_like(wanted)
    while True:
        found = _within(table, arranged, attrs.evolve(knowledge, required=forced), settings, solve)
        lacking = wanted & ~forced
        for edge in found.edges:
            lacking[edge.cause, edge.effect] = False
        if not lacking.any():
            return found
        forced = forced | lacking


def _within(
    table: Table, arranged: Arrangement, knowledge: Constraints, settings: Settings, solve: Solve
) -> _Within:
    conditions, width = Conditions.of(table), len(arranged.columns) + len(arranged.lagged)
    if not len(arranged.columns) or width + bool(conditions) < 2:
        return _Within([], [], [], [])
    most = max(settings.max_cells // max(width, LEAST_COLUMNS_COUNTED), LEAST_ROWS_SAMPLED)
    rows = min(len(arranged.rows), most)
    require_memory(BYTES_A_CELL * rows * width, "likelihood")
    posed = pose(table, arranged, knowledge, rows, settings)
    problem, columns = posed.problem, posed.columns
    if conditions:
        problem = conditions.added_to(problem, table.values[posed.rows, conditions.column], columns)
    edges, hidden, unfinished = solve(problem)
    return _Within(
        posed.in_table(edges),
        [attrs.evolve(each, effects=columns[list(each.effects)]) for each in hidden],
        conditions.changes(problem, edges, columns) if conditions else [],
        columns[list(unfinished)].tolist(),
        len(arranged.rows) - rows,
    )

"""From a user's table to a result: clean it, pose the problem, learn, and name what was found."""

from typing import NamedTuple

import attrs
import numpy as np

from andrey_core.errors import KnowledgeError
from andrey_core.knowledge import Constraints, topological_order
from andrey_core.numerics import Ints
from andrey_core.numerics.layout import canonical_layout
from andrey_core.numerics.threads import one_blas_thread
from andrey_core.requirements import require_memory, require_rows
from andrey_core.result import Result
from andrey_core.table import Table
from andrey_likelihood.conditions import Conditions
from andrey_likelihood.learn import Finding, learn
from andrey_likelihood.prepare import Prepared, prepare
from andrey_likelihood.prepare.unusable import LEAST_ROWS
from andrey_likelihood.problem import Problem
from andrey_likelihood.search.graph import SEARCH_ROWS

# Measured: a cell's features, and its share of the design matrices.
BYTES_A_CELL = 500
# The cap on cells counts at least this many columns, since a fit's own cost grows with the rows.
LEAST_COLUMNS = 10


class Settings(NamedTuple):
    tolerance: float = 0.05
    max_cells: int = 2_000_000
    workers: int | None = None


class Discovery(NamedTuple):
    """The result, and the engine's own finding, whose columns are the table's ``columns``."""

    result: Result
    finding: Finding | None
    columns: Ints


def discover(table: Table, knowledge: Constraints, seed: int, settings: Settings) -> Discovery:
    require_rows(table.shape[0], LEAST_ROWS, "likelihood")
    with one_blas_thread():
        prepared = _prepared(table, knowledge)
        table, notes = prepared.table, list(prepared.notes)
        if prepared.copies.any():
            table = table.take_rows(np.flatnonzero(~prepared.copies))
            notes.append(prepared.copies_note)
        left_out = {*prepared.set_aside, *table.design.role_columns}
        columns = np.array([at for at in range(table.shape[1]) if at not in left_out], int)
        most = max(settings.max_cells // max(len(columns), LEAST_COLUMNS), 2 * SEARCH_ROWS)
        rows, conditions = min(table.shape[0], most), Conditions.of(table)
        finding, edges, changes = None, [], []
        if len(columns) + bool(conditions) > 1:
            require_memory(BYTES_A_CELL * rows * len(columns), "likelihood")
            problem, chosen, columns = _posed(table, knowledge, columns, rows, seed)
            problem = attrs.evolve(problem, workers=settings.workers)
            if conditions:
                codes = table.values[chosen, conditions.column]
                problem = conditions.added_to(problem, codes, columns)
            finding = learn(problem, settings.tolerance)
            edges = [
                attrs.evolve(edge, cause=columns[edge.cause], effect=columns[edge.effect])
                for edge in finding.edges
                if edge.cause < problem.size
            ]
            changes = conditions.changes(problem, finding.edges, columns) if conditions else []
            notes += _effort_notes(table, columns[finding.unfinished])
    precedes = knowledge.precedes.copy()
    for edge in edges:
        precedes[edge.cause, edge.effect] = True
    result = Result.of(
        table,
        edges,
        topological_order(precedes),
        {"rows_used": rows if rows < table.shape[0] else len(prepared.copies)},
        set_aside={table.labels[at]: reason for at, reason in prepared.set_aside.items()},
        notes=notes + (conditions.notes if conditions else []),
        changes=changes,
        design=attrs.evolve(table.design, control=conditions.control if conditions else None),
    )
    return Discovery(result, finding, columns)


def _prepared(table: Table, knowledge: Constraints) -> Prepared:
    needed = (knowledge.required | knowledge.required.T).sum(axis=0) > 0
    prepared = prepare(table, needed)
    for index, reason in prepared.set_aside.items():
        if needed[index]:
            raise KnowledgeError(
                f"The knowledge requires an edge at {table.labels[index]!r}, but that column "
                f"cannot take part. {reason} Remove that edge from the knowledge."
            )
    return prepared


def _posed(
    table: Table, knowledge: Constraints, usable: Ints, rows: int, seed: int
) -> tuple[Problem, Ints, Ints]:
    """The problem, in a seeded layout that rests on the data alone, and its rows and columns."""
    whole = len(usable) == table.shape[1]
    layout = canonical_layout(table.values if whole else table.values[:, usable])
    chosen = np.random.default_rng(seed).permutation(table.shape[0])[:rows]
    columns = usable[layout.columns]
    own = [table.columns[each] for each in columns]
    problem = Problem(
        values=layout.values[chosen],
        categories=np.array([each.kind == "category" and not each.ordered for each in own]),
        knowledge=knowledge.take(columns),
        seed=seed,
    )
    return problem, layout.rows[chosen], columns


def _effort_notes(table: Table, unfinished: Ints) -> list[str]:
    if not len(unfinished):
        return []
    names = [repr(table.labels[each]) for each in sorted(unfinished)]
    listed = ", ".join(names[:3]) + f" and {len(names) - 3:,} more" * (len(names) > 3)
    return [
        f"The search ran out of effort around {listed}, where many graphs fit about as well. A "
        "better one may exist; knowledge or fewer columns would narrow the choice."
    ]

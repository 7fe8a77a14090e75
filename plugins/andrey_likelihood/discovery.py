"""From a user's table to a result: clean it, pose the problem, learn, and name what was found."""

from typing import NamedTuple

import attrs
import numpy as np

from andrey_core.errors import KnowledgeError
from andrey_core.knowledge import Constraints, topological_order
from andrey_core.numerics import Bools, Ints
from andrey_core.numerics.threads import one_blas_thread
from andrey_core.requirements import require_rows
from andrey_core.result import Result
from andrey_core.table import Table
from andrey_core.timeline import is_series, unit_codes
from andrey_likelihood.conditions import Conditions
from andrey_likelihood.learn import Finding
from andrey_likelihood.prepare import Prepared, prepare
from andrey_likelihood.prepare.draft import Profile, listed
from andrey_likelihood.prepare.unusable import LEAST_ROWS, own_fault
from andrey_likelihood.rows import reversal
from andrey_likelihood.rows.account import account, reasons
from andrey_likelihood.rows.arrange import arrange
from andrey_likelihood.rows.decide import decide
from andrey_likelihood.rows.traits import between_units
from andrey_likelihood.solving import Settings, solve


class Discovery(NamedTuple):
    """The result, and the engine's own finding, whose columns are the table's ``columns``."""

    result: Result
    finding: Finding | None
    columns: Ints


def discover(
    table: Table,
    knowledge: Constraints,
    seed: int,
    settings: Settings,
    cleaned: Prepared | None = None,
) -> Discovery:
    require_rows(table.shape[0], LEAST_ROWS, "likelihood")
    needed = (knowledge.required | knowledge.required.T).sum(axis=0) > 0
    with one_blas_thread():
        # Of two columns, neither can be spared to name the time or the units.
        spared = np.flatnonzero(needed | (table.shape[1] == 2)).tolist()
        declared, design = table.design, decide(table, spared)
        prepared = cleaned or _prepared(attrs.evolve(table, design=design), needed)
        table, notes = attrs.evolve(prepared.table, design=design), list(prepared.notes)
        if prepared.copies.any() and not is_series(design) and unit_codes(table, design) is None:
            table = table.take_rows(np.flatnonzero(~prepared.copies))
            notes.append(prepared.copies_note)
        left_out = {*prepared.set_aside, *design.role_columns}
        usable = [at for at in range(table.shape[1]) if at not in left_out]
        arranged = arrange(table, design, usable, settings.max_lag, needed)
        _check_stated_groups(table, knowledge, arranged.columns)
        solution = solve(table, arranged, knowledge, seed, settings)
        if declared.time is None and design.time is True:
            found = [e for e in solution.edges if not knowledge.required[e.cause, e.effect]]
            false = reversal.timeless(table, found)
            if any(edge.strength > reversal.SORTED for edge in false):
                return _as_unordered(prepared, knowledge, seed, settings)
            solution = solution._replace(edges=[e for e in solution.edges if e not in false])
            notes += [reversal.DROPPED] * bool(false)

        def fit_units(units: Table, known: Constraints) -> Result:
            faults = {
                at: f"It {fault}."
                for at, (column, values) in enumerate(
                    zip(units.columns, units.values.T, strict=True)
                )
                if at not in units.design.role_columns
                and (fault := own_fault(column, Profile.of(values), len(values)))
            }
            as_it_is = Prepared(units, faults, np.zeros(units.shape[0], bool), [], [])
            return discover(units, known, seed, settings, as_it_is).result

        between, changes = between_units(table, arranged, solution.edges, knowledge, fit_units)
        edges = list(map(prepared.reconsidered, solution.edges + between))
    conditions, precedes = Conditions.of(table), knowledge.precedes.copy()
    for edge in edges:
        precedes[edge.cause, edge.effect] |= not edge.lag
    if solution.finding:
        notes += _effort_notes(table, solution.columns[solution.finding.unfinished])
    set_aside = prepared.set_aside | reasons(arranged)
    sampled = solution.rows_left_out
    rows_used = table.shape[0] - sampled if sampled else len(prepared.copies)
    result = Result.of(
        table,
        edges,
        topological_order(precedes),
        {"rows_used": rows_used, "set_aside": []},
        kind="series" if is_series(design) else "dag",
        set_aside={table.labels[at]: set_aside[at] for at in sorted(set_aside)},
        notes=account(table, declared, arranged) + notes + (conditions.notes if conditions else []),
        hidden=solution.hidden,
        changes=solution.changes if changes is None else changes,
        design=attrs.evolve(arranged.design, control=conditions.control if conditions else None),
    )
    return Discovery(result, solution.finding, solution.columns)


def _as_unordered(
    prepared: Prepared, knowledge: Constraints, seed: int, settings: Settings
) -> Discovery:
    design = attrs.evolve(prepared.table.design, time=False)
    found = discover(
        attrs.evolve(prepared.table, design=design), knowledge, seed, settings, prepared
    )
    notes = [reversal.UNORDERED, *found.result.notes]
    return found._replace(result=attrs.evolve(found.result, notes=notes))


def _prepared(table: Table, needed: Bools) -> Prepared:
    prepared = prepare(table, needed)
    for index, reason in prepared.set_aside.items():
        if needed[index]:
            raise KnowledgeError(
                f"The knowledge requires an edge at {table.labels[index]!r}, but that column "
                f"cannot take part. {reason} Remove that edge from the knowledge."
            )
    return prepared


def _check_stated_groups(table: Table, knowledge: Constraints, columns: Ints) -> None:
    for column in {each for group in knowledge.hidden or () for each in group} - set(columns):
        raise KnowledgeError(
            f"The knowledge states a hidden cause of {table.labels[column]!r}, but that column is "
            "set aside, or does not vary within a unit. Remove it from that group."
        )


def _effort_notes(table: Table, unfinished: Ints) -> list[str]:
    if not len(unfinished):
        return []
    names = listed([repr(table.labels[each]) for each in sorted(unfinished)], most=3)
    return [
        f"The search ran out of effort around {names}, where many graphs fit about as well. A "
        "better one may exist; knowledge or fewer columns would narrow the choice."
    ]

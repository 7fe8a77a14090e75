"""Invariants, the columns that are constant within units: they have one row for each unit.

They get a fit of their own, on one row a unit. There each varying column is represented by its
unit's level: its mean, less what its causes within the unit account for. An invariant that acts on
it only through such a cause then has no edge to it.
"""

from collections.abc import Callable, Iterable, Sequence

import attrs
import numpy as np
from andrey_models.arrays import centred, codes_of, group_means, rank_scores, tamed

from andrey_core.column import Column
from andrey_core.design import Design
from andrey_core.edge import Edge
from andrey_core.errors import KnowledgeError
from andrey_core.knowledge import Constraints
from andrey_core.numerics import Floats, Ints
from andrey_core.result import Result
from andrey_core.sections import Change
from andrey_core.table import Table
from andrey_rows.arrange import Arrangement
from andrey_rows.timeline import unit_codes
from andrey_rows.units import LEAST_UNITS

# A constant is rarely the effect of what varies, but an outcome recorded once for each unit can
# be. So this direction leans, and is never supported by the data alone.
CONFIDENCE = 0.8
MOST_INDICATORS = 8


def between_units(
    table: Table,
    arranged: Arrangement,
    within: Sequence[Edge],
    knowledge: Constraints,
    fit: Callable[[Table, Constraints], Result],
) -> tuple[list[Edge], Sequence[Change] | None]:
    """The edges at an invariant, from a ``fit`` of independent rows; and the changes, if whole
    units were put under each condition.

    ``within`` are the edges among the varying columns. All are by their indices in ``table``.
    """
    units, condition = unit_codes(table, arranged.design), arranged.design.condition
    if units is None:
        return [], None
    assigned = arranged.assigned
    if not len(arranged.invariants) and not assigned:
        return [], None
    columns = np.concatenate(
        [arranged.invariants, arranged.columns, [condition] * bool(assigned)]
    ).astype(int)
    known = _unit_knowledge(knowledge, columns, len(arranged.invariants), within)
    if arranged.units < LEAST_UNITS:
        for ends in columns[np.argwhere(known.required)]:
            raise KnowledgeError(
                f"The knowledge requires {' -> '.join(repr(table.labels[at]) for at in ends)}, but "
                f"one of them is the same in all rows of a unit, and {arranged.units} units are "
                "too few. Remove that edge, or say unit=False."
            )
        return [], [] if assigned else None
    edges, result = [], fit(_unit_table(table, arranged, units, columns, within), known)
    for edge in result.structure.edges:
        cause, effect = columns[[edge.cause, edge.effect]]
        if edge.orientation == "given" and not knowledge.fixes(cause, effect):
            edge = attrs.evolve(edge, orientation="undecided", confidence=CONFIDENCE)
        edges.append(attrs.evolve(edge, cause=cause, effect=effect))
    return edges, result.ranked_changes if assigned else None


def _unit_table(
    table: Table, arranged: Arrangement, units: Ints, columns: Ints, within: Iterable[Edge]
) -> Table:
    """One row a unit of these ``columns``, with the levels of those that vary."""
    assert arranged.groups is not None
    text = {at: table.columns[each].kind == "category" for at, each in enumerate(arranged.columns)}
    place = {int(column): at for at, column in enumerate(arranged.columns)}
    pasts = {each: at for at, each in enumerate(arranged.lagged)}
    terms: list[list[Floats]] = [[] for _ in place]
    for edge in within:
        if (cause := place.get(edge.cause)) is not None:
            values = (
                arranged.past[:, pasts[cause, edge.lag]] if edge.lag else arranged.present[:, cause]
            )
            terms[place[edge.effect]].append(_features(values, text[cause]))
    levels = np.full((units.max() + 1, len(place)), np.nan)
    for at, values in enumerate(arranged.present.T):
        target = _features(values, True)[:, 0] if text[at] else values
        left = np.where(
            np.isnan(values), np.nan, target - _fitted(target, terms[at], arranged.groups)
        )
        means = group_means(left[:, None], arranged.groups)[:, 0]
        levels[units[arranged.rows], at] = means[arranged.groups]
    constant, varies = (
        np.full((len(levels), len(columns)), np.nan),
        np.isin(columns, arranged.columns),
    )
    np.fmax.at(constant, units, table.values[:, columns])
    constant[:, varies] = levels
    kinds = [Column(table.labels[at]) if at in place else table.columns[at] for at in columns]
    declared = Design(
        False, False, arranged.design.condition, table.design.control, table.design.targets
    )
    return Table(constant, tuple(kinds), declared.take(columns.tolist()))


def _unit_knowledge(
    knowledge: Constraints, columns: Ints, invariants: int, within: Iterable[Edge]
) -> Constraints:
    """Only edges at an invariant; from it, unless the knowledge rules that way out."""
    precedes = knowledge.precedes.copy()
    for edge in within:
        precedes[edge.cause, edge.effect] |= not edge.lag
    known = attrs.evolve(knowledge, precedes=precedes)
    known = known.take(columns)
    invariant = np.arange(len(known.required)) < invariants
    open_ways = invariant[:, None] | (invariant & ~known.permitted.T)
    return attrs.evolve(
        known, required=known.required & open_ways, permitted=known.permitted & open_ways, hidden=()
    )


def _features(values: Floats, text: bool) -> Floats:
    if text:
        codes = codes_of(values)
        return 1.0 * (
            codes[:, None] == np.argsort(-np.bincount(codes), kind="stable")[:MOST_INDICATORS]
        )
    curves = np.polynomial.legendre.legvander(rank_scores(values[:, None])[:, 0] / 3**0.5, 5)
    return np.column_stack([tamed(values[:, None]), curves[:, 1:]])


def _fitted(target: Floats, terms: list[Floats], groups: Ints) -> Floats:
    """What the ``terms`` add to each row, judged by how they and the target move within units."""
    seen = ~np.isnan(target)
    if not terms or not seen.any():
        return np.zeros(len(target))
    features = np.hstack(terms)
    both = centred(np.column_stack([features, target])[seen], groups[seen])
    return features @ np.linalg.lstsq(both[:, :-1], both[:, -1], rcond=1e-3)[0]

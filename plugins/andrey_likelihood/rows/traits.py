"""Columns that are constant within units: they have as many rows as there are units.

They get a fit of their own, on one row a unit. There each varying column is represented by its
unit's level: its mean, less what its causes within the unit account for. A trait that acts on it
only through such a cause then has no edge to it.
"""

from collections.abc import Iterable

import attrs
import numpy as np

from andrey_core.column import Column
from andrey_core.edge import Edge
from andrey_core.knowledge import Constraints
from andrey_core.numerics import Floats, Ints
from andrey_core.table import Table
from andrey_core.timeline import unit_codes
from andrey_likelihood.rows.arrange import Arrangement
from andrey_likelihood.rows.arrays import centred, codes_of, group_means, rank_scores, tamed

# A constant is rarely the effect of what varies, but an outcome recorded once for each unit can
# be. So this direction leans, and is never supported by the data alone.
CONFIDENCE = 0.8
MOST_LEVELS = 8


def unit_table(table: Table, arranged: Arrangement, within: Iterable[Edge]) -> Table:
    """One row a unit: the traits, and then the levels of the varying columns.

    ``within`` are the edges among the varying columns, by their indices in ``table``.
    """
    units = unit_codes(table, arranged.design)
    assert units is not None and arranged.groups is not None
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
    traits = np.full((len(levels), len(arranged.traits)), np.nan)
    np.fmax.at(traits, units, table.values[:, arranged.traits])
    columns = [table.columns[each] for each in arranged.traits]
    columns += [Column(table.labels[each]) for each in arranged.columns]
    return Table(np.hstack([traits, levels]), tuple(columns))


def unit_knowledge(knowledge: Constraints, arranged: Arrangement) -> Constraints:
    """The constraints on ``unit_table``: only edges that have a trait at one end.

    These run from the trait, unless the knowledge rules that way out.
    """
    known = knowledge.take(np.append(arranged.traits, arranged.columns))
    trait = np.arange(len(known.required)) < len(arranged.traits)
    open_ways = trait[:, None] | (trait & ~known.permitted.T)
    return attrs.evolve(
        known, required=known.required & open_ways, permitted=known.permitted & open_ways, hidden=()
    )


def _features(values: Floats, text: bool) -> Floats:
    if text:
        codes = codes_of(values)
        return 1.0 * (
            codes[:, None] == np.argsort(-np.bincount(codes), kind="stable")[:MOST_LEVELS]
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

"""Before the search: traits, the related hidden causes behind many columns that are alike.

Left to the search, the items of a questionnaire would become a dense graph, slowly. So factor
analysis proposes traits, and they stand if the items follow them better than they follow any few
other columns. The search then looks only for what the traits leave.
"""

from collections.abc import Sequence
from typing import NamedTuple

import attrs
import numpy as np

from andrey_core.parts import Problem
from andrey_hidden.factors import correlations, tangled
from andrey_hidden.items import LEAST_ITEMS, Pool, adjusted
from andrey_hidden.measured import Measured
from andrey_hidden.seeds import Group

# The usual advice for a factor analysis.
LEAST_FACTOR_ROWS = 100


class Traits(NamedTuple):
    """``groups`` holds each trait's items, and ``problem`` is what is left for the search.

    A ``tied`` column goes with a trait but is not its item: it may be a cause or an effect.
    """

    problem: Problem
    groups: Sequence[Group] = ()
    tied: Group = frozenset()


def find_traits(problem: Problem, columns: Measured) -> Traits:
    """Finds traits, or fits the stated hidden causes if they behave as traits.

    Args:
        problem: What the search was to be asked.
        columns: The problem's first rows, on which the traits are tested.

    Returns:
        The traits, and the problem with what they explain given or ruled out.

    >>> from andrey_core.knowledge import Constraints
    >>> rng = np.random.default_rng(0)
    >>> values = rng.normal(size=(1000, 1)) + rng.normal(size=(1000, 5))
    >>> known = Constraints.none(5)
    >>> problem = Problem(values=values, categories=np.zeros(5, bool), knowledge=known)
    >>> traits = find_traits(problem, Measured(problem))
    >>> sorted(traits.groups[0]), bool(traits.problem.knowledge.permitted.any())
    ([0, 1, 2, 3, 4], False)
    """
    free = np.flatnonzero(columns.drivable).tolist()
    # In a series the past must be taken out first, which is the search's work.
    if columns.rows < LEAST_FACTOR_ROWS or len(free) < LEAST_ITEMS or columns.problem.past:
        return Traits(problem)
    covariates = frozenset(np.flatnonzero(columns.unmoved).tolist())
    stated = None
    if problem.knowledge.hidden is None:
        matrix = correlations(adjusted(columns, free, covariates), columns.counted[free])
        members = frozenset(free[each] for each in tangled(matrix, columns.rows))
    else:
        stated = list(map(frozenset, problem.knowledge.hidden))
        members = frozenset().union(*stated).intersection(free)
    if (
        len(members) < LEAST_ITEMS
        or not (pool := Pool(columns, members, covariates, stated)).traits
    ):
        return Traits(problem)
    items, tied = pool.followers()
    if stated:
        items, tied = members, (items | tied) - members
    if items != members or tied:
        pool = Pool(columns, items, covariates | tied, stated)
    if not pool.traits:
        return Traits(problem)
    whole = columns if columns.rows == len(problem.values) else Measured(problem)
    return Traits(_remainder(whole, pool), pool.traits, tied)


def _remainder(columns: Measured, pool: Pool) -> Problem:
    """Each item is given what the others say of it, and may join only those that add to that."""
    problem, knowledge = columns.problem, columns.problem.knowledge
    items, signals = sorted(frozenset().union(*pool.traits)), pool.signals(columns)
    joinable = np.ones_like(knowledge.permitted)
    joinable[np.ix_(items, items)] = False
    for item in items:
        joinable[item, [each for each in pool.item(item).strays if each < problem.size]] = True
    permitted = knowledge.permitted & (joinable | joinable.T) | knowledge.required
    own = np.array(items)[:, None] == np.arange(problem.size)
    given = np.column_stack([signals[item] for item in items])
    return attrs.evolve(
        problem.with_given(given, False, own, own),
        knowledge=attrs.evolve(knowledge, permitted=permitted),
    )

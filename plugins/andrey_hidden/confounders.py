"""After the search: hidden causes that explain some of its edges better than arrows do."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from andrey_core.edge import HiddenCause
from andrey_hidden.groups import Groups
from andrey_hidden.measured import Measured
from andrey_hidden.one_factor import Confounder, Member
from andrey_hidden.seeds import Group, Seeds
from andrey_hidden.traits import Traits
from andrey_hidden.trials import TREE_LEAD, Trial

# The search gives up once this many seeds have failed, and one more for so many columns.
PATIENCE, COLUMNS_A_TRY = 8, 20
# Up to this many edges a column, wider seeds are tried too, with this much more patience. In a
# denser graph every further try is a chance of a false hidden cause.
SPARSE, SPARSE_PATIENCE = 2, 12
# Seeds that overlap a group which beats its bar this many times over are not tried.
SURELY = 5
# A loading has a sign if its line holds this share of its variance.
MOSTLY_STRAIGHT = 0.7


class Explained(NamedTuple):
    """The hidden causes, and the parents that each column keeps.

    ``doubtful`` holds the remaining links that may as well be a hidden cause.
    """

    hidden: list[HiddenCause]
    parents: list[frozenset[int]]
    doubtful: set[Group]


def explain(
    columns: Measured, parents: Sequence[Group], order: Sequence[int], traits: Traits, trusted: bool
) -> Explained:
    """Finds hidden causes in a graph, and removes the edges that they explain.

    Required edges stay. If the knowledge states hidden causes, those are fitted and no others.

    Args:
        columns: The first rows of the problem.
        parents: Each column's parents, as the search found them.
        order: Its causal order.
        traits: What was found before the search.
        trusted: Whether the table seems to fit the search's model. In one that does not, curves
            would fit any oddity, so loadings are straight and no pair is tried.

    Returns:
        The hidden causes, and what is left of the graph.

    >>> from andrey_core.knowledge import Constraints
    >>> from andrey_core.parts import Problem
    >>> rng = np.random.default_rng(0)
    >>> values = rng.normal(size=(1000, 1)) + rng.normal(size=(1000, 5))
    >>> known = Constraints.none(5)
    >>> problem = Problem(values=values, categories=np.zeros(5, bool), knowledge=known)
    >>> clique = [frozenset(range(column)) for column in range(5)]
    >>> found = explain(Measured(problem), clique, range(5), Traits(problem), True)
    >>> found.hidden[0].effects, any(found.parents)
    ((0, 1, 2, 3, 4), False)
    """
    stated, own = columns.problem.knowledge.hidden, frozenset(range(columns.count))
    groups = Groups(columns, [each & own for each in parents], order, trusted)
    for group in traits.groups if stated is None else map(frozenset, stated):
        groups.accept(groups.new_trial(group, group not in traits.groups).confounder)
    close: list[Group] = []
    # In a table of two columns, nothing but the shape of the noise could speak for a hidden cause.
    kinds = [Seeds.clusters, Seeds.pairs] if trusted and len(parents) > 2 else [Seeds.clusters]
    patience = PATIENCE + columns.count // COLUMNS_A_TRY
    if trusted and sum(map(len, groups.parents)) <= SPARSE * len(parents):
        kinds[0] = Seeds.widened
    for seeds in kinds if stated is None else []:
        offered = seeds(Seeds(columns, groups.parents, groups.family))
        more = SPARSE_PATIENCE * (seeds is Seeds.widened)
        close += _accept_best(groups, _grown(groups, offered, patience + more))
    close += [confounder.effects for confounder in groups.confounders]
    items = frozenset().union(*traits.groups)

    def is_doubtful(cause: int, effect: int) -> bool:
        link = {cause, effect}
        among_items = bool(link & items) and link <= items | traits.tied
        return among_items or any(link <= group for group in close)

    return Explained(
        [_described(confounder) for confounder in groups.confounders],
        [kept | (found - own) for kept, found in zip(groups.parents, parents, strict=True)],
        {
            frozenset({cause, effect})
            for effect, kept in enumerate(groups.parents)
            for cause in kept
            if is_doubtful(cause, effect)
        },
    )


def _accept_best(groups: Groups, trials: list[Trial]) -> list[Group]:
    """Accepts the clear winners, best first. Returns the groups that won, but not clearly."""
    close = []
    while trials:
        trials.sort(key=lambda trial: trial.verdict)
        best = trials.pop()
        if _is_taken(groups, best.group) or best.verdict <= 0:
            continue
        if best.verdict <= best.bar:
            close.append(best.group)
            continue
        groups.accept(best.confounder)
        trials = [
            groups.improved(groups.trial(each.group)) if each.group & best.group else each
            for each in trials
            if not _is_taken(groups, each.group) and each.hopeful
        ]
    return close


def _grown(groups: Groups, seeds: Sequence[Group], patience: int) -> list[Trial]:
    trials: list[Trial] = []
    for seed in seeds:
        if _is_taken(groups, seed) or any(_covers(trial, seed) for trial in trials):
            continue
        trial = groups.trial(seed)
        trials.append(trial := groups.improved(trial) if trial.hopeful else trial)
        if trial.verdict <= trial.bar and not (patience := patience - 1):
            break
    return trials


def _is_taken(groups: Groups, group: Group) -> bool:
    """Two hidden causes share one column at most, or they could not be told apart."""
    return any(len(group & confounder.effects) > 1 for confounder in groups.confounders)


def _covers(trial: Trial, seed: Group) -> bool:
    if len(trial.group) > 3 and trial.verdict > SURELY * min(trial.bar, TREE_LEAD):
        return len(seed & trial.group) > 1
    return seed == trial.group or (seed < trial.group and trial.verdict > 0)


def _described(confounder: Confounder) -> HiddenCause:
    members = sorted(confounder.members, key=lambda member: member.family.effect)
    # A hidden cause has no sign of its own, so it is turned to raise its strongest effect.
    turn = np.sign(max(members, key=lambda member: member.strength).curve[0])
    return HiddenCause(
        [member.family.effect for member in members],
        [member.strength for member in members],
        [_sign(member, turn) for member in members],
    )


def _sign(member: Member, turn: float) -> str:
    if member.curve[0] ** 2 <= MOSTLY_STRAIGHT * member.curve @ member.curve:
        return "~"
    return "+" if turn * member.curve[0] > 0 else "-"

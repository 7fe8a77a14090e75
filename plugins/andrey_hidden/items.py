"""Factors of a pool of columns, put to the test column by column."""

from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from andrey_core.numerics import Floats
from andrey_hidden.factors import correlations, find_factors, fit_factors
from andrey_hidden.measured import Measured
from andrey_hidden.regression import EDGE_PRICE, LeastSquares
from andrey_hidden.scales import SALIENT, are_answers, is_scale
from andrey_hidden.seeds import Group

# A column with less variance of its own than this may be the common cause itself.
LEAST_UNIQUE = 0.08
# The fewest columns whose correlations can refute one factor. Beside such a trait, three will do.
LEAST_ITEMS = 4
# Shares of what the factors alone tell of an item: what must be left beside its strays, and what
# those may add. Set on one real questionnaire and on dense graphs.
OWN_SHARE, STRAY_SHARE = 0.1, 0.15
# The columns most like an item that compete with its trait.
RIVALS = 6


class Item(NamedTuple):
    """``strays`` are the columns that add to what the factors tell of a column.

    It ``follows`` the factors unless its strays tell much more and leave them nothing to add. It is
    ``clean`` if they add little, and no few columns describe it more cheaply than the factors do.
    """

    follows: bool
    clean: bool
    strays: Group


def adjusted(columns: Measured, chosen: Sequence[int], covariates: Iterable[int]) -> Floats:
    """The ``chosen`` columns less what the ``covariates`` explain, with variance 1."""
    targets, counted = columns.targets[list(chosen)], columns.counted[list(chosen)]
    if blocks := list(map(columns.coarse_features, sorted(covariates))):
        design = np.vstack(blocks)
        weights = np.linalg.lstsq(design @ design.T, design @ targets.T, rcond=1e-9)[0]
        targets -= weights.T @ design
    targets *= counted
    squares = np.einsum("ij,ij->i", targets, targets) / np.maximum(counted.sum(axis=1), 1)
    return targets / (np.sqrt(squares)[:, None] + 1e-9)


class Pool:
    """The factors of ``members``, once ``covariates`` are taken out.

    With ``stated`` groups there is a factor for each, and otherwise as many as the data suggest.
    """

    def __init__(
        self, columns: Measured, members: Group, covariates: Group, stated: Sequence[Group] | None
    ) -> None:
        self._columns, self._stated = columns, stated
        self.members, self.covariates = sorted(members), covariates
        targets = adjusted(columns, self.members, covariates)
        matrix = correlations(targets, columns.counted[self.members])
        self._factors = fit_factors(matrix, len(stated)) if stated else find_factors(matrix)
        self.item = cache(self._item)

    def signals(self, columns: Measured) -> dict[int, Floats]:
        """What the other members say of each, in the rows of ``columns``."""
        return dict(zip(self.members, self._expected(columns)[1], strict=True))

    @cached_property
    def proposed(self) -> Sequence[Group]:
        """The stated groups, or each factor's salient columns."""
        members = np.array(self.members)
        salient = np.abs(self._factors.pattern.T) >= SALIENT
        return self._stated or [frozenset(members[each].tolist()) for each in salient]

    @cached_property
    def traits(self) -> list[Group]:
        """The groups in which most items follow the factors and little else."""
        shares = dict(zip(self.members, 1 - self._factors.uniqueness, strict=True))
        sound = {each for each in self.members if shares[each] <= 1 - LEAST_UNIQUE}
        traits: list[Group] = []
        for group in sorted(self.proposed, key=lambda group: (-len(group), sorted(group))):
            least = LEAST_ITEMS - bool(traits)
            if (
                len(group) < least
                or not group <= sound
                or len(kept := self._following(group)) < least
            ):
                continue
            if self._stated or is_scale(self._columns, {each: shares[each] for each in kept}):
                traits.append(group if self._stated else kept)
        return traits

    def followers(self) -> tuple[Group, Group]:
        """All the columns that follow the factors: those that could be items, and the rest."""
        columns, tied = self._columns, set()
        joining = {
            each
            for each in set().union(*self.proposed)
            if each in self.members and self.item(each).follows
        }
        scores = self._own[0] / self._own[0].std(axis=1, keepdims=True)
        for column in sorted(set(range(columns.count)).difference(joining, self.covariates)):
            rows = max(columns.observed[column].sum(), 1)
            likeness = np.abs(columns.coarse_features(column) @ scores.T).max(axis=0) / rows
            if 0.5 * rows * likeness.max() ** 2 < EDGE_PRICE + np.log(rows):
                continue
            closest = scores[likeness.argmax()]
            if columns.nominal[column] or (column in self.members and self.item(column).follows):
                tied.add(column)
            elif column not in self.members and self._tested(column, closest).clean:
                (joining if likeness.max() > SALIENT else tied).add(column)
        return frozenset(joining), frozenset(tied)

    def _following(self, group: Group) -> Group:
        """The items of a group, or none if it is no trait."""
        # A few numbers in a larger graph mimic a trait too easily, unless every one is clean.
        few = len(group) <= LEAST_ITEMS and not are_answers(self._columns, group)
        unclean = 0
        for column in sorted(group):
            unclean += not self.item(column).clean
            if 2 * unclean >= len(group) or (few and unclean):
                return frozenset()
        return frozenset(each for each in group if self.item(each).follows)

    @cached_property
    def _own(self) -> tuple[Floats, Floats]:
        return self._expected(self._columns)

    def _expected(self, columns: Measured) -> tuple[Floats, Floats]:
        targets = adjusted(columns, self.members, self.covariates)
        return self._factors.expected(targets, columns.counted[self.members])

    def _item(self, column: int) -> Item:
        return self._tested(column, self._own[1][self.members.index(column)])

    def _tested(self, column: int, signal: Floats) -> Item:
        """One signal against the best few columns, along curves, each at the price of an edge."""
        columns, fixed = self._columns, self.covariates
        target, signal = columns.targets[column], signal * columns.counted[column]
        left = target - (target @ signal) / (signal @ signal + 1e-9) * signal
        rivals = columns.likest(target, column, RIVALS)
        rivals += columns.likest(left, column, RIVALS // 2)
        family = LeastSquares(columns, column, fixed.union(rivals), fixed, rough=True)
        bare, alone = (family.score(family.regress((), each)) for each in (None, signal[None]))
        without, beside = (family.regress((), each, {}) for each in (None, signal[None]))
        told, score = bare - alone, family.score(beside) + 0.5 * np.log(family.rows)
        suffices = alone - score < STRAY_SHARE * told
        adds = family.score(family.regress(beside.parents)) - score > OWN_SHARE * told + EDGE_PRICE
        saves = family.score(without) > score
        return Item(suffices or adds, suffices and saves, beside.parents)

"""A column regressed on the causes that the search found, some of which may prove needless."""

import math
from collections.abc import Iterable, Mapping
from copy import copy
from functools import cached_property
from typing import NamedTuple

import numpy as np
from andrey_models.algebra import solve
from andrey_models.selection import select_slopes

from andrey_core.numerics import Floats, Ints
from andrey_hidden.measured import Measured

# The log odds against an edge, in a table with about as many edges as columns.
EDGE_PRICE = 3.0
# What each feature of a curve costs beyond its slope: about what the search's priors charge.
FEATURE_COST = 2.0
# Relative to the rows. It keeps collinear features solvable and exact fits finite.
RIDGE = 1e-7


class Regression(NamedTuple):
    """``rest`` is the column less what its parents give; ``left`` is less the signals too.

    ``gram`` and ``cross`` are the signals' normal equations, with the parents taken out.
    """

    parents: frozenset[int]
    cost: float
    rest: Floats
    left: Floats
    gram: Floats
    cross: Floats


class LeastSquares:
    """Least squares for ``effect`` on any of ``parents``, on the rows that hold them all.

    Each parent keeps as many features as paid in the full regression, which is ``found``.
    ``fixed`` parents are never dropped, and ``offset`` is taken from the column first. A ``rough``
    family has coarse features, and takes a parent's mean where its cell is empty.
    """

    def __init__(
        self,
        columns: Measured,
        effect: int,
        parents: Iterable[int],
        fixed: Iterable[int] = (),
        offset: Floats | float = 0.0,
        rough: bool = False,
    ) -> None:
        self.effect, self.parents = effect, frozenset(parents)
        self.fixed = self.parents.intersection(fixed)
        self.present = columns.counted[effect]
        if not rough:
            self.present = self.present & columns.observed[list(self.parents)].all(axis=0)
        self.rows = max(int(self.present.sum()), 1)
        self.target = self.centred(columns.targets[effect] - offset)
        features = columns.coarse_features if rough else columns.features
        blocks = {each: self.centred(features(each)) for each in sorted(self.parents)}
        self._lay_out(blocks)
        self.widths = {
            each: len(blocks[each]) if columns.nominal[each] else width
            for each, width in self._paying_widths().items()
        }
        self._lay_out({each: blocks[each][:width] for each, width in self.widths.items()})
        self.found = self.regress(self.parents)

    def within(self, group: frozenset[int]) -> "LeastSquares":
        """With every parent outside ``group`` fixed whose work least squares cannot see.

        The search found it in the spread or in a product, so it is not for this fit to drop.
        """
        family = copy(self)
        family.fixed = self.fixed | (self._unseen - group)
        return family

    @cached_property
    def _unseen(self) -> frozenset[int]:
        found = self.nll(self.found.left)
        return frozenset(
            each
            for each in self.parents
            if self.nll(self.regress(self.parents - {each}).left) - found
            < self.price(each) - EDGE_PRICE
        )

    def centred(self, features: Floats) -> Floats:
        """With mean 0 on this family's rows, and 0 on the others."""
        centred = features - (features.sum(axis=-1, where=self.present) / self.rows)[..., None]
        return centred if self.rows == len(self.present) else centred * self.present

    def nll(self, residual: Floats) -> float:
        """The Gaussian code length of a residual, up to a constant."""
        return 0.5 * self.rows * math.log(residual @ residual / self.rows + RIDGE)

    def score(self, fit: Regression) -> float:
        """The code length of a regression with its parents; lower is better."""
        return self.nll(fit.left) + fit.cost

    def price(self, parent: int) -> float:
        """What the edge from ``parent`` costs."""
        return EDGE_PRICE + 0.5 * math.log(self.rows) + FEATURE_COST * (self.widths[parent] - 1)

    def regress(
        self,
        parents: Iterable[int],
        signals: Floats | None = None,
        tolls: Mapping[int, float] | None = None,
    ) -> Regression:
        """On ``parents`` and ``signals``.

        With ``tolls``, parents are then added and dropped while that pays, each at its price
        plus its toll.
        """
        signals = self._design[:0] if signals is None else self.centred(signals)
        size = len(self._design)
        gram = np.empty((size + len(signals),) * 2)
        gram[:size, :size] = self._gram
        gram[:size, size:] = self._design @ signals.T
        gram[size:, :size] = gram[:size, size:].T
        gram[size:, size:] = signals @ signals.T + RIDGE * self.rows * np.eye(len(signals))
        cross = np.concatenate([self._cross, signals @ self.target])
        kept = self.fixed.union(parents)
        if tolls is not None:
            kept = self._stepwise(kept, gram, cross, tolls)
        used = self._features(kept)
        shares = solve(gram[used[:, None], used], np.c_[cross[used], gram[used, size:]])
        own_gram = gram[size:, size:] - gram[size:, used] @ shares[:, 1:]
        own_cross = cross[size:] - gram[size:, used] @ shares[:, 0]
        weights = solve(own_gram, own_cross)
        rest = self.target - (shares[:, 0] - shares[:, 1:] @ weights) @ self._design[used]
        cost = sum(map(self.price, kept))
        return Regression(kept, cost, rest, rest - weights @ signals, own_gram, own_cross)

    def interacts(self, parent: int) -> bool:
        """Whether ``parent`` acts through a product with the others, which a sum cannot fit."""
        others = self._design[self._features(self.parents - {parent})]
        products = (self._design[self._places[parent][:2], None] * others).reshape(
            -1, len(self.target)
        )
        gain = self.nll(self.found.left) - self.nll(self.regress(self.parents, products).left)
        return gain > 2 * EDGE_PRICE + FEATURE_COST * len(products)

    def rest_beside(self, parents: Iterable[int], signal: Floats) -> Floats:
        """The column less what ``parents`` give, where ``signal`` is known to be part of it."""
        used = self._features(parents)
        design = self._design[used]
        weights = solve(self._gram[used[:, None], used], self._cross[used] - design @ signal)
        return self.target - weights @ design

    def _features(self, parents: Iterable[int]) -> Ints:
        return np.array([at for each in sorted(parents) for at in self._places[each]], int)

    def _stepwise(
        self, kept: frozenset[int], gram: Floats, cross: Floats, tolls: Mapping[int, float]
    ) -> frozenset[int]:
        fixed = [*self._features(self.fixed), *range(len(self._design), len(gram))]
        whole = np.block(
            [[gram, cross[:, None]], [cross, self.target @ self.target + RIDGE * self.rows]]
        )
        prices = {at: self.price(at) + tolls.get(at, 0) for at in sorted(self.parents - self.fixed)}
        prices = {at: price for at, price in prices.items() if price < math.inf}
        return self.fixed | select_slopes(whole, self._places, prices, self.rows, kept, fixed)

    def _lay_out(self, blocks: dict[int, Floats]) -> None:
        self._design = np.vstack([np.zeros((0, len(self.target))), *blocks.values()])
        self._gram = self._design @ self._design.T + RIDGE * self.rows * np.eye(len(self._design))
        self._cross = self._design @ self.target
        self._places, start = {}, 0
        for parent, block in blocks.items():
            self._places[parent] = range(start, start := start + len(block))

    def _paying_widths(self) -> dict[int, int]:
        inverse = np.linalg.inv(self._gram)
        weights = inverse @ self._cross
        squares = float(self.target @ self.target - weights @ self._cross)
        variance = max(squares / max(self.rows - len(weights), 1), RIDGE)
        widths = {}
        for parent, place in self._places.items():
            own = slice(place.start, place.stop)
            # Reversed, so that each feature is judged beside the smoother ones only.
            root = np.linalg.cholesky(inverse[own, own][::-1, ::-1])
            gains = np.square(np.linalg.solve(root, weights[own][::-1]))[::-1] / (2 * variance)
            widths[parent] = 1 + int(np.cumsum(gains - FEATURE_COST).argmax())
        return widths

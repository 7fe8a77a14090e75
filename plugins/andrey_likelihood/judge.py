"""The model as the search sees it: a score for each column and set of allowed parents."""

from functools import partial
from typing import NamedTuple

import numpy as np

from andrey_core.numerics import Bools, Floats
from andrey_likelihood.gaps import fill_gaps
from andrey_likelihood.model.sample import ColumnFit, Sample
from andrey_likelihood.near_copies import complexity_prices, leak_prices
from andrey_likelihood.neighbours import associations
from andrey_likelihood.scores import Columns, Family, RememberedScore
from andrey_likelihood.workers import in_threads

LEAST_WHOLE_ROWS = 40
LEAST_PRICE = 2.0
# Either of these doubles the time of a fit.
MANY_CANDIDATES, MANY_FEATURES = 8, 45


class _Refit(NamedTuple):
    parents: Columns
    residual: Floats
    linear: bool


class Judge:
    """``values`` are standardized, with NaN in empty cells.

    All that it remembers is kept by column, so threads may work on different columns at once.
    """

    def __init__(
        self, values: Floats, categories: Bools, required: Bools, seed: int, threads: int
    ) -> None:
        self.required, self.threads = required, threads
        self.seen = ~np.isnan(values.T)
        self.sample = Sample.of(fill_gaps(values, categories, seed), categories, seed, threads)
        self.associations = associations(self.sample)
        self.rough_score = RememberedScore(partial(self._family, rough=True))
        self.expect(len(categories))

    def expect(self, edges: int) -> None:
        """Prices an edge by how rare edges are, and starts the full score afresh."""
        columns = len(self.required)
        self.price = max(LEAST_PRICE, float(np.log(columns * columns / (edges + 1))))
        self.prices = self.price + complexity_prices(self.sample, self.associations)
        self.prices[self.required] = 0
        self.score = RememberedScore(self._family)
        self._refits: dict[int, _Refit] = {}

    def _fit(self, column: int, allowed: Columns, rough: bool = False) -> ColumnFit:
        return self.sample.fit(column, _offered(self.prices, column, allowed), rough=rough)

    def _family(self, column: int, allowed: Columns, rough: bool = False) -> Family:
        fit = self._fit(column, allowed, rough)
        if not rough and (kept := self._confirmed(column, fit.parents)) != fit.parents:
            fit = self._fit(column, kept)
        features = max(len(part.fit.centre.features) for part in fit.parts)
        effort = 1 + (len(allowed) / MANY_CANDIDATES) ** 2 + (features / MANY_FEATURES) ** 3
        return Family(fit.score, fit.parents | self._required(column, allowed), effort)

    def _required(self, column: int, allowed: Columns) -> Columns:
        return frozenset(each for each in allowed if self.required[each, column])

    def _confirmed(self, column: int, parents: Columns) -> Columns:
        """Where a parent's cell was filled in, its relatives stand in for it; whole rows tell."""
        whole = np.flatnonzero(self.seen[[column, *parents]].all(axis=0))
        if not parents or not LEAST_WHOLE_ROWS <= len(whole) < self.sample.rows:
            return parents
        kept = self.sample.fit(column, _offered(self.prices, column, parents), whole).parents
        return parents if kept == parents else self._confirmed(column, kept)

    def _refit(self, column: int, family: Family) -> _Refit:
        if column not in self._refits or self._refits[column].parents != family.parents:
            fit = self._fit(column, family.parents)
            largest = max(fit.parts, key=lambda part: len(part.rows))
            residual = np.zeros(self.sample.rows)
            residual[largest.rows] = largest.fit.residual
            self._refits[column] = _Refit(family.parents, residual, fit.is_linear())
        return self._refits[column]

    def residuals(self, families: list[Family]) -> Floats:
        refits = in_threads(self.threads, self._refit, range(len(families)), families)
        return np.array([refit.residual for refit in refits])

    def strengths(self, families: list[Family], tolerance: float) -> list[dict[int, float]]:
        """Each column's parents with their strengths, less those that only patch an inexact fit."""
        leaks = leak_prices(self.sample, self.associations, tolerance) * ~self.required
        prices = self.prices + leaks

        def weigh(column: int, family: Family) -> dict[int, float]:
            parents, required = family.parents, self._required(column, family.parents)
            suspect = len(parents) > 1 and leaks[list(parents), column].max() > 1
            if suspect and not self._refit(column, family).linear:
                kept = self.sample.fit(column, _offered(prices, column, parents)).parents
                parents = kept | required
            return {cause: self._strength(cause, column, parents) for cause in sorted(parents)}

        return in_threads(self.threads, weigh, range(len(families)), families)

    def _strength(self, cause: int, effect: int, parents: Columns) -> float:
        """A likelihood-ratio R², which for a linear Gaussian link is the partial R²."""
        gain = self.score(effect, parents - {cause}).score - self.score(effect, parents).score
        if gain > 1e-6:
            gain += self.prices[cause, effect] + 0.5 * np.log(self.sample.rows)
        else:
            # Too weak to pay its price, as a required edge may be.
            without, with_it = (
                self.sample.fit(effect, dict.fromkeys(sorted(each), 0.0)).nats
                for each in (parents - {cause}, parents)
            )
            gain = max(without - with_it, 0)
        return float(-np.expm1(-2 * gain / self.sample.rows))

    def hunch(self, cause: int, effect: int) -> float:
        """The nats by which the prior alone prefers this direction, which are no evidence."""
        return float(max(self.prices[effect, cause] - self.prices[cause, effect], 0))


def _offered(prices: Floats, column: int, allowed: Columns) -> dict[int, float]:
    return {each: prices.item(each, column) for each in sorted(allowed)}

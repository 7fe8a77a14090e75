"""The model as the search sees it: a score for each column and set of allowed parents."""

from functools import partial

import numpy as np

from andrey_core.numerics import Bools, Floats
from andrey_likelihood.gaps import fill_gaps
from andrey_likelihood.model.sample import ColumnFit, Sample
from andrey_likelihood.near_copies import complexity_prices, leak_prices
from andrey_likelihood.neighbours import associations
from andrey_likelihood.scores import Columns, Family, RememberedScore

LEAST_WHOLE_ROWS = 40


class Judge:
    """``values`` are standardized, with NaN in empty cells."""

    def __init__(self, values: Floats, categories: Bools, required: Bools, seed: int) -> None:
        columns = values.shape[1]
        # A prior of about one edge a column.
        self.price = float(np.log(max(columns, 10)))
        self.required = required
        self.seen = ~np.isnan(values.T)
        self.sample = Sample.of(fill_gaps(values, categories, seed), categories, seed)
        self.associations = associations(self.sample)
        self.prices = self.price + complexity_prices(self.sample, self.associations)
        self.prices[required] = 0
        self.score = RememberedScore(self._family)
        self.rough_score = RememberedScore(partial(self._family, rough=True))

    def _prices(self, column: int, allowed: Columns) -> dict[int, float]:
        return {each: float(self.prices[each, column]) for each in sorted(allowed)}

    def _fit(self, column: int, allowed: Columns, rough: bool = False) -> ColumnFit:
        return self.sample.fit(column, self._prices(column, allowed), rough=rough)

    def _family(self, column: int, allowed: Columns, rough: bool = False) -> Family:
        fit = self._fit(column, allowed, rough)
        if not rough and (kept := self._confirmed(column, fit.parents)) != fit.parents:
            fit = self._fit(column, kept)
        return Family(fit.score, self._with_required(column, allowed, fit))

    def _with_required(self, column: int, allowed: Columns, fit: ColumnFit) -> Columns:
        return fit.parents | {each for each in allowed if self.required[each, column]}

    def _confirmed(self, column: int, parents: Columns) -> Columns:
        """Where a parent's cell was filled in, its relatives stand in for it; whole rows tell."""
        whole = np.flatnonzero(self.seen[[column, *parents]].all(axis=0))
        if not parents or not LEAST_WHOLE_ROWS <= len(whole) < self.sample.rows:
            return parents
        kept = self.sample.fit(column, self._prices(column, parents), whole).parents
        return parents if kept == parents else self._confirmed(column, kept)

    def residuals(self, families: list[Family]) -> Floats:
        residuals = np.zeros((len(families), self.sample.rows))
        for column, family in enumerate(families):
            largest = max(self._fit(column, family.parents).parts, key=lambda part: len(part.rows))
            residuals[column, largest.rows] = largest.fit.residual
        return residuals

    def without_leaks(self, families: list[Family], tolerance: float) -> list[Columns]:
        """Each column's parents, less those that only make up for an inexact fit of the others."""
        prices = (
            self.prices + leak_prices(self.sample, self.associations, tolerance) * ~self.required
        )
        trimmed = []
        for column, (_, parents) in enumerate(families):
            extra = max(
                (prices[each, column] - self.prices[each, column] for each in parents), default=0
            )
            if len(parents) > 1 and extra > 1 and not self._fit(column, parents).is_linear():
                offered = {each: float(prices[each, column]) for each in sorted(parents)}
                parents = self._with_required(column, parents, self.sample.fit(column, offered))
            trimmed.append(parents)
        return trimmed

    def hunch(self, cause: int, effect: int) -> float:
        """The nats by which the prior alone prefers this direction, which are no evidence."""
        return float(max(self.prices[effect, cause] - self.prices[cause, effect], 0))

    def strength(self, cause: int, effect: int, parents: Columns) -> float:
        """A likelihood-ratio R², which for a linear Gaussian link is the partial R²."""
        gain = self.score(effect, parents - {cause}).score - self.score(effect, parents).score
        if gain > 1e-6:
            gain += self.prices[cause, effect] + 0.5 * np.log(self.sample.rows)
        else:
            # The edge is there by knowledge, and too weak to pay its price.
            with_it, without = (
                self.sample.fit(effect, dict.fromkeys(sorted(each), 0.0)).nats
                for each in (parents, parents - {cause})
            )
            gain = max(without - with_it, 0)
        return float(-np.expm1(-2 * gain / self.sample.rows))

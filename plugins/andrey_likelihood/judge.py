"""The model as the search sees it: a score for each column and set of allowed parents."""

from functools import partial

import numpy as np

from andrey_core.numerics import Bools, Floats
from andrey_likelihood.gaps import fill_gaps
from andrey_likelihood.model.sample import ColumnFit, Sample
from andrey_likelihood.scores import Columns, Family, RememberedScore

LEAST_WHOLE_ROWS = 40


class Judge:
    """``values`` are standardized, with NaN in empty cells."""

    def __init__(self, values: Floats, categories: Bools, required: Bools, seed: int) -> None:
        rows, columns = values.shape
        # A prior of about one edge a column.
        self.price = float(np.log(max(columns, 10)))
        self.required = required
        self.seen = ~np.isnan(values.T)
        self.sample = Sample.of(fill_gaps(values, categories, seed), categories, seed)
        self.score = RememberedScore(self._family)
        self.rough_score = RememberedScore(partial(self._family, rough=True))

    def _prices(self, column: int, allowed: Columns) -> dict[int, float]:
        return {
            each: 0.0 if self.required[each, column] else self.price for each in sorted(allowed)
        }

    def _fit(self, column: int, allowed: Columns, rough: bool = False) -> ColumnFit:
        return self.sample.fit(column, self._prices(column, allowed), rough=rough)

    def _family(self, column: int, allowed: Columns, rough: bool = False) -> Family:
        fit = self._fit(column, allowed, rough)
        if not rough and (kept := self._confirmed(column, fit.parents)) != fit.parents:
            fit = self._fit(column, kept)
        required = {each for each in allowed if self.required[each, column]}
        return Family(fit.score, fit.parents | required)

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

    def strength(self, cause: int, effect: int, family: Family) -> float:
        """A likelihood-ratio R², which for a linear Gaussian link is the partial R²."""
        others = family.parents - {cause}
        gain = self.score(effect, others).score - family.score
        if gain < 1e-6:
            return 0.0
        gain += self._prices(effect, family.parents)[cause] + 0.5 * np.log(self.sample.rows)
        return float(-np.expm1(-2 * gain / self.sample.rows))

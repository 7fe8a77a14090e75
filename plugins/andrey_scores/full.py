"""The score of the full model, which also reads the noise's shape, its spread and products."""

import numpy as np
from andrey_models.sample import ColumnFit

from andrey_core.numerics import Floats
from andrey_core.parts import Columns, Family, Problem
from andrey_scores.additive import AdditiveScore
from andrey_scores.prices import Prices

# Two rows for each feature of a curve and its spread.
LEAST_WHOLE_ROWS = 40
# Either of these doubles the time of a fit.
MANY_CANDIDATES, MANY_FEATURES = 8, 45


class FullScore(AdditiveScore):
    """A column that the full model cannot describe is left to the additive score."""

    widenings = 3

    def __init__(self, problem: Problem, prices: Prices) -> None:
        super().__init__(problem, prices)
        self._models: dict[int, tuple[Columns, ColumnFit]] = {}

    def _describes(self, column: int) -> bool:
        own = self.sample.columns[column]
        return bool(own.responses) and (own.features.smooth or own.codes is not None)

    def fit(self, column: int, allowed: Columns) -> Family:
        if not self._describes(column):
            return super().fit(column, allowed)
        fit = self.sample.fit(column, self.prices.of(allowed, column))
        if (kept := self._on_whole_rows(column, fit.parents)) != fit.parents:
            fit = self.sample.fit(column, self.prices.of(kept, column))
        features = max(len(part.fit.centre.features) for part in fit.parts)
        effort = 1 + (len(allowed) / MANY_CANDIDATES) ** 2 + (features / MANY_FEATURES) ** 3
        return Family(fit.score, fit.parents | self.prices.required_among(allowed, column), effort)

    def _on_whole_rows(self, column: int, parents: Columns) -> Columns:
        """Where a parent's cell was filled in, its relatives stand in for it; whole rows tell."""
        rows = self.sample.rows_of(column)
        whole = rows[self.sample.seen[np.ix_(np.array([column, *parents]), rows)].all(axis=0)]
        if not parents or not LEAST_WHOLE_ROWS <= len(whole) < len(rows):
            return parents
        kept = self.sample.fit(column, self.prices.of(parents, column), whole).parents
        return parents if kept == parents else self._on_whole_rows(column, kept)

    def _model(self, column: int, parents: Columns) -> ColumnFit:
        if column not in self._models or self._models[column][0] != parents:
            self._models[column] = parents, self.sample.fit(column, self.prices.of(parents, column))
        return self._models[column][1]

    def residual(self, column: int, parents: Columns) -> Floats:
        if not self._describes(column):
            return super().residual(column, parents)
        largest = max(self._model(column, parents).parts, key=lambda part: len(part.rows))
        residual = np.zeros(self.sample.rows)
        residual[largest.rows] = largest.fit.residual
        return residual

    def fits_exactly(self, column: int, parents: Columns) -> bool:
        return self._describes(column) and self._model(column, parents).is_linear()

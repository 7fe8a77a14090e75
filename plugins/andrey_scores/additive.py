"""The quick score of the additive model."""

from andrey_core.numerics import Floats
from andrey_core.parts import Columns, Family
from andrey_scores.base import ModelScore

# Roughly, as a share of the smallest full fit; and the candidates that double it.
EFFORT, MANY_CANDIDATES = 0.25, 8


class AdditiveScore(ModelScore):
    widenings = 1

    def fit(self, column: int, allowed: Columns) -> Family:
        score, parents = self.additive.best(column, self.prices.of(allowed, column))
        effort = bool(allowed) * EFFORT * (1 + len(allowed) / MANY_CANDIDATES)
        return Family(score, parents | self.prices.required_among(allowed, column), effort)

    def residual(self, column: int, parents: Columns) -> Floats:
        return self.additive.residual(column, parents)

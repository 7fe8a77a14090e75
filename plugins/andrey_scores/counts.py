"""A score from counts alone, for a table of categories: a free law for each mix of the causes."""

from collections.abc import Sequence

import numpy as np
from andrey_models.arrays import centred, joint_codes
from andrey_models.contingency import ContingencyTables

from andrey_core.numerics import Floats
from andrey_core.parts import Columns, Family, Problem
from andrey_scores.base import ModelScore
from andrey_scores.prices import Prices

# Roughly, as a share of the smallest full fit.
EFFORT = 0.3


class CountScore(ModelScore):
    widenings = 2

    def __init__(self, problem: Problem, prices: Prices) -> None:
        super().__init__(problem, prices)
        sample = self.sample
        self._tables = [
            ContingencyTables(sample.codes(sample.rows_of(column)), column)
            for column in range(sample.size)
        ]

    def fit(self, column: int, allowed: Columns) -> Family:
        score, parents = self._tables[column].best(self.prices.of(allowed, column))
        return Family(score, parents | self.prices.required_among(allowed, column), EFFORT)

    def confirmed(self, parents: Sequence[Columns]) -> list[Columns]:
        """Counts fit any law exactly."""
        return list(parents)

    def residual(self, column: int, parents: Columns) -> Floats:
        rows = self.sample.rows_of(column)
        codes = self.sample.codes(rows)
        cells = np.zeros(len(rows), int)
        for parent in parents:
            cells = joint_codes(cells, codes[parent])
        summary = self.sample.columns[column].summary[rows]
        residual = np.zeros(self.sample.rows)
        residual[rows] = centred(summary, cells)
        return residual

"""A score from counts alone, for a table of categories: a free law for each mix of the causes."""

import numpy as np

from andrey_core.numerics import Floats
from andrey_likelihood.model.contingency import ContingencyTables
from andrey_likelihood.model.sample import Sample
from andrey_likelihood.scores.family import Columns, Family, Score
from andrey_likelihood.scores.prices import Prices

# Roughly, as a share of the smallest full fit.
EFFORT = 0.3


class CountScore(Score):
    def __init__(self, sample: Sample, prices: Prices) -> None:
        super().__init__()
        self.sample, self.prices = sample, prices
        self._tables = [
            ContingencyTables(sample.codes(sample.rows_of(column)), column)
            for column in range(sample.size)
        ]

    def fit(self, column: int, allowed: Columns) -> Family:
        score, parents = self._tables[column].best(self.prices.of(allowed, column))
        return Family(score, parents | self.prices.required_among(allowed, column), EFFORT)

    def residual(self, column: int, parents: Columns) -> Floats:
        rows = self.sample.rows_of(column)
        codes = self.sample.codes(rows)
        cells = np.zeros(len(rows), int)
        for parent in parents:
            cells = np.unique(cells * len(rows) + codes[parent], return_inverse=True)[1]
        summary = self.sample.columns[column].summary[rows]
        residual = np.zeros(self.sample.rows)
        residual[rows] = summary - (np.bincount(cells, summary) / np.bincount(cells))[cells]
        return residual

"""An additive model from Gram blocks: a smooth term for each cause, on a scale near the ranks.

It pays nothing for a column's own law and no outlier leads it, so it suits tables as people record
them. A straight link scores the same both ways.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from andrey_core.numerics import Floats, Ints
from andrey_core.parts import Columns
from andrey_models.algebra import centred_gram
from andrey_models.features import PLAIN_WIDTH
from andrey_models.priors import prior_costs
from andrey_models.sample import Sample
from andrey_models.selection import Offer, Selection, select


class _Blocks(NamedTuple):
    """The Gram matrix of every cause tried so far and then the target, and each cause's places."""

    gram: Floats
    places: dict[int, Ints]


class AdditiveModel:
    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        self._blocks: dict[int, _Blocks] = {}

    def best(self, column: int, prices: Mapping[int, float]) -> tuple[float, Columns]:
        """The best parents among those with a price, after their score less that of having none."""
        if not prices:
            return 0.0, frozenset()
        # A category's summary is the axis that best fits the other columns, so it gains by chance.
        chance = self.sample.columns[column].chance_gain
        prices = {each: price + chance for each, price in prices.items()}
        chosen, nll = self._select(column, prices)
        return nll + chosen.cost + sum(prices[each] for each in chosen.columns), chosen.columns

    def terms(self, column: int, parents: Columns) -> dict[int, Floats]:
        """What each parent adds to the column's summary in each row; 0 if it moves no mean."""
        if not parents:
            return {}
        chosen, _ = self._select(column, dict.fromkeys(sorted(parents), 0.0))
        blocks = {each: self.sample.columns[each].features.plain for each in sorted(parents)}
        weights = np.zeros(PLAIN_WIDTH * sum(map(len, blocks.values())))
        weights[chosen.features] = chosen.coefficients
        ends = np.cumsum([PLAIN_WIDTH * len(block) for block in blocks.values()])
        return {
            cause: own @ np.concatenate(block)
            for (cause, block), own in zip(blocks.items(), np.split(weights, ends), strict=False)
        }

    def residual(self, column: int, parents: Columns) -> Floats:
        left = self.sample.columns[column].summary - sum(self.terms(column, parents).values())
        rows, residual = self.sample.rows_of(column), np.zeros(self.sample.rows)
        residual[rows] = left[rows] - left[rows].mean()
        return residual

    def _select(self, column: int, prices: Mapping[int, float]) -> tuple[Selection, float]:
        """The terms that pay, and their negative log-likelihood less that of having none."""
        blocks = self._cached(column, frozenset(prices))
        places = np.concatenate([*(blocks.places[each] for each in prices), [-1]])
        gram = blocks.gram[places][:, places]
        rows = round(self.sample.freedom * self.sample.count_of(column))
        offers = [
            Offer((cause,), prior_costs(size, features.smooth, rows))
            for cause in prices
            for features in [self.sample.columns[cause].features]
            for size in features.plain_sizes
        ]
        chosen = select(gram, offers, prices, rows)
        explained = chosen.coefficients @ gram[chosen.features, -1] / gram[-1, -1]
        return chosen, 0.5 * rows * float(np.log(max(1 - explained, 1e-12)))

    def _cached(self, column: int, causes: Columns) -> _Blocks:
        known = self._blocks.get(column)
        if known is None or not causes <= known.places.keys():
            wanted = sorted(causes.union(known.places if known else ()))
            blocks = [np.concatenate(self.sample.columns[each].features.plain) for each in wanted]
            matrix = np.vstack([*blocks, self.sample.columns[column].summary])
            if self.sample.count_of(column) < self.sample.rows:
                matrix = matrix[:, self.sample.rows_of(column)]
            places = np.split(np.arange(len(matrix)), np.cumsum([len(each) for each in blocks]))
            known = _Blocks(centred_gram(matrix), dict(zip(wanted, places, strict=False)))
            self._blocks[column] = known
        return known

"""The terms on offer to one fit: each candidate's own, and those the residual asks for."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from andrey_core.numerics import Floats, Ints
from andrey_models.features import PLAIN_WIDTH, WIDTH, Features
from andrey_models.priors import PRIORS, prior_costs
from andrey_models.selection import Offer

# Prior odds, in nats against a product or a finer detail; set by hand on simulated tables.
EXTRA_COST = 2.0
# Products and details, in one round and in all. Dependent rows would ask for them without end.
MOST_NEW_OFFERS, MOST_EXTRA_OFFERS = 6, 9
# A row's spread stays within 55 times the usual, so that no one row takes all the weight.
MOST_LOG_SCALE = 4.0
# The smoothest features of each column, from which products are made.
FACTORS = 4
# Which features of the two columns multiply, smoothest first.
_LEFT = np.array([0, 1, 0, 1, 2, 0, 2, 1, 3, 0, 2, 3])
_RIGHT = np.array([0, 0, 1, 1, 0, 2, 1, 2, 0, 3, 2, 1])


class Linear(NamedTuple):
    """A fitted sum of ``features``: rows of the design whose blocks are ``offers``."""

    intercept: float
    offers: tuple[Offer, ...] = ()
    features: Ints = np.zeros(0, int)
    coefficients: Floats = np.zeros(0)


class Fit(NamedTuple):
    """``nll`` is the negative log-likelihood, and ``cost`` that of everything fitted but edges.

    ``residual`` is scaled, with a value for each row. Ordered levels lie between ``cuts``.
    """

    nll: float
    cost: float
    parents: frozenset[int]
    residual: Floats
    centre: Linear
    log_scale: Linear = Linear(0.0)
    cuts: Floats = np.zeros(0)

    def score(self, prices: Mapping[int, float]) -> float:
        return self.nll + self.cost + sum(prices[parent] for parent in self.parents)


class DesignMatrix:
    """``matrix`` has a row for each feature of each offer, and a last row for the target."""

    priors = spread_priors = PRIORS

    def __init__(self, causes: Mapping[int, Features], rows: int) -> None:
        self.causes, self.rows = causes, rows
        blocks = [block for features in causes.values() for block in features.mean]
        self.matrix = np.concatenate([*blocks, np.zeros((1, rows))])
        self.offers = [
            Offer((column,), prior_costs(size, features.smooth, rows))
            for column, features in causes.items()
            for size in features.sizes
        ]

    def spread_offers(self) -> tuple[Floats, list[Offer]]:
        matrix = np.concatenate(
            [each.spread[0] for each in self.causes.values()] + [self.matrix[-1:]]
        )
        offers = [
            Offer((column,), prior_costs(min(each.sizes[0], PLAIN_WIDTH), each.smooth, self.rows))
            for column, each in self.causes.items()
        ]
        return matrix, offers

    def extend(self, gradient: Floats, prices: Mapping[int, float]) -> bool:
        """Offers the products and details that a score test favours, and tells if there are any.

        ``gradient`` is that of each row's log-likelihood in its mean.
        """
        costs = prior_costs(WIDTH, True, self.rows) + EXTRA_COST
        known = {offer.columns for offer in self.offers if len(offer.columns) == 2}
        if not (room := min(MOST_NEW_OFFERS, MOST_EXTRA_OFFERS - len(known))):
            return False
        wanted = []
        for pair, squares in (*self._details(gradient), *self._products(gradient)):
            gain = (0.5 * PRIORS.shares @ squares - costs).max() - 0.5 * sum(
                prices[each] for each in pair
            )
            if gain > -1 and pair not in known:
                wanted.append((-round(gain, 6), pair))
        pairs = [pair for _, pair in sorted(wanted)[:room]]
        if pairs:
            blocks = [_block(self.causes, pair) for pair in pairs]
            self.matrix = np.concatenate([self.matrix[:-1], *blocks, self.matrix[-1:]])
            self.offers += [Offer(pair, costs) for pair in pairs]
        return bool(pairs)

    def _details(self, gradient: Floats) -> Iterator[tuple[tuple[int, int], Floats]]:
        for column, features in self.causes.items():
            for block in features.detail:
                if (
                    squares := (block @ gradient) ** 2 / (gradient @ gradient + 1e-300)
                ).sum() > WIDTH:
                    yield (column, column), squares

    def _products(self, gradient: Floats) -> Iterator[tuple[tuple[int, int], Floats]]:
        columns = list(self.causes)
        if len(columns) < 2:
            return
        factors = np.concatenate([each.mean[0, :FACTORS] for each in self.causes.values()])
        weighted = factors * gradient
        # Each sum over its own sampling variance, which holds under any spread and any tails.
        squares = (weighted @ factors.T) ** 2 / (
            (weighted * weighted) @ (factors * factors).T + 1e-12
        )
        by_pair = squares.reshape(len(columns), FACTORS, -1, FACTORS)[:, _LEFT, :, _RIGHT]
        for first, second in np.argwhere(by_pair.sum(axis=0) > WIDTH):
            if first < second:
                yield (columns[first], columns[second]), by_pair[:, first, second]


def _block(causes: Mapping[int, Features], columns: tuple[int, ...]) -> Floats:
    """A column's own features; of a column with itself, its detail; of two, their products."""
    first, last = causes[columns[0]], causes[columns[-1]]
    if len(columns) == 1:
        return np.concatenate(first.mean)
    return first.detail[0] if first is last else first.mean[0, _LEFT] * last.mean[0, _RIGHT]


def predict(fit: Fit, causes: Mapping[int, Features], rows: int) -> tuple[Floats, Floats]:
    """The centre and the log-scale where the causes have these features."""
    mean = [
        _block(causes, each) for each in dict.fromkeys(offer.columns for offer in fit.centre.offers)
    ]
    spread = [causes[offer.columns[0]].spread[0] for offer in fit.log_scale.offers]
    centre, log_scale = (
        linear.intercept
        + linear.coefficients @ np.vstack([*blocks, np.zeros(rows)])[linear.features]
        for linear, blocks in ((fit.centre, mean), (fit.log_scale, spread))
    )
    return centre, np.clip(log_scale, -MOST_LOG_SCALE, MOST_LOG_SCALE)


def unpaid(prices: Mapping[int, float], paid: frozenset[int]) -> dict[int, float]:
    return {column: 0.0 if column in paid else price for column, price in prices.items()}

"""The terms on offer to one fit: each candidate's blocks, and products that the residual asks for."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from andrey_core.numerics import Floats, Ints
from andrey_likelihood.model.features import SPREAD_WIDTH, WIDTH, Features
from andrey_likelihood.model.priors import SHARES, prior_costs
from andrey_likelihood.model.selection import Offer

PRODUCT_COST = 2.0
MOST_NEW_PRODUCTS = 6
MOST_LOG_SCALE = 4.0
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
    """``nats`` is the negative log-likelihood, and ``cost`` that of everything fitted but edges.

    ``residual`` is scaled, with a value for each row. Ordered levels lie between ``cuts``.
    """

    nats: float
    cost: float
    parents: frozenset[int]
    residual: Floats
    centre: Linear
    log_scale: Linear = Linear(0.0)
    cuts: Floats = np.zeros(0)

    def score(self, prices: Mapping[int, float]) -> float:
        return self.nats + self.cost + sum(prices[parent] for parent in self.parents)


class Design:
    """``matrix`` has a row for each feature of each offer, and a last row for the target."""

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
            Offer((column,), prior_costs(min(each.sizes[0], SPREAD_WIDTH), each.smooth, self.rows))
            for column, each in self.causes.items()
        ]
        return matrix, offers

    def offer_products(self, pull: Floats, prices: Mapping[int, float]) -> bool:
        """Offers the products that a score test favours; ``pull`` is the gradient in the mean."""
        columns = list(self.causes)
        if len(columns) < 2:
            return False
        factors = np.concatenate([each.mean[0, :FACTORS] for each in self.causes.values()])
        pulled = factors * pull
        sums = pulled @ factors.T
        # Each sum over its own sampling variance, which holds under any spread and any tails.
        squared = sums**2 / ((pulled * pulled) @ (factors * factors).T + 1e-12)
        by_pair = squared.reshape(len(columns), FACTORS, -1, FACTORS).transpose(0, 2, 1, 3)
        costs = prior_costs(WIDTH, True, self.rows) + PRODUCT_COST
        gains = (0.5 * by_pair[:, :, _LEFT, _RIGHT] @ SHARES.T - costs).max(axis=2)
        known = {offer.columns for offer in self.offers}
        wanted = []
        for first, second in np.argwhere(gains > -1):
            pair = columns[first], columns[second]
            gain = gains[first, second] - 0.5 * (prices[pair[0]] + prices[pair[1]])
            if first < second and pair not in known and gain > -1:
                wanted.append((-round(gain, 6), pair))
        pairs = [pair for _, pair in sorted(wanted)[:MOST_NEW_PRODUCTS]]
        if pairs:
            blocks = [_product(*(self.causes[column] for column in pair)) for pair in pairs]
            self.matrix = np.concatenate([self.matrix[:-1], *blocks, self.matrix[-1:]])
            self.offers += [Offer(pair, costs) for pair in pairs]
        return bool(pairs)


def _product(first: Features, second: Features) -> Floats:
    return first.mean[0, _LEFT] * second.mean[0, _RIGHT]


def predict(fit: Fit, causes: Mapping[int, Features], rows: int) -> tuple[Floats, Floats]:
    """The centre and the log-scale where the causes have these features."""
    singles = dict.fromkeys(offer.columns for offer in fit.centre.offers)
    mean = [
        causes[columns[0]].mean.reshape(-1, rows)
        if len(columns) == 1
        else _product(*map(causes.__getitem__, columns))
        for columns in singles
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

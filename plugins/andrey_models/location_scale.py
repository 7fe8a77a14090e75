"""A continuous effect: mean(causes) + exp(log-scale(causes)) · noise, the noise of any law."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from andrey_core.numerics import Floats
from andrey_models.algebra import centred_gram, solve
from andrey_models.design_matrix import MOST_LOG_SCALE, DesignMatrix, Fit, Linear, unpaid
from andrey_models.entropy import noise_nll
from andrey_models.selection import Selection, Term, select

# Prior odds, in nats against a cause that leaves the mean alone; set by hand.
SPREAD_ONLY_COST = 1.0
# Laplace noise has 6, and least squares still suits it.
HEAVY_KURTOSIS = 8.0
# A bound on the time of a fit; most stop after one round.
MOST_ROUNDS = 4
# Another round follows one that gained this many nats a row.
ROUND_GAIN = 0.02


class _Mean(NamedTuple):
    selection: Selection
    residual: Floats
    cost: float
    linear: Linear


class _Spread(NamedTuple):
    terms: Mapping[int, Term]
    columns: frozenset[int]
    log_scale: Floats
    cost: float
    linear: Linear = Linear(0.0)


def fit_alone(target: Floats, freedom: float) -> Fit:
    return Fit(
        freedom * noise_nll(target),
        0.0,
        frozenset(),
        target - target.mean(),
        Linear(target.mean()),
    )


class LocationScale:
    """Starts as least squares; ``refined`` adds products, spread and robustness where they pay.

    Each row counts as the share ``freedom`` of one.
    """

    def __init__(
        self, target: Floats, design: DesignMatrix, prices: Mapping[int, float], freedom: float
    ) -> None:
        self.target, self.design, self.prices, self.freedom = target, design, prices, freedom
        self.free_rows = round(freedom * len(target))
        design.matrix[-1] = target
        self.flat = self.spread = _Spread({}, frozenset(), np.zeros(len(target)), 0.0)
        self.mean = self._fit_mean(None, {})
        self.plain = self._fit()

    def refined(self) -> Fit:
        best = self.plain
        weights = None
        for _ in range(MOST_ROUNDS):
            before = best.score(self.prices)
            gradient = self.mean.residual if weights is None else self.mean.residual * weights
            paid = self.mean.selection.columns | self.spread.columns
            if self.design.extend(gradient, unpaid(self.prices, paid)):
                self.mean = self._fit_mean(weights, self.mean.selection.terms)
                best = self._better(best)
            self.spread = self._fit_spread()
            if (weights := self._weights()) is not None:
                self.mean = self._fit_mean(weights, self.mean.selection.terms)
                best = self._better(best)
            if before - best.score(self.prices) < ROUND_GAIN * len(self.target):
                break
        return best

    def _better(self, other: Fit) -> Fit:
        return min(other, self._fit(), key=lambda fit: fit.score(self.prices))

    def _fit(self) -> Fit:
        mean, spread = self.mean, self.spread
        scaled = mean.residual * np.exp(-spread.log_scale) if spread.terms else mean.residual
        spread_only = spread.columns - mean.selection.columns
        return Fit(
            self.freedom * (noise_nll(scaled) + spread.log_scale.sum()),
            mean.cost + spread.cost + SPREAD_ONLY_COST * len(spread_only),
            mean.selection.columns | spread.columns,
            scaled,
            mean.linear,
            spread.linear,
        )

    def _fit_mean(self, weights: Floats | None, start: Mapping[int, Term]) -> _Mean:
        matrix, rows = self.design.matrix, len(self.target)
        gram = centred_gram(matrix, weights)
        prices = unpaid(self.prices, self.spread.columns)
        chosen = select(gram, self.design.offers, prices, self.free_rows, start, self.design.priors)
        residual = self.target - chosen.coefficients @ matrix[chosen.features]
        intercept = float(residual.sum() if weights is None else residual @ weights) / rows
        residual -= intercept
        squares = residual @ (residual if weights is None else residual * weights)
        penalty = chosen.coefficients @ chosen.ridge @ chosen.coefficients
        linear = Linear(intercept, tuple(self.design.offers), chosen.features, chosen.coefficients)
        return _Mean(
            chosen,
            residual,
            chosen.cost + 0.5 * self.free_rows * float(np.log1p(penalty / (squares + 1e-300))),
            linear,
        )

    def _fit_spread(self) -> _Spread:
        """Fisher scoring on the residual's clipped size, which needs no law for the noise."""
        matrix, offers = self.design.spread_offers()
        size = np.abs(self.mean.residual)
        log_scale = self.spread.log_scale
        matrix[-1] = log_scale + _excess(size * np.exp(-log_scale))
        gram = centred_gram(matrix)
        prices = {
            column: 0.0 if column in self.mean.selection.columns else price + SPREAD_ONLY_COST
            for column, price in self.prices.items()
        }
        chosen = select(
            gram, offers, prices, self.free_rows, self.spread.terms, self.design.spread_priors
        )
        if not chosen.terms:
            return self.flat
        features = matrix[chosen.features]
        means = features.mean(axis=1)
        features -= means[:, None]
        system = gram[np.ix_(chosen.features, chosen.features)] + chosen.ridge
        coefficients = chosen.coefficients
        for _ in range(3):
            log_scale = np.clip(coefficients @ features, -MOST_LOG_SCALE, MOST_LOG_SCALE)
            excess = _excess(size * np.exp(-log_scale))
            coefficients = solve(system, features @ (log_scale + excess))
        log_scale = np.clip(coefficients @ features, -MOST_LOG_SCALE, MOST_LOG_SCALE)
        penalty = 0.5 * (coefficients @ chosen.ridge @ coefficients) / excess.var()
        linear = Linear(-coefficients @ means, tuple(offers), chosen.features, coefficients)
        return _Spread(chosen.terms, chosen.columns, log_scale, chosen.cost + penalty, linear)

    def _weights(self) -> Floats | None:
        """Inverse variances, times Student's weights under heavy tails; of mean 1, or None."""
        precision = np.exp(-2 * self.spread.log_scale)
        if not has_heavy_tails(self.mean.residual * np.sqrt(precision)):
            return precision / precision.mean() if self.spread.terms else None
        chosen, residual = self.mean.selection, self.mean.residual
        features = self.design.matrix[np.append(chosen.features, -1)]
        residual = residual - np.median(residual)
        for _ in range(3):
            squares = residual**2 * precision
            weights = precision / (1 + squares / (8 * np.median(squares) + 1e-300))
            weights /= weights.mean()
            if chosen.terms:
                gram = centred_gram(features, weights)
                coefficients = solve(gram[:-1, :-1] + chosen.ridge, gram[:-1, -1])
                residual = self.target - coefficients @ features[:-1]
            residual -= residual @ weights / len(weights)
        return weights


def has_heavy_tails(residual: Floats) -> bool:
    squares = residual * residual
    return bool(squares @ squares * len(squares) > HEAVY_KURTOSIS * squares.sum() ** 2)


def _excess(sizes: Floats) -> Floats:
    """How far each size is above the typical one, as a share of it; outliers count as 4 times."""
    for _ in range(2):
        sizes = np.minimum(sizes, 4 * sizes.sum() / len(sizes))
    return sizes * (len(sizes) / sizes.sum()) - 1

"""The priors that a term's coefficients may have, and what each costs.

On orthonormal features with unit noise, a coefficient of prior variance v keeps the share
v / (1 + v) of its least-squares gain and costs ½ log(1 + v) nats. That is its exact marginal
likelihood, so weak, smooth links are cheap and strong, rough ones are not underfitted.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from andrey_core.numerics import Floats, Ints
from andrey_models.features import WIDTH

# Prior odds, in nats against any curve, so that a chance bend loses to the line; set by hand.
CURVE_COST = 1.0
# The prior variance of a coefficient that is not shrunk.
FREE = 1e12


class Priors(NamedTuple):
    """For each prior, the variance of each feature's coefficient, the share of its gain that this
    keeps, and how many features have any."""

    variances: Floats
    shares: Floats
    lengths: Ints

    @classmethod
    def of(cls, variances: Floats) -> "Priors":
        return cls(variances, variances / (1 + variances), (variances > 0).sum(axis=1))


def _variances() -> tuple[Floats, Floats]:
    """Ordered priors, the first of them the straight line; then those for a category's levels."""
    place = np.arange(WIDTH)
    ordered = [np.zeros(WIDTH)]
    ordered += [np.where(place < 2, size, 0.0) for size in (30, 1000)]
    ordered += [np.exp(1.6 * (reach - place)) for reach in (2.5, 3.5, 4.5, 6, 7.5, 9.5, 12)]
    ordered += [np.exp(0.7 * (reach - place)) for reach in (4, 6, 8, 11, 15, 20)]
    smooth = np.array(ordered)
    # A free slope at a fixed cost makes equivalent linear Gaussian graphs score exactly alike.
    smooth[:, 0] = FREE
    smooth[smooth < 0.1] = 0
    return smooth, np.outer([3, 10, 40, 300, 5000], np.ones(WIDTH))


_SMOOTH, _LEVELS = _variances()
PRIORS = Priors.of(np.vstack([_SMOOTH, _LEVELS]))


@lru_cache(maxsize=4096)
def prior_costs(size: int, smooth: bool, rows: int) -> Floats:
    """The cost of each prior for a block of ``size`` features; infinite where it does not apply."""
    variances = np.where(PRIORS.variances == FREE, rows, PRIORS.variances)[:, :size]
    costs = 0.5 * np.log1p(variances).sum(axis=1)
    costs[1:] += CURVE_COST
    costs[slice(len(_SMOOTH), None) if smooth else slice(len(_SMOOTH))] = np.inf
    return costs

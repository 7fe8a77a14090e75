"""Fits target = mean + exp(log-scale) · noise, where the noise has any law."""

from typing import NamedTuple

import numpy as np

from andrey_core.numerics import Floats
from andrey_direction.close_fit.law import Law, fit_laws
from andrey_direction.close_fit.smoother import Smooth, Smoother

# Bounds on the time of a fit; set by hand on simulated pairs.
MOST_ROBUST_STEPS, REFINING_STEPS = 25, 2
# The robust fit has settled when the log-scale moves less than this.
SETTLED = 0.01
# In nats a row: a model this far behind its rival is not refined.
HOPELESS = 0.08
# Student's t with 5 degrees: its median absolute value, and its information on the log-scale.
DEGREES, MEDIAN_SIZE, SCALE_INFORMATION = 5, 0.727, 1.25


class Curves(NamedTuple):
    mean: Smooth
    log_scale: Smooth

    def noise(self, target: Floats) -> Floats:
        return (target - self.mean.fitted) * np.exp(-self.log_scale.fitted)


def robust_curves(
    target: Floats, mean: Smoother, spread: Smoother | None, start: Curves | None = None
) -> Curves:
    """The fit under Student's t, which outliers do not lead astray."""
    flat, middle = np.ones(len(target)), np.median(target)
    curves = start or Curves(
        Smooth(middle * flat, 0.0), Smooth(np.log(np.abs(target - middle).mean()) * flat, 0.0)
    )
    for _ in range(MOST_ROBUST_STEPS):
        log_scale = curves.log_scale.fitted
        weights = (DEGREES + 1) / (DEGREES + curves.noise(target) ** 2) * np.exp(-2 * log_scale)
        curves = curves._replace(mean=mean(target, weights, leverage=bool(spread)))
        noise = curves.noise(target)
        if spread:
            # The leverage gives back what the mean took from a residual, as REML does.
            slope = (DEGREES + 1) * noise**2 / (DEGREES + noise**2) - 1 + curves.mean.leverage
            rescaled = spread(log_scale + slope / SCALE_INFORMATION, SCALE_INFORMATION * flat)
        else:
            rescaled = Smooth(log_scale + np.log(np.median(np.abs(noise)) / MEDIAN_SIZE), 0.0)
        curves = curves._replace(log_scale=rescaled)
        if np.abs(rescaled.fitted - log_scale).mean() < SETTLED:
            break
    return curves


def refined_nats(
    target: Floats, mean: Smoother, spread: Smoother | None, curves: Curves, rival: float
) -> float:
    """The negative log marginal likelihood, once the law and the curves are refitted in turn."""
    best = np.inf
    for steps_left in range(REFINING_STEPS, -1, -1):
        tailed, law = fit_laws(curves.noise(target))
        costs = law.cost + curves.mean.cost + curves.log_scale.cost
        nats = law.nats + float(curves.log_scale.fitted.sum()) + costs
        if not steps_left or nats > min(best, rival + HOPELESS * len(target)):
            break
        # A wall gives no slope to follow, so the step is taken under the law with tails.
        best, curves = nats, _scoring_step(curves, tailed, mean, spread)
    return min(best, nats)


def _scoring_step(curves: Curves, law: Law, mean: Smoother, spread: Smoother | None) -> Curves:
    influence, scale = law.influence(), np.exp(curves.log_scale.fitted)
    information = np.mean(influence**2)
    working = curves.mean.fitted + scale * influence / information
    moved = mean(working, information / scale**2, leverage=bool(spread))
    if not spread:
        return Curves(moved, curves.log_scale)
    # Skewed noise is rescaled about the point where doing so leaves the best mean unchanged.
    pivot = np.mean(influence * (influence * law.sample - 1)) / information
    slope = influence * (law.sample - pivot) - 1
    information = np.mean(slope**2)
    working = curves.log_scale.fitted + (slope + moved.leverage) / information
    rescaled = spread(working, np.full(len(slope), information))
    shifted = moved.fitted + pivot * (scale - np.exp(rescaled.fitted))
    return Curves(moved._replace(fitted=shifted), rescaled)

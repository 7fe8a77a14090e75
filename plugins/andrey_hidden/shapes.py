"""Edges against a hidden cause, with noise of any shape whose spread follows its causes.

Least squares sees only means. Most of what tells a curved hidden cause from a set of arrows is
in the shape of the noise: under the wrong account it is not independent of the causes.
"""

from collections.abc import Sequence

import numpy as np
from andrey_models.design_matrix import DesignMatrix
from andrey_models.entropy import noise_nll
from andrey_models.location_scale import LocationScale
from andrey_models.sample import Sample
from scipy.sparse import csr_array

from andrey_core.numerics import Floats, Ints
from andrey_hidden.beliefs import CURVES, PRIOR
from andrey_hidden.measured import Measured
from andrey_hidden.mixture import (
    KERNELS,
    NORMAL,
    POINTS,
    REACH,
    STEP,
    nearest_points,
    refitted,
)
from andrey_hidden.one_factor import Member
from andrey_hidden.regression import LeastSquares

# Bins about a sixth of a standard deviation wide. Three times the iterations gain a few nats.
BINS, EM_ITERATIONS = 40, 20
# What a member's curve, spread and law gain by chance: measured on tables with nothing hidden.
MEMBER_COST = 10.5
# Prior precisions of the coefficients of a member's mean and log spread, from smooth to rough.
_MEAN_PRECISIONS = np.diag([1e-3, 1, 10, 30, 100, 300, 1000, 3000])
_SPREAD_PRECISIONS = np.diag([1e-3, 30, 50, 100, 300])
_SPREAD_CURVES = CURVES[: len(_SPREAD_PRECISIONS)]


def shaped_gain(columns: Measured, members: Sequence[Member], group: frozenset[int]) -> float:
    """The nats that the hidden cause saves on the found edges."""
    gain = shared_gain(members)
    for family, fit, *_ in members:
        siblings = sorted(family.parents & group)
        gain += _edge_nll(family, columns, siblings)
        gain += family.found.cost - noise_nll(fit.rest[family.present]) - fit.cost - MEMBER_COST
    return gain


def _edge_nll(family: LeastSquares, columns: Measured, causes: Sequence[int]) -> float:
    """The code length of the found residual, whose spread may follow ``causes``."""
    rows = np.flatnonzero(family.present)
    residual = family.found.left[rows]
    if not causes:
        return noise_nll(residual)
    encoded, prices = columns.problem.shared(Sample).columns, dict.fromkeys(causes, 0.0)
    design = DesignMatrix({each: encoded[each].features.take(rows) for each in causes}, len(rows))
    return LocationScale(residual, design, prices, 1.0).refined().score(prices)


def shared_gain(members: Sequence[Member]) -> float:
    """How much likelier the members' rests are together than apart, under one hidden cause.

    It is fitted by EM on binned values. Taking the ratio to the model's own margins cancels both
    the binning and whatever the hidden cause gains by mimicking one column's law.
    """
    scales = np.array([[each.fit.rest[each.family.present].std() + 1e-9] for each in members])
    cells, edges = _binned(members, scales)
    centres = (edges[:, 1:, None] + edges[:, :-1, None]) / 2
    mean = np.array([each.curve @ CURVES[1 : 1 + len(each.curve)] for each in members]) / scales
    log_spread = np.zeros((len(members), len(_SPREAD_CURVES)))
    log_spread[:, :1] = np.log(np.sqrt([[each.noise] for each in members]) / scales)
    spread = np.exp(log_spread @ _SPREAD_CURVES)
    law = np.tile(NORMAL, (len(members), 1))
    starts = len(POINTS) * np.arange(len(members))[:, None, None]
    by_cell = cells.T.tocsr()
    for _ in range(EM_ITERATIONS):
        chances = _chances((edges[..., None] - mean[:, None]) / spread[:, None], law, starts)
        margins = chances @ PRIOR
        ratios = np.log(chances / margins[..., None]).reshape(-1, len(PRIOR))
        logs = cells @ ratios
        tops = logs.max(axis=1, keepdims=True)
        joint = np.exp(logs - tops)
        likelihood = joint @ PRIOR
        counts = (by_cell @ (joint / likelihood[:, None]) * PRIOR).reshape(chances.shape)
        totals = counts.sum(axis=1)
        mean = (
            _smooth(CURVES, totals / spread**2, (counts * centres).sum(axis=1) / spread**2) @ CURVES
        )
        errors = centres - mean[:, None]
        excess = (counts * errors**2).sum(axis=1) / spread**2 - totals
        log_spread += np.clip(_spread_step(log_spread, totals, excess), -0.3, 0.3)
        spread = np.exp(log_spread @ _SPREAD_CURVES)
        points = nearest_points(errors / spread[:, None]) + starts
        massed = np.bincount(points.ravel(), counts.ravel(), len(members) * len(POINTS))
        law = refitted(law, massed.astype(float).reshape(len(members), -1), 2)
    return float(np.log(likelihood).sum() + tops.sum())


def _binned(members: Sequence[Member], scales: Floats) -> tuple[csr_array, Floats]:
    """Rows by (member, bin), with a 1 in each member's bin; and the edges of the bins."""
    bent = np.arcsinh(np.array([each.fit.rest for each in members]) / scales / 2)
    low = bent.min(axis=1, keepdims=True)
    width = (np.ptp(bent, axis=1, keepdims=True) + 1e-6) / BINS
    member, row = np.nonzero([each.family.present for each in members])
    bins = ((bent - low) / width).astype(int)[member, row] + BINS * member
    cells = csr_array((np.ones(len(row)), (row, bins)), (bent.shape[1], len(members) * BINS))
    return cells, 2 * np.sinh(low + width * np.arange(BINS + 1))


def _chances(edges: Floats, law: Floats, starts: Ints) -> Floats:
    """Members by bins by grid: the chance that standardized noise falls between two edges."""
    below = (np.cumsum(law @ KERNELS, axis=1) * STEP).ravel()
    places = np.clip((edges + REACH) / STEP - 0.5, 0, len(POINTS) - 1.001)
    whole = places.astype(int)
    lower = below[whole + starts]
    return np.diff(lower + (below[whole + starts + 1] - lower) * (places - whole), axis=1) + 1e-7


def _smooth(curves: Floats, weights: Floats, sums: Floats) -> Floats:
    normal = (curves * weights[:, None]) @ curves.T + _MEAN_PRECISIONS
    return np.linalg.solve(normal, (sums @ curves.T)[..., None])[..., 0]


def _spread_step(log_spread: Floats, totals: Floats, excess: Floats) -> Floats:
    """One step of Fisher scoring."""
    information = 2 * (_SPREAD_CURVES * totals[:, None]) @ _SPREAD_CURVES.T + _SPREAD_PRECISIONS
    slope = excess @ _SPREAD_CURVES.T - log_spread @ _SPREAD_PRECISIONS
    return np.linalg.solve(information, slope[..., None])[..., 0]

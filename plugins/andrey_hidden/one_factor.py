"""One hidden cause fitted to a group of columns, whose observed causes are chosen anew.

Each member in turn is regressed on its parents and on what the other members say of the hidden
cause. For straight loadings that is iterative conditional fitting (Drton and Richardson 2004).
A member's own values never enter its regressors, so an odd law of its own earns nothing.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from andrey_core.numerics import Floats
from andrey_hidden.beliefs import Loadings
from andrey_hidden.regression import RIDGE, LeastSquares, Regression

# The log odds against a column's being a member, given that the hidden cause exists.
MEMBER_PRICE = 2.0
# On simulated groups, twenty sweeps gave the same verdicts.
SWEEPS = 5
# Prior variances of a curve's coefficients, in the column's variance: straight, bent, winding.
SHAPES = np.array(
    [
        [0.3, 1e-9, 1e-9, 1e-9, 1e-9],
        [0.3, 0.01, 0.003, 0.001, 0.0003],
        [0.15, 0.08, 0.03, 0.01, 0.003],
    ]
)
# A member's noise is at least this share of what the others leave, or it would be the cause.
LEAST_NOISE = 0.15


class Member(NamedTuple):
    """``fit.rest`` is ``curve`` of the hidden cause plus noise; ``cost`` is that of the curve."""

    family: LeastSquares
    fit: Regression
    curve: Floats
    noise: float
    cost: float = 0.0

    @property
    def strength(self) -> float:
        """The hidden cause's share of the variance that the parents leave."""
        return float(self.curve @ self.curve / (self.curve @ self.curve + self.noise))

    @property
    def worth(self) -> float:
        """The nats that the hidden cause saves on this column, after its cost."""
        plain = self.family.regress(self.fit.parents)
        return self.family.nll(plain.left) - self.family.nll(self.fit.left) - self.cost

    def evidence(self, loadings: Loadings) -> Floats:
        """What this column says of the hidden cause."""
        return loadings.evidence(self.fit.rest, self.family.present, self.curve, self.noise)


class Confounder(NamedTuple):
    """``members`` are in causal order. ``prior`` is the evidence of the hidden cause's context."""

    loadings: Loadings
    members: Sequence[Member]
    prior: Floats | float = 0.0

    @property
    def effects(self) -> frozenset[int]:
        """The members' columns."""
        return frozenset(member.family.effect for member in self.members)

    def evidence(self) -> Floats:
        """What all the members say of the hidden cause."""
        return self.prior + np.sum([each.evidence(self.loadings) for each in self.members], axis=0)

    def gain(self) -> float:
        """The nats saved on the found edges, by least squares.

        Each member is predicted from the earlier ones only, as it is in the found graph.
        """
        gain, earlier = 0.0, self.prior + np.zeros_like(self.members[0].evidence(self.loadings))
        for member in self.members:
            family, fit = member.family, member.fit
            signal = family.centred(member.curve @ self.loadings.belief(earlier).means)
            gain += family.score(family.found) - family.nll(fit.rest - signal)
            gain -= fit.cost + member.cost
            earlier += member.evidence(self.loadings)
        return gain


def load(
    loadings: Loadings,
    family: LeastSquares,
    parents: frozenset[int],
    evidence: Floats,
    tolls: Mapping[int, float] | None = None,
) -> Member:
    """Fits one column to the ``evidence`` of others. With ``tolls``, its parents may change."""
    means, doubt = loadings.belief(evidence)
    fit = family.regress(parents, means, tolls)
    variance = fit.left @ fit.left / family.rows + RIDGE
    priors = (fit.rest @ fit.rest / family.rows + RIDGE) * SHAPES[:, : len(means)]
    precisions = fit.gram / variance + np.eye(len(means)) / priors[:, None]
    curves = np.linalg.solve(precisions, (fit.cross / variance)[None, :, None])[..., 0]
    occam = 0.5 * (np.linalg.slogdet(precisions)[1] + np.log(priors).sum(axis=1))
    best = int((occam - 0.5 * curves @ fit.cross / variance).argmin())
    curve = curves[best]
    signal = family.centred(curve @ means)
    rest = family.rest_beside(fit.parents, signal)
    left = rest - signal
    variance = left @ left / family.rows + RIDGE
    noise = max(float(variance - curve @ doubt @ curve), LEAST_NOISE * float(variance))
    cost = MEMBER_PRICE + occam[best] + 0.5 * np.sum(curve * curve / priors[best])
    return Member(family, fit._replace(rest=rest, left=left), curve, noise, cost)


def fit_confounder(
    loadings: Loadings,
    families: Sequence[LeastSquares],
    tolls: Mapping[int, float],
    context: Floats | None = None,
) -> Confounder:
    """Fits a hidden cause behind ``families``, which start without the parents that have a toll.

    The hidden cause may itself follow ``context``, a matrix of features by rows.
    """
    members = _first_guess(families, tolls)
    own = [member.evidence(loadings) for member in members]
    prior = np.zeros_like(own[0])
    for sweep in range(SWEEPS if context is None else 2 * SWEEPS):
        total = np.sum(own, axis=0)
        if context is not None:
            prior = _prior(loadings, total + prior, context)
            total += prior
        for index, (family, fit, *_) in enumerate(members):
            total -= own[index]
            members[index] = load(
                loadings, family, fit.parents, total, tolls if sweep % 2 else None
            )
            own[index] = members[index].evidence(loadings)
            total += own[index]
    return Confounder(loadings, members, prior)


def _first_guess(families: Sequence[LeastSquares], tolls: Mapping[int, float]) -> list[Member]:
    """Straight loadings along the first principal axis, the largest explaining half."""
    fits = [family.regress(family.parents.difference(tolls)) for family in families]
    rests = np.array([fit.rest for fit in fits])
    lengths = np.linalg.norm(rests, axis=1) + RIDGE
    axis = np.linalg.eigh(rests @ rests.T / np.outer(lengths, lengths))[1][:, -1]
    axis *= np.sqrt(0.5) / axis[np.abs(axis).argmax()]
    scales = lengths / np.sqrt([family.rows for family in families])
    return [
        Member(family, fit, np.array([share * scale]), (1 - share**2) * scale**2)
        for family, fit, share, scale in zip(families, fits, axis, scales, strict=True)
    ]


def _prior(loadings: Loadings, evidence: Floats, context: Floats) -> Floats:
    """The evidence of the hidden cause's regression on ``context``: one step of EM."""
    means, doubt = loadings.belief(evidence)
    expected = np.linalg.lstsq(context.T, means[0], rcond=None)[0] @ context
    share = np.clip(expected.var() / (means[0].var() + doubt[0, 0]), RIDGE, 0.98)
    every = np.ones(len(expected), bool)
    return loadings.evidence(expected, every, np.array([share]), share * (1 - share))

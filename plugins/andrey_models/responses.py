"""A column as an effect: the ways of describing it, whose likelihoods can be compared."""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from andrey_core.numerics import Bools, Floats, Ints
from andrey_models.entropy import gaussian_nll, noise_nll
from andrey_models.marginals import rounding_widths
from andrey_models.warps import Formula, NormalScores, Warp

# Bounds on the time of a fit: the cuts of one probit, and the probits of one column.
MOST_ORDINAL_LEVELS = 300
MOST_SPLIT_LEVELS = 6
# Prior odds, in nats against a formula and against the freer normal scores; set by hand.
WARP_COST = 2.0
RANK_COST = 4.0
# In nats a row. A law nearer than this to a Gaussian one gains nothing from normal scores.
ODD_LAW = 0.03


class Scale(NamedTuple):
    """A continuous target on one scale, with the nats that each row's Jacobian adds."""

    target: Floats
    jacobian: Floats
    warp: Warp | None


class Part(NamedTuple):
    """One factor of a column's likelihood, over the rows marked in ``applies``.

    It is either ordered ``levels``, or a continuous value on the best of its ``scales``.
    """

    applies: Bools
    levels: Ints | None = None
    scales: tuple[Scale, ...] = ()


# The product of a response's parts is the column's likelihood.
Response = tuple[Part, ...]


def number_responses(
    values: Floats, untied: Floats, masses: Floats, warps: list[Formula], rng: np.random.Generator
) -> list[Response]:
    """Whether a row is on each point mass, and then the ``untied`` value of those on none."""
    parts, rest = [], np.ones(len(values), bool)
    for mass in masses:
        parts.append(Part(rest, (values == mass).astype(int)))
        rest = rest & (values != mass)
    # A density times a width is a probability, which can be set against that of ordered levels.
    to_mass = -np.log(rounding_widths(values)[0])
    scales = [Scale(untied, to_mass, None)]
    scales += [
        Scale(warp(untied), to_mass + WARP_COST / len(values) - warp.log_slope(untied), warp)
        for warp in warps
    ]
    own_law, gaussian = (
        min(nll(each.target[rest]) + each.jacobian[rest].sum() for each in scales)
        for nll in (noise_nll, gaussian_nll)
    )
    if len(masses):
        counts = np.append((values == masses[:, None]).sum(axis=1), rest.sum())
        own_law -= counts @ np.log(counts / len(values))
        ranked = Part(np.ones(len(values), bool), scales=(_ranked(values, own_law, rng),))
        return [(*parts, Part(rest, scales=tuple(scales))), (ranked,)]
    if gaussian - own_law > ODD_LAW * len(values):
        scales.append(_ranked(values, own_law, rng))
    return [(Part(rest, scales=tuple(scales)),)]


def _ranked(values: Floats, own_law: float, rng: np.random.Generator) -> Scale:
    """Normal scores, with ties broken at random, where the column alone takes ``own_law`` nats.

    On this scale a column's own law is as free with causes as it is without them. Otherwise a
    column with a cap, brackets or separate modes would be cheapest as a root.
    """
    order = np.lexsort((rng.random(len(values)), values))
    warp = NormalScores(values[order], ndtri((np.arange(len(values)) + 0.5) / len(values)))
    target = warp.scores[np.argsort(order)]
    jacobian = (own_law + RANK_COST - noise_nll(target)) / len(values)
    return Scale(target, np.full(len(values), jacobian), warp)


def level_responses(levels: Ints, ordered: bool) -> list[Response]:
    """The levels as one ordered scale and, unless their order is known, as a tree of splits."""
    count = levels.max() + 1
    everywhere = np.ones(len(levels), bool)
    responses: list[Response] = [(Part(everywhere, levels),)]
    if count > 2 and not (ordered and count > 4):
        responses.append(tuple(_splits(levels, 0, count, MOST_SPLIT_LEVELS)))
    return responses


def _splits(levels: Ints, low: int, high: int, leaves: int) -> list[Part]:
    """Halves the levels from ``low`` up to ``high``; past ``leaves`` groups, each is one scale."""
    applies = (levels >= low) & (levels < high)
    if high - low < 2:
        return []
    if leaves < 2:
        return [Part(applies, levels)]
    middle = (low + high) // 2
    return [
        Part(applies, (levels >= middle).astype(int)),
        *_splits(levels, low, middle, leaves // 2),
        *_splits(levels, middle, high, leaves - leaves // 2),
    ]

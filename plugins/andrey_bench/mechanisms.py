"""How a simulated column arises from its causes. Each family is one way."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.random import Generator

from andrey_core.numerics import Floats

# The causes, one a column with mean 0 and variance 1, give the effect or a part of it.
Mechanism = Callable[[Floats, Generator], Floats]

_CURVE_GRID = np.linspace(-8, 8, 801)
_BUMP_CENTRES = np.linspace(-9, 9, 37)
_BUMPS = np.exp(-((_CURVE_GRID[:, None] - _BUMP_CENTRES) ** 2))


def gaussian(causes: Floats, rng: Generator) -> Floats:
    """Standard normal noise, one value for each row of ``causes``."""
    return rng.standard_normal(len(causes))


def non_gaussian(causes: Floats, rng: Generator) -> Floats:
    """Flat, peaked or skewed, with variance 1."""
    match rng.integers(3):
        case 0:
            return rng.uniform(-np.sqrt(3), np.sqrt(3), len(causes))
        case 1:
            return rng.laplace(0, np.sqrt(0.5), len(causes))
        case _:
            return (rng.gamma(4, size=len(causes)) - 4) / 2


def any_noise(causes: Floats, rng: Generator) -> Floats:
    """Gaussian noise one time in four, and otherwise flat, peaked or skewed."""
    return (gaussian if rng.random() < 0.25 else non_gaussian)(causes, rng)


def _weight(rng: Generator) -> float:
    """Never near 0, so that every edge of the true graph can be found."""
    return rng.uniform(0.5, 1.2) * rng.choice([-1, 1])


def curve(values: Floats, rng: Generator) -> Floats:
    """A random smooth function of variance 1: a Gaussian process of length scale 1, rescaled."""
    drawn = np.interp(values, _CURVE_GRID, _BUMPS @ rng.standard_normal(len(_BUMP_CENTRES)))
    return (drawn - drawn.mean()) / (drawn.std() or 1)


def _sum_of(link: Mechanism, causes: Floats, rng: Generator) -> Floats:
    total = np.zeros(len(causes))
    for cause in causes.T:
        total += _weight(rng) * link(cause, rng)
    return total


_lines = partial(_sum_of, lambda cause, rng: cause)
_curves = partial(_sum_of, curve)
_bent_lines = partial(_sum_of, lambda cause, rng: cause + 0.4 * np.sin(1.5 * cause))
_steps = partial(_sum_of, lambda cause, rng: np.tanh(cause))


def _surface(causes: Floats, rng: Generator) -> Floats:
    """Curves along random directions, so that no cause acts apart from the others."""
    count = causes.shape[1]
    if count < 2:
        return _curves(causes, rng)
    directions = rng.standard_normal((count, 2 * count))
    return _curves(causes @ (directions / np.linalg.norm(directions, axis=0)), rng) / np.sqrt(2)


def _products(causes: Floats, rng: Generator) -> Floats:
    """The causes multiply two by two; one that is left over acts through a curve."""
    half = causes.shape[1] // 2
    pairs = causes[:, :half] * causes[:, half : 2 * half]
    return _lines(pairs, rng) + _curves(causes[:, 2 * half :], rng)


def _additive(mean: Mechanism, noise: Mechanism) -> Mechanism:
    return lambda causes, rng: mean(causes, rng) + noise(causes, rng)


def _location_scale(causes: Floats, rng: Generator, noise: Mechanism = gaussian) -> Floats:
    log_scale = _curves(causes, rng) / np.sqrt(max(causes.shape[1], 1))
    return _curves(causes, rng) + 0.7 * np.exp(0.8 * np.tanh(log_scale)) * noise(causes, rng)


def _spread_only(causes: Floats, rng: Generator) -> Floats:
    in_mean = rng.random(causes.shape[1]) < 0.5
    scale = 0.7 * np.exp(0.75 * _steps(causes[:, ~in_mean], rng))
    return _curves(causes[:, in_mean], rng) + scale * gaussian(causes, rng)


def _log_normal(causes: Floats, rng: Generator) -> Floats:
    ranks = np.argsort(np.argsort(causes, axis=0), axis=0)
    evened = 4 * ranks / len(causes) - 2
    logarithm = _curves(evened, rng) / np.sqrt(max(causes.shape[1], 1)) + gaussian(causes, rng)
    return np.exp(0.55 * logarithm)


def _mixed(causes: Floats, rng: Generator) -> Floats:
    kinds: list[Mechanism] = [
        _additive(_lines, any_noise),
        _additive(_curves, any_noise),
        partial(_location_scale, noise=any_noise),
    ]
    return kinds[rng.integers(len(kinds))](causes, rng)


def _rounded(causes: Floats, rng: Generator) -> Floats:
    exact = _mixed(causes, rng)
    return np.rint(exact / (0.25 * exact.std()))


FAMILIES: dict[str, Mechanism] = {
    "linear": _additive(_lines, non_gaussian),
    "linear-gaussian": _additive(_lines, gaussian),
    "nearly-linear": _additive(_bent_lines, gaussian),
    "smooth": _additive(_curves, gaussian),
    "joint-smooth": _additive(_surface, gaussian),
    "products": _additive(_products, gaussian),
    "location-scale": _location_scale,
    "spread-only": _spread_only,
    "log-normal": _log_normal,
    "mixed": _mixed,
    "rounded": _rounded,
}

"""Simulated cause-effect pairs. Each family draws a new mechanism from its generator."""

import numpy as np


def unit(values):
    return (values - values.mean()) / values.std()


def curve(rng, *inputs):
    """A draw from a Gaussian process with unit length scale, as a sum of random waves."""
    frequencies = rng.normal(size=(len(inputs), 60))
    phases = np.column_stack(inputs) @ frequencies + rng.uniform(0, 2 * np.pi, 60)
    return np.cos(phases) @ rng.normal(size=60) / 30**0.5


def warped(rng, rows):
    """A Gaussian sample put through a random rising function."""
    grid = np.linspace(-5, 5, 400)
    rising = np.exp(1.2 * curve(rng, grid / rng.uniform(0.5, 2))).cumsum()
    return unit(np.interp(rng.normal(size=rows), grid, rising))


def mixture(rng, rows):
    parts = rng.integers(2, 5)
    part = rng.choice(parts, rows, p=rng.dirichlet(np.full(parts, 4)))
    return rng.normal(rng.normal(0, 2, parts)[part], rng.uniform(0.4, 1.2, parts)[part])


def not_gaussian(rng, rows):
    laws = [
        lambda: rng.uniform(size=rows),
        lambda: rng.laplace(size=rows),
        lambda: rng.gumbel(size=rows),
        lambda: rng.exponential(size=rows),
        lambda: rng.standard_t(3, rows),
    ]
    return unit(laws[rng.integers(len(laws))]()) * rng.choice([-1, 1])


def noise(rng, rows):
    return rng.normal(size=rows) if rng.random() < 0.35 else not_gaussian(rng, rows)


def cause(rng, rows):
    return unit([noise, noise, mixture, warped][rng.integers(4)](rng, rows))


def sigmoid(rng, x):
    steep = rng.choice([-1, 1]) * rng.uniform(0.5, 2) * (x + rng.uniform(-1.5, 1.5))
    return unit(steep / (1 + np.abs(steep)))


def linear(rng, rows):
    x = unit([not_gaussian, mixture][rng.integers(2)](rng, rows))
    return x, rng.choice([-1, 1]) * rng.uniform(0.4, 2) * x + noise(rng, rows)


def additive(rng, rows):
    x = cause(rng, rows)
    return x, unit(curve(rng, x)) + rng.uniform(0.2, 1) * noise(rng, rows)


def sigmoid_link(rng, rows):
    x = cause(rng, rows)
    return x, sigmoid(rng, x) + rng.uniform(0.1, 0.8) * noise(rng, rows)


def location_scale(rng, rows):
    x = cause(rng, rows)
    mean = sigmoid(rng, x) if rng.random() < 0.5 else unit(curve(rng, x))
    return x, mean + rng.uniform(0.2, 0.8) * np.exp(0.5 * curve(rng, x)) * noise(rng, rows)


def multiplicative(rng, rows):
    x = cause(rng, rows)
    level = sigmoid(rng, x)
    return x, (level - level.min() + 0.3) * (rng.uniform(1.5, 4) + noise(rng, rows))


def post_nonlinear(rng, rows):
    x, inner = [additive, sigmoid_link][rng.integers(2)](rng, rows)
    outer = [lambda v: np.exp(0.7 * v), lambda v: np.tanh(0.7 * v), lambda v: v + v**3 / 3]
    return x, outer[rng.integers(3)](unit(inner))


def skewed_positive(rng, rows):
    x, y = [additive, sigmoid_link, linear][rng.integers(3)](rng, rows)
    return np.exp(rng.uniform(0.3, 1) * x), np.exp(rng.uniform(0.3, 1) * unit(y))


def entangled(rng, rows):
    """Cause and noise enter one random function, and both columns are measured with error."""
    x = warped(rng, rows)
    y = unit(curve(rng, x / rng.gamma(2, 1.5), warped(rng, rows) / rng.gamma(2, 10)))
    return tuple(each + rng.gamma(2, 0.07) * rng.normal(size=rows) for each in (x, y))


def any_of_the_first(rng, rows):
    return [linear, additive, sigmoid_link, location_scale][rng.integers(4)](rng, rows)


def rounded(rng, rows):
    return tuple(
        np.round(unit(each) * rng.choice([2, 4, 20])) for each in any_of_the_first(rng, rows)
    )


def outliers(rng, rows):
    return tuple(
        unit(each) + (rng.random(rows) < 0.01) * rng.normal(0, 8, rows)
        for each in any_of_the_first(rng, rows)
    )


def zero_heaps(rng, rows):
    """The cause is often exactly zero, or the effect has a detection limit."""
    if rng.random() < 0.5:
        x, y = any_of_the_first(rng, rows)
        return x, np.maximum(y, np.quantile(y, rng.uniform(0.1, 0.4)))
    x = unit(rng.gamma(3, size=rows) * (rng.random(rows) > rng.uniform(0.1, 0.5)))
    return x, sigmoid(rng, x) + rng.uniform(0.2, 0.8) * noise(rng, rows)


def polynomial(rng, rows):
    x = cause(rng, rows)
    return x, unit(np.polyval(rng.normal(size=4) * [0.2, 0.5, 1, 1], x)) + 0.4 * noise(rng, rows)


def network(rng, rows):
    x = cause(rng, rows)
    inputs = np.column_stack([x, 0.4 * noise(rng, rows), np.ones(rows)])
    return x, np.tanh(inputs @ rng.normal(size=(3, 12))) @ rng.normal(size=12)


def saturating(rng, rows):
    x = rng.gamma(rng.uniform(1, 5), size=rows)
    return x, x / (x + rng.uniform(0.5, 5)) * rng.gamma(rng.uniform(10, 100), size=rows)


def counts(rng, rows):
    x = cause(rng, rows)
    return x, rng.poisson(rng.uniform(3, 30) * np.exp(0.5 * sigmoid(rng, x))).astype(float)


def noise_inside(rng, rows):
    x = cause(rng, rows)
    return x, sigmoid(rng, x + rng.uniform(0.2, 0.7) * noise(rng, rows))


def two_regimes(rng, rows):
    x = cause(rng, rows)
    mean = np.where(rng.random(rows) < 0.3, curve(rng, x), sigmoid(rng, x))
    return x, mean + 0.3 * noise(rng, rows)


TUNING = [
    linear, additive, sigmoid_link, location_scale, multiplicative, post_nonlinear,
    skewed_positive, entangled, rounded, outliers, zero_heaps,
]  # fmt: skip
HELD_OUT = [polynomial, network, saturating, counts, noise_inside, two_regimes]

"""The noise of a hidden cause's effects, for EM: a mixture of fixed kernels, tabulated."""

import numpy as np

from andrey_core.numerics import Floats, Ints

# In standard deviations.
REACH, STEP = 8.0, 0.05
POINTS = np.linspace(-REACH, REACH, round(2 * REACH / STEP) + 1)
# Close together in the middle, for sharp edges, and far apart in the tails.
_CENTRES = 2 * np.sinh(np.linspace(-1, 1, 37) * np.arcsinh(3))
_WIDTHS = 0.7 * np.gradient(_CENTRES)
KERNELS = np.exp(-0.5 * ((POINTS - _CENTRES[:, None]) / _WIDTHS[:, None]) ** 2) + 1e-7
KERNELS /= KERNELS.sum(axis=1, keepdims=True) * STEP
NORMAL = np.exp(-0.5 * _CENTRES**2) * _WIDTHS + 1e-4
NORMAL /= NORMAL.sum()


def nearest_points(values: Floats) -> Ints:
    """The index of each value in ``POINTS``."""
    return np.clip(np.rint((values + REACH) / STEP), 0, len(POINTS) - 1).astype(int)


def refitted(law: Floats, counts: Floats, steps: int) -> Floats:
    """The kernels' weights after some steps of EM on the counts at ``POINTS``."""
    for _ in range(steps):
        law = law * ((counts / (law @ KERNELS)) @ KERNELS.T) + 1e-3
        law /= law.sum(axis=-1, keepdims=True)
    return law

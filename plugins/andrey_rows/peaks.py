"""Finds the period of a season that no calendar names."""

import numpy as np
from andrey_models.arrays import group_sums
from scipy import fft
from scipy.ndimage import convolve1d
from scipy.optimize import minimize_scalar

from andrey_core.numerics import Floats, Ints

# Frequencies whose median power is the background of a peak.
BACKGROUND = 48
# A pure wave has 75 times or more the power of its sides, from 2 to 6 turns more or less in all.
SIDES, SHARPNESS = (4, 12), 12


def sharpest_peak(left: Floats, steps: Ints) -> float:
    """The period, in steps, at which a column's power stands out beyond chance; 0 if none does."""
    span = int(steps.max()) + 1
    if not BACKGROUND <= span <= 10 * len(steps):
        return 0
    course = group_sums(left, steps).astype(np.float32)
    length = fft.next_fast_len(2 * span, real=True)
    power = abs(fft.rfft(course, length, axis=0)) ** 2
    bands = np.array_split(power, max(1, min(len(power) // (2 * BACKGROUND), 200)))
    # Power is exponential, so its mean is its median over log 2.
    ratios = np.vstack([band * np.log(2) / (np.median(band, axis=0) + 1e-12) for band in bands])
    # A feedback loop rings too, but its phase wanders, which spreads its power to the sides.
    sides = (abs(np.arange(-SIDES[1], SIDES[1] + 1)) >= SIDES[0]).astype(float)
    ratios *= power > SHARPNESS * convolve1d(power, sides / sides.sum(), axis=0)
    ratios[:6] = 0  # fewer than three turns are a drift
    peak, column = np.unravel_index(ratios.argmax(), ratios.shape)
    # Fisher's test at 1%, with a margin for the noise of the background.
    if ratios[peak, column] < 1.25 * np.log(100 * ratios.size):
        return 0
    angles, series = -2j * np.pi * np.arange(span) / length, course[:, column]
    best = minimize_scalar(
        lambda shift: -abs(series @ np.exp(angles * (peak + shift))), bounds=(-1, 1)
    )
    return max(length / float(peak + best.x), 2)

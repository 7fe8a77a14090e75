"""The geometry of the report's small charts, in shares of the plotting area from its bottom left.

The page draws them itself: hundreds cost nothing, and the browser finds a font for any name.
"""

import math
from typing import NamedTuple

import numpy as np
from matplotlib.ticker import MaxNLocator

from andrey_core.display import safe
from andrey_core.numerics import Floats
from andrey_core.protocols import Curve
from andrey_core.table import Column
from andrey_report.lettering import width_of

MOST_LINES = 5
MOST_TICKS = 12
# In the units of chart.svg.jinja.
FONT_SIZE = 11
ROOM_ACROSS = 220
MOST_DIGITS = 6

Points = list[tuple[float, float]]
Ticks = list[tuple[float, str]]


class Chart(NamedTuple):
    """A number effect has one unnamed line and a ``band``; a category, a line for each level."""

    x_ticks: Ticks
    y_ticks: Ticks
    lines: list[tuple[str, Points]]
    band: list[tuple[float, float, float]]
    stepwise: bool
    numbered: list[str]  # levels too long for the axis, which has their numbers


def chart(curve: Curve, cause: Column, effect: Column) -> Chart:
    stepwise = cause.kind == "category"
    numbered: list[str] = []
    if stepwise:
        names = [cause.levels[int(code)] for code in curve.at]
        x = (np.arange(len(names)) + 0.5) / len(names)
        if max(width_of(safe(name), FONT_SIZE) for name in names) * len(names) > ROOM_ACROSS:
            numbered, names = names, [str(number + 1) for number in range(len(names))]
        step = math.ceil(len(names) / MOST_TICKS)
        x_ticks = list(zip(x, names, strict=True))[::step]
    else:
        x, x_ticks = _scaled(curve.at)
    if effect.kind == "category":
        commonest = sorted(np.argsort(-curve.fitted.mean(axis=0))[:MOST_LINES])
        lines = [(effect.levels[level], curve.fitted[:, level]) for level in commonest]
        y_ticks, band = [(share, f"{share:.0%}") for share in (0, 0.5, 1)], []
    else:
        y, y_ticks = _scaled(curve.fitted)
        lines, band = [("", y[:, 1])], list(zip(x, y[:, 0], y[:, 2], strict=True))
    points = [(name, list(zip(x, heights, strict=True))) for name, heights in lines]
    return Chart(x_ticks, y_ticks, points, band, stepwise, numbered)


def _numeral(value: float) -> str:
    plain = f"{value:.12g}"
    scientific = np.format_float_scientific(float(plain), trim="-", exp_digits=1)
    return plain if len(plain) <= MOST_DIGITS else min(plain, scientific, key=len)


def _scaled(values: Floats) -> tuple[Floats, Ticks]:
    locator = MaxNLocator(5, steps=[1, 2, 5, 10])
    low, high = locator.nonsingular(float(values.min()), float(values.max()))
    low, high = low - 0.04 * (high - low), high + 0.04 * (high - low)
    marks = [mark + 0.0 for mark in locator.tick_values(low, high) if low <= mark <= high]
    ticks = [((mark - low) / (high - low), _numeral(mark)) for mark in marks]
    return (values - low) / (high - low), ticks

"""The geometry of the report's small charts, in shares of the plotting area from its bottom left.

The page draws them itself: hundreds cost nothing, and the browser finds a font for any name.
"""

import math
from typing import NamedTuple

import numpy as np
from matplotlib.ticker import MaxNLocator

from andrey_core.column import Column
from andrey_core.display import safe
from andrey_core.effects import Effect
from andrey_core.numerics import Floats
from andrey_core.protocols import Curve
from andrey_report.lettering import width_of

MOST_LINES = 5
MOST_TICKS = 12
# In the units of chart.svg.jinja.
CHART_FONT_SIZE = 11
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
    zero: float | None = None  # the height of a line that stands for no effect


def chart(curve: Curve, cause: Column, effect: Column) -> Chart:
    """The chart of a link's fitted ``curve``, between the columns ``cause`` and ``effect``."""
    stepwise = cause.kind == "category"
    if stepwise:
        x, x_ticks, numbered = _side_by_side([cause.levels[int(code)] for code in curve.at])
    else:
        (x, x_ticks), numbered = _scaled(curve.at), []
    if effect.kind == "category":
        commonest = sorted(np.argsort(-curve.fitted.mean(axis=0))[:MOST_LINES])
        # Of two levels, either is the other's mirror image.
        shown = [1] if len(effect.levels) == 2 else commonest
        lines = [(effect.levels[level], curve.fitted[:, level]) for level in shown]
        y_ticks, band = [(share, f"{share:.0%}") for share in (0, 0.5, 1)], []
    else:
        y, y_ticks = _scaled(curve.fitted)
        lines, band = [("", y[:, 1])], list(zip(x, y[:, 0], y[:, 2], strict=True))
    points = [(name, list(zip(x, heights, strict=True))) for name, heights in lines]
    return Chart(x_ticks, y_ticks, points, band, stepwise, numbered)


def dose_chart(effect: Effect) -> Chart | None:
    """The mean outcome along a cause that is a number, with its interval; None without a curve."""
    if not effect.curve:
        return None
    x, x_ticks = _scaled(np.array([point.at for point in effect.curve]))
    means = np.array([(each.low, each.mean, each.high) for each in effect.curve])
    y, y_ticks = _scaled(means * _unit(effect))
    band = list(zip(x, y[:, 0], y[:, 2], strict=True))
    return Chart(x_ticks, y_ticks, [("", list(zip(x, y[:, 1], strict=True)))], band, False, [])


def contrast_chart(effect: Effect) -> Chart | None:
    """Each contrast's interval beside a line at 0, with a dot if it has one estimate."""
    sized = [each for each in effect.contrasts if each.low is not None and each.high is not None]
    if not sized:
        return None
    x, x_ticks, numbered = _side_by_side([each.level or "each 1 more" for each in sized])
    sizes = np.array([(each.low, each.estimate, each.high, 0) for each in sized], float)
    y, y_ticks = _scaled(sizes * _unit(effect))
    dots = [(at, height) for at, height in zip(x, y[:, 1], strict=True) if not np.isnan(height)]
    band = list(zip(x, y[:, 0], y[:, 2], strict=True))
    return Chart(x_ticks, y_ticks, [("", dots)], band, True, numbered, y[0, 3])


def _unit(effect: Effect) -> int:
    """A probability is shown in per cent, as the effect's sentence has it."""
    return 1 if effect.event is None else 100


def _side_by_side(names: list[str]) -> tuple[Floats, Ticks, list[str]]:
    """The levels' places and ticks, and their names if the ticks have room only for numbers."""
    x, numbered = (np.arange(len(names)) + 0.5) / len(names), []
    if max(width_of(safe(name), CHART_FONT_SIZE) for name in names) * len(names) > ROOM_ACROSS:
        numbered, names = names, [str(number + 1) for number in range(len(names))]
    return x, list(zip(x, names, strict=True))[:: math.ceil(len(names) / MOST_TICKS)], numbered


def _numeral(value: float) -> str:
    plain = f"{value:.12g}"
    scientific = np.format_float_scientific(float(plain), trim="-", exp_digits=1)
    return plain if len(plain) <= MOST_DIGITS else min(plain, scientific, key=len)


def _scaled(values: Floats) -> tuple[Floats, Ticks]:
    """The values as shares of their axis, and its ticks, which are whole if all the values are."""
    locator = MaxNLocator(5, steps=[1, 2, 5, 10], integer=not (values % 1 > 0).any())
    low, high = locator.nonsingular(float(np.nanmin(values)), float(np.nanmax(values)))
    low, high = low - 0.04 * (high - low), high + 0.04 * (high - low)
    marks = [mark + 0.0 for mark in locator.tick_values(low, high) if low <= mark <= high]
    ticks = [((mark - low) / (high - low), _numeral(mark)) for mark in marks]
    return (values - low) / (high - low), ticks

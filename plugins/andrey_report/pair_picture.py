"""Draws a pair: each column fitted on the other, and what each fit leaves over."""

import textwrap
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from andrey_core.numerics import Floats
from andrey_core.result import Result
from andrey_core.table import Column, Table
from andrey_report.fits import fit_family, sample
from andrey_report.lettering import AMBER, BLUE, MUTED, plain_text, shorten, wrap
from andrey_report.wording.results import headline

MOST_LEVELS_NAMED = 8
CAPTION = (
    "Above: the median and the 10% to 90% band. Below: what the fit leaves over, scaled.\n"
    "In the causal direction, that should look the same from left to right."
)


def draw_pair(figure: Figure, result: Result, table: Table) -> None:
    """Draws both directions of the pair in ``table`` on the empty ``figure``."""
    table = sample(table)
    style = plain_text(text for each in table.columns for text in (each.label, *each.levels))
    figure.set_size_inches(9, 7)
    figure.set_layout_engine("constrained")
    figure.suptitle(textwrap.fill(headline(result), 110, max_lines=5), size=10, **style)
    figure.supxlabel(CAPTION, size=8.5, **style | {"color": MUTED})
    chosen = {edge.cause for edge in result.structure.edges if edge.directed}
    for cause, (above, below) in enumerate(figure.subplots(2, 2, sharex="col").T):
        source, target = table.columns[cause], table.columns[1 - cause]
        colour = BLUE if cause in chosen else MUTED
        title = f"If {shorten(source.label, 28)} is the cause"
        above.set_title(title + " (chosen)" * (cause in chosen), size=10, **style)
        _name_axis(below.xaxis, source, table.values[:, cause], style)
        _name_axis(above.yaxis, target, table.values[:, 1 - cause], style)
        below.set_ylabel("residual", **style)
        for axes in (above, below):
            axes.spines[["top", "right"]].set_visible(False)
        _scatter(above, table.values[:, cause], table.values[:, 1 - cause], colour)
        if fit := fit_family(table, 1 - cause, [cause]):
            _scatter(below, table.values[fit.rows, cause], fit.residual, colour)
            below.axhline(0, color=AMBER, linewidth=1)
            if target.kind == "number":
                curve = fit.curves[cause]
                low, median, high = curve.fitted.T
                above.fill_between(curve.at, low, high, color=AMBER, alpha=0.18, linewidth=0)
                above.plot(curve.at, median, color=AMBER, linewidth=2)


def _name_axis(axis: Axis, column: Column, values: Floats, style: dict[str, Any]) -> None:
    axis.set_label_text("\n".join(wrap(column.label, 34, 2)), **style)
    if column.kind == "category" and len(column.levels) <= MOST_LEVELS_NAMED:
        names = [shorten(level, 11) for level in column.levels]
        axis.set_ticks(range(len(names)), names, **style)
    elif not (values % 1 > 0).any():
        axis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True))


def _scatter(axes: Axes, x: Floats, y: Floats, colour: str) -> None:
    # As pixels, the points keep an SVG small and the rows' exact values out of it.
    opacity = float(np.clip(12 / np.sqrt(len(x)), 0.1, 0.8))
    axes.scatter(x, y, s=9, color=colour, alpha=opacity, linewidths=0, rasterized=True)

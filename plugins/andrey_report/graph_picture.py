"""Draws a graph in layers, causes above their effects."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PatchCollection, PathCollection, PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch
from matplotlib.path import Path

from andrey_core.graph import Edge
from andrey_core.numerics import Floats
from andrey_core.result import Result
from andrey_core.wording import links, set_aside
from andrey_report.layout import lay_out
from andrey_report.lettering import AMBER, BLUE, INK, MUTED, plain_text, width_of, wrap

MOST_EDGES = 2_000
UNSTEADY = 0.5
FONT_SIZE = 10.0
LINE_HEIGHT = 12.5
PADDING = (18.0, 12.0)
MARGIN = 14.0
HEAD = 7.0
KEY_FONT_SIZE = 8.5
KEY_LINE_HEIGHT = 14.0
KEY_INDENT = 32.0
DASHES = (0, (3.0, 2.0))
BOXES: dict[str, dict[str, Any]] = {
    "linked": {"facecolor": "#eaf2fa", "edgecolor": BLUE},
    "no link found": {"facecolor": "white", "edgecolor": "#9aa5b1"},
    "set aside": {"facecolor": "#eeeeee", "edgecolor": "#9aa5b1", "linestyle": ":"},
}


def draw_graph(figure: Figure, result: Result) -> None:
    labels = result.structure.labels
    edges = sorted(links(result), key=lambda edge: -edge.strength)[:MOST_EDGES]
    names = [wrap(label) for label in labels]
    sizes = np.array([_size(lines) for lines in names])
    drawing = lay_out(sizes, np.array([(e.cause, e.effect) for e in edges], int).reshape(-1, 2))
    roles, faint = _roles(result), _unsteady(result, edges)
    key = _key(result, roles, any(faint))
    key_width = KEY_INDENT + max((width_of(words, KEY_FONT_SIZE) for _, words in key), default=0)
    width = max(drawing.width, key_width)
    height = drawing.height + MARGIN + KEY_LINE_HEIGHT * len(key)

    # One unit of the axes is one point, so that boxes fit their text at any resolution.
    figure.set_size_inches((width + 2 * MARGIN) / 72, (height + 2 * MARGIN) / 72)
    axes = figure.add_axes((0, 0, 1, 1))
    left = (drawing.width - width) / 2
    axes.set(xlim=(left - MARGIN, left + width + MARGIN), ylim=(height + MARGIN, -MARGIN))
    axes.set_axis_off()
    style = plain_text(labels)
    _draw_lines(axes, drawing.routes, edges, faint)
    _draw_boxes(axes, drawing.centres, sizes, roles)
    for lines, (x, y), role in zip(names, drawing.centres, roles, strict=True):
        look: dict[str, Any] = style | {
            "color": MUTED if role == "set aside" else INK,
            "ha": "center",
        }
        for number, line in enumerate(lines):
            baseline = y + (number - (len(lines) - 1) / 2) * LINE_HEIGHT + 0.35 * FONT_SIZE
            axes.text(x, baseline, line, size=FONT_SIZE, **look)
    _draw_key(axes, key, left, drawing.height + MARGIN, style | {"color": MUTED})


def _size(lines: Sequence[str]) -> Floats:
    width = max(FONT_SIZE * 2, *(width_of(line, FONT_SIZE) for line in lines))
    return np.add((width, LINE_HEIGHT * len(lines)), PADDING)


def _roles(result: Result) -> list[str]:
    linked = {end for edge in links(result) for end in (edge.cause, edge.effect)}
    aside = set_aside(result)
    return [
        "linked" if index in linked else "set aside" if label in aside else "no link found"
        for index, label in enumerate(result.structure.labels)
    ]


def _unsteady(result: Result, edges: Sequence[Edge]) -> list[bool]:
    """Whether each edge, as it is drawn, is missing from most subsamples."""
    labels, shares = result.structure.labels, result.arrow_shares()
    if shares is None:
        return [False] * len(edges)
    found = []
    for edge in edges:
        ends = labels[edge.cause], labels[edge.effect]
        ways = (ends, ends[::-1]) if edge.orientation == "undecided" else (ends,)
        found.append(sum(shares.get(way, 0) for way in ways) < UNSTEADY)
    return found


def _key(result: Result, roles: Sequence[str], any_faint: bool) -> list[tuple[str, str]]:
    """The sample and the words for each thing that this picture has."""
    edges = links(result)
    undecided = sum(edge.orientation == "undecided" for edge in edges)
    entries = [
        (undecided < len(edges), "arrow", "cause to effect; thicker is stronger"),
        (undecided, "undecided", "linked, direction undecided"),
        (any_faint, "faint", "seen in under half of the subsamples"),
        *((role in roles, role, role) for role in ("no link found", "set aside")),
        (len(edges) > MOST_EDGES, "", f"the strongest {MOST_EDGES:,} of {len(edges):,} edges"),
    ]
    return [(sample, words) for present, sample, words in entries if present]


def _draw_key(
    axes: Axes, key: Sequence[tuple[str, str]], left: float, top: float, style: dict[str, Any]
) -> None:
    for number, (sample, words) in enumerate(key):
        y = top + (number + 0.5) * KEY_LINE_HEIGHT
        axes.text(left + KEY_INDENT, y + 0.35 * KEY_FONT_SIZE, words, size=KEY_FONT_SIZE, **style)
        if sample in BOXES:
            _draw_boxes(axes, np.array([[left + 12, y]]), np.array([[24, 10]]), [sample])
        elif sample == "undecided":
            axes.plot([left, left + 24], [y, y], color=AMBER, linestyle=DASHES, linewidth=1.4)
        elif sample:
            colour = _colour(undecided=False, faint=sample == "faint")
            axes.arrow(
                left, y, 24 - HEAD, 0, width=1.4, head_width=6, head_length=HEAD, fc=colour, lw=0
            )


def _colour(undecided: bool, faint: bool) -> tuple[float, float, float, float]:
    return to_rgba(AMBER if undecided else BLUE, 0.3 if faint else 1.0)


def _draw_lines(
    axes: Axes, routes: Sequence[Floats], edges: Sequence[Edge], faint: Sequence[bool]
) -> None:
    paths, heads, head_colours = [], [], []
    undecided = [edge.orientation == "undecided" for edge in edges]
    colours = list(map(_colour, undecided, faint))
    widths = [0.8 + 1.8 * np.clip(np.nan_to_num(edge.strength), 0, 1) for edge in edges]
    for route, headless, colour, width in zip(routes, undecided, colours, widths, strict=True):
        paths.append(_path(route, 0 if headless else HEAD))
        if not headless:
            half = 2.2 + width / 2
            heads.append(route[-1] + np.array([(0, 0), (-half, -HEAD), (half, -HEAD)]))
            head_colours.append(colour)
    if edges:
        dashes: list[Any] = [DASHES if each else "solid" for each in undecided]
        look = {"edgecolors": colours, "linewidths": widths, "linestyles": dashes}
        axes.add_collection(PathCollection(paths, facecolors="none", **look), autolim=False)
        axes.add_collection(PolyCollection(heads, facecolors=head_colours, lw=0), autolim=False)


def _path(route: Floats, head: float) -> Path:
    """Upright within layers and an S between them, stopping short by ``head``."""
    route = route.copy()
    route[-2:, 1] -= head
    leave, enter = route[1:-1:2], route[2::2]
    bend = (enter - leave) * (0, 0.5)
    stretches = np.stack([leave + bend, enter - bend, enter, route[3::2]], axis=1)
    codes = [Path.MOVETO, Path.LINETO, *[*[Path.CURVE4] * 3, Path.LINETO] * len(leave)]
    return Path(np.vstack([route[:2], *stretches]), codes)


def _draw_boxes(axes: Axes, centres: Floats, sizes: Floats, roles: Sequence[str]) -> None:
    boxes = [
        FancyBboxPatch(
            centre - size / 2, size[0], size[1], "round,pad=0,rounding_size=4", **BOXES[role]
        )
        for centre, size, role in zip(centres, sizes, roles, strict=True)
    ]
    axes.add_collection(PatchCollection(boxes, match_original=True), autolim=False)

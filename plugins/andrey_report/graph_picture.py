"""Draws a graph in layers, causes above their effects. An edge that closes a loop points up."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PatchCollection, PathCollection, PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import Circle, FancyBboxPatch
from matplotlib.path import Path

from andrey_core.edge import ARROW
from andrey_core.numerics import Floats
from andrey_core.result import Result
from andrey_report.layout import downwards, lay_out
from andrey_report.lettering import AMBER, BLUE, INK, MUTED, PURPLE, RED, plain_text, width_of
from andrey_report.scene import Box, Line, Scene, scene_of

# Lengths are in points.
NODE_FONT_SIZE = 10.0
SMALL_FONT_SIZE = 8.5
LINE_HEIGHT = 12.5
PADDING = (18.0, 12.0)
MARGIN = 14.0
MARK_LENGTHS = {"tail": 0.0, "arrow": 7.0, "circle": 6.0}
KEY_LINE_HEIGHT = 14.0
KEY_SAMPLE = 28.0
KEY_INDENT = 36.0
DASHES = (0, (3.0, 2.0))
DOWN, ACROSS = np.array([0.0, 1.0]), np.array([1.0, 0.0])
COLOURS = {"+": "#1f66ad", "-": RED, "~": "#4d5966"}
BOXES: dict[str, dict[str, Any]] = {
    "linked": {"facecolor": "#eaf2fa", "edgecolor": BLUE},
    "hidden": {"facecolor": "#f3eefa", "edgecolor": PURPLE, "linestyle": "--"},
    "changed": {"facecolor": "#fdf1de", "edgecolor": AMBER, "linewidth": 1.6},
    "design": {"facecolor": "#eeeeee", "edgecolor": "#eeeeee"},
    "alone": {"facecolor": "white", "edgecolor": "#9aa5b1"},
    "set aside": {"facecolor": "#eeeeee", "edgecolor": "#9aa5b1", "linestyle": ":"},
}
NAME_COLOURS = {"hidden": PURPLE, "design": MUTED, "set aside": MUTED}


def draw_graph(figure: Figure, result: Result) -> None:
    """Sizes the empty ``figure`` to the graph of ``result``, and draws it there."""
    scene = scene_of(result)
    ends = np.array([line[:2] for line in scene.lines], int).reshape(-1, 2)
    down = downwards(ends)
    lines = [
        line if points_down else line._replace(marks=(line.marks[1], line.marks[0]))
        for line, points_down in zip(scene.lines, down, strict=True)
    ]
    sizes = np.array([_box_size(box) for box in scene.boxes])
    label_sizes = np.array([_label_size(line.label) for line in lines]).reshape(-1, 2)
    drawing = lay_out(sizes, np.where(down[:, None], ends, ends[:, ::-1]), label_sizes)
    key_width = max((width_of(words, SMALL_FONT_SIZE) for _, words in scene.key), default=0)
    width = max(drawing.width, KEY_INDENT + key_width)
    height = drawing.height + MARGIN + KEY_LINE_HEIGHT * len(scene.key)

    # One unit of the axes is one point, so that boxes fit their text at any resolution.
    figure.set_size_inches((width + 2 * MARGIN) / 72, (height + 2 * MARGIN) / 72)
    axes = figure.add_axes((0, 0, 1, 1))
    left = (drawing.width - width) / 2
    axes.set(xlim=(left - MARGIN, left + width + MARGIN), ylim=(height + MARGIN, -MARGIN))
    axes.set_axis_off()
    style = plain_text(text for box in scene.boxes for text in (*box.name, *box.tags))
    _draw_lines(axes, drawing.routes, lines, DOWN)
    _draw_boxes(axes, drawing.centres, sizes, [box.role for box in scene.boxes])
    for box, centre in zip(scene.boxes, drawing.centres, strict=True):
        _write_box(axes, box, centre, style)
    for line, (x, y) in zip(lines, drawing.labels, strict=True):
        if line.label:
            # The white ground breaks the label's own line, and no other passes there.
            ground = {"facecolor": "white", "linewidth": 0, "pad": 1.5}
            look = {"color": COLOURS[line.sign], "ha": "center", "bbox": ground}
            _write(axes, x, y, line.label, SMALL_FONT_SIZE, style | look)
    _draw_key(axes, scene, left, drawing.height + MARGIN, style | {"color": MUTED})


def _texts(box: Box) -> list[tuple[str, float, str]]:
    """Each line of a box, with its size and colour."""
    name = [(line, NODE_FONT_SIZE, NAME_COLOURS.get(box.role, INK)) for line in box.name]
    return name + [(tag, SMALL_FONT_SIZE, AMBER) for tag in box.tags]


def _box_size(box: Box) -> Floats:
    texts = _texts(box)
    width = max(NODE_FONT_SIZE * 2, *(width_of(text, size) for text, size, _ in texts))
    round_ends = LINE_HEIGHT * (box.role == "hidden")
    return np.add((width + round_ends, LINE_HEIGHT * len(texts)), PADDING)


def _label_size(label: str) -> tuple[float, float]:
    return width_of(label, SMALL_FONT_SIZE), LINE_HEIGHT * bool(label)


def _write(axes: Axes, x: float, y: float, text: str, size: float, style: dict[str, Any]) -> None:
    """The middle of a capital letter is at ``y``."""
    axes.text(x, y + 0.35 * size, text, size=size, **style)


def _write_box(axes: Axes, box: Box, centre: Floats, style: dict[str, Any]) -> None:
    texts = _texts(box)
    for number, (text, size, colour) in enumerate(texts):
        y = centre[1] + (number - (len(texts) - 1) / 2) * LINE_HEIGHT
        _write(axes, centre[0], y, text, size, style | {"color": colour, "ha": "center"})


def _draw_key(axes: Axes, scene: Scene, left: float, top: float, style: dict[str, Any]) -> None:
    for number, (sample, words) in enumerate(scene.key):
        y = top + (number + 0.5) * KEY_LINE_HEIGHT
        _write(axes, left + KEY_INDENT, y, words, SMALL_FONT_SIZE, style)
        if isinstance(sample, Line):
            route = np.array([(left, y), (left + KEY_SAMPLE, y)]).repeat(2, axis=0)
            _draw_lines(axes, [route], [sample], ACROSS)
        elif sample:
            centre = np.array([[left + KEY_SAMPLE / 2, y]])
            _draw_boxes(axes, centre, np.array([[KEY_SAMPLE, 10]]), [sample])


def _draw_lines(axes: Axes, routes: Sequence[Floats], lines: Sequence[Line], way: Floats) -> None:
    """Each route leaves its start and reaches its end going that ``way``."""
    if not lines:
        return
    colours = [to_rgba(COLOURS[line.sign], 0.3 if line.faint else 1.0) for line in lines]
    widths = [0.8 + 1.8 * np.clip(np.nan_to_num(line.strength), 0, 1) for line in lines]
    paths, heads, head_colours, circles = [], [], [], []
    for route, line, colour, width in zip(routes, lines, colours, widths, strict=True):
        steps = [
            side * MARK_LENGTHS[mark] * way for side, mark in zip((1, -1), line.marks, strict=True)
        ]
        paths.append(_path(np.vstack([route[:2] + steps[0], route[2:-2], route[-2:] + steps[1]])))
        for mark, tip, step in zip(line.marks, route[[0, -1]], steps, strict=True):
            if mark == "arrow":
                barb = (2.2 + width / 2) * way[::-1]
                heads.append([tip, tip + step - barb, tip + step + barb])
                head_colours.append(colour)
            elif mark == "circle":
                radius = MARK_LENGTHS[mark] / 2
                circles.append(Circle(tip + step / 2, radius, facecolor="white", edgecolor=colour))
    dashes: list[Any] = ["solid" if set(line.marks) == set(ARROW) else DASHES for line in lines]
    look = {"edgecolors": colours, "linewidths": widths, "linestyles": dashes}
    axes.add_collection(PathCollection(paths, facecolors="none", **look), autolim=False)
    axes.add_collection(PolyCollection(heads, facecolors=head_colours, lw=0), autolim=False)
    if circles:
        axes.add_collection(PatchCollection(circles, match_original=True, zorder=2), autolim=False)


def _path(route: Floats) -> Path:
    """Straight within layers, and a smooth curve between them."""
    leave, enter = route[1:-1:2], route[2::2]
    across, down = (route[1::2] - route[::2]).T
    ways = np.column_stack([across / np.where(down, down, 1), np.ones_like(down)])
    reach = (enter - leave)[:, 1:] / 2
    controls = leave + reach * ways[:-1], enter - reach * ways[1:]
    stretches = np.stack([*controls, enter, route[3::2]], axis=1)
    codes = [Path.MOVETO, Path.LINETO, *[*[Path.CURVE4] * 3, Path.LINETO] * len(leave)]
    return Path(np.vstack([route[:2], *stretches]), codes)


def _draw_boxes(axes: Axes, centres: Floats, sizes: Floats, roles: Sequence[str]) -> None:
    boxes = []
    for centre, (width, height), role in zip(centres, sizes, roles, strict=True):
        shape = f"round,pad=0,rounding_size={height / 2 if role == 'hidden' else 4}"
        corner = centre[0] - width / 2, centre[1] - height / 2
        boxes.append(FancyBboxPatch(corner, width, height, shape, **BOXES[role]))
    axes.add_collection(PatchCollection(boxes, match_original=True), autolim=False)

"""Where the boxes and lines of a graph go, in points, with y growing downwards.

The steps are Sugiyama's: layers, a slot for each line in each layer it passes, an order within
the layers, and coordinates. A line bends only between layers, so it cannot run through a box.
Labels get layers of their own between those of the boxes, so no other line runs through one.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import attrs
import networkx
import numpy as np
from scipy.optimize import isotonic_regression, linprog
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components

from andrey_core.numerics import Bools, Floats, Ints
from andrey_report.crossings import Gap, sides, untangle

PAGE_WIDTH = 720.0
BOX_SPACE = 16.0
LINE_SPACE = 12.0
LAYER_SPACE = 34.0
LABEL_LAYER_SPACE = 21.0
THINNEST_LAYER = 4.0
PART_SPACE = 26.0
PORT_SPACE = 13.0
OVERHANG = 50.0  # how far a layer may reach past the widest one
STRAIGHTENING_SWEEPS = 40
STIFFNESS = 25


@attrs.frozen(eq=False)
class Drawing:
    """Each box's centre, and for each edge the points at which its line enters and leaves layers.

    A route starts under its cause and ends on its effect. Its stretches are in turn straight
    (within a layer) and bent (between two). ``labels`` has the centre of each edge's label.
    """

    centres: Floats
    routes: list[Floats]
    labels: Floats
    width: float
    height: float


def downwards(edges: Ints) -> Bools:
    """Which edges can point down. One that would close a loop with earlier ones points up."""
    graph, down = networkx.DiGraph(), np.ones(len(edges), bool)
    graph.add_nodes_from(edges.ravel().tolist())
    for number, (cause, effect) in enumerate(edges.tolist()):
        down[number] = not networkx.has_path(graph, effect, cause)
        graph.add_edge(*(cause, effect) if down[number] else (effect, cause))
    return down


def lay_out(sizes: Floats, edges: Ints, label_sizes: Floats) -> Drawing:
    """``sizes`` holds each box's width and height, and ``edges`` rows of (upper, lower) boxes.

    ``label_sizes`` holds the width and height of each edge's label, or zeros.
    """
    count = len(sizes)
    area = (sizes[:, 0] + BOX_SPACE) @ (sizes[:, 1] + LAYER_SPACE)
    page = max(PAGE_WIDTH, 1.3 * float(area) ** 0.5)
    _, part_of = connected_components(coo_matrix((np.ones(len(edges)), edges.T), (count, count)))
    parts = []
    for part in np.argsort(-np.bincount(part_of), kind="stable"):
        boxes, lines = np.flatnonzero(part_of == part), np.flatnonzero(part_of[edges[:, 0]] == part)
        ends = np.searchsorted(boxes, edges[lines])
        drawing = _lay_out_part(sizes[boxes], ends, label_sizes[lines], page)
        parts.append((boxes, lines, drawing))
    shelves = _shelves([drawing for *_, drawing in parts], page)
    corners, width, height = _corners(shelves)
    centres, labels = np.zeros((count, 2)), np.zeros((len(edges), 2))
    routes: dict[int, Floats] = {}
    for (boxes, lines, drawing), corner in zip(parts, corners, strict=True):
        centres[boxes], labels[lines] = drawing.centres + corner, drawing.labels + corner
        routes |= {
            int(line): route + corner for line, route in zip(lines, drawing.routes, strict=True)
        }
    return Drawing(centres, [routes[line] for line in range(len(edges))], labels, width, height)


def _shelves(parts: Sequence[Drawing], page: float) -> list[list[Drawing]]:
    """Rows of connected parts. Boxes with no edge get rows of their own."""
    page = max(page, *(part.width for part in parts))
    shelves: list[list[Drawing]] = []
    used = np.inf
    for part in parts:
        if used + part.width > page or (shelves[-1][-1].routes and not part.routes):
            shelves.append([])
            used = 0.0
        shelves[-1].append(part)
        used += part.width + _space(part)
    return shelves


def _space(part: Drawing) -> float:
    return PART_SPACE if part.routes else BOX_SPACE


def _corners(
    shelves: Sequence[Sequence[Drawing]],
) -> tuple[list[tuple[float, float]], float, float]:
    """The top left corner of each part on centred shelves, and the width and height of all."""
    widths = [sum(each.width + _space(each) for each in row) - _space(row[0]) for row in shelves]
    corners, top = [], 0.0
    for shelf, width in zip(shelves, widths, strict=True):
        left = (max(widths) - width) / 2
        for part in shelf:
            corners.append((left, top))
            left += part.width + _space(part)
        top += max(part.height for part in shelf) + _space(shelf[0])
    return corners, max(widths), top - _space(shelves[-1][0])


def _lay_out_part(sizes: Floats, edges: Ints, label_sizes: Floats, page: float) -> Drawing:
    if not len(edges):
        return Drawing(sizes / 2, [], np.empty((0, 2)), *sizes[0])
    labelled = label_sizes.any()
    layers = _layers(sizes[:, 0], edges, page) * (2 if labelled else 1)
    # A slot is (layer, index in it). ``widths`` has 0 for a slot that only lets a line pass.
    widths: list[list[float]] = [[] for _ in range(layers.max() + 1)]

    def new_slot(layer: int, width: float = 0.0) -> tuple[int, int]:
        widths[layer].append(width)
        return layer, len(widths[layer]) - 1

    slots = [new_slot(*box) for box in zip(layers, sizes[:, 0], strict=True)]
    chains = [
        [slots[cause], *map(new_slot, range(layers[cause] + 1, layers[effect])), slots[effect]]
        for cause, effect in edges
    ]
    # A label sits in the layer just above the lower box.
    label_slots = [chain[-2] for chain in chains]
    thickness = np.full(len(widths), THINNEST_LAYER)
    np.maximum.at(thickness, layers, sizes[:, 1])
    for (layer, at), (width, height) in zip(label_slots, label_sizes, strict=True):
        widths[layer][at] = max(widths[layer][at], width)
        thickness[layer] = max(thickness[layer], height)
    steps = defaultdict(list)
    for chain in chains:
        for (layer, upper), (_, lower) in pairwise(chain):
            steps[layer].append((upper, lower))
    gaps = [Gap(*np.transpose(steps[layer])) for layer in range(len(widths) - 1)]
    places = untangle(list(map(len, widths)), gaps)
    across, width = _across(list(map(np.array, widths)), places, gaps)
    tops, bottoms = _down(thickness, LABEL_LAYER_SPACE if labelled else LAYER_SPACE, across, gaps)
    centres, labels = (
        np.array([(across[row][at], (tops[row] + bottoms[row]) / 2) for row, at in each])
        for each in (slots, label_slots)
    )
    routes = [
        np.array([(across[row][at], side[row]) for row, at in chain for side in (tops, bottoms)])
        for chain in chains
    ]
    _attach(routes, edges[:, 0], centres, sizes, 1)
    _attach([route[::-1] for route in routes], edges[:, 1], centres, sizes, -1)
    for route, chain in zip(routes, chains, strict=True):
        _slant(route, np.array([widths[row][at] for row, at in chain[1:-1]]))
    return Drawing(centres, routes, labels, width, bottoms[-1])


def _layers(widths: Floats, edges: Ints, page: float) -> Ints:
    """The layers that make edges shortest in sum; what overflows the page then moves down."""
    lines = np.arange(len(edges)).repeat(2)
    rise = coo_matrix((np.tile([1.0, -1.0], len(edges)), (lines, edges.ravel())))
    # The matrix is totally unimodular, so the optimum is in whole numbers.
    best = linprog(-np.ravel(rise.sum(axis=0)), A_ub=rise, b_ub=-np.ones(len(edges))).x
    layers = np.round(best - best.min()).astype(int)
    used: dict[int, float] = defaultdict(float)
    children = np.bincount(edges[:, 0], minlength=len(widths))
    for box in np.lexsort([-children, layers]):
        layer = max(layers[box], layers[edges[edges[:, 1] == box, 0]].max(initial=-1) + 1)
        while used[layer] and used[layer] + widths[box] > page:
            layer += 1
        used[layer] += widths[box] + BOX_SPACE
        layers[box] = layer
    return layers


def _across(
    widths: Sequence[Floats], places: Sequence[Ints], gaps: Sequence[Gap]
) -> tuple[list[Floats], float]:
    """Each slot's x, as near its neighbours as the order and the spacing allow; and the width."""
    orders = [np.argsort(place) for place in places]
    packed = []
    for width, place, order in zip(widths, places, orders, strict=True):
        room = (width + np.where(width > 0, BOX_SPACE, LINE_SPACE))[order]
        packed.append((room.cumsum() - room / 2 - room.sum() / 2)[place])
    across = list(packed)
    reaches = [(xs + width / 2).max() for xs, width in zip(packed, widths, strict=True)]
    plays = max(reaches) + OVERHANG - np.array(reaches)
    for step in (1, -1) * STRAIGHTENING_SWEEPS:
        for layer in range(len(widths))[::step]:
            size, order = len(widths[layer]), orders[layer]
            pull, weight = np.zeros(size), np.zeros(size)
            for other, here, there in sides(gaps, layer):
                # Long lines pull hardest, which keeps them straight.
                stiffness = np.where(widths[layer][here] + widths[other][there], 1, STIFFNESS)
                pull += np.bincount(here, stiffness * across[other][there], size)
                weight += np.bincount(here, stiffness, size)
            # Slots keep their order and spacing exactly when their shifts never fall.
            shifts = (pull / weight - packed[layer])[order]
            shifts = isotonic_regression(shifts, weights=weight[order]).x
            across[layer] = packed[layer] + shifts.clip(-plays[layer], plays[layer])[places[layer]]
    xs, halves = np.concatenate(across), np.concatenate(widths) / 2
    left = (xs - halves).min()
    return [each - left for each in across], float((xs + halves).max() - left)


def _down(
    thickness: Floats, space: float, across: Sequence[Floats], gaps: Sequence[Gap]
) -> tuple[Floats, Floats]:
    """The top and bottom of each layer. Lines that travel far sideways get more room to do it."""
    spaces = [
        space + 0.08 * np.abs(across[layer][gap.upper] - across[layer + 1][gap.lower]).max()
        for layer, gap in enumerate(gaps)
    ]
    bottoms = np.cumsum(thickness + np.array([0, *spaces]))
    return bottoms - thickness, bottoms


def _attach(
    routes: Sequence[Floats], ends: Ints, centres: Floats, sizes: Floats, side: int
) -> None:
    """Spreads the starts of routes along the bottom (``side`` 1) or top (-1) of their boxes."""
    for box in np.unique(ends):
        lines = sorted(np.flatnonzero(ends == box).tolist(), key=lambda line: routes[line][2, 0])
        space = min(PORT_SPACE, sizes[box, 0] / (len(lines) + 1))
        for port, line in enumerate(lines):
            routes[line][:2, 0] += (port - (len(lines) - 1) / 2) * space
            routes[line][0, 1] = centres[box, 1] + side * sizes[box, 1] / 2


def _slant(route: Floats, widths: Floats) -> None:
    """Tilts a line within each slot that it passes, so that it runs sideways without steps."""
    tops, bottoms = route[2:-2:2], route[3:-2:2]
    across, down = (route[2::2] - route[1:-1:2]).T
    before, after = (across / down)[:-1], (across / down)[1:]
    # The gentler of the two slopes, and none at a turn, keeps the curve from overshooting.
    slope = np.sign(before) * np.minimum(abs(before), abs(after)) * (before * after > 0)
    room = widths / 2 + LINE_SPACE / 3
    shift = np.clip(slope * (bottoms - tops)[:, 1] / 3, -room, room)
    tops[:, 0] -= shift
    bottoms[:, 0] += shift

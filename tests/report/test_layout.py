from itertools import combinations, permutations

import networkx
import numpy as np
import pytest
from andrey_report.crossings import Gap, untangle
from andrey_report.graph_picture import _path
from andrey_report.layout import PAGE_WIDTH, downwards, lay_out
from made_up_results import random_result
from matplotlib.transforms import Bbox


@pytest.mark.parametrize(("boxes", "lines"), [(1, 0), (5, 0), (2, 1), (8, 28), (30, 18), (30, 50)])
@pytest.mark.parametrize("label", [(0, 0), (40, 12)])
def test_causes_are_above_effects_and_nothing_runs_through_a_box_or_a_label(boxes, lines, label):
    edges = np.argwhere(random_result(range(boxes), lines).structure.leaning().to_numpy())
    sizes = np.random.default_rng(boxes).uniform((30, 20), (130, 60), (boxes, 2))
    drawing = lay_out(sizes, edges, np.full((lines, 2), label))
    half = np.divide(label, 2)
    labels = [Bbox([centre - half, centre + half]) for centre in drawing.labels if half.any()]
    corners = np.stack([drawing.centres - sizes / 2, drawing.centres + sizes / 2], axis=1)
    frames = list(map(Bbox, corners))
    assert not any(one.overlaps(other) for one, other in combinations(frames + labels, 2))
    assert (corners > -1e-6).all()
    assert (corners < np.add((drawing.width, drawing.height), 1e-6)).all()
    for line, ((cause, effect), route) in enumerate(zip(edges, drawing.routes, strict=True)):
        assert frames[cause].y1 < frames[effect].y0
        assert frames[cause].padded(0.01).contains(*route[0])
        assert frames[effect].padded(0.01).contains(*route[-1])
        pieces = _path(route).iter_bezier()
        points = np.vstack([piece(np.linspace(0, 1, 20)) for piece, _ in pieces])
        assert not any(frame.padded(-0.01).count_contains(points) for frame in frames)
        crossed = [
            at for at, each in enumerate(labels) if each.padded(-0.01).count_contains(points)
        ]
        assert crossed == [line] * bool(labels)


def test_only_edges_that_close_a_loop_point_up():
    edges = np.array([(0, 1), (1, 2), (2, 0), (1, 0), (3, 0), (0, 2)])
    assert downwards(edges).tolist() == [True, True, False, False, True, True]
    tangle = np.argwhere(~np.eye(8, dtype=bool))[np.random.default_rng(0).permutation(56)]
    drawn = np.where(downwards(tangle)[:, None], tangle, tangle[:, ::-1])
    assert networkx.is_directed_acyclic_graph(networkx.DiGraph(drawn.tolist()))


def test_many_effects_of_one_cause_wrap_into_rows():
    edges = np.array([(0, effect) for effect in range(1, 30)])
    assert lay_out(np.full((30, 2), (100.0, 25)), edges, np.zeros((29, 2))).width < 1.5 * PAGE_WIDTH


def crossings(upper, lower, gap):
    lines = [(upper[one], lower[other]) for one, other in zip(*gap, strict=True)]
    return sum((a - c) * (b - d) < 0 for (a, b), (c, d) in combinations(lines, 2))


@pytest.mark.parametrize("seed", range(5))
def test_crossings_are_as_few_as_a_full_search_finds(seed):
    gap = Gap(*np.divmod(np.random.default_rng(seed).choice(16, 8, replace=False), 4))
    orders = list(permutations(range(4)))
    fewest = min(crossings(upper, lower, gap) for upper in orders for lower in orders)
    assert crossings(*untangle([4, 4], [gap]), gap) == fewest


def test_a_drawing_too_large_to_sift_is_still_untangled():
    gap = Gap(np.arange(1600), np.random.default_rng(0).permutation(1600))
    upper, lower = untangle([1600, 1600], [gap])
    assert (upper[gap.upper] == lower[gap.lower]).all()

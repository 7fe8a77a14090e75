"""Results that no fit made, for testing how results are shown."""

import numpy as np

from andrey_core.design import Design
from andrey_core.edge import ARROW, EDGE_TYPES, LINE, Edge, HiddenCause
from andrey_core.graph import Graph
from andrey_core.result import Result
from andrey_core.sections import Change, Frequency, Stability

AWKWARD_NAMES = (
    "Température de l'air (°C)",
    "<script>alert(1)</script>",
    "$x^2$ and $\\bad{",
    '=HYPERLINK("x")',
    'a "quote" and a backslash\\',
    "温度",
    "\x1b[2Jtwo\nlines\x00\u202e",
    "&amp; \\N {{ 1 + 1 }}",
    "a;=1+1,b:c -> d",
    "node",
)


def random_result(labels, edges, seed=0, **metadata):
    """A random graph in which every third edge is undecided."""
    rng = np.random.default_rng(seed)
    order = rng.permutation(len(labels))
    pairs = rng.permutation(order[np.transpose(np.triu_indices(len(labels), 1))])[:edges]
    found = [
        Edge(*ends, rng.random(), "supported" if number % 3 else "undecided")
        for number, ends in enumerate(pairs)
    ]
    return Result(structure=Graph(tuple(labels), found), ordering=order, metadata=metadata)


def series_result():
    """A loop, a link at several lags, a hidden cause, a condition, an effect and stability."""
    labels = ("time", "period", "boiler", "radiator", "room", "humidity", "left", "right")
    edges = [
        Edge(2, 3, 0.8, "supported", confidence=0.97, sign="+"),
        Edge(3, 4, 0.5, "given", sign="+", lag=1),
        Edge(3, 4, 0.1, "given", sign="+", lag=3),
        Edge(4, 2, 0.6, "given", sign="-", lag=1),
        Edge(4, 4, 0.7, "given", sign="+", lag=1),
        Edge(4, 5, 0.4, "undecided", confidence=0.896, sign="-"),
    ]
    arrows = [
        Frequency("boiler", "radiator", 0.9),
        Frequency("radiator", "room", 1.0, 1),
        Frequency("room", "boiler", 0.2, 1),
        Frequency("room", "humidity", 0.4),
        Frequency("humidity", "room", 0.35),
        Frequency("left", "room", 0.45, 2),
    ]
    shared = [Frequency("humidity", "left", 0.6), Frequency("right", "left", 1.0)]
    shared += [Frequency("boiler", "left", 0.55)]
    return Result(
        structure=Graph(labels, edges, "series", [HiddenCause([5, 6, 7], [0.2, 0.6, 0.5], "+-+")]),
        ordering=range(len(labels)),
        design=Design(time=0, condition=1, control=0, max_lag=3),
        changes=[Change("<during>", "boiler", 0.3), Change("after", "boiler", 0.1)],
        stability=Stability(
            n_subsamples=20, subsample_rows=50, summary="", frequencies=arrows, shared_causes=shared
        ),
        notes=["Took 'time' for <time>."],
    )


def marked_result(kind="pag"):
    """A chain with one edge of each type that a graph of that ``kind`` can have."""
    types = list(EDGE_TYPES) if kind == "pag" else [ARROW, LINE]
    edges = [Edge(at, at + 1, 0.5, marks=marks) for at, marks in enumerate(types)]
    labels = tuple("abcdefg"[: len(edges) + 1])
    return Result(structure=Graph(labels, edges, kind), ordering=range(len(labels)))

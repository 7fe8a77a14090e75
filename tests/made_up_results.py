"""Results that no fit made, for testing how results are shown."""

import numpy as np

from andrey_core.graph import Edge, Graph
from andrey_core.result import Result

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

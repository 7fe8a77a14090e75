"""Faint edges of a series that are only the echoes of strong ones.

Steps cut a continuous course into pieces and readings carry noise, so a strong link leaves traces
at other lags and between its neighbours. A unit's mean holds its future too, so taking it out links
a short panel's past to its present (Nickell 1981).
"""

from collections.abc import Sequence

import numpy as np

from andrey_core.edge import Edge
from andrey_core.knowledge import Constraints
from andrey_rows.arrange import Arrangement

# An echo has at most these multiples of `tolerance` times the nats of the effect's strongest cause,
# and of its own past; and at most this strength. Chosen on simulated and on monitoring series.
OF_A_CAUSE, OF_OWN_PAST = 2.0, 0.4
STRONGEST_ECHO = 0.03
# Over the rows of a unit, this bounds the false strengths in simulated panels of 4 to 25 steps.
OF_UNIT_MEANS = 0.25


def without_echoes(
    edges: Sequence[Edge], arranged: Arrangement, knowledge: Constraints, tolerance: float
) -> list[Edge]:
    """The ``edges`` that are too strong to be echoes, or are required."""
    if not arranged.lagged:
        return list(edges)
    strongest = np.zeros((2, len(knowledge.required)))
    for edge in edges:
        place = int(edge.own_past), edge.effect
        strongest[place] = max(strongest[place], edge.strength)
    floors = 1 - (1 - strongest) ** (tolerance * np.array([[OF_A_CAUSE], [OF_OWN_PAST]]))
    floor = np.minimum(floors.max(axis=0), STRONGEST_ECHO)
    in_units = 0.0
    if arranged.groups is not None:
        in_units = OF_UNIT_MEANS * (arranged.groups.max() + 1) / len(arranged.groups)
    return [
        edge
        for edge in edges
        if edge.strength >= max(floor[edge.effect], in_units * bool(edge.lag))
        or knowledge.required[edge.cause, edge.effect]
    ]

"""From a skeleton and the log-odds of its arcs to the edges of a result."""

from collections.abc import Sequence, Set

import attrs
import numpy as np
from andrey_models.workers import in_threads, thread_count

from andrey_core.edge import Edge, orientation_for
from andrey_core.numerics import Floats
from andrey_core.parts import Problem, Skeleton
from andrey_core.result import Result
from andrey_likelihood.leaning import lean

# The confidence of an arrow that may as well be a hidden cause: halfway from a guess to support.
MOST_IF_DOUBTFUL = 0.7


def edges_of(skeleton: Skeleton, log_odds: Floats, problem: Problem) -> list[Edge]:
    """One edge for each link of the skeleton, pointed as it leans.

    The skeleton may have more given columns than ``problem``, which stand for hidden causes.
    """
    confidences = lean(np.array(skeleton.arcs, int).reshape(-1, 2), log_odds, problem.knowledge)
    parents = [frozenset(each for each in own if each >= problem.size) for own in skeleton.parents]
    for cause, effect in confidences:
        parents[effect] |= {cause}
    columns, edges = range(problem.size), []
    described = in_threads(thread_count(problem), skeleton.score.describe, columns, parents)
    for effect, causes in enumerate(described):
        for cause, (strength, sign) in causes.items():
            if cause >= problem.values.shape[1]:
                continue
            given = cause >= problem.size or problem.knowledge.fixes(cause, effect)
            confidence = 1.0 if given else confidences[cause, effect]
            if not given and {cause, effect} in skeleton.doubtful:
                confidence = min(confidence, MOST_IF_DOUBTFUL)
            orientation = "given" if given else orientation_for(confidence)
            edges.append(
                Edge(cause, effect, strength, orientation, confidence=confidence, sign=sign)
            )
    return edges


def undecided_within(compositions: Sequence[Set[int]], result: Result) -> Result:
    """The result with no direction claimed between two shares of one whole."""
    edges = [
        attrs.evolve(edge, orientation="undecided", confidence=0.5)
        if edge.orientation != "given"
        and any({edge.cause, edge.effect} <= each for each in compositions)
        else edge
        for edge in result.structure.edges
    ]
    return attrs.evolve(result, structure=attrs.evolve(result.structure, edges=edges))

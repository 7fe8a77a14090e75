"""Points each link the likelier way, as far as that leaves the graph without a cycle."""

import numpy as np
from scipy.special import expit

from andrey_core.knowledge import Constraints, topological_order
from andrey_core.numerics import Floats, Ints
from andrey_core.parts import Arc


def lean(arcs: Ints, log_odds: Floats, knowledge: Constraints) -> dict[Arc, float]:
    """Each arc as it leans, with its confidence. The surest go first; one that would then close a
    cycle is turned, and has a confidence of a half."""
    pairs: list[Arc] = list(map(tuple, arcs.tolist()))
    odds = np.where([knowledge.fixes(*arc) for arc in pairs], np.inf, log_odds.round(6))
    if (odds >= 0).all():
        return dict(zip(pairs, expit(odds).tolist(), strict=True))
    # ``reaches[i, j]``: whether a path leads from i to j.
    reaches = np.eye(len(knowledge.precedes), dtype=bool)
    for column in topological_order(knowledge.precedes)[::-1]:
        reaches[column] |= reaches[knowledge.precedes[column]].any(axis=0)
    leaning = {}
    for index in np.argsort(-np.abs(odds), kind="stable"):
        cause, effect = pairs[index] if odds[index] >= 0 else pairs[index][::-1]
        confidence = float(expit(abs(odds[index])))
        if reaches[effect, cause]:
            cause, effect, confidence = effect, cause, 0.5
        leaning[cause, effect] = confidence
        reaches[reaches[:, cause]] |= reaches[effect]
    return leaning

"""The edges that only patch the inexact fit of a strong link.

A fit may miss the share ``tolerance`` of a strong link, and what it misses looks like further
edges. So each parent must also pay what such a trace could gain. The bounds were chosen on SynTReN,
the light tunnel and public series.
"""

from collections.abc import Sequence

import numpy as np
from andrey_models.sample import Sample

from andrey_core.numerics import Floats
from andrey_core.parts import BoundScore, Columns
from andrey_scores.near_copies import shared_variance

# The largest partial R² that is put down to a common cause, and to a link at another lag.
MOST_LEAKED, MOST_ECHOED = 0.09, 0.03
# Over the rows of a unit, this bounds the false strengths in simulated panels of 4 to 25 steps.
NICKELL_BIAS = 0.25
# A column of which one cause explains this share is a reading of it.
READING = 0.99


def trace_prices(score: BoundScore, effect: int, parents: Columns) -> Floats:
    """For each column, what it could gain as a false parent of ``effect``, beyond its own price."""
    problem, sample = score.problem, score.problem.shared(Sample)
    tolerance = problem.settings.tolerance
    shared = shared_variance(sample.associations[:, effect], sample)
    prices = _gain(score, np.minimum((tolerance * shared / (1 - shared)) ** 2, MOST_LEAKED))
    if problem.past:
        # Steps cut a continuous course into pieces, so there any strong link leaves traces.
        free = [each for each in parents if not problem.required[each, effect]]
        strongest = max((score.gain(each, effect, parents) for each in free), default=0)
        echo = np.full(len(prices), min(tolerance * strongest, _gain(score, MOST_ECHOED)))
        if problem.groups is not None:
            # A unit's mean holds its future too, which links past and present (Nickell 1981).
            bias = NICKELL_BIAS * len(np.unique(problem.groups)) / sample.rows
            echo[problem.size :] = max(echo[0], _gain(score, bias))
        usual = [
            score.penalty(each, effect) + 0.5 * np.log(score.rows) for each in range(len(echo))
        ]
        prices = np.maximum(prices, echo - usual)
    return prices


def _gain(score: BoundScore, share: Floats | float) -> Floats:
    """That of a parent with this partial R²."""
    return -0.5 * score.rows * np.log1p(-np.asarray(share))


def originals(
    score: BoundScore, graph: Sequence[Columns], effect: int, parents: Columns
) -> Columns:
    """The parents, with each that is a mere reading of another column replaced by that column.

    An inexact fit may favour either of the two by chance, and a reading seldom causes anything.
    """
    problem = score.problem
    for parent in [
        at for at in sorted(parents) if at < problem.size and not problem.required[at, effect]
    ]:
        for source in [at for at in sorted(graph[parent]) if at < problem.size]:
            gain = score.gain(source, parent, graph[parent])
            if -np.expm1(-2 * gain / len(problem.values)) < READING:
                continue
            swapped = score.fit(effect, parents - {parent} | {source})
            allowed = score.best_parents(effect, parents).score
            allowed += problem.settings.tolerance * score.gain(parent, effect, parents)
            if problem.knowledge.permitted[source, effect] and swapped.score < allowed:
                parents = swapped.parents
                break
    return parents

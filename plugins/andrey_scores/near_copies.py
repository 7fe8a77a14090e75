"""What an edge costs extra, in nats ``[any column, effect]``, between near copies.

The constants were chosen on SynTReN and the light tunnel.
"""

from collections.abc import Sequence

import numpy as np
from andrey_models.sample import Sample

from andrey_core.numerics import Floats
from andrey_core.parts import BoundScore, Columns

# The preference for simple causes rises from nothing to full between these shares of variance.
NEAR_COPY = (0.7, 0.9)
# It is this share of the gap in complexity, which counts up to as many nats a row.
SIMPLICITY = 0.3
# The largest partial correlation that is put down to leaks.
MOST_LEAK = 0.3
# A column of which one cause explains this share is a reading of it.
READING = 0.99


def _shared_variance(sample: Sample) -> Floats:
    return np.clip(2 * sample.associations / sample.free_rows, 0, 0.999)


def complexity_prices(sample: Sample) -> Floats:
    """With hardly any noise either direction fits, so a prior leans towards the simpler cause.

    A curve that is unrelated to the law of its input makes that law more complex (Daniušis et al.
    2010).
    """
    own = np.array([column.complexity for column in sample.columns[: sample.size]])
    gaps = np.zeros_like(sample.associations)
    gaps[: sample.size] = np.clip(np.nan_to_num(own[:, None] - own), 0, SIMPLICITY)
    closeness = np.interp(_shared_variance(sample), NEAR_COPY, (0, 1))
    return SIMPLICITY * sample.rows * gaps * closeness


def leak_prices(sample: Sample, tolerance: float) -> Floats:
    """What a false edge could gain if the share ``tolerance`` of a common cause went unmodelled."""
    shared = _shared_variance(sample)
    leak = np.minimum(tolerance * shared / (1 - shared), MOST_LEAK)
    return -0.5 * sample.free_rows * np.log1p(-(leak**2))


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

"""Signs of whether a table is one in which the model can tell directions.

The model assumes that nothing is hidden, and reads the fine shape of the noise. Hidden causes link
all columns a little, so edges fade out gradually and the missing ones are not quite missing.
Rounded or heaped numbers, and categories, show no fine shape.
"""

import numpy as np

from andrey_core.numerics import Floats
from andrey_likelihood.problem import Problem
from andrey_likelihood.scores.family import Score
from andrey_likelihood.search.orders import State

SIGNS = (
    "constant",
    "clean gaps",
    "faint edges",
    "exact numbers",
    "heaped numbers",
    "categories",
    "edges a column",
)
# On real tables, the z-scores of the missing edges have about this variance, where 1 is due.
REAL_VARIANCE = 3.0
# An edge that explains less than this share is faint: a third of real ones, and few simulated ones.
FAINT = 0.03
# A number is exact if fewer of its cells are tied, and heaped if more share its commonest value.
EXACT, HEAPED = 0.01, 0.1
# Given parents a column. Simulated series have about 2; Lorenz-96, real monitoring series and
# Sachs's experiments have 4 to 7.
MOST_GIVEN = 3.5


def signs(problem: Problem, score: Score, state: State, rows: float) -> Floats:
    """The values of ``SIGNS`` for a graph that was found on ``rows`` rows."""
    arcs, families, recordings = state.arcs(), state.families, problem.recordings
    residuals = np.array([score.residual(at, each.parents) for at, each in enumerate(families)])
    residuals /= np.linalg.norm(residuals, axis=1, keepdims=True) + 1e-300
    missing = np.triu(problem.joinable[: problem.size], 1)
    for arc in arcs:
        missing[min(arc), max(arc)] = False
    # Each one's log-odds of being exactly 0. Beyond three standard errors it was simply overlooked.
    squares = np.minimum(rows * (residuals @ residuals.T)[missing] ** 2, 9)
    gaps = 0.5 * (np.log(REAL_VARIANCE) - squares * (1 - 1 / REAL_VARIANCE)).sum()
    # Where the past or the conditions act on everything, much is unmeasured and no gap is clean.
    if sum(len(each.parents) for each in families) - len(arcs) > MOST_GIVEN * len(families):
        gaps = -rows
    faint = sum(2 * score.gain(*arc, families[arc[1]].parents) < FAINT * rows for arc in arcs)
    numbers = [each for each in recordings if each.is_number]
    return np.array([
        1,
        np.arcsinh(gaps),
        faint / (len(arcs) + 2),
        sum(each.tied < EXACT for each in numbers) / max(len(numbers), 1),
        sum(each.commonest > HEAPED for each in numbers) / max(len(numbers), 1),
        1 - len(numbers) / len(recordings),
        len(arcs) / len(families),
    ])  # fmt: skip

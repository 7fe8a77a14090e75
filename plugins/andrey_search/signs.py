"""Signs of whether a table is one in which the model can tell directions.

The model assumes that nothing is hidden, and reads the fine shape of the noise. Hidden causes link
all columns a little, so edges fade out gradually and the missing ones are not quite missing.
Rounded or point masses, and categories, show no fine shape.
"""

import json
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

import numpy as np
from andrey_models.recording import recordings
from scipy.special import expit

from andrey_core.numerics import Floats
from andrey_core.parts import BoundScore, Columns, Skeleton

SIGNS = (
    "constant",
    "clean gaps",
    "faint edges",
    "exact numbers",
    "point masses",
    "categories",
    "edges a column",
)
# On real tables, the z-scores of the missing edges have about this variance, where 1 is due.
REAL_VARIANCE = 3.0
# An edge that explains less than this share is faint: a third of real ones, and few simulated ones.
FAINT = 0.03
# A number is exact if fewer of its cells are tied, and has a point mass if more share one value.
MOST_TIED, POINT_MASS_SHARE = 0.01, 0.1
# Given parents a column. Simulated series have about 2; Lorenz-96, real monitoring series and
# Sachs's experiments have 4 to 7.
MOST_GIVEN = 3.5
# The margins count from the first of these chances that the table fits the model, and count alone
# from the second.
TRUSTED = (0.5, 0.9)
# From this chance on, a table of exact numbers gets a second look; few real ones are such.
HOPEFUL = 0.2


def signs(score: BoundScore, parents: Sequence[Columns]) -> Floats:
    """The values of ``SIGNS`` for the graph with these parents."""
    problem, rows = score.problem, score.rows
    arcs = Skeleton(score=score, order=(), parents=parents).arcs
    recorded = problem.shared(recordings)
    residuals = np.array([score.residual(at, each) for at, each in enumerate(parents)])
    residuals /= np.linalg.norm(residuals, axis=1, keepdims=True) + 1e-300
    missing = np.triu(problem.joinable[: problem.size], 1)
    for arc in arcs:
        missing[min(arc), max(arc)] = False
    # Each one's log-odds of being exactly 0. Beyond three standard errors it was simply overlooked.
    squares = np.minimum(rows * (residuals @ residuals.T)[missing] ** 2, 9)
    gaps = 0.5 * (np.log(REAL_VARIANCE) - squares * (1 - 1 / REAL_VARIANCE)).sum()
    # Where the past or the conditions act on everything, much is unmeasured and no gap is clean.
    if sum(map(len, parents)) - len(arcs) > MOST_GIVEN * len(parents):
        gaps = -rows
    faint = sum(2 * score.gain(*arc, parents[arc[1]]) < FAINT * rows for arc in arcs)
    numbers = [each for each in recorded if each.is_number]
    return np.array([
        1,
        np.arcsinh(gaps),
        faint / (len(arcs) + 2),
        sum(each.tied < MOST_TIED for each in numbers) / max(len(numbers), 1),
        sum(each.commonest > POINT_MASS_SHARE for each in numbers) / max(len(numbers), 1),
        1 - len(numbers) / len(recorded),
        len(arcs) / len(parents),
    ])  # fmt: skip


@cache
def learnt() -> Floats:
    """The weight of each sign, which ``contrib/benchmarks/fit_trust.py`` fits."""
    return np.array(
        list(json.loads(files(__package__).joinpath("signs.json").read_text()).values())
    )


def trust(signs: Floats) -> float:
    """The share of the say that the margins have in a table with these signs.

    Margins take a search with the full model, which is slow in a dense graph. So they have no say
    unless it would be at least a half, and from three edges a column on, the whole.
    """
    share = float(np.interp(expit(signs @ learnt()), TRUSTED, (0, 1)))
    return share * (share >= np.clip(signs[SIGNS.index("edges a column")] / 3, 0.5, 1))


def deserves_a_closer_look(signs: Floats) -> bool:
    """Where numbers are exact, the cheap score's own misfit may be all that spoils the signs."""
    exact = signs[SIGNS.index("exact numbers")] > 0.5
    return trust(signs) > 0 or bool(exact and expit(signs @ learnt()) > HOPEFUL)

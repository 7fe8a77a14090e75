"""Weighs the clues into the log-odds that each link points the way it was found.

There are two logistic models. One reads the likelihood's margins, and suits a table that fits the
model. The other reads weak clues in a link's surroundings, and suits the rest. Every clue changes
sign when a link is turned round, and neither model has a constant, so the answer turns with it.
``contrib/benchmarks/fit_directions.py`` fits the weights.
"""

import json
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from andrey_core.numerics import Floats, Ints
from andrey_direction.clues import Clues, Margins, Surroundings

MARGIN_CLUES = ("any lead", "compelled lead", "lead in shape", "lead in shape for its gain")
# Habits alone give at most these log-odds, a confidence of 0.88: they never support an arrow.
MOST_FROM_HABITS = 2.0
# What an experiment shows holds whatever is hidden, so its margin counts at least this much.
LEAST_TRUST_IF_TESTED = 0.6
# A column's closeness to the rest is that to this many, so that wide tables are like narrow ones.
CLOSEST_PARTNERS = 6


class Weights(NamedTuple):
    margins: Floats
    habits: Floats
    surroundings: Floats
    pair: Floats


@cache
def learnt() -> Weights:
    stored = json.loads(files(__package__).joinpath("weights.json").read_text())
    return Weights(*(np.array(list(stored[key].values())) for key in Weights._fields))


def margin_clues(margins: Margins) -> Floats:
    """A row for each arc, with the values of ``MARGIN_CLUES``."""
    shape = np.maximum(margins.lead - margins.fake, 0) * ~margins.compelled
    return np.column_stack([
        np.tanh(margins.lead / 2),
        np.arcsinh(margins.lead / 4) * margins.compelled,
        np.arcsinh(shape / 4),
        # A lead is a difference of two gains, whose error grows with their square root.
        np.arcsinh(shape / np.sqrt(margins.gain + 1)),
    ])  # fmt: skip


def habit_clues(around: Surroundings) -> Floats:
    """A row for each column: its habits, and then its closeness to the rest."""
    return np.column_stack(
        [around.habits, np.sort(around.closeness)[:, -CLOSEST_PARTNERS:].sum(axis=1)]
    )


def surrounding_clues(around: Surroundings, arcs: Ints, habit_weights: Floats) -> Floats:
    """A row for each arc: the habits, the ties to likely roots, and then its ends' standing."""
    causes, effects = arcs.T
    lateness = habit_clues(around) @ habit_weights
    lateness -= lateness.mean()
    # An effect inherits its cause's ties to the roots, and adds its own.
    roots = expit(-2 * lateness)
    ties = np.sqrt(around.closeness) * roots / roots.sum()
    rooted = ties.sum(axis=1)
    return np.column_stack([
        np.tanh(lateness[effects]) - np.tanh(lateness[causes]),
        rooted[effects] - ties[effects, causes] - rooted[causes] + ties[causes, effects],
        around.standing[effects] - around.standing[causes],
    ])  # fmt: skip


def pair_clues(clues: Clues, habit_weights: Floats) -> Floats:
    """One row: the habits, and then the leads as they count without ties and with them."""
    assert clues.surroundings and clues.leads is not None
    habits = surrounding_clues(clues.surroundings, clues.arcs, habit_weights)[0, 0]
    margins, tied = clues.margins, clues.surroundings.tied
    leads = np.sign(clues.leads) * np.maximum(np.abs(clues.leads) - margins.fake, 0)
    leads = np.arcsinh(leads / np.sqrt(margins.gain + 1))
    return np.concatenate(
        [[habits, np.tanh(clues.leads[0] / 2)], (1 - tied) * leads, tied * leads]
    )[None]


def _summed(clues: Floats, weights: Floats, hints: int) -> Floats:
    """The first ``hints`` clues may rest on how the columns were recorded, and only lean."""
    hinted = (clues[:, :hints] @ weights[:hints]).clip(-MOST_FROM_HABITS, MOST_FROM_HABITS)
    return hinted + clues[:, hints:] @ weights[hints:]


def log_odds(clues: Clues, weights: Weights) -> Floats:
    if clues.leads is not None:
        return _summed(pair_clues(clues, weights.habits), weights.pair, 2)
    by_margins = np.maximum(margin_clues(clues.margins) @ weights.margins, 0)
    if clues.surroundings is None:
        return by_margins
    around = surrounding_clues(clues.surroundings, clues.arcs, weights.habits)
    tested = clues.margins.tested & clues.margins.compelled
    share = np.maximum(clues.trust, LEAST_TRUST_IF_TESTED * tested)
    return share * by_margins + (1 - share) * _summed(around, weights.surroundings, 1)

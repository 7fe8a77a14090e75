"""What acts on a simulated row from outside the graph: its unit and its condition."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from andrey_core.numerics import Floats, Ints

CONTROL = "control"
# In standard deviations of the column: how far units lie apart, how far a condition moves its
# target, and how exactly it sets one.
UNIT_SPREAD = 1.0
MOVE = (1.0, 2.0)
SETTING_NOISE = 0.5


class Circumstances(NamedTuple):
    """Each row's ``unit``, ``step`` and ``condition`` (0 is the control), and what they do.

    Row by column, ``offsets`` is added to what a column's causes give, and ``settings`` takes its
    place unless NaN. Condition ``k + 1`` is called ``names[k + 1]`` and acts on ``targets[k]``.
    """

    unit: Ints
    step: Ints
    condition: Ints
    names: list[str]
    targets: Ints
    offsets: Floats
    settings: Floats

    def act_on(self, column: int, values: Floats) -> Floats:
        """The column as the circumstances leave it, given ``values`` of variance 1."""
        settings = self.settings[:, column]
        return np.where(np.isnan(settings), values + self.offsets[:, column], settings)


def draw_circumstances(
    shape: tuple[int, int], units: int, conditions: int, outright: float, rng: Generator
) -> Circumstances:
    """Units take equal runs of rows, and the conditions equal runs of each unit's steps.

    A share ``outright`` of the conditions set their target; the others shift it.
    """
    rows, columns = shape
    unit = np.arange(rows) * units // rows
    step = np.arange(rows) - np.searchsorted(unit, unit)
    condition = step * (conditions + 1) // np.bincount(unit)[unit]
    offsets, settings = np.zeros(shape, order="F"), np.full(shape, np.nan, order="F")
    if units > 1:
        offsets += UNIT_SPREAD * rng.standard_normal((units, columns))[unit]
    targets, names = rng.permutation(columns)[:conditions], [CONTROL]
    shifts = conditions - round(outright * conditions)
    for number, target in enumerate(targets, 1):
        under = condition == number
        move = rng.uniform(*MOVE) * rng.choice([-1, 1])
        if number <= shifts:
            offsets[under, target] += move
        else:
            settings[under, target] = rng.normal(move, SETTING_NOISE, under.sum())
        names.append(f"{'shift' if number <= shifts else 'set'}_{number}")
    return Circumstances(unit, step, condition, names, targets, offsets, settings)

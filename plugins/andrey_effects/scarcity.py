"""With few rows for many columns, learnt penalties fit noise. Least squares guards the interval."""

import attrs
import numpy as np
from andrey_models.arrays import centred

from andrey_core.effects import Contrast, Estimate, Study
from andrey_core.numerics import Floats
from andrey_effects.intervals import margin

# Rows for each covariate. With 3 of them and idle columns, two intervals in three held the truth.
# Those of levels recover by 5, and those of a slope later.
ENOUGH_FOR_LEVELS, ENOUGH_FOR_A_SLOPE = 5, 10
# The rows that least squares must leave over, to judge its own error by.
LEAST_RESIDUAL_FREEDOM = 10
NOTE = "The rows are few for so many columns, so the interval also spans that of straight lines."


def refusal(study: Study, lines: list[Floats]) -> Estimate | None:
    """No number, if ``study`` has too few rows even for its covariates' straight ``lines``."""
    if study.rows >= (needed := sum(each.shape[1] for each in lines) + LEAST_RESIDUAL_FREEDOM):
        return None
    obstacle = (
        f"{study.rows:,} rows are too few for the columns to be adjusted for, which need "
        f"{needed:,}. Choose fewer with adjust_for= (--adjust-for)."
    )
    levels = study.levels[1:] or [None]
    return Estimate(contrasts=tuple(Contrast(level=each, obstacle=obstacle) for each in levels))


def guarded(found: Estimate, study: Study, outcome: Floats, lines: list[Floats]) -> Estimate:
    """What was ``found``; if the rows are scarce, with intervals that span those of ``lines``."""
    enough = ENOUGH_FOR_LEVELS if study.levels else ENOUGH_FOR_A_SLOPE
    if study.rows >= enough * len(lines) or all(each.obstacle for each in found.contrasts):
        return found
    causes = [study.cause == code for code in range(1, len(study.levels))]
    scale = 1 if causes else study.cause.std()
    causes = causes or [(study.cause - study.cause.mean()) / scale]
    matrix = np.column_stack([*causes, np.ones(study.rows), *lines])
    if study.units is not None:
        matrix, outcome = centred(matrix, study.units), centred(outcome, study.units)
    inverse = np.linalg.pinv(matrix, rcond=1e-10)
    # Each row's residual from the fit without it: HC3 (MacKinnon and White 1985).
    leverage = np.einsum("ij,ji->i", matrix, inverse)
    residuals = (outcome - matrix @ (inverse @ outcome)) / np.maximum(1 - leverage, 1e-6)
    contrasts = (
        _spanning(each, row @ outcome, margin(study.rows * row * residuals, study.clusters))
        for each, row in zip(found.contrasts, inverse / scale, strict=False)
    )
    return attrs.evolve(found, contrasts=tuple(contrasts), notes=(*found.notes, NOTE))


def _spanning(contrast: Contrast, other: float, half: float) -> Contrast:
    """A wider interval no longer has the robustness that was worked out for it."""
    if contrast.low is None or contrast.high is None:
        return contrast
    low, high = min(contrast.low, other - half), max(contrast.high, other + half)
    return attrs.evolve(contrast, low=low, high=high, interval_robustness=None)

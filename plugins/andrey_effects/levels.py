"""Each level of a cause against its baseline, by augmented inverse-probability weighting."""

import numpy as np

from andrey_core.display import quoted
from andrey_core.effects import Contrast, Estimate, Study
from andrey_core.numerics import Bools, Floats, Ints
from andrey_effects.intervals import contrast, margin
from andrey_effects.ridge import Ridge, is_yes_or_no
from andrey_effects.terms import Terms, products

# A row has no counterparts at a level that is twenty times rarer among its like than overall:
# one such row would otherwise stand for twenty times as many as is usual.
LEAST_RELATIVE_CHANCE = 0.05
# Shares of the rows. Beyond the first, the answer would be mostly extrapolation's to decide; the
# second is the least that is worth a note.
MOST_UNMATCHED, NOTABLY_UNMATCHED = 0.2, 0.02
# The spread of fewer values is too uncertain for an interval.
LEAST_AT_A_LEVEL = 5


def level_effects(study: Study, outcome: Floats, terms: Terms, folds: Ints) -> Estimate:
    """The contrasts of ``study`` on ``outcome``, from the covariates' ``terms`` and the ``folds``.

    They are right if either the model of the outcome or that of the cause is (Robins, Rotnitzky
    and Zhao 1994).
    """
    arms = study.cause[:, None] == np.arange(len(study.levels))
    leading = terms.leading([study.cause, outcome])
    shared = [*terms.additive, *products(leading)]
    chances = _chances(arms, shared, folds)
    means = _means(study, arms, outcome, shared, leading, folds)
    residuals = outcome - means[arms]
    floors = LEAST_RELATIVE_CHANCE * arms.mean(axis=0)
    contrasts, notes = [], []
    for code, level in enumerate(study.levels[1:], 1):
        pair, both = [code, 0], f"{quoted(level)} and {quoted(study.levels[0])}"
        unmatched = (chances < floors)[:, pair].any(axis=1)
        fewest = min(len(np.unique(study.clusters[arms[:, each]])) for each in pair)
        if fewest < LEAST_AT_A_LEVEL:
            obstacle = (
                f"One of {both} occurs in too few independent rows or units: {fewest}, where each "
                f"needs {LEAST_AT_A_LEVEL}."
            )
        elif unmatched.mean() > MOST_UNMATCHED and shared:
            obstacle = (
                f"The rows with {both} do not overlap: for {unmatched.mean():.0%} of the rows, "
                "hardly any that are otherwise alike have the other value. They differ most in "
                f"{study.covariates.labels[terms.closest(arms[:, code] * 1.0)]!r}. Keep only the "
                "kinds of row in which both occur."
            )
        else:
            inverse = arms[:, pair] / np.maximum(chances, floors)[:, pair]
            weights = inverse / inverse.mean(axis=0) @ [1, -1]
            scores = means[:, pair] @ [1, -1] + weights * residuals
            half = margin(scores, study.clusters, most_df=fewest - 1)
            contrasts.append(contrast(level, scores.mean(), half, residuals, weights))
            if unmatched.mean() > NOTABLY_UNMATCHED:
                notes.append(
                    f"For {unmatched.mean():.0%} of the rows, one of {both} hardly occurs in rows "
                    "like them. Their part of the answer rests on the model of the outcome alone."
                )
            continue
        contrasts.append(Contrast(level=level, obstacle=obstacle))
    return Estimate(contrasts=tuple(contrasts), notes=tuple(notes))


def _chances(arms: Bools, groups: list[Floats], folds: Ints) -> Floats:
    """Each row's probability of each level."""

    def chance(arm: Bools) -> Floats:
        return Ridge.fit(np.ones((len(arm), 1)), groups, arm * 1.0, folds, logistic=True).predict()

    if arms.shape[1] == 2:
        second = chance(arms[:, 1])
        return np.column_stack([1 - second, second])
    each = np.column_stack(list(map(chance, arms.T))) + 1e-12
    return each / each.sum(axis=1, keepdims=True)


def _means(
    study: Study,
    arms: Bools,
    outcome: Floats,
    shared: list[Floats],
    leading: list[Floats],
    folds: Ints,
) -> Floats:
    """Each row's expected outcome at each level. The levels may differ along the leading lines."""

    def own(at: Floats) -> list[Floats]:
        centred = at - arms.mean(axis=0)
        return [np.hstack([centred * line for line in leading])] if leading else []

    logistic = is_yes_or_no(outcome)
    model = Ridge.fit(
        arms * 1.0, [*shared, *own(arms * 1.0)], outcome, folds, logistic, study.units
    )
    everyone_at = (np.broadcast_to(row, arms.shape) for row in np.eye(arms.shape[1]))
    means = [model.predict(np.hstack([at, *shared, *own(at)])) for at in everyone_at]
    # A wild covariate can throw the prediction for its own row anywhere.
    return np.column_stack(means).clip(outcome.min(), outcome.max())

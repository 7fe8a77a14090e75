"""The default effect estimator."""

import attrs

from andrey_core.effects import Contrast, Estimate, Point, Study
from andrey_core.numerics.threads import one_blas_thread
from andrey_effects.levels import level_effects
from andrey_effects.ridge import deal, is_yes_or_no
from andrey_effects.scarcity import guarded, refusal
from andrey_effects.slope import slope_effect
from andrey_effects.terms import Terms


@attrs.frozen(kw_only=True)
class DoublyRobust:
    """Models both the cause and the outcome with curves, and is right if either model is.

    >>> import numpy as np
    >>> from andrey_core import Table
    >>> z, x, y = np.random.default_rng(0).normal(size=(3, 2000))
    >>> study = Study(cause=z**2 + x, outcome=3 * z**2 + 2 * x + y, clusters=np.arange(2000),
    ...               covariates=Table.from_data({"z": z}))
    >>> round(DoublyRobust().estimate(study, seed=0).contrasts[0].estimate, 1)
    2.0
    """

    def estimate(self, study: Study, seed: int) -> Estimate:
        """The effect in ``study``. Nothing is drawn at random, so ``seed`` plays no part."""
        yes_or_no = is_yes_or_no(study.outcome)
        shift, scale = (0, 1) if yes_or_no else (study.outcome.mean(), study.outcome.std())
        outcome = (study.outcome - shift) / scale
        folds = deal(study.clusters, study.cause, outcome)
        work = level_effects if study.levels else slope_effect
        terms = Terms.of(study.covariates)
        lines = [groups[0] for groups in terms.by_column]
        if refused := refusal(study, lines):
            return refused
        with one_blas_thread():
            found = guarded(work(study, outcome, terms, folds), study, outcome, lines)
        curve = (
            Point(each.at, *(shift + scale * value for value in (each.mean, each.low, each.high)))
            for each in found.curve
        )
        contrasts = (_rescaled(each, scale) for each in found.contrasts)
        return attrs.evolve(found, contrasts=tuple(contrasts), curve=tuple(curve))


def _rescaled(contrast: Contrast, scale: float) -> Contrast:
    if contrast.obstacle:
        return contrast
    sizes = {name: scale * getattr(contrast, name) for name in ("estimate", "low", "high")}
    return attrs.evolve(contrast, **sizes)

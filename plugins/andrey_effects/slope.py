"""The average slope of an outcome along a cause that is a number, and the curve behind it."""

import numpy as np
from andrey_models.arrays import centred

from andrey_core.effects import Contrast, Estimate, Point, Study
from andrey_core.numerics import Floats, Ints
from andrey_effects.intervals import contrast, margin
from andrey_effects.ridge import Ridge, is_yes_or_no
from andrey_effects.terms import Terms, bends, products

# With less of its variance its own, a cause differs from its model by little more than that
# model's error, and the slope would be a ratio of errors.
LEAST_OWN_VARIANCE = 0.01
# The curve spans the middle nine tenths of the rows; beyond, it rests on a handful.
CURVE_SPAN = (0.05, 0.95)
DOSE_POINTS = 21


def slope_effect(study: Study, outcome: Floats, terms: Terms, folds: Ints) -> Estimate:
    """The slope and curve of ``study`` on ``outcome``, from the ``terms`` and the ``folds``.

    The slope relates what the covariates leave unexplained of the cause and of the outcome
    (Robinson 1988). It is right if either of the two models is.
    """
    spread = study.cause.std()
    cause = (study.cause - study.cause.mean()) / spread
    leading = terms.leading([cause, outcome])
    shared = [*terms.additive, *products(leading)]
    ones = np.ones((study.rows, 1))
    own = cause - Ridge.fit(ones, shared, cause, folds, units=study.units).predict().clip(
        cause.min(), cause.max()
    )
    # A series that wanders far is foretold by its past, yet each step is news.
    variance = np.var(cause if study.units is None else centred(cause, study.units))
    variance = min(variance, np.diff(cause).var()) if study.serial else variance
    if np.mean(own**2) < LEAST_OWN_VARIANCE * variance or np.mean(own**2) < 1e-9:
        obstacle = (
            "Rows at different values of the cause do not overlap: other columns all but fix it, "
            f"above all {study.covariates.labels[terms.closest(cause)]!r}."
        )
        return Estimate(contrasts=(Contrast(obstacle=obstacle),))

    model = Ridge.fit(np.column_stack([ones, cause]), shared, outcome, folds, units=study.units)
    first_guess = model.coefficients[1]
    rest = outcome - first_guess * cause
    without_cause = np.hstack([ones, 0 * ones, *shared])
    residuals = rest - model.predict(without_cause).clip(rest.min(), rest.max())
    weights = own / np.mean(own**2)
    correction = np.mean(weights * residuals)
    residuals -= correction * own
    half = margin(weights * residuals, study.clusters) / spread
    slope = contrast(None, (first_guess + correction) / spread, half, residuals, weights / spread)

    curve = _curve(study, outcome, shared, leading, folds)
    return Estimate(contrasts=(slope,), curve=curve, bent=_is_bent(curve))


def _grid(cause: Floats) -> Floats:
    low, high = np.quantile(cause, CURVE_SPAN, method="nearest")
    if low == high:
        low, high = cause.min(), cause.max()
    seen = np.unique(cause[(cause >= low) & (cause <= high)])
    return seen if len(seen) <= DOSE_POINTS else np.linspace(low, high, DOSE_POINTS)


def _curve(
    study: Study, outcome: Floats, shared: list[Floats], leading: list[Floats], folds: Ints
) -> tuple[Point, ...]:
    """The mean of a model of the outcome, with the cause set to each value in every row."""
    centre, spread, curved = study.cause.mean(), study.cause.std(), bends(study.cause)

    def terms_at(values: Floats) -> list[Floats]:
        line = (values[:, None] - centre) / spread
        own = [np.hstack([np.ones_like(line), line]), curved(values)]
        along = [line * np.hstack(leading)] if leading else []
        return [
            *(np.broadcast_to(each, (study.rows, each.shape[1])) for each in own),
            *along,
            *shared,
        ]

    logistic = is_yes_or_no(outcome)
    free, *groups = terms_at(study.cause)
    model = Ridge.fit(free, groups, outcome, folds, logistic, study.units)
    residuals = outcome - model.predict()
    points = []
    for value in _grid(study.cause):
        matrix = np.hstack(terms_at(np.array([value]))) - model.centre
        means = model.mean(matrix @ model.coefficients)
        gradient = matrix.T @ (means * (1 - means)) if model.logistic else matrix.sum(axis=0)
        pull = model.inverse @ gradient
        # Shrinkage biases the curve. Counting its prior as variance restores the band's coverage
        # on average along the curve (Nychka 1988).
        bias = model.dispersion * float(model.penalties @ (pull / study.rows) ** 2)
        half = margin(means + model.matrix @ pull * residuals, study.clusters, more=bias)
        band = np.clip(
            means.mean() + np.array([-half, half]), *(0, 1) if logistic else (-np.inf, np.inf)
        )
        points.append(Point(value, means.mean(), *band))
    return tuple(points)


def _is_bent(curve: tuple[Point, ...]) -> bool:
    """Whether the best straight line leaves the band, and by enough to matter."""
    at, mean, high = np.array([(each.at, each.mean, each.high) for each in curve]).T
    off = np.abs(mean - np.polynomial.Polynomial.fit(at, mean, 1)(at))
    return bool((off > np.maximum(high - mean, np.ptp(mean) / 10)).any())

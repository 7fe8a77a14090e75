"""The contracts of independence tests, regressors and instruments."""

import math
from collections.abc import Callable

import numpy as np

from andrey_core.numerics import Floats
from andrey_core.protocols import FamilyFit, IndependenceResult, LocationScaleFit, TermTests
from andrey_core.table import Table
from andrey_core.testing import samples
from andrey_core.testing.subject import Arguments, Subject, expect, raises

_LEVEL = 0.05
# Of 300 exact tests, more than this share reject once in 15,000 runs. The slack is for
# approximate null laws.
_TRIALS, _MOST_REJECTED = 300, 0.105
_LAWS: dict[str, Callable[[Floats], Floats]] = {
    "Gaussian": lambda draws: draws,
    "skewed": np.exp,
    "tied": lambda draws: np.rint(2 * draws),
}


def term_arguments(seed: int) -> Arguments:
    return samples.table(seed).values.copy(), [(0, [1]), (3, [2, 0, 1])]


def family_arguments(seed: int) -> Arguments:
    table = samples.table(seed)
    values = table.values.copy()
    values[:5, 1] = values[5:10, 3] = np.nan
    return Table(values, table.columns), 0, [1, 2]


def instrument_arguments(seed: int) -> Arguments:
    return (samples.cause_and_effect(seed)[0].round(1),)


def valid_p_value(subject: Subject) -> None:
    """It returns an IndependenceResult whose log p-value is finite and fits its p-value."""
    x, y = subject.arguments(0)
    for result in (subject(x, y), subject(x, np.roll(y, 1)), subject(x, x.copy())):
        expect(isinstance(result, IndependenceResult), "It does not return an IndependenceResult.")
        expect(
            math.isfinite(result.statistic)
            and -math.inf < result.log_p_value <= 0
            and math.isclose(result.p_value, math.exp(result.log_p_value), abs_tol=1e-9),
            f"The numbers of {result} are not finite, or do not agree.",
        )


def constant_refused(subject: Subject) -> None:
    """A constant column raises ValueError."""
    x, _ = subject.arguments(0)
    for columns in ((x, np.ones_like(x)), (np.ones_like(x), x)):
        expect(raises((ValueError,), subject, *columns), "It gives a p-value for a constant.")


def _p_value(subject: Subject, x: Floats, y: Floats) -> float:
    if subject.method == "test":
        return subject(x, y).p_value
    return subject(np.column_stack([x, y]), [(1, [0])])[0].p_values[0]


def false_positive_rate(subject: Subject) -> None:
    """At level 0.05 it rejects about 5% of independent pairs: Gaussian, skewed or tied."""
    rng = np.random.default_rng(0)
    for name, law in _LAWS.items():
        pairs = law(rng.standard_normal((_TRIALS, 2, 150)))
        rate = np.mean([_p_value(subject, x, y) <= _LEVEL for x, y in pairs])
        expect(
            rate <= _MOST_REJECTED,
            f"At level {_LEVEL} it rejects {rate:.0%} of {_TRIALS} independent {name} pairs.",
        )


def power(subject: Subject) -> None:
    """It rejects a pair that is plainly dependent."""
    p_value = _p_value(subject, *samples.cause_and_effect())
    expect(p_value <= _LEVEL, f"It gives p = {p_value:.2g} for a correlation of 0.9.")


def valid_term_tests(subject: Subject) -> None:
    """Each family gets a p-value and a strength, from 0 to 1, for each of its causes."""
    values, families = subject.arguments(0)
    tests = subject(values, families)
    expect(len(tests) == len(families), "It does not give one TermTests for each family.")
    for test, (_, causes) in zip(tests, families, strict=True):
        expect(isinstance(test, TermTests), "It does not return TermTests.")
        for shares in map(np.asarray, (test.p_values, test.strengths)):
            expect(
                shares.shape == (len(causes),) and ((shares >= 0) & (shares <= 1)).all(),
                f"{test} does not hold a number from 0 to 1 for each of {len(causes)} causes.",
            )


def valid_location_scale(subject: Subject) -> None:
    """It returns a finite mean and a positive scale for each row."""
    cause, effect = subject.arguments(0)
    fit = subject(cause, effect)
    expect(isinstance(fit, LocationScaleFit), "It does not return a LocationScaleFit.")
    _expect_one_a_row(fit.mean, len(cause), "mean")
    _expect_one_a_row(fit.scale, len(cause), "scale")
    expect(fit.scale.min() > 0, "Its scale is not positive.")
    expect(math.isfinite(fit.log_likelihood), "Its log-likelihood is not finite.")


def valid_family_fit(subject: Subject) -> None:
    """It fits the rows where the family is whole, and gives a curve for each cause."""
    table, effect, causes = subject.arguments(0)
    fit = subject(table, effect, causes)
    expect(isinstance(fit, FamilyFit), "It does not return a FamilyFit.")
    whole = np.flatnonzero(~np.isnan(table.values[:, [effect, *causes]]).any(axis=1))
    expect(sorted(fit.rows) == list(whole), "Its rows are not those where the family is whole.")
    _expect_one_a_row(fit.residual, len(whole), "residual")
    expect(0 <= fit.explained <= 1, "Its explained share is not from 0 to 1.")
    expect(set(fit.curves) == set(causes), "Its curves are not keyed by the causes' indices.")
    for curve in fit.curves.values():
        expect(curve.fitted.shape == (len(curve.at), 3), "A curve lacks its three quantiles.")


def ties_kept(subject: Subject) -> None:
    """It returns a number for each row, and equal values stay equal."""
    (column,) = subject.arguments(0)
    made = subject(column)
    _expect_one_a_row(made, len(column), "instrument")
    expect(
        len(set(zip(column, made, strict=True))) == len(set(column)),
        "Equal values get different instruments, so the order of rows would matter.",
    )


def _expect_one_a_row(values: Floats, rows: int, name: str) -> None:
    expect(
        isinstance(values, np.ndarray) and values.shape == (rows,) and np.isfinite(values).all(),
        f"Its {name} is not an array with a finite number for each row.",
    )

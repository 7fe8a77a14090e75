"""Simulated studies whose true effect is known, each hard in its own way."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.signal import lfilter
from scipy.special import expit


class Simulated(NamedTuple):
    """A table with the columns ``x`` and ``y``, the true contrasts, and what the user states.

    Every other column comes before ``x``, unless ``stated`` has its own ``before``.
    """

    table: pd.DataFrame
    truth: list[float]
    stated: dict[str, Any]


def _background(rows: int, rng: Generator) -> tuple[pd.DataFrame, np.ndarray]:
    """Columns of several kinds, and a risk that depends on them along curves and by a product."""
    age, blood = rng.normal(size=(2, rows))
    income, ward = rng.lognormal(size=rows), rng.integers(3, size=rows)
    risk = np.sin(1.5 * age) + 0.4 * blood**2 + 0.5 * np.log(income) + 0.5 * age * blood
    risk += np.array([0, 0.8, -0.4])[ward]
    columns = {"age": age, "blood": blood, "income": income, "ward": np.array([*"abc"])[ward]}
    return pd.DataFrame(columns), (risk - risk.mean()) / risk.std()


def _coin(log_odds: np.ndarray, rng: Generator) -> np.ndarray:
    return 1 * (rng.random(len(log_odds)) < expit(log_odds))


def yes_or_no(rows: int, rng: Generator, shift: float = 0) -> Simulated:
    table, risk = _background(rows, rng)
    x = _coin(0.8 * risk + shift, rng)
    y = x * (1 + 0.5 * np.tanh(table.age)) + 1.5 * risk + rng.standard_t(5, rows)
    return Simulated(table.assign(x=x, y=y), [1], {})


def rare_cause(rows: int, rng: Generator) -> Simulated:
    return yes_or_no(rows, rng, shift=-3)


def poor_overlap(rows: int, rng: Generator) -> Simulated:
    """The effect is largest among the rows that are hardly ever untreated."""
    table, risk = _background(rows, rng)
    x, gain = _coin(1.5 * table.age.to_numpy() + 0.5 * risk + 1, rng), np.exp(0.4 * table.age)
    y = x * gain + table.age + risk + rng.normal(size=rows)
    return Simulated(table.assign(x=x, y=y), [gain.mean()], {})


def three_levels(rows: int, rng: Generator) -> Simulated:
    table, risk = _background(rows, rng)
    level = np.argmax(np.outer(risk, [0, 0.6, -0.6]) + rng.gumbel(size=(rows, 3)), axis=1)
    y = np.array([0, 0.5, 2])[level] + 1.5 * risk + rng.normal(size=rows)
    return Simulated(table.assign(x=np.array(["none", "one", "two"])[level], y=y), [0.5, 2], {})


def number(rows: int, rng: Generator) -> Simulated:
    table, risk = _background(rows, rng)
    x = risk + rng.normal(size=rows)
    y = 2 * np.tanh(x / 2) + 1.5 * risk + rng.normal(size=rows) * np.exp(0.2 * np.tanh(x))
    return Simulated(table.assign(x=x, y=y), [np.mean(np.cosh(x / 2) ** -2)], {})


def yes_or_no_outcome(rows: int, rng: Generator) -> Simulated:
    table, risk = _background(rows, rng)
    x, truth = _coin(0.8 * risk, rng), np.mean(expit(risk - 1) - expit(risk - 2))
    return Simulated(table.assign(x=x, y=_coin(risk - 2 + x, rng)), [truth], {})


def skewed_outcome(rows: int, rng: Generator) -> Simulated:
    table, risk = _background(rows, rng)
    x, level = _coin(0.8 * risk, rng), np.exp(0.7 * np.tanh(risk))
    y = level * (1 + 0.5 * x) * rng.lognormal(-0.5, size=rows)
    return Simulated(table.assign(x=x, y=y), [0.5 * level.mean()], {})


def many_columns(rows: int, rng: Generator) -> Simulated:
    table = pd.DataFrame(rng.normal(size=(rows, 40))).add_prefix("c")
    risk = table.to_numpy() @ (1 / np.arange(1, 41))
    x = _coin(0.6 * risk, rng)
    return Simulated(table.assign(x=x, y=x + risk + rng.normal(size=rows)), [1], {})


def empty_cells(rows: int, rng: Generator) -> Simulated:
    table, truth, _ = yes_or_no(rows, rng)
    return Simulated(table.mask(rng.random(table.shape) < 0.1), truth, {})


def _in_units(rows: int, rng: Generator, size: int, within: bool) -> Simulated:
    table, risk = _background(rows, rng)
    unit = np.arange(rows) // size
    trait, gain, assigned = rng.normal(size=(3, unit.max() + 1))[:, unit]
    x = _coin(0.6 * risk + trait, rng) if within else 1 * (assigned > 0)
    y = x * (1 + 0.3 * gain) + risk + 1.5 * trait + rng.normal(size=rows)
    return Simulated(table.assign(x=x, y=y, unit=unit), [1], {"unit": "unit"})


def within_units(rows: int, rng: Generator) -> Simulated:
    return _in_units(rows, rng, 8, within=True)


def between_units(rows: int, rng: Generator) -> Simulated:
    return _in_units(rows, rng, 10, within=False)


def series(rows: int, rng: Generator) -> Simulated:
    """``x`` acts one step later. Both follow the weather, a drift and their own past."""
    weather = lfilter([1], [1, -0.8], rng.normal(size=rows))
    drift = np.linspace(0, 3, rows) ** 2
    x = lfilter([1], [1, -0.7], 0.5 * weather + 0.2 * drift + rng.normal(size=rows))
    push = np.append(0, 0.5 * x[:-1]) + 2 * np.tanh(weather) + 0.3 * drift
    y = lfilter([1], [1, -0.6], push + rng.normal(size=rows))
    table = pd.DataFrame({"weather": weather, "x": x, "y": y})
    return Simulated(table, [0.5], {"time": True, "lag": 1})


STUDIES: dict[str, Callable[[int, Generator], Simulated]] = {
    "A yes-or-no cause": yes_or_no,
    "A cause in 6% of the rows": rare_cause,
    "Poor overlap": poor_overlap,
    "A cause with three levels": three_levels,
    "A cause that is a number": number,
    "A yes-or-no outcome": yes_or_no_outcome,
    "A skewed outcome": skewed_outcome,
    "Forty confounders": many_columns,
    "A tenth of the cells empty": empty_cells,
    "A cause that changes within units": within_units,
    "A cause given to whole units": between_units,
    "A series": series,
}

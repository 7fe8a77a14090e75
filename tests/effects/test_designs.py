"""Effects in rows that are no plain sample: units, series and conditions."""

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

from andrey_core import ConfigError, effect


def people(count, size, within=True):
    rng = np.random.default_rng(0)
    person = np.repeat(np.arange(count), size)
    trait, assigned = rng.normal(size=(2, count))[:, person]
    z, x, y = rng.normal(size=(3, len(person)))
    x = trait + np.sin(2 * z) + x if within else 1 * (assigned > 0)
    y += x + 2 * trait + np.sin(2 * z)
    frame = pd.DataFrame({"person": [f"P{each:03}" for each in person], "z": z, "x": x, "y": y})
    return frame.sample(frac=1, random_state=0, ignore_index=True)


def series(steps=1000):
    """``x`` acts on ``y`` two steps later, and ``y`` on ``x`` at once. Both follow the day."""
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(2, steps)) + 2 * np.sin(2 * np.pi * np.arange(steps) / 24)
    for step in range(2, steps):
        y[step] += 0.5 * y[step - 1] + 0.6 * x[step - 2]
        x[step] += 0.4 * x[step - 1] - 0.4 * y[step]
    return pd.DataFrame(
        {"when": pd.date_range("2025-01-01", periods=steps, freq="h"), "x": x, "y": y}
    )


@pytest.mark.parametrize("count, size", [(300, 4), (6, 200)])
@pytest.mark.parametrize("unit", ["person", None])
def test_units_are_compared_with_themselves(count, size, unit):
    found = effect(people(count, size), "x", "y", before=["z", "person"], unit=unit)
    assert found.estimate == pytest.approx(1, abs=0.1)


def test_a_cause_given_to_whole_units_counts_each_once():
    frame = people(30, 40, within=False)
    found, naive = (effect(frame, "x", "y", adjust_for="z", unit=u) for u in ("person", False))
    assert found.low < 1 < found.high and found.high - found.low > 4 * (naive.high - naive.low)
    assert effect(people(4, 100, within=False), "x", "y", before="z", unit="person").low is None


def test_a_series_takes_its_lag_from_the_graph_in_any_row_order():
    frame = series().sample(frac=0.95, random_state=0)
    found = effect(frame, "x", "y", time="when", before="y")
    assert found.lag == 2 and "2 steps later" in found.sentence
    assert found.estimate == pytest.approx(0.6, abs=0.1)


@pytest.mark.parametrize("lag, truth", [(1, 0), (3, 0.54)])
def test_another_lag_counts_every_path(lag, truth):
    found = effect(series(), "x", "y", time="when", lag=lag, before="y")
    assert found.estimate == pytest.approx(truth, abs=0.15)


def test_random_walks_have_no_effect_on_each_other():
    x, y = lfilter([1], [1, -1], np.random.default_rng(1).normal(size=(2, 1500)))
    found = effect({"x": x, "y": y}, "x", "y")
    assert found.lag == 0 and -0.15 < found.low < 0 < found.high < 0.15


def test_a_lag_needs_a_series():
    with pytest.raises(ConfigError, match="Only a series"):
        effect(people(100, 1)[["x", "y"]], "x", "y", lag=1)


def experiments():
    rng = np.random.default_rng(0)
    arm = rng.choice(["a", "b", "c"], 1500)
    x = 2 * (arm == "a") + rng.normal(size=1500)
    y = np.where(arm == "c", 0, x + 3 * (arm == "a")) + rng.normal(size=1500)
    return pd.DataFrame({"arm": arm, "x": x, "y": y})


def test_conditions_are_adjusted_for_and_those_that_set_the_outcome_left_out():
    found = effect(experiments(), "x", "y", condition="arm", targets={"c": ["y"]})
    assert found.estimate == pytest.approx(1, abs=0.1) and found.rows < 1100


def test_a_condition_may_be_the_cause_and_never_the_outcome():
    found = effect(experiments(), "arm", "y", condition="arm", control="b")
    assert found.baseline == "b" and found.adjusted_for == ()
    assert [each.estimate for each in found.contrasts] == pytest.approx([5, 0], abs=0.25)
    with pytest.raises(ConfigError, match="not the outcome"):
        effect(experiments(), "x", "arm", condition="arm")


@pytest.mark.parametrize("waves", [2, 3, 5, 6])
def test_a_panel_of_a_few_waves_has_an_effect(waves):
    frame = people(150, waves)
    frame["wave"] = frame.groupby("person").cumcount()
    found = effect(frame, "x", "y", before="z", unit="person", time="wave")
    assert found.rows == 150 * min(waves, 4) and found.estimate == pytest.approx(1, abs=0.2)

import attrs
import numpy as np
import pandas as pd
import pytest
from andrey_rows.decide import decide
from andrey_rows.dependence import memory
from made_up_rows import panel, plain, series, visits

from andrey_core import Table
from andrey_core.design import Design

SEEDS = range(5)


def taken(data, **declared):
    """The time and the unit, by label."""
    table = attrs.evolve(Table.from_data(data), design=Design(**declared))
    design = decide(table)
    roles = [r if isinstance(r, bool) else table.labels[r] for r in (design.time, design.unit)]
    return roles[0], roles[1] or {table.labels[each] for each in design.repeating} or False


def shuffled(data):
    return data.sample(frac=1, random_state=0)


@pytest.mark.parametrize(
    "keys", [[], ["x"], ["y"], ["age"], ["region"], ["region", "x"], ["y", "x"], ["count", "age"]]
)
def test_a_table_that_was_only_sorted_is_plain(keys):
    for seed in SEEDS:
        data = plain(seed, 80 + 200 * seed)
        data.loc[::9, "x"] = np.nan
        data = data.sort_values(keys, ascending=bool(seed % 2))
        assert taken(data) == (False, False)
        assert taken(data.assign(number=range(len(data)))) == (False, False)


def test_dates_and_even_doses_whose_order_shows_nothing_are_no_series():
    for seed in SEEDS:
        dated = plain(seed).assign(day=pd.date_range("2020", periods=500), number=range(500))
        assert taken(dated) == (False, False)
        dose, noise = np.linspace(0, 5, 400), np.random.default_rng(seed).normal(size=400)
        curves = {"dose": dose, "wave": np.sin(2 * dose) + noise / 10**seed, "exact": np.exp(dose)}
        assert taken(curves) == (False, False)
        heat, speed = np.divmod(np.arange(400), 20)
        crossed = {"heat": heat, "speed": speed, "yield": np.sin(heat / 4) + speed / 9 + noise / 3}
        assert taken(crossed) == (False, False)


@pytest.mark.parametrize("seed", SEEDS)
def test_rows_that_follow_each_other(seed):
    rng, data = np.random.default_rng(seed), series(seed, 240)
    assert taken(data) == (True, False)
    assert taken(rng.normal(size=(300, 2)).cumsum(axis=0)) == (True, False)
    assert taken(rng.exponential(size=(300, 3)).cumsum(axis=0)) == (True, False)
    assert taken(rng.poisson(1, size=(300, 3)).cumsum(axis=0)) == (True, False)
    x, noise = rng.normal(size=(2, 300))
    assert taken({"x": x, "echo": np.roll(x, 2) + noise}) == (True, False)
    year, month = np.divmod(np.arange(240), 12)
    assert taken(data.assign(year=2000 + year, month=1 + month)) == (True, False)
    for stamps in pd.date_range("2020", periods=240, freq="B"), np.arange(240) / 10:
        assert taken(shuffled(data.assign(t=stamps))) == ("t", False)
    assert taken(shuffled(data)) == (False, False)


@pytest.mark.parametrize("seed", SEEDS)
def test_panels(seed):
    data = panel(seed)
    numbered = data.assign(site=pd.factorize(data.site)[0])
    for each in data, shuffled(data), numbered, shuffled(numbered), panel(seed, 100, 3):
        assert taken(each) == ("step", "site")
    assert taken(data.drop(columns="step")) == (True, "site")
    assert taken(panel(seed, 100, 3), time=5) == ("step", "site")
    assert taken(data, time=False) == (False, "site")
    assert taken(data, time=5, unit=False) == ("step", False)


@pytest.mark.parametrize("seed", SEEDS)
def test_an_identifier_that_repeats_is_a_unit_whatever_its_name_and_type(seed):
    data = visits(seed).rename(columns={"person": "age"})
    for each in data, data.assign(age="p" + data.age.astype(str)), data.sort_values(["age", "x"]):
        assert taken(each) == (False, "age")
    assert taken(plain(seed, 2000).rename(columns={"age": "patient_id"})) == (False, False)


@pytest.mark.parametrize("digits", [0, 6])
def test_columns_that_repeat_together_tell_the_units(digits):
    rng = np.random.default_rng(digits)
    traits = np.repeat(rng.normal(50, 10, (100, 3)).round(digits), 5, axis=0)
    data = shuffled(pd.DataFrame(np.c_[traits, rng.normal(size=500)]))
    key = list(taken(data)[1])
    assert data.groupby(key).ngroups == len(np.unique(traits, axis=0))
    assert taken(data[[0, 1, 2]]) == (False, False)  # mere copies


def test_a_formula_of_a_count_is_no_invariant():
    data = plain(0, 1000)
    assert taken(data.assign(born=2024 - data.age, square=(data.age - 40) ** 2)) == (False, False)


def test_a_spared_column_gets_no_role():
    assert decide(Table.from_data(visits(0)), spared=[3]).unit is False


@pytest.mark.parametrize("size", [2, 5, 400])
def test_memory_raises_no_false_alarm_in_groups_of_any_size(size):
    scores = np.random.default_rng(size).exponential(size=(400, 2000))
    assert np.count_nonzero(memory(scores, np.arange(400) // size)) == 0


@pytest.mark.parametrize("rows", [1, 2, 5, 25])
def test_tiny_empty_and_constant_columns(rows):
    data = plain(0, rows).assign(empty=np.nan, flat=1)
    assert taken(data) == taken(data[["empty", "flat"]]) == (False, False)


@pytest.mark.parametrize(
    "memories",
    [[0.81, 0.81], [0.62] * 3 + [0] * 5, [0.97] * 2 + [0] * 5],
    ids=["both of two", "three strongly", "two that wander"],
)
def test_a_few_columns_that_remember_would_link_each_other_and_make_a_series(memories):
    for seed in SEEDS:
        values = np.random.default_rng(seed).normal(size=(800, len(memories)))
        for step in range(1, 800):
            values[step] += memories * values[step - 1]
        assert taken(values) == (True, False)

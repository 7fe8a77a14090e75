"""Each simulated design is checked against its truth by plain least squares."""

from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from andrey_bench import series
from andrey_bench.series_examples import Heating, Outage
from andrey_bench.simulation import simulate

import andrey_core


def t_values(effect, causes):
    design = np.column_stack([np.ones(len(effect)), causes.to_numpy(float)])
    inverse = np.linalg.inv(design.T @ design)
    weights = inverse @ design.T @ effect
    errors = np.sqrt(np.diag(inverse)) * np.std(effect - design @ weights)
    return dict(zip(causes, abs(weights / errors)[1:], strict=True))


def clear_causes(made, numbers, largest_lag, given=()):
    """What bears on each column, among the past, what comes earlier in a step, and ``given``."""
    within = nx.DiGraph([edge[:2] for edge in made.edges if not edge[2:] or not edge[2]])
    within.add_nodes_from(numbers)
    order, found = list(nx.topological_sort(within)), set()
    for place, effect in enumerate(order):
        terms = [(cause, 0) for cause in order[:place]]
        terms += [(cause, lag) for cause in numbers for lag in range(1, largest_lag + 1)]
        causes = {term: numbers[term[0]].shift(term[1]) for term in terms} | dict(given)
        rows = pd.DataFrame(dict(enumerate(causes.values())))[largest_lag:]
        tests = t_values(numbers[effect][largest_lag:].to_numpy(), rows)
        found |= {(c, effect, lag) for at, (c, lag) in enumerate(causes) if tests[at] > 4.5}
    return {edge for edge in found if edge[0] != edge[1]}


@pytest.mark.parametrize("seed", range(4))
def test_a_series_has_its_true_edges_at_their_lags_and_a_loop(seed):
    made = simulate("linear", rows=3000, columns=6, edges=8, lags=3, seed=seed)
    assert clear_causes(made, made.table.drop(columns="time"), 4) == set(made.edges)
    assert not nx.is_directed_acyclic_graph(nx.DiGraph([edge[:2] for edge in made.edges]))
    assert {0, 3} <= {lag for *_, lag in made.edges} <= {0, 1, 2, 3}


@pytest.mark.parametrize("family", series.SERIES_FAMILIES)
def test_a_dense_series_neither_explodes_nor_differs_between_runs(family):
    table = simulate(family, rows=400, columns=8, edges=28, lags=2).table.drop(columns="time")
    assert (table[300:].std() < 4 * table[:100].std()).all()
    assert table.equals(simulate(family, rows=400, columns=8, edges=28, lags=2).table[list(table)])


@pytest.mark.parametrize("lags", [0, 1])
def test_units_differ_in_level_and_no_step_leads_from_one_to_the_next(lags):
    made = simulate("linear", rows=2003, columns=3, edges=0, units=200, lags=lags, empty=0.1)
    units = made.table.groupby("unit", sort=False).x1
    assert set(units.size()) == {10, 11} and 0.4 < units.mean().var() < 0.9
    assert abs(np.corrcoef(units.last()[:-1], units.first()[1:])[0, 1]) < 0.2
    assert not made.table[list(made.design.values())].isna().any(axis=None)
    assert not lags or not made.table.duplicated(["unit", "time"]).any()


@pytest.mark.parametrize("lags", [0, 1])
def test_only_columns_that_share_a_hidden_cause_move_together(lags):
    made = simulate("linear", rows=4000, columns=9, edges=0, hidden=2, group=3, lags=lags)
    together = made.table.filter(like="x").corr().abs() > 0.1
    found = {frozenset(pair) for pair in combinations(together, 2) if together.loc[pair]}
    assert found == {frozenset(pair) for group in made.hidden for pair in combinations(group, 2)}
    assert len(found) == 6


def test_a_questionnaires_items_are_closest_to_those_of_their_trait():
    made = simulate("questionnaire", rows=3000, columns=20)
    assert set(made.table.to_numpy().ravel()) == {1, 2, 3, 4, 5} and not made.edges
    assert list(map(len, made.hidden)) == [5] * 4
    closeness = made.table.corr().abs()
    for group in made.hidden:
        assert all(set(closeness[item].nlargest(5).index) == set(group) for item in group)


@pytest.mark.parametrize("lags", [0, 1])
@pytest.mark.parametrize("seed", range(2))
def test_a_shift_changes_its_target_and_nothing_else(seed, lags):
    made = simulate("linear", rows=2000, columns=5, conditions=3, outright=0, lags=lags, seed=seed)
    given = {(name, 0): made.table.condition == name for name in made.targets}
    found = clear_causes(made, made.table.filter(like="x"), lags, given)
    assert {cause: [effect] for cause, effect, _ in found if cause in made.targets} == made.targets
    assert len([edge for edge in found if edge[0] in made.targets]) == 3


@pytest.mark.parametrize("lags", [0, 1])
def test_a_target_that_is_set_loses_its_causes(lags):
    made = simulate("linear", rows=8000, columns=3, edges=3, conditions=3, outright=1, lags=lags)
    for cause, effect, *lag in made.edges:
        [own] = [name for name, targets in made.targets.items() if targets == [effect]]
        rows = made.table[made.table.condition == own]
        if not lags:
            assert abs(rows[cause].corr(rows[effect])) < 0.08
        elif lag[0]:
            assert abs(rows[cause].shift(lag[0]).corr(rows[effect])) < 0.08


def test_the_house_has_the_edges_that_it_states():
    made = Heating(rows=3000).simulation(0)
    assert clear_causes(made, made.table.drop(columns="time"), 3) == set(made.edges)


def test_the_incident_moves_many_columns_and_changes_one():
    made = Outage(rows=3000).simulation(0)
    numbers, during = made.table.select_dtypes("number"), made.table.period == "during"
    found = clear_causes(made, numbers, 2, {("during", 0): during})
    assert found == {*made.edges, ("during", "cache_misses", 0)}
    assert ((numbers[during].mean() - numbers[~during].mean()) / numbers.std() > 0.5).sum() == 5


@pytest.mark.parametrize(
    "bad",
    [{"lags": -1}, {"units": 501}, {"hidden": 6}, {"group": 11, "hidden": 1}, {"conditions": 11}],
)
def test_a_design_out_of_range_is_refused(bad):
    with pytest.raises(andrey_core.ConfigError, match=f"for {next(iter(bad))}; got"):
        simulate(**bad)

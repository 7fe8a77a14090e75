"""The seams between the default's parts."""

import attrs
import numpy as np
import pandas as pd
import pytest
from andrey_bench.simulation import simulate

from andrey_core import (
    ConfigError,
    Knowledge,
    KnowledgeError,
    PluginError,
    Result,
    build,
    discover,
    load,
)

TABLES = {
    "dense": simulate("rounded", rows=400, columns=7, edges=14, text=0.3, seed=1).table.round(),
    "series": simulate("mixed", rows=400, columns=5, lags=2, seed=2).table,
    "panel": simulate("linear", rows=600, columns=4, lags=1, units=100, seed=3).table,
    "hidden": simulate("linear", rows=800, columns=8, hidden=1, group=5, seed=4).table,
}


@attrs.frozen
class Dice:
    seed: int

    def log_odds(self, skeleton):
        return np.random.default_rng(self.seed).normal(0, 5, len(skeleton.arcs))


def links(result):
    edges = result.structure.links
    return {(frozenset([edge.cause, edge.effect]), edge.lag) for edge in edges}, result.hidden


@pytest.mark.parametrize("name", TABLES)
def test_no_orienter_changes_which_links_exist(name):
    usual, *others = (
        discover(TABLES[name], orienter=each) for each in ("evidence", Dice(0), Dice(1))
    )
    assert links(usual)[0] and all(links(each) == links(usual) for each in others)


@pytest.mark.parametrize("odds", [[1.0], [np.nan] * 3, [[1.0] * 3]])
def test_an_orienter_that_breaks_its_contract_is_named(odds):
    class Careless:
        def log_odds(self, skeleton):
            return odds

    chain = np.random.default_rng(0).laplace(size=(500, 4)).cumsum(axis=1)
    with pytest.raises(PluginError, match="Careless"):
        discover(chain, orienter=Careless())


@pytest.mark.parametrize("kind", ["cleaner", "row_model", "hidden_finder"])
def test_none_switches_a_part_off_and_is_saved_by_name(kind, tmp_path):
    result = discover(TABLES["dense"], **{kind: None})
    assert result == discover(TABLES["dense"], **{kind: "none"})
    result.save(tmp_path / "graph.json")
    assert load(tmp_path / "graph.json").config["estimator"][kind] == {"use": "andrey-kit:none"}


@pytest.mark.parametrize("kind", ["score", "search", "orienter"])
def test_the_other_parts_cannot_be_switched_off(kind):
    with pytest.raises(TypeError, match=kind):
        discover(TABLES["dense"], **{kind: None})


@pytest.mark.parametrize("asked", [{"time": "time"}, {"unit": "unit"}, {"max_lag": 2}], ids=str)
def test_without_a_row_model_what_needs_one_is_refused_and_not_ignored(asked):
    with pytest.raises(ConfigError, match="row model"):
        discover(TABLES["panel"], row_model=None, **asked)


def test_without_a_hidden_finder_a_stated_hidden_cause_is_refused():
    with pytest.raises(KnowledgeError, match="hidden finder"):
        discover(TABLES["dense"], hidden_finder=None, knowledge=Knowledge(hidden=[["x1", "x2"]]))


def test_without_a_cleaner_only_what_no_model_can_describe_is_set_aside():
    table = TABLES["hidden"].iloc[:, :3]
    more = {"flat": 1, "day": pd.Timestamp("2020-01-01"), "twice": 2 * table.x1, "empty": np.nan}
    assert list(discover(table.assign(**more), cleaner=None).set_aside) == ["flat", "day", "empty"]


@pytest.mark.parametrize("score", ["gaussian", "location_scale"])
@pytest.mark.parametrize(
    "more",
    [{"text": 0.4}, {"empty": 0.05}, {"lags": 2}, {"units": 50}, {"conditions": 3}, {"rows": 7000}],
    ids=str,
)
def test_every_score_finds_straight_links_in_every_kind_of_table(score, more):
    made = simulate("linear", **{"rows": 1000, "columns": 5, "edges": 4, "seed": 5} | more)
    edges = discover(made.table, score=score, **made.design).edges.query("cause != effect")
    found = set(map(frozenset, zip(edges.cause, edges.effect, strict=True)))
    assert len(found ^ {frozenset(edge[:2]) for edge in made.edges if edge[0] != edge[1]}) <= 1


@pytest.mark.parametrize("value", [True, "thorough", {"level": 2}], ids=str)
def test_a_parameter_that_only_shares_a_parts_name_is_not_taken_for_that_part(value):
    @attrs.frozen
    class Other:
        cleaner: object

        def fit(self, table, knowledge, seed):
            return Result.of(table, [], range(table.shape[1]))

    result = discover(TABLES["dense"], method=Other(value))
    assert result.part("cleaner") == build("cleaner", "likelihood")

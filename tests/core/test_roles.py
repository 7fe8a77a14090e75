import numpy as np
import pandas as pd
import pytest
from toy_estimators import Correlated, TakesAll, frame

import andrey_core
from andrey_core import ConfigError, DataError, Knowledge, KnowledgeError, discover, run
from andrey_core.design import Design
from andrey_core.roles import Roles

ROWS = np.arange(120)
DATA = pd.DataFrame(
    {"day": ROWS, "site": ROWS // 10, "arm": np.where(ROWS % 2, "drug", "none"), **frame()}
)
ROLES = {
    "time": "day",
    "unit": "site",
    "condition": "arm",
    "control": "none",
    "targets": {"drug": ["b", "d"]},
}


def test_roles_become_a_design_that_rows_and_columns_keep():
    table = Roles(**ROLES).table(DATA)
    assert table.design == Design(time=0, unit=1, condition=2, control=1, targets={0: [4, 6]})
    part = table.take_rows(ROWS[::-2]).take_columns([6, 2, 0]).take_rows([0, 1])
    assert part.design == Design(time=2, condition=1, control=1, targets={0: [0]})
    assert part.positions.tolist() == [119, 117]


def test_column_zero_is_not_false():
    assert Design(time=0) != Design(time=False)
    assert Roles(time=0).table(DATA).design.roles == ("time",)
    assert Roles(time=False, unit=False).table(DATA).design.roles == ()
    with pytest.raises(ConfigError, match="independent"):
        discover(frame(), method=Correlated(), time=0)


@pytest.mark.parametrize(
    ("cells", "control"),
    [
        ([0, 5], 0),
        ([0.0, 2.5], "0.0"),
        ([False, True], False),
        ([False, True], "False"),
        (["Off", "on"], "off"),
    ],
)
def test_a_condition_may_be_written_in_any_type(cells, control):
    table = Roles(condition="arm", control=control).table(DATA.assign(arm=cells * 60))
    assert table.columns[2].kind == "category"
    assert (table.values[:, 2] == table.design.control).tolist() == [True, False] * 60


@pytest.mark.parametrize(
    ("roles", "error", "message"),
    [
        ({"time": "dya"}, ConfigError, "time: .*Did you mean 'day'"),
        ({"time": "arm"}, DataError, "cannot serve as time"),
        ({"time": 1.5}, TypeError, "time: "),
        ({"unit": True}, TypeError, "unit: "),
        ({"time": "day", "unit": "Day"}, ConfigError, "a column each"),
        ({"control": "none"}, ConfigError, "needs 'condition'"),
        ({"condition": "arm", "control": "nonne"}, ConfigError, "Did you mean 'none'"),
        ({"condition": "arm", "targets": {"drugs": "a"}}, ConfigError, "Did you mean 'drug'"),
        ({"condition": "arm", "targets": {"drug": "aa"}}, ConfigError, "Did you mean 'a'"),
        ({"condition": "arm", "targets": {"drug": "arm"}}, ConfigError, "cannot be a target"),
        ({"condition": "arm", "targets": ["a"]}, TypeError, "targets: "),
        ({"condition": "a"}, DataError, "cannot name the conditions"),
        (
            {"condition": "arm", "knowledge": Knowledge(required=[("a", "arm")])},
            KnowledgeError,
            "never an effect",
        ),
    ],
)
def test_a_bad_role_is_named(roles, error, message):
    with pytest.raises(error, match=message):
        discover(DATA, method=TakesAll(), **roles)


@pytest.mark.parametrize("role", [{"time": True}, {"unit": "a"}, {"condition": "a"}])
@pytest.mark.parametrize("function", ["score_matching", "loci"])
def test_a_method_for_independent_rows_refuses_a_role_and_names_the_default(function, role):
    with pytest.raises(ConfigError, match="default method of discover, likelihood"):
        getattr(andrey_core, function)(frame(), **role)


def test_a_method_that_declares_nothing_takes_no_stated_hidden_cause():
    discover(frame(), method=Correlated(), knowledge=Knowledge(hidden=[]), time=False)
    with pytest.raises(KnowledgeError, match="cannot take"):
        discover(frame(), method=Correlated(), knowledge=Knowledge(hidden=[["a", "b"]]))


@pytest.mark.parametrize("choice", [{"columns": "b,a"}, {"drop": "day,site,arm,c,d"}])
def test_roles_outlast_a_choice_of_columns(choice):
    result = run({"data": DATA, "estimator": TakesAll()} | ROLES | choice, time=0)
    assert set(result.structure.labels) == {"day", "site", "arm", "a", "b"}
    assert {key: result.config[key] for key in ROLES} == ROLES | {"targets": {"drug": ["b"]}}


def test_an_index_of_dates_is_a_column_only_for_a_method_that_takes_time():
    dated = pd.DataFrame(frame(), index=pd.date_range("2020-01-01", periods=120))
    for fit in (
        discover,
        lambda data, method, **roles: run({"data": data}, estimator=method, **roles),
    ):
        assert fit(dated, method=TakesAll()).table.columns[-1].kind == "date"
        assert len(fit(dated, method=TakesAll(), time=False).table.columns) == 4
        assert len(fit(dated, method=Correlated()).table.columns) == 4


def test_a_pair_stays_two_columns():
    dated = pd.DataFrame(frame(), index=pd.date_range("2020-01-01", periods=120))
    assert andrey_core.direction(dated[["a", "b"]]).structure.labels == ("a", "b")
    assert andrey_core.direction(dated[["a", "b"]], time=False).config["time"] is False
    with pytest.raises(ConfigError, match="no third for the time"):
        andrey_core.direction(DATA[["day", "a", "b"]], time="day")

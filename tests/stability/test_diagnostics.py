import attrs
import numpy as np
import pandas as pd
import pytest

import andrey_core
from andrey_core import Result, Table
from andrey_core.design import Design
from andrey_core.edge import Edge, HiddenCause

CHAIN = [(0, 1), (1, 2)]


def diagnosed(data, edges, **parameters):
    table = Table.from_data(data)
    result = Result.of(table, [Edge(*ends, 0.5) for ends in edges], range(table.shape[1]), {})
    return result.diagnose(table, diagnostic={"use": "residuals", **parameters})


def findings(data, edges, **parameters):
    columns = diagnosed(data, edges, **parameters).metadata["diagnostics"]["columns"]
    return {each["column"]: each for each in columns}


def chain(seed, rows=400, hidden=0.0):
    """a -> b -> c, and d apart; ``hidden`` is the weight of an unseen cause of c and d."""
    rng = np.random.default_rng(seed)
    a, d, unseen = rng.normal(size=(3, rows))
    b = np.sin(2 * a) + a + 0.5 * rng.laplace(size=rows)
    c = b + (0.6 + 0.3 * np.tanh(b)) * rng.normal(size=rows) + hidden * unseen
    return pd.DataFrame({"a": a, "b": b, "c": c, "d": d + hidden * unseen})


def test_a_right_graph_rarely_raises_a_doubt():
    alarms = [
        any(each["doubts"] for each in findings(chain(seed), CHAIN).values()) for seed in range(40)
    ]
    assert sum(alarms) <= 4


@pytest.mark.parametrize("seed", range(3))
def test_a_hidden_cause_shows_in_both_its_effects(seed):
    found = findings(chain(seed, hidden=0.8), CHAIN)
    assert found["c"]["depends_on_residuals"] == ["d"]
    assert "moves with 'c'" in found["d"]["summary"]


def test_independent_categories_raise_no_doubt():
    data = pd.DataFrame(np.random.default_rng(0).choice(["yes", "no"], (500, 4)))
    assert not any(each["doubts"] for each in findings(data, []).values())


def test_a_reversed_link_shows():
    rng = np.random.default_rng(0)
    cause = rng.uniform(-1, 1, 1000)
    data = {"effect": cause**2 + 0.1 * rng.normal(size=1000), "cause": cause + cause.clip(0)}
    assert findings(data, [(0, 1)])["cause"]["depends_on_causes"] == ["effect"]


def test_the_share_explained_is_that_of_the_model():
    x, noise = np.random.default_rng(0).normal(size=(2, 2000))
    result = diagnosed({"x": x, "y": 2 * x + noise}, [(0, 1)])
    root, effect = result.metadata["diagnostics"]["columns"]
    assert root["explained"] is None
    assert effect["explained"] == pytest.approx(0.8, abs=0.03)
    assert f"'y' is {effect['explained']:.0%} explained by 'x'. No pattern" in str(result)


def test_tests_are_few_and_short_however_large_the_table():
    lengths = []

    @attrs.frozen
    class Counting:
        def test(self, x, y):
            lengths.append(len(x))
            return andrey_core.IndependenceResult(statistic=0, p_value=1, log_p_value=0)

    findings(np.random.default_rng(0).random((500, 40)), [], test=Counting(), most_rows=100)
    assert set(lengths) == {100} and len(lengths) <= 3 * 40


def test_row_order_and_units_change_no_finding():
    data = chain(0, hidden=0.8)
    one, other = (findings(each, CHAIN, most_rows=300) for each in (data, data[::-1] * 1000))
    assert [each["summary"] for each in one.values()] == [e["summary"] for e in other.values()]


def test_text_empty_cells_and_columns_set_aside():
    data = chain(0).assign(same=1.0)
    data["d"] = np.where(data.a + data.d > 0, "yes", "no")
    data.loc[::7, "b"] = np.nan
    diagnostics = andrey_core.discover(data).diagnose().metadata["diagnostics"]
    assert {each["column"] for each in diagnostics["columns"]} == set("abcd")
    assert all(each["checked"] for each in diagnostics["columns"])


def test_a_tiny_table_is_not_called_fine():
    text = str(diagnosed(chain(0, rows=12), CHAIN))
    assert "No pattern" not in text
    assert "Warning: The table has only 12 rows" in text


def doubts(data, edges, design):
    table = Table.from_data(data)
    edges = [Edge(cause, effect, 0.5, lag=lag) for cause, effect, lag in edges]
    result = Result.of(table, edges, range(table.shape[1]), kind="series", design=design)
    return [bool(each["doubts"]) for each in result.diagnose(table).diagnostics.columns]


def test_the_past_and_the_clock_are_taken_into_account():
    x, y = np.random.default_rng(0).normal(size=(2, 600))
    for step in range(2, 600):
        x[step] += 0.7 * x[step - 1]
        y[step] += 0.5 * y[step - 1] + 2 * np.tanh(x[step - 2])
    course = np.arange(600) / 100 + 2 * np.sin(np.arange(600) * 2 * np.pi / 12)
    data, edges = {"x": x + course, "y": y - course}, [(0, 0, 1), (1, 1, 1), (0, 1, 2)]
    assert not any(doubts(data, edges, Design(time=True, drift=1, periods=[12])))
    assert any(doubts(data, edges, Design(time=True)))


def test_what_a_unit_shares_is_no_doubt():
    rng = np.random.default_rng(0)
    level, height, weight = np.repeat(rng.normal(size=(3, 80)), 8, axis=1)
    a, b, c = rng.normal(size=(3, 640)) + 2 * level
    data = {"a": a, "b": b + a, "c": c, "h": height, "w": weight, "who": np.arange(640) // 8}
    assert not any(doubts(data, [(0, 1, 0)], Design(unit=5)))
    assert doubts(data, [], Design(unit=5)) == [True, True, False, False, False]
    assert any(doubts(data, [(0, 1, 0)], Design()))


def test_codes_and_copied_rows_raise_no_doubt():
    data = chain(0)
    data.iloc[:6] = -999
    assert not any(each["doubts"] for each in findings(pd.concat([data] * 3), CHAIN).values())


@pytest.mark.parametrize("seed", range(3))
def test_what_hidden_causes_explain_is_no_doubt_but_a_missing_link_is(seed):
    rng = np.random.default_rng(seed)
    traits = rng.normal(size=(500, 2)) + rng.normal(size=(500, 1))
    values = np.column_stack([traits.repeat(3, axis=1), np.zeros(500)]) + rng.normal(size=(500, 7))
    values[:, 1] += values[:, 0]
    hidden = [HiddenCause(effects, (0.5,) * 3) for effects in [(0, 1, 2), (3, 4, 5)]]

    def doubted():
        table = Table.from_data(values)
        result = Result.of(table, [Edge(0, 1, 0.5)], range(7), hidden=hidden).diagnose(table)
        assert result.diagnostics.summaries[2].startswith("2 is driven by a hidden cause.")
        return {each["column"] for each in result.diagnostics.columns if each["doubts"]}

    assert doubted() == set()
    values[:, 6] += values[:, 5]
    assert doubted() >= {5, 6}


def test_a_loaded_part_is_diagnosed_from_the_whole_table(tmp_path):
    data = pd.DataFrame(chain(0)).assign(arm=np.arange(400) % 2)
    result = andrey_core.discover(data, condition="arm", targets={1: [data.columns[3]]})
    part = result.around(data.columns[0])
    part.save(tmp_path / "part.json")
    loaded = andrey_core.load(tmp_path / "part.json")
    assert loaded.diagnose(data.iloc[:, ::-1]).diagnostics == part.diagnose().diagnostics

import warnings

import numpy as np
import pytest
from andrey_bench.simulation import simulate

import andrey_core
from andrey_core import DataError, DataTypeWarning, Knowledge, score_matching
from andrey_core.metrics import compare


@pytest.fixture
def table():
    return simulate("smooth", rows=200, columns=4, seed=1).table


def arrows(result):
    return {edge[:2] for edge in result.structure.oriented_edges()}


def named_order(result):
    return [result.structure.labels[each] for each in result.ordering]


def test_a_sine_is_oriented():
    rng = np.random.default_rng(0)
    x = rng.standard_normal(300)
    result = score_matching(np.column_stack([x, np.sin(2 * x) + 0.3 * rng.standard_normal(300)]))
    assert (result.structure.kind, result.ordering, arrows(result)) == ("dag", (0, 1), {(0, 1)})
    assert list(result.edges.orientation) == ["assumed"]
    expected = {"algorithm": "score_matching", "tie_break": "rank", "stein": "exact"}
    assert result.metadata.items() >= expected.items()


def test_it_is_its_two_steps_composed(table):
    steps = {"orderer": "score_jacobian", "pruner": {"use": "cam", "alpha": 0.3}}
    composed = andrey_core.discover(table, method="order_and_prune", **steps)
    assert score_matching(table, alpha=0.3).structure == composed.structure


def test_alpha_changes_the_edges_and_not_the_order(table):
    strict, lenient = (score_matching(table, alpha=alpha) for alpha in (1e-30, 0.9))
    assert strict.ordering == lenient.ordering
    assert arrows(strict) < arrows(lenient)


@pytest.mark.parametrize(
    ("family", "rows"), [("smooth", 200), ("rounded", 200), ("log-normal", 40), ("mixed", 3100)]
)
@pytest.mark.parametrize("seed", range(2))
def test_units_and_the_order_of_rows_and_columns_change_nothing(family, rows, seed):
    table, rng = simulate(family, rows=rows, columns=5, seed=seed).table, np.random.default_rng(0)
    other = table.iloc[rng.permutation(rows), rng.permutation(5)]
    other = (other + rng.normal(0, 100, 5)) * [1e-150, 1e150, 3, -7, 1]
    first, second = score_matching(table), score_matching(other)
    assert named_order(first) == named_order(second)
    assert arrows(first) == arrows(second)


def test_cam_alone_recovers_a_graph_whose_order_is_known():
    table, true = simulate("smooth", rows=600, columns=8, edges=12)
    ancestors = np.eye(8, dtype=int)
    for cause, effect in true:
        ancestors[table.columns.get_loc(cause), table.columns.get_loc(effect)] = 1
    order = np.argsort((np.linalg.matrix_power(ancestors, 8) > 0).sum(axis=0))
    result = score_matching(table, knowledge=Knowledge(tiers=[[each] for each in order]))
    assert compare(arrows(result), true).shd <= 1
    assert set(result.edges.orientation) == {"given"}


def test_a_forbidden_cause_is_left_out_of_the_fit():
    """With the middle of a chain ruled out, its start is needed in its place."""
    chain = np.random.default_rng(0).normal(size=(400, 3)).cumsum(axis=1)
    tiers = [[0], [1], [2]]
    assert arrows(score_matching(chain, knowledge=Knowledge(tiers=tiers))) == {(0, 1), (1, 2)}
    knowledge = Knowledge(tiers=tiers, forbidden=[(1, 2)])
    assert arrows(score_matching(chain, knowledge=knowledge)) == {(0, 1), (0, 2)}


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda t: t.assign(x2=["p", "q"] * 100), "'x2' is a category"),
        (lambda t: t.assign(x2=t.x2.mask(t.index == 7)), "'x2'.* row 8"),
        (lambda t: t.assign(x2=t.x2.mask(t.index == 7, np.inf)), "'x2'"),
        (lambda t: t.head(7), "twice as many rows as columns"),
        (lambda t: t.assign(x2=3.0), "'x2' is constant"),
        (lambda t: t.assign(x2=np.sign(t.x2)), "'x2' has only 2 distinct"),
        (lambda t: t.assign(x4=5 - 1.8 * t.x1), "'x4' repeats 'x1'"),
        (lambda t: t.x1.to_numpy(), "2-D|two dim|2 dim"),
        (lambda t: np.ones((3, 1001)), "at most 1,000 columns"),
    ],
)
def test_an_unusable_table_is_refused_by_name(table, spoil, message):
    with pytest.raises(DataError, match=message):
        score_matching(spoil(table))


@pytest.mark.parametrize(
    ("parameter", "value", "error"),
    [
        *[("alpha", value, ValueError) for value in (0, 1, -0.1, np.nan)],
        *[("alpha", value, TypeError) for value in ("0.01", None, True)],
        ("knowledge", "tiers.toml", TypeError),
    ],
)
def test_a_bad_argument_is_named_with_the_method_and_value(table, parameter, value, error):
    with pytest.raises(error, match=f"score_matching accepts .* for {parameter}; got {value!r}"):
        score_matching(table, **{parameter: value})


def test_possible_codes_are_warned_of_once(table):
    coded = table.assign(shift_number=np.arange(200) % 10)
    with warnings.catch_warnings(record=True, action="always") as caught:
        score_matching(coded)
        score_matching(coded)
    assert [each.category for each in caught] == [DataTypeWarning]
    assert "'shift_number'" in str(caught[0].message)


@pytest.mark.parametrize("columns", [2, 3, 12])
def test_the_fewest_rows_allowed_give_a_result(columns):
    result = score_matching(np.random.default_rng(0).normal(size=(2 * columns, columns)), alpha=0.5)
    assert result.edges.strength.between(0, 1).all()


def test_an_exact_sum_is_linked_to_its_parts(table):
    summed = table.assign(total=table.x1 + table.x2)
    result = score_matching(summed, knowledge=Knowledge(tiers=[list(table), ["total"]]))
    assert {cause for cause, effect in arrows(result) if effect == "total"} == {"x1", "x2"}


@pytest.mark.parametrize("steps", [("score_jacobian", "likelihood"), ("likelihood", "cam")])
def test_each_step_works_with_another_partner(steps):
    a, *noise = np.random.default_rng(0).normal(size=(3, 500))
    b = np.sin(2 * a) + 0.4 * noise[0]
    data = {"c": np.cos(2 * b) + 0.4 * noise[1], "a": a, "b": b}
    result = andrey_core.discover(data, method="order_and_prune", orderer=steps[0], pruner=steps[1])
    assert arrows(result) == {("a", "b"), ("b", "c")}

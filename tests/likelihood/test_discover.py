import numpy as np
import pandas as pd
import pytest
from andrey_bench.simulation import simulate
from andrey_models import workers
from andrey_search import search

from andrey_core import DataError, Knowledge, Table, build, discover
from andrey_core.metrics import compare

ROWS = 800
LINKS = {
    "linear": lambda a, b, rng: a - b + rng.gumbel(size=ROWS),
    "smooth": lambda a, b, rng: np.sin(2 * a) + b**2 + 0.5 * rng.normal(size=ROWS),
    "product": lambda a, b, rng: a * b + 0.5 * rng.normal(size=ROWS),
    "spread": lambda a, b, rng: np.exp(np.tanh(a) - np.tanh(b)) * rng.normal(size=ROWS),
    "skewed": lambda a, b, rng: np.exp(np.sin(2 * a) + b + 0.5 * rng.normal(size=ROWS)),
    "bounded": lambda a, b, rng: np.tanh(a + b + 0.3 * rng.normal(size=ROWS)),
    "wild": lambda a, b, rng: 2 * (a + b) + rng.standard_cauchy(ROWS),
    "rounded": lambda a, b, rng: np.round(3 * (a + b) + 0.2 * rng.normal(size=ROWS)),
    "heaped": lambda a, b, rng: np.maximum(a + b + rng.normal(size=ROWS), 0),
    "binary": lambda a, b, rng: a + b + 0.5 * rng.normal(size=ROWS) > 0,
    "text": lambda a, b, rng: np.array(["x", "y", "z"])[np.argmax([a, b, rng.random(ROWS)], 0)],
}


def arcs(result):
    return {(cause, effect) for cause, effect, _ in result.structure.oriented_edges()}


def collider(link):
    rng = np.random.default_rng(0)
    a, b, other = rng.normal(size=(3, ROWS))
    return pd.DataFrame({"y": LINKS[link](a, b, rng), "a": a, "b": b, "other": other})


@pytest.mark.parametrize("link", LINKS)
def test_every_kind_of_link_is_found_and_supported(link):
    result = discover(collider(link))
    assert arcs(result) == {("a", "y"), ("b", "y")}
    assert set(result.edges.orientation) == {"supported"}


@pytest.mark.parametrize("link", LINKS)
def test_the_regressor_leaves_a_residual_free_of_the_causes(link):
    table = Table.from_data(collider(link))
    fit = build("regressor", "likelihood").fit_family(table, 0, [1, 2])
    test = build("independence_test", "hsic_gamma").test
    assert min(test(fit.residual, table.values[:, cause]).p_value for cause in (1, 2)) > 0.001
    assert 0 <= fit.explained <= 1 and np.isfinite(fit.curves[1].fitted).all()


def test_a_curve_is_in_the_columns_own_units():
    cause, noise = np.random.default_rng(0).normal(size=(2, 3000))
    table = Table.from_data({"x": 10 + cause, "y": 1e200 * (3 * cause + noise)})
    fit = build("regressor", "likelihood").fit_family(table, 1, [0])
    expected = 3 * (fit.curves[0].at[:, None] - 10) + [-1.28, 0, 1.28]
    np.testing.assert_allclose(fit.curves[0].fitted / 1e200, expected, atol=0.2)
    assert fit.explained == pytest.approx(0.9, abs=0.01)


def test_a_gaussian_chain_is_undecided_until_knowledge_roots_it():
    chain = np.random.default_rng(0).normal(size=(2000, 4)).cumsum(axis=1)
    assert discover(chain).edges.orientation.tolist() == ["undecided"] * 3
    edges = discover(chain, knowledge=Knowledge(tiers=[[0], [1, 2, 3]])).edges
    assert edges.orientation[0] == "given" and (edges.confidence > 0.85).all()
    assert (edges.effect - edges.cause == 1).all()
    partial_r2 = [np.corrcoef(chain[:, at], chain[:, at + 1])[0, 1] ** 2 for at in range(3)]
    assert edges.strength.tolist() == pytest.approx(partial_r2, abs=0.01)


def test_a_prior_for_near_copies_leans_but_is_never_support():
    rng = np.random.default_rng(0)
    cause = rng.normal(size=ROWS)
    # On the log scale this is linear and Gaussian, so the data cannot tell.
    edges = discover({"x": cause, "y": np.exp(0.7 * cause + 0.1 * rng.normal(size=ROWS))}).edges
    assert edges[["cause", "orientation"]].to_numpy().tolist() == [["x", "undecided"]]


@pytest.mark.parametrize("draw", ["normal", "standard_cauchy", "exponential", "poisson"])
def test_independent_columns_give_few_false_edges(draw):
    tables = getattr(np.random.default_rng(0), draw)(size=(5, 300, 12))
    assert sum(len(discover(table).edges) for table in tables) <= 3


@pytest.mark.parametrize("options", [{}, {"text": 0.3}, {"empty": 0.1}])
def test_a_mixed_table_is_recovered_whatever_its_units_and_order(options):
    table, true = simulate("mixed", columns=8, rows=700, seed=1, **options)
    first = discover(table)
    assert compare(first.structure.oriented_edges(), true).shd <= 1
    rng = np.random.default_rng(0)
    for name in table.select_dtypes("number"):
        table[name] = (table[name] + 50) * 10.0 ** rng.integers(-6, 7)
    second = discover(table.iloc[rng.permutation(700), rng.permutation(8)])
    ordered = [r.edges.sort_values(["cause", "effect"], ignore_index=True) for r in (first, second)]
    pd.testing.assert_frame_equal(*ordered, atol=1e-5)


def test_a_long_table_is_confirmed_on_more_rows_with_any_number_of_workers(monkeypatch):
    monkeypatch.setattr(search, "SEARCH_ROWS", 100)
    monkeypatch.setattr(workers, "LEAST_THREADED_ROWS", 0)
    a, b, noise = np.random.default_rng(0).uniform(size=(3, 6000))
    table = {"a": a, "b": b, "y": a + 0.08 * b + noise}
    serial, threaded = (discover(table, workers=count) for count in (1, 3))
    assert serial.structure == threaded.structure
    assert arcs(serial) == {("a", "y"), ("b", "y")}


@pytest.mark.parametrize("seed", range(8))
def test_knowledge_holds_even_against_the_data(seed):
    table, true = simulate("mixed", columns=6, rows=200, seed=seed)
    free = [name for name in table if name not in true[0]]
    forbidden = {true[1], true[2]} - {true[0][::-1]}
    knowledge = Knowledge(required=[true[0][::-1]], forbidden=forbidden, tiers=[free[:2], free[2:]])
    found = arcs(discover(table, knowledge=knowledge))
    assert true[0][::-1] in found and not found & forbidden
    assert not any(cause in free[2:] and effect in free[:2] for cause, effect in found)


@pytest.mark.parametrize(
    "parts", [{"orderer": "likelihood", "pruner": name} for name in ("likelihood", "cam")]
)
def test_the_orderer_and_the_pruner_combine_with_others(parts):
    result = discover(collider("smooth"), method="order_and_prune", **parts)
    assert arcs(result) == {("a", "y"), ("b", "y")}
    assert set(result.edges.orientation) == {"assumed"}


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("seed", range(25))
def test_awkward_columns_give_finite_answers(seed):
    rng = np.random.default_rng(seed)
    rows = rng.choice([20, 60, 300])
    shapes = [
        lambda x: np.exp(12 * x),
        lambda x: x * 1e300,
        lambda x: x > 1.8,
        lambda x: np.clip(x, -0.2, 0.2),
        lambda x: (4 * x).round(),
        lambda x: np.where(np.arange(rows) == 3, 1e12, x),
        lambda x: np.where(rng.random(rows) < 0.6, np.nan, x),
        lambda x: 1 / x,
    ]
    hidden = rng.normal(size=rows)
    readings = hidden + rng.choice([0, 1e-4, 1], (4, 1)) * rng.normal(size=(4, rows))
    table = np.column_stack([rng.choice(shapes)(each) for each in readings])
    assert discover(table).edges.strength.between(0, 1).all()


def test_too_few_rows_are_refused():
    with pytest.raises(DataError, match="at least 20 usable rows here; got 19"):
        discover(collider("linear")[:19])


def test_a_fit_on_a_sample_of_the_rows_says_so():
    result = discover(np.random.default_rng(0).normal(size=(7000, 2)), max_cells=1000)
    assert "in 6,000 of 7,000 rows" in str(result)

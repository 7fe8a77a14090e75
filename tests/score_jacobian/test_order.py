import numpy as np
import pytest
from andrey_bench.simulation import simulate
from andrey_score_jacobian.stein import (
    LOW_RANK_RIDGE,
    STEIN_RIDGE,
    exact_variances,
    low_rank_variances,
)
from scipy.spatial.distance import cdist, pdist

from andrey_core import Constraints, DataError, Table, build
from andrey_core.numerics.layout import standardize


def slow_variances(points):
    """The paper's equations, with every difference of two rows written out."""
    width = np.median(pdist(points))
    differences = points[:, None] - points[None]
    kernel = np.exp(-(differences**2).sum(axis=2) / (2 * width**2))
    first = np.einsum("ij,ijc->ic", kernel, differences / width**2)
    second = np.einsum("ij,ijc->ic", kernel, differences**2 / width**4 - 1 / width**2)
    system = kernel + STEIN_RIDGE * np.eye(len(points))
    return (np.linalg.solve(system, second) - np.linalg.solve(system, first) ** 2).var(axis=0)


def order(values, **parameters):
    table = Table.from_data(values)
    orderer = build("orderer", "score_jacobian", **parameters)
    return orderer.order(table, Constraints.none(table.shape[1]), 0)


def drawn(family="smooth", rows=200, columns=5, seed=0):
    return simulate(family, rows=rows, columns=columns, seed=seed).table.to_numpy()


# 101 and 102 rows have an even and an odd number of pairs.
@pytest.mark.parametrize("rows", [101, 102])
@pytest.mark.parametrize("family", ["smooth", "rounded", "log-normal"])
def test_the_exact_estimate_equals_the_slow_one(family, rows):
    points, wanted = drawn(family, rows), np.array([0, 2, 3])
    assert exact_variances(points, wanted) == pytest.approx(slow_variances(points)[wanted], 1e-7)


@pytest.mark.parametrize("seed", range(4))
def test_the_order_is_the_leaves_in_reverse(seed):
    points = drawn("mixed", 150, 6, seed)
    found = list(order(points).order)
    while len(found) > 1:
        assert np.argmin(slow_variances(points[:, found])) == len(found) - 1
        found.pop()


@pytest.mark.parametrize("columns", [2, 5, 8])
def test_low_rank_on_every_row_is_the_slope_of_steins_gradient_estimate(columns):
    points = drawn(rows=120, columns=columns)
    width = np.median(pdist(points))

    def kernel(at):
        return np.exp(-cdist(at, points, "sqeuclidean") / (2 * width**2))

    gram = kernel(points)
    sums = np.einsum("ij,ijc->ic", gram, points[:, None] - points) / width**2
    weights = np.linalg.lstsq(gram @ gram + LOW_RANK_RIDGE * gram, sums, rcond=1e-13)[0]
    slopes = [
        (kernel(points + step) - kernel(points - step)) @ weights[:, column] / 2e-3
        for column, step in enumerate(1e-3 * np.eye(columns))
    ]
    found = low_rank_variances(points, np.arange(columns), most_centres=120)
    # With two columns, most centres are dropped as redundant.
    assert found == pytest.approx(np.var(slopes, axis=1), rel=0.05 if columns == 2 else 0.005)


@pytest.mark.parametrize("seed", range(3))
def test_low_rank_takes_over_and_finds_a_chain(seed):
    a, *noise = np.random.default_rng(seed).normal(size=(3, 4000))
    b = np.sin(2 * a) + 0.5 * noise[0]
    c = np.cos(2 * b) + 0.5 * noise[1]
    found = order(np.column_stack([c, a, b]))
    assert found.order == (1, 2, 0)
    assert found.metadata == {"tie_break": "rank", "stein": "low_rank", "centres": 500}


def test_low_rank_stays_solvable_with_many_rows_and_few_values():
    values = np.random.default_rng(0).integers(0, 4, (60_000, 2)).astype(float)
    assert np.isfinite(low_rank_variances(standardize(values), np.arange(2), 500)).all()


@pytest.mark.parametrize("exact_rows", [0, 3000])
def test_a_tie_follows_the_data_and_not_the_columns(exact_rows):
    grid = np.stack(np.meshgrid(*[np.linspace(-1, 1, 9) ** 3] * 2), axis=-1).reshape(-1, 2)
    grid[0, 0] += 1e-6
    assert order(grid, exact_rows=exact_rows).order == tuple(
        1 - each for each in order(grid[::-1, ::-1], exact_rows=exact_rows).order
    )


@pytest.mark.parametrize("exact_rows", [0, 3000])
def test_mostly_equal_rows_are_refused_by_name(exact_rows):
    values = np.zeros((200, 2))
    values[:30] = np.random.default_rng(0).normal(size=(30, 2))
    with pytest.raises(DataError, match=r"columns 'p', 'q'.*no bandwidth"):
        order({"p": values[:, 0], "q": values[:, 1]}, exact_rows=exact_rows)


def test_what_memory_cannot_hold_is_refused(monkeypatch):
    monkeypatch.setattr("os.sysconf", lambda name: 4096)
    with pytest.raises(DataError, match="GiB of memory"):
        order(drawn(rows=2000, columns=2))

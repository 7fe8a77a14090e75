"""Rows that are alike for another reason than time give no delayed effects."""

import numpy as np
import pandas as pd
import pytest
from andrey_bench.simulation import simulate

from andrey_core import discover


def delayed(result):
    return result.edges.query("lag > 0 and cause != effect")


@pytest.mark.parametrize("seed", range(2))
def test_a_sort_by_a_removed_key_gives_the_graph_of_the_shuffled_table(seed):
    skill, *noise = np.random.default_rng(seed).normal(size=(3, 500))
    table = pd.DataFrame({"reading": skill + 0.4 * noise[0], "maths": skill + 0.4 * noise[1]})
    result = discover(table.iloc[np.argsort(table.sum(axis=1))])
    pd.testing.assert_frame_equal(result.edges, discover(table).edges)


@pytest.mark.parametrize("seed", range(3))
def test_batches_give_no_lagged_edge(seed):
    rng = np.random.default_rng(seed)
    level = np.repeat(rng.normal(size=150), rng.integers(3, 15, 150))
    table = level[:, None] + rng.normal(size=(len(level), 3)) * [0.2, 0.7, 0.7]
    result = discover(table)
    assert delayed(result).empty and "as in batches" in str(result)


def test_a_series_without_stamps_keeps_its_lagged_edges():
    table = simulate("mixed", rows=600, columns=4, lags=2, seed=0).table.drop(columns="time")
    pd.testing.assert_frame_equal(discover(table).edges, discover(table, time=True).edges)
    assert len(delayed(discover(table)))

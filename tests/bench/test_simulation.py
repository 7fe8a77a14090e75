from collections import Counter

import networkx as nx
import numpy as np
import pytest
from andrey_bench.example import Greenhouse
from andrey_bench.mechanisms import FAMILIES
from andrey_bench.simulation import simulate

import andrey_core
from andrey_core.metrics import compare

HSIC = andrey_core.build("independence_test", "hsic_gamma")


@pytest.mark.parametrize("family", FAMILIES)
def test_a_table_is_standardized_repeatable_and_acyclic(family):
    table, edges = simulate(family, rows=50, columns=8, edges=20, seed=3)
    assert table.shape == (50, 8)
    assert table.std(ddof=0).to_numpy() == pytest.approx(1)
    assert len(set(edges)) == 20
    assert nx.is_directed_acyclic_graph(nx.DiGraph(edges))
    assert table.equals(simulate(family, rows=50, columns=8, edges=20, seed=3).table)
    assert not table.equals(simulate(family, rows=50, columns=8, edges=20, seed=4).table)


@pytest.mark.parametrize("family", FAMILIES)
def test_only_linked_columns_depend_on_each_other(family):
    table, [(cause, effect)] = simulate(family, columns=3, edges=1)
    [apart] = set(table) - {cause, effect}
    assert HSIC.test(table[cause].to_numpy(), table[effect].to_numpy()).p_value < 1e-4
    assert HSIC.test(table[apart].to_numpy(), table[effect].to_numpy()).p_value > 1e-3


def test_every_arrow_is_as_likely_as_any_other():
    draws = (simulate("linear", rows=10, columns=4, edges=3, seed=seed) for seed in range(400))
    counts = Counter(edge for draw in draws for edge in draw.edges)
    assert len(counts) == 12
    assert all(70 < count < 130 for count in counts.values())


def test_text_columns_and_empty_cells_come_in_their_shares():
    whole, holed = simulate(text=0.3), simulate(text=0.3, empty=0.1)
    assert whole.table.select_dtypes(exclude="number").nunique().isin([2, 3]).sum() == 3
    assert holed.table.isna().to_numpy().mean() == pytest.approx(0.1, abs=0.01)
    assert holed.table.fillna(whole.table).equals(whole.table)


@pytest.mark.parametrize(
    "bad", [{"rows": 9}, {"columns": 1}, {"edges": 46}, {"text": 1.1}, {"empty": np.nan}]
)
def test_a_size_out_of_range_is_refused(bad):
    with pytest.raises(andrey_core.ConfigError, match=f"for {next(iter(bad))}; got"):
        simulate(**bad)


def test_a_table_too_large_for_memory_is_refused():
    with pytest.raises(andrey_core.DataError, match="GiB"):
        simulate(rows=10**13)


def test_the_default_method_recovers_the_example():
    table, true = Greenhouse().simulation(0)
    assert compare(andrey_core.discover(table), true).shd == 0

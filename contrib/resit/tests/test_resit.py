import numpy as np
import pandas as pd
import pytest

import andrey_core
from andrey_core.testing import checks


@pytest.mark.parametrize("check", checks("orderer", "resit"), ids=str)
def test_contract(check):
    check()


@pytest.fixture
def chain():
    """Straight links with flat noise, on which SCORE's order is chance."""
    noises = np.random.default_rng(0).uniform(-1, 1, (1000, 3))
    return pd.DataFrame(noises.cumsum(axis=1), columns=["a", "b", "c"])


def arrows(data, orderer):
    result = andrey_core.discover(data, method="order_and_prune", orderer=orderer)
    return sorted(result.edges.cause + result.edges.effect)


@pytest.mark.parametrize("columns", ["abc", "cba", "bca"])
def test_it_swaps_in_by_name(chain, columns):
    assert arrows(chain[list(columns)] * [1, 1e3, 1e-3], "resit") == ["ab", "bc"]


def test_it_takes_another_plugin_as_its_test(chain):
    pytest.importorskip("andrey_kit_dcor")
    assert arrows(chain, {"use": "resit", "test": "dcor"}) == ["ab", "bc"]


def test_a_curve_with_gaussian_noise_is_oriented():
    a, noise = np.random.default_rng(0).normal(size=(2, 500))
    assert arrows({"b": np.tanh(2 * a) + 0.3 * noise, "a": a}, "resit") == ["ab"]


def test_too_few_rows_for_the_splines_are_refused(chain):
    with pytest.raises(andrey_core.DataError, match="9 knots needs at least 54"):
        arrows(chain.head(20), "resit")

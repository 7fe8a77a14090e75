import tracemalloc

import numpy as np
import pytest

import andrey_core
from andrey_core.testing import checks

DCOR = andrey_core.build("independence_test", "dcor")


@pytest.mark.parametrize("check", checks("independence_test", "dcor"), ids=str)
def test_contract(check):
    check()


def centred_distances(values):
    rows, distances = len(values), abs(values[:, None] - values)
    sums = distances.sum(axis=0)
    distances += (sums.sum() / (rows - 1) - sums - sums[:, None]) / (rows - 2)
    return distances[~np.eye(rows, dtype=bool)]


@pytest.mark.parametrize("rows", [6, 31, 64, 65, 300])
@pytest.mark.parametrize("shape", [lambda v: v, np.rint, lambda v: 1e9 + v, lambda v: v**5])
def test_it_equals_the_matrix_form(rows, shape):
    x, noise = 2 * np.random.default_rng(rows).normal(size=(2, rows))
    x, y = shape(x), shape(np.abs(x) + noise)
    expected = np.corrcoef(centred_distances(x), centred_distances(y))[0, 1]
    assert DCOR.test(x, y).statistic == pytest.approx(expected, abs=1e-8)


def test_a_single_odd_value_is_no_evidence():
    spike = np.eye(50)[0]
    assert DCOR.test(spike, spike).p_value > 0.05


def test_memory_is_linear_in_the_rows():
    x, y = np.random.default_rng(0).normal(size=(2, 20_000))
    tracemalloc.start()
    DCOR.test(x, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50 * x.nbytes


def test_it_swaps_into_loci_by_name():
    dose, noise = np.random.default_rng(0).normal(size=(2, 500))
    data = {"response": np.tanh(2 * dose) + 0.2 * noise, "dose": dose}
    result = andrey_core.direction(data, method="loci", test="dcor")
    assert result.structure.oriented_edges() == [("dose", "response", "directed")]
    assert result.config["estimator"]["test"] == {"use": "andrey-kit-dcor:dcor"}
    assert "andrey-kit-dcor" in result.config["versions"]

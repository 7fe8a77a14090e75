import numpy as np
import pytest

import andrey_core
from andrey_core.testing import checks


@pytest.mark.parametrize("check", checks("orderer", "r2_sort"), ids=str)
def test_contract(check):
    check()


def test_it_swaps_in_by_name():
    rain, sun, noise = np.random.default_rng(0).normal(size=(3, 500))
    data = {"growth": rain + sun + noise, "rain": rain, "sun": sun}
    result = andrey_core.discover(data, method="order_and_prune", orderer="r2_sort")
    assert list(result.edges.cause + " -> " + result.edges.effect) == [
        "rain -> growth",
        "sun -> growth",
    ]

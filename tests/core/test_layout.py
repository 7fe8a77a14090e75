import numpy as np
import pytest

from andrey_core.numerics.layout import canonical_layout, standardize


@pytest.mark.parametrize("seed", range(20))
def test_units_and_orders_give_one_layout(seed):
    rng = np.random.default_rng(seed)
    values = (rng.gumbel(size=(60, 4)) @ rng.normal(size=(4, 4))).round(seed % 2)
    values[rng.random(values.shape) < 0.1 * (seed % 3)] = np.nan
    other = (values + rng.normal(size=4)) * 10.0 ** rng.integers(-200, 200, 4)
    other = other[np.ix_(rng.permutation(60), rng.permutation(4))]
    layout = canonical_layout(values)
    np.testing.assert_allclose(canonical_layout(other).values, layout.values, atol=1e-9)
    np.testing.assert_allclose(standardize(values)[layout.rows][:, layout.columns], layout.values)


def test_standardize_matches_the_formula_and_leaves_its_input():
    values = np.array([[1.0, 5], [2, 5], [np.nan, 5], [6, 5]])
    before = values.copy()
    expected = (values[:, 0] - 3) / np.nanstd(values[:, 0])
    np.testing.assert_allclose(standardize(values), np.column_stack([expected, np.zeros(4)]))
    np.testing.assert_array_equal(values, before)

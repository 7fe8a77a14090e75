import numpy as np
import pytest
from andrey_rows.detrending import read_clock
from andrey_rows.lags import _shortlists, find_reach
from andrey_rows.timeline import count_steps


@pytest.mark.parametrize("seed", range(3))
def test_selection_for_all_columns_at_once_is_that_of_plain_least_squares(seed):
    rng = np.random.default_rng(seed)
    past = rng.normal(size=(200, 20)) @ (np.eye(20) + 0.3 * rng.normal(size=(20, 20)))
    present = past @ (rng.normal(size=(20, 3)) * (rng.random((20, 3)) < 0.2))
    present += rng.normal(size=present.shape)
    for column, picked in enumerate(_shortlists(past.astype("f"), present.astype("f"), 0.1)):
        assert picked[0] == column and len(picked) > 1
        for count in range(1, len(picked)):
            left = {
                term: np.linalg.lstsq(past[:, [*picked[:count], term]], present[:, column], None)[1]
                for term in set(range(20)) - set(picked[:count])
            }
            assert picked[count] == min(left, key=left.get)


def test_noise_with_a_memory_seldom_gets_a_drift_a_shift_or_a_season():
    line, alarms = count_steps(np.arange(400.0)), 0
    for seed in range(40):
        values = np.random.default_rng(seed).normal(size=(400, 4))
        for step in range(1, 400):
            values[step] += [0, 0.4, 0.6, 0.8] * values[step - 1]
        alarms += bool(read_clock(values, line, 3600.0 * line.steps, values[:, :0]).names)
    assert alarms <= 3


@pytest.mark.parametrize("seed", range(2))
def test_two_columns_whose_last_values_act_only_together_are_offered_as_a_product(seed):
    values, none = np.random.default_rng(seed).normal(size=(600, 6)), np.zeros(6, bool)
    values[1:, 2] += values[:-1, 0] * values[:-1, 4]
    reach = find_reach(values, none, none, count_steps(np.arange(600.0)), values[:, :0])
    assert reach.products == {(0, 4): [2]}

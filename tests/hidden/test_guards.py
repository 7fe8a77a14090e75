"""Each rule of the hidden finder, on a table whose hidden causes come out wrong without it."""

import numpy as np
import pytest
from andrey_bench.simulation import simulate
from andrey_hidden.measured import Measured
from andrey_hidden.regression import LeastSquares
from andrey_hidden.trials import Trial

from andrey_core import Table, discover
from andrey_core.parts import Problem


def simulated(seed, family="mixed", **size):
    made = simulate(family, seed=seed, **size)
    return made.table, made.hidden


def blurred_hub(seed):
    """A measured cause of four columns, which was read with an error."""
    hub, *noise = np.random.default_rng(seed).normal(size=(6, 600))
    return np.column_stack([hub + 0.2 * noise[0], *(2 * hub + each for each in noise[1:])]), []


def survey(seed, slope):
    """Rounded columns that all follow each other a little."""
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(1500, 6))
    for at in range(1, 6):
        values[:, at] += values[:, :at] @ rng.uniform(0, slope, at)
    return (3 * values).round().clip(-4, None), []


CASES = {
    "weak measures are no scale": lambda: survey(0, 0.3),
    "a near copy of a factor may be the cause itself": lambda: blurred_hub(11),
    "so may a near copy of a curved cause": lambda: blurred_hub(18),
    "a pair needs ample rows": lambda: simulated(2, rows=250, columns=6, edges=9),
    "a tree of edges is hard to beat": lambda: simulated(11, rows=250, columns=6, edges=9),
    "heavy tails are no hidden cause": lambda: simulated(
        0, "log-normal", rows=600, columns=6, edges=7
    ),
    "a curve needs rows": lambda: simulated(9, "linear", rows=40, columns=6, edges=12),
    "empty cells make an arrow misfit": lambda: simulated(
        7, rows=600, columns=5, edges=7, empty=0.2
    ),
    "loadings that wind are fitted so, and patched by no edge": lambda: simulated(
        1, rows=600, columns=7, edges=3, hidden=1, group=5
    ),
    "no edge patches a straight loading": lambda: simulated(
        1, "linear", rows=2000, columns=8, edges=6, hidden=1, group=5
    ),
    "a knot is tried whole": lambda: simulated(
        6, "linear", rows=800, columns=9, edges=7, hidden=1, group=6
    ),
    "an edge that only cancels is no member's": lambda: simulated(
        2, "linear", rows=1500, columns=7, edges=7, hidden=1, group=2
    ),
}


@pytest.mark.parametrize("make", CASES.values(), ids=CASES)
def test_the_hidden_causes_are_the_true_ones(make):
    table, true = make()
    assert sorted(map(sorted, discover(table).hidden)) == sorted(map(sorted, true))


def test_a_cause_of_a_members_spread_is_not_for_least_squares_to_drop():
    hidden, dial, *noise = np.random.default_rng(0).normal(size=(6, 1500))
    effects = hidden + np.array(noise)
    effects[0] = hidden + noise[0] * np.exp(0.5 * dial)
    effects[1] = 2 * np.abs(hidden) + noise[1]
    result = discover(np.column_stack([*effects, dial]))
    assert sorted(result.hidden[0]) == [0, 1, 2, 3]
    assert (4, 0, "directed") in result.structure.oriented_edges()


@pytest.mark.parametrize("strength", [0.35, 0.7])
def test_where_the_model_is_in_doubt_only_strong_measures_may_keep_an_edge_between_them(strength):
    hidden, *noise = np.random.default_rng(0).normal(size=(9, 2000))
    values = np.sqrt(strength) * hidden + np.sqrt(1 - strength) * np.array(noise)
    values[1] += 0.5 * values[0]
    columns = Measured(Problem.of(Table.from_data(values.T)))
    trial = Trial(columns, [LeastSquares(columns, at, range(at)) for at in range(8)], trusted=False)
    assert trial.inside == {(0, 1)} and (trial.verdict > trial.bar) == (strength > 0.5)

import numpy as np
import pandas as pd
import pytest

from andrey_core import ConfigError, discover

ROLES = {"condition": "trial", "control": "none"}


def chain(seed, outright, treated=400):
    """A straight, Gaussian chain, which only the experiment on its middle can point."""
    rng = np.random.default_rng(seed)
    acts = np.arange(600 + treated) >= 600
    first, *noise = rng.normal(size=(3, len(acts)))
    middle = np.where(acts & outright, 0, first) + noise[0] + 2 * acts
    columns = {"first": first, "middle": middle, "last": middle + noise[1]}
    table = pd.DataFrame(columns | {"trial": np.where(acts, "push", "none")})
    return table.sample(frac=1, random_state=seed)


@pytest.mark.parametrize("targets", [None, {"push": ["middle"]}])
@pytest.mark.parametrize("outright", [False, True])
def test_an_experiment_settles_the_arrows_and_only_its_target_changes(outright, targets):
    result = discover(chain(0, outright), **ROLES, targets=targets)
    assert result.edges[["cause", "effect", "orientation"]].to_numpy().tolist() == [
        ["first", "middle", "supported"],
        ["middle", "last", "supported"],
    ]
    assert result.changes[["condition", "column"]].to_numpy().tolist() == [["push", "middle"]]
    assert result.changes.strength[0] > 0.2
    # Rows on which the middle was set must not water down the edge into it.
    assert result.edges.strength[0] == pytest.approx(0.5, abs=0.07)


def test_a_condition_of_a_few_rows_is_used():
    changes = discover(chain(1, False, treated=12), **ROLES).changes
    assert changes.column.tolist() == ["middle"]


def test_a_condition_that_does_nothing_changes_nothing():
    rng = np.random.default_rng(2)
    tables = (
        chain(seed, False, 0).assign(trial=rng.choice(["none", *"abc"], 600)) for seed in range(6)
    )
    assert sum(len(discover(table, **ROLES).changes) for table in tables) <= 1


def test_without_a_control_the_largest_condition_is_the_baseline():
    result = discover(chain(3, False), condition="trial")
    assert set(result.changes.condition) == {"push"}
    assert "measured from 'none'" in str(result)


def test_one_column_is_enough_to_ask_what_changed():
    assert discover(chain(4, False)[["last", "trial"]], **ROLES).changes.column.tolist() == ["last"]


def test_an_unknown_control_gets_the_nearest_name():
    with pytest.raises(ConfigError, match="Did you mean 'none'"):
        discover(chain(5, False), condition="trial", control="nome")

"""What holds for every estimator of a pair."""

import json

import numpy as np
import pandas as pd
import pytest
from andrey_report.wording.results import headline

from andrey_core import DataError, Knowledge, direction

pytestmark = [
    pytest.mark.parametrize(
        "method", ["pair_likelihood", "loci", "nnsem", "esa_2scm", "scm_selector"]
    ),
    pytest.mark.filterwarnings("error::RuntimeWarning", "ignore::andrey_core.DataWarning"),
]
MIRROR = {"forward": "backward", "backward": "forward", None: None}
X, NOISE = np.random.default_rng(0).uniform(-1, 1, (2, 600))
CLEAR = pd.DataFrame({"dose": X, "response": X + NOISE})
PAIRS = {
    "linear": CLEAR.to_numpy(),
    "curved": np.c_[X, np.exp(2 * X + NOISE)],
    "rounded": np.c_[9 * X, 5 * X**3 + 4 * NOISE].round(),
}
DEGENERATE = {
    "constant": np.c_[X, np.ones(600)],
    "identical": np.c_[X, X],
    "opposite": np.c_[X, 3 - 2 * X],
    "nearly collinear": np.c_[X, X + 1e-7 * NOISE],
    "tiny": np.c_[X, X + NOISE][:5],
    "binary": np.c_[X > 0, X + NOISE > 0] * 1.0,
    "one odd row": np.c_[X.max() == X, NOISE],
    "symmetric": np.r_[PAIRS["curved"], PAIRS["curved"][:, ::-1]],
}


@pytest.mark.parametrize("name", PAIRS)
def test_swapping_mirrors_and_units_and_row_order_change_nothing(method, name):
    pair = PAIRS[name]
    expected = direction(pair, method=method).metadata
    shuffled = np.random.default_rng(1).permutation(pair)
    for data, leaning in [
        (pair[:, ::-1], MIRROR[expected["leaning"]]),
        (shuffled * [1e-150, 3.7e120] + [0, 1e122], expected["leaning"]),
    ]:
        found = direction(data, method=method).metadata
        assert (found["verdict"], found["leaning"]) == (expected["verdict"], leaning)
        assert found["margin"] == pytest.approx(expected["margin"], rel=1e-4)


@pytest.mark.parametrize("name", DEGENERATE)
def test_a_degenerate_pair_gets_an_error_or_no_direction(method, name):
    try:
        result = direction(DEGENERATE[name], method=method)
    except DataError:
        assert name in ("constant", "tiny")
    else:
        assert set(result.edges.orientation) <= {"undecided"}
        assert result.metadata["margin"] >= 0
        assert "nan" not in json.dumps(result.metadata).split()


def test_the_answer_names_the_columns(method):
    pair = CLEAR.assign(response=3 * X**2 + NOISE) if method == "loci" else CLEAR
    assert headline(direction(pair, method=method)).startswith("'dose' causes 'response'")


@pytest.mark.parametrize(
    "knowledge",
    [
        Knowledge(required=[("response", "dose")]),
        Knowledge(forbidden=[("dose", "response")]),
        Knowledge(tiers=[["response"], ["dose"]]),
    ],
)
def test_knowledge_outranks_the_data(method, knowledge):
    edges = direction(CLEAR, method=method, knowledge=knowledge).edges
    assert edges[["cause", "orientation"]].to_numpy().tolist() == [["response", "given"]]


def test_knowledge_can_rule_out_both_ways(method):
    assert direction(CLEAR, method=method, knowledge=Knowledge(allowed=[])).edges.empty


def test_three_columns_are_refused(method):
    with pytest.raises(DataError, match="exactly 2 columns"):
        direction(CLEAR.assign(third=NOISE), method=method)

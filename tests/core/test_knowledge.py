from itertools import permutations

import numpy as np
import pytest

from andrey_core import Knowledge, KnowledgeError

LABELS = ["rain", "Soil", "growth", "price"]


def test_names_indices_and_letter_case_mean_the_same_columns():
    spellings = [("rain", "Soil"), (0, 1), ("RAIN", "soil"), (np.int64(0), "Soil")]
    for pair in spellings:
        required = Knowledge(required=[pair]).resolve(LABELS).required
        assert np.argwhere(required).tolist() == [[0, 1]]


def test_tiers_forbid_backward_edges_and_leave_other_columns_free():
    constraints = Knowledge(tiers=[["rain"], ["Soil", "growth"]]).resolve(LABELS)
    ruled_out = ~constraints.permitted & ~np.eye(4, dtype=bool)
    assert np.argwhere(ruled_out).tolist() == [[1, 0], [2, 0]]
    assert constraints.fixes(0, 1) and not constraints.fixes(1, 2)


@pytest.mark.parametrize(
    "statements", [{"required": [(0, 1), (1, 2)]}, {"required": [(1, 2)], "tiers": [[0], [1]]}]
)
def test_a_chain_of_statements_fixes_a_direction(statements):
    constraints = Knowledge(**statements).resolve(LABELS)
    assert constraints.fixes(0, 2)
    assert not any(constraints.fixes(*ends) for ends in [(2, 0), (0, 3), (3, 2)])


def test_allowed_pairs_hold_either_way_and_an_empty_list_allows_nothing():
    permitted = Knowledge(allowed=[("price", "rain")]).resolve(LABELS).permitted
    assert np.argwhere(permitted).tolist() == [[0, 3], [3, 0]]
    assert not Knowledge(allowed=[]).resolve(LABELS).permitted.any()


@pytest.mark.parametrize(
    ("statements", "message"),
    [
        ({"required": [(0, 1), (1, 2), (2, 0)]}, "cycle.*'rain' -> 'Soil' is required"),
        ({"required": [(0, 1)], "forbidden": [(0, 1)]}, "'rain' -> 'Soil' is also forbidden"),
        ({"required": [(1, 0)], "tiers": [[0], [1]]}, "later tier into an earlier"),
        ({"required": [(1, 3), (3, 0)], "tiers": [[0], [1]]}, "cycle.*earlier tier"),
        ({"required": [(0, 1)], "allowed": [(0, 2)]}, "not among the allowed"),
        ({"required": [(2, 2)]}, "joins a column to itself"),
        ({"tiers": [[0], [1, 0]]}, "'rain' is in tiers 1 and 2"),
        ({"forbidden": [("grwoth", 0)]}, "'grwoth' in forbidden.*Did you mean 'growth'"),
        ({"forbidden": [(4, 0)]}, "numbered 0 to 3"),
    ],
)
def test_contradictions_are_spelled_out(statements, message):
    with pytest.raises(KnowledgeError, match=message):
        Knowledge(**statements).resolve(LABELS)


def test_a_name_that_fits_two_columns_is_refused():
    with pytest.raises(KnowledgeError, match="could mean any of"):
        Knowledge(tiers=[["ph"]]).resolve(["pH", "PH"])


@pytest.mark.parametrize("value", ["ab", ("a", "b"), [("a",)], [("a", 1.5)], [{"a", "b"}], 3])
def test_malformed_pairs_are_type_errors(value):
    with pytest.raises(TypeError, match="required"):
        Knowledge(required=value)


def test_knowledge_is_accepted_exactly_when_some_order_keeps_it():
    rng = np.random.default_rng(0)
    outcomes = set()
    for _ in range(200):
        required = [tuple(rng.choice(4, 2, replace=False)) for _ in range(rng.integers(4))]
        tier = rng.integers(3, size=4)
        tiers = [np.flatnonzero(tier == number).tolist() for number in (1, 2)]
        pairs = required + [(first, second) for first in tiers[0] for second in tiers[1]]
        possible = any(all(at[a] < at[b] for a, b in pairs) for at in permutations(range(4)))
        try:
            accepted = bool(Knowledge(required=required, tiers=tiers).resolve(LABELS))
        except KnowledgeError:
            accepted = False
        assert accepted == possible
        outcomes.add(accepted)
    assert outcomes == {True, False}

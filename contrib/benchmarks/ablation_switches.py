"""Each part, cleaning step and special rule of the default, and how to switch it off."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from math import inf
from typing import Any, NamedTuple
from unittest import mock

import attrs
import numpy as np
from andrey_cleaning.cleaner import STEPS
from andrey_rows.units import Units


class Switch(NamedTuple):
    """Off with these ``parameters`` of the default, or with ``value`` in place of ``target``."""

    name: str
    parameters: dict[str, Any]
    target: str = ""
    value: Any = None

    @property
    def package(self) -> str:
        return self.target.partition(".")[0]

    def off(self) -> AbstractContextManager:
        return mock.patch(self.target, self.value) if self.target else nullcontext()


@attrs.frozen
class AsFound:
    """In place of an orienter: every link leans as the search left it."""

    def log_odds(self, skeleton):
        return np.zeros(len(skeleton.arcs))


def never(*_: Any) -> bool:
    return False


def first(argument: Any, *_: Any) -> Any:
    return argument


PARTS = {
    "cleaner": "none",
    "row_model": "none",
    "score": "gaussian",
    "search": {"use": "orders", "thorough": False},
    "hidden_finder": "none",
    "orienter": AsFound(),
}
# By package, the value that takes each rule out of play. Bounds on time and memory are no rules.
RULES: dict[str, dict[str, Any]] = {
    "cleaning": {
        "category_codes._is_invariant": never,
        "category_codes.CODE_NAME": mock.Mock(search=never),
        "formulas._set_aside_forms": never,
        "missing_codes._are_survey_codes": never,
        "relations._COMPUTED_NAME": mock.Mock(search=never),
        "draft.STEADY_SUM": 0,
    },
    "rows": {
        "arrange.UNIT_ROOT": inf,
        "arrange.MOST_REGIME_CHANGES": -1,
        "arrange.tells_time": never,
        "arrange.within_precision": first,
        "detrending.MOST_SHIFTS": 0,
        "detrending.MOST_PEAKS": 0,
        "conditions._without_set_rows": first,
        "decide.counted_in_parts": never,
        "decide._without_shared_course": first,
        "decide.find_units": lambda survey: Units(),
        "dependence.CLEAR_MEMORY_IN_TWO": inf,
        "dependence.STRONG_MEMORY": inf,
        "dependence.WANDERING_MEMORY": 1,
        "dependence._one_leads": never,
        "dependence._follow_along": never,
        "lags.MOST_MULTIPLIED": 0,
        "reversal.timeless": lambda table, edges: [],
        "reversal.SORTED": inf,
        "units._refined": lambda survey, column, codes: ([column], codes),
    },
    "models": {
        "contingency.MOST_PAIRED": 0,
        "design_matrix.MOST_NEW_OFFERS": 0,
        "encoding.LEAST_CONTINUOUS_LEVELS": 0,
        "location_scale.SPREAD_ONLY_COST": 0,
        "location_scale.HEAVY_KURTOSIS": inf,
        "marginals.MOST_POINT_MASSES": 0,
        "responses.ODD_LAW": inf,
        "responses.MOST_SPLIT_LEVELS": 1,
        "warps.LEAST_LOG_GAIN": inf,
        "warps.LEAST_ARCSINH_GAIN": inf,
    },
    "scores": {
        "full.LEAST_WHOLE_ROWS": inf,
        "misfit.MOST_LEAKED": 0,
        "misfit.MOST_ECHOED": 0,
        "misfit.NICKELL_BIAS": 0,
        "misfit.READING": inf,
        "near_copies.SIMPLICITY": 0,
        "neighbours.MOST_JOINED": 0,
        "neighbours.STRONGEST": 0,
        "prices.LEAST_PRICE": -inf,
    },
    "search": {
        "rivals.WALKABLE": -inf,
        "search.UNSCREENED": 0,
        "signs.HOPEFUL": 1,
        "signs.MOST_GIVEN": inf,
    },
    "hidden": {
        "confounders.SPARSE": -1,
        "confounders.SURELY": inf,
        "traits.LEAST_FACTOR_ROWS": inf,
        "one_factor.LEAST_NOISE": 1e-3,
        "regression.LeastSquares.interacts": never,
        "regression.LeastSquares.within": first,
        "items.LEAST_UNIQUE": 0,
        "measured.HEAVY_TAILS": inf,
        "scales.RELIABLE": 0,
        "seeds.LARGEST_KNOT": 0,
        "seeds.Seeds._only_cancels": never,
        "trials.AMPLE_ROWS": 0,
        "trials.LEAST_MEMBER_ROWS": 0,
        "trials.NEAR_COPY_SHARE": inf,
        "trials.STRONG_LOADING": 0,
        "trials.STRAIGHT_TOLL_SHARE": 0,
        "trials.TOLL_SHARE": 0,
        "trials.TREE_LEAD": 0,
        "trials.Trial._is_plain": lambda trial, column: True,
        "trials.WINDING": inf,
    },
    "direction": {
        "close_fit.NORMAL_SCORES_COST": inf,
        "confidence.LEAST_TRUST_IF_TESTED": 0,
        "confidence.MOST_FROM_HABITS": inf,
        "gathering.close_lead": lambda values, seed: None,
        "gathering.selective_share": lambda empty, summaries: 0,
    },
    "likelihood": {"edges.MOST_IF_DOUBTFUL": 1},
}


def switches() -> Iterator[Switch]:
    for kind, spec in PARTS.items():
        yield Switch(kind, {kind: spec})
    for step in STEPS:
        yield Switch(f"cleaner.{step}", {"cleaner": {"use": "likelihood", step: False}})
    for package, rules in RULES.items():
        for rule, value in rules.items():
            yield Switch(f"{package}.{rule}", {}, f"andrey_{package}.{rule}", value)

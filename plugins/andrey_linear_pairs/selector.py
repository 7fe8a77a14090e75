"""Chooses between two linear methods by a vote of normality tests."""

from typing import ClassVar

import attrs
import numpy as np
from scipy import stats
from statsmodels.stats.diagnostic import lilliefors, normal_ad

from andrey_core.config import name_of
from andrey_core.errors import ConfigError
from andrey_core.knowledge import Constraints
from andrey_core.numerics import Floats
from andrey_core.numerics.layout import standardize
from andrey_core.pairs import ENDS, required_way
from andrey_core.parameters import choice, level, part
from andrey_core.protocols import Estimator, Takes
from andrey_core.registry import builtin
from andrey_core.result import Result
from andrey_core.table import Table
from andrey_linear_pairs.verdict import LinearPair

VOTES_NEEDED = {"strict": 1, "moderate": 2, "soft": 3}
SHAPIRO_BELOW_ROWS = 4000
Votes = dict[str, dict[str, dict[str, float]]]


@attrs.frozen(kw_only=True)
class Selector:
    """Two columns with a linear link: runs nnsem if they are not Gaussian, else esa_2scm."""

    pair: ClassVar[bool] = True
    takes: ClassVar[Takes] = Takes()

    alpha: float = level(0.15, "A normality test votes when its p-value is below half of this.")
    voting_strategy: str = choice(
        "strict",
        "A series is not Gaussian with 1 (strict), 2 (moderate) or 3 (soft) votes.",
        among=tuple(VOTES_NEEDED),
    )
    non_gaussian: Estimator = part("estimator", builtin("nnsem"), "Runs if the vote passes.")
    gaussian: Estimator = part("estimator", builtin("esa_2scm"), "Runs otherwise.")

    def __attrs_post_init__(self) -> None:
        for key in ("non_gaussian", "gaussian"):
            if not getattr(estimator := getattr(self, key), "pair", False):
                message = f"scm_selector needs a method for pairs; {name_of(estimator)} is not one."
                raise ConfigError(message, (key,))

    def fit(self, table: Table, knowledge: Constraints, seed: int) -> Result:
        chosen, votes = self.select(table, knowledge)
        result = chosen.fit(table, knowledge, seed)
        choice_made = {"algorithm": "scm_selector", "selected": name_of(chosen), "votes": votes}
        return attrs.evolve(result, metadata=result.metadata | choice_made)

    def select(self, table: Table, knowledge: Constraints) -> tuple[Estimator, Votes]:
        """The estimator to run, and the p-values by direction, series and test."""
        pair = LinearPair(table, "scm_selector")
        given = required_way(knowledge)
        votes: Votes = {}
        for way in [given] if given else ENDS:
            votes[way] = {"cause": normality_p_values(pair.cause(way))}
            votes[way]["residual"] = {} if pair.exact else normality_p_values(pair.residuals[way])
        passed = all(any(map(self._not_gaussian, series.values())) for series in votes.values())
        return self.non_gaussian if passed else self.gaussian, votes

    def _not_gaussian(self, p_values: dict[str, float]) -> bool:
        # Half the level, since either of a direction's two series can carry it.
        votes = sum(p_value < self.alpha / 2 for p_value in p_values.values())
        return votes >= VOTES_NEEDED[self.voting_strategy]


def normality_p_values(series: Floats) -> dict[str, float]:
    series = standardize(series)
    p_values = {
        # The default method reads a table that stops at 0.001.
        "lilliefors": lilliefors(series, pvalmethod="approx")[1],
        "dagostino_pearson": stats.normaltest(series).pvalue,
    }
    if len(series) < SHAPIRO_BELOW_ROWS:
        p_values["shapiro_wilk"] = stats.shapiro(series).pvalue
    else:
        # A far outlier makes the statistic infinite, and the p-value rightly 0.
        with np.errstate(divide="ignore"):
            p_values["anderson_darling"] = normal_ad(series)[1]
    return {name: float(p_value) for name, p_value in p_values.items()}

"""Tests each residual against its causes and against the other residuals.

Half of ``alpha`` goes to each of the two questions, and is shared among all its pairs (Bonferroni).
"""

from collections.abc import Mapping, Sequence, Set
from functools import cache

import numpy as np
import pandas as pd
from andrey_models.arrays import centred
from andrey_models.families import varies_within

from andrey_core.numerics import Bools, Floats, Ints
from andrey_core.numerics.layout import standardize
from andrey_core.protocols import FamilyFit, IndependenceTest
from andrey_core.table import Table

LEAST_TESTED_ROWS = 30
# Each residual is tested against only this many others, so that tests grow linearly in columns.
SUSPECTS = 3
LEGENDRE_DEGREES = 3
# Bonferroni asks for far tails, where tests that match two moments are too bold. On ranks, HSIC's
# gamma law overstates −log p by a factor of 1.2 at p = 3e-4, and 1.3 at 1e-5.
TAIL_MARGIN = 1.3


class Residuals:
    """A hidden cause stays in the residuals of the columns that it drives, the ``driven``.

    Hidden causes may be related, so a pattern between any two of those columns is no doubt.
    """

    def __init__(
        self,
        table: Table,
        fits: Mapping[int, FamilyFit],
        causes: Mapping[int, Sequence[int]],
        driven: Set[int],
        units: Ints | None,
        test: IndependenceTest,
        alpha: float,
    ) -> None:
        residuals = np.full(table.shape, np.nan, order="F")
        for column, fit in fits.items():
            residuals[fit.rows, column] = fit.residual
        self.values, self.residuals = _ranks(table.values, units), _ranks(residuals, units)
        self.causes, self.driven, self.test = causes, driven, test
        self.cause_level = alpha / 2 / max(1, sum(map(len, causes.values())))
        self.pair_level = alpha / max(1, len(causes) * (len(causes) - 1))
        self.suspects = _suspects(self.residuals[:, : max(causes, default=0) + 1], causes, driven)
        self._related = cache(self._test_pair)

    def can_check(self, column: int) -> bool:
        return int((~np.isnan(self.residuals[:, column])).sum()) >= LEAST_TESTED_ROWS

    def related_causes(self, column: int) -> list[int]:
        if column in self.driven:  # its causes may carry the hidden one too
            return []
        residual = self.residuals[:, column]
        return [
            cause
            for cause in self.causes[column]
            if self._p_value(self.values[:, cause], residual) < self.cause_level
        ]

    def related_to(self, column: int) -> list[int]:
        others = np.flatnonzero(self.suspects[column]).tolist()
        return [other for other in others if self._related(*sorted((column, other)))]

    def _test_pair(self, one: int, other: int) -> bool:
        return self._p_value(self.residuals[:, one], self.residuals[:, other]) < self.pair_level

    def _p_value(self, x: Floats, y: Floats) -> float:
        whole = ~np.isnan(x + y)
        if whole.sum() < LEAST_TESTED_ROWS or not np.ptp(x[whole]) or not np.ptp(y[whole]):
            return 1.0
        return self.test.test(x[whole], y[whole]).p_value ** (1 / TAIL_MARGIN)


def _ranks(values: Floats, units: Ints | None) -> Floats:
    """From -1 to 1, so that no outlier decides a test; about their unit's mean if they vary."""
    if units is not None:
        values = np.where(varies_within(values, units), centred(values, units), values)
    return 2 * pd.DataFrame(values).rank(pct=True).to_numpy() - 1


def _suspects(ranks: Floats, causes: Mapping[int, Sequence[int]], driven: Set[int]) -> Bools:
    """Marks the unlinked pairs whose low-order Legendre polynomials correlate most."""
    features = [
        np.nan_to_num(standardize(np.polynomial.Legendre.basis(degree)(ranks)))
        for degree in range(1, LEGENDRE_DEGREES + 1)
    ]
    seen = (~np.isnan(ranks)).astype(float)
    scores = sum((one.T @ other) ** 2 for one in features for other in features)
    scores /= np.maximum(seen.T @ seen, 1)
    for effect, its_causes in causes.items():
        linked = [each for each in (effect, *its_causes) if each < len(scores)]
        scores[effect, linked] = scores[linked, effect] = 0
    sharing = np.isin(range(len(scores)), list(driven))
    scores[np.ix_(sharing, sharing)] = 0
    marked = np.zeros(scores.shape, bool)
    np.put_along_axis(marked, np.argsort(-scores)[:, :SUSPECTS], True, axis=1)
    return (marked | marked.T) & (scores > 0)

"""What estimators of effect = b · cause + noise share: the checked pair, and the verdict on it."""

from __future__ import annotations

import math
from typing import Any, ClassVar

import attrs
import numpy as np
from scipy.special import stdtr

from andrey_core.display import p_value_text
from andrey_core.knowledge import Constraints
from andrey_core.numerics import Floats
from andrey_core.numerics.layout import standardize
from andrey_core.pairs import COLLINEAR, ENDS, LEAST_ROWS, arrow, pair_result
from andrey_core.parameters import level, part
from andrey_core.protocols import IndependenceTest, Takes
from andrey_core.registry import builtin
from andrey_core.requirements import require_number_pair
from andrey_core.result import Result
from andrey_core.table import Table

# A residual with less of the variance than this is rounding error.
ROUNDING_VARIANCE = 1e-20


class LinearPair:
    """Two standardized columns and their least-squares lines."""

    def __init__(self, table: Table, method: str) -> None:
        require_number_pair(table, LEAST_ROWS, method)
        self.table = table
        self.rows = table.shape[0]
        self.standard = standardize(table.values)
        first, second = self.standard.T
        self.correlation = min(max(float(first @ second) / self.rows, -1.0), 1.0)
        self.residuals = {
            "forward": second - self.correlation * first,
            "backward": first - self.correlation * second,
        }
        # 1 − r², without the cancellation.
        self.unexplained = float(self.residuals["forward"] @ self.residuals["forward"]) / self.rows
        self.exact = self.unexplained < ROUNDING_VARIANCE
        self.deviations = [
            float(np.ptp(raw) / np.ptp(standard))
            for raw, standard in zip(table.values.T, self.standard.T, strict=True)
        ]

    def cause(self, way: str) -> Floats:
        return self.standard[:, ENDS[way][0]]

    def effect(self, way: str) -> Floats:
        return self.standard[:, ENDS[way][1]]

    def coefficients(self, way: str, slope: float) -> dict[str, float]:
        """A slope between the standardized columns, in the table's units too."""
        cause, effect = ENDS[way]
        ratio = self.deviations[effect] / self.deviations[cause]
        return {"coefficient": slope * ratio, "standard_coefficient": slope}


@attrs.frozen(kw_only=True)
class LinearMethod:
    """A published rule only leans; ``conclude`` names its direction if the data bear it out."""

    pair: ClassVar[bool] = True
    takes: ClassVar[Takes] = Takes()

    dependence_alpha: float = level(0.01, "The level at which the columns count as correlated.")
    residual_alpha: float = level(0.05, "The level at which a residual depends on its cause.")
    test: IndependenceTest = part(
        "independence_test", builtin("hsic_gamma"), "Tests each residual against its cause."
    )

    def conclude(
        self,
        pair: LinearPair,
        knowledge: Constraints,
        *,
        leaning: str | None,
        margin: float,
        metadata: dict[str, Any],
        proof: str | None = None,
    ) -> Result:
        """``proof`` is a sentence, if the method's own test has settled the leaning."""
        if knowledge.required.any():
            verdict, evidence = "undecided", "The other direction was not fitted."
        else:
            verdict, evidence = self._verdict(pair, leaning, proof)
        return pair_result(
            pair.table,
            knowledge,
            verdict=verdict,
            leaning=leaning,
            margin=margin,
            strength=pair.correlation**2,
            evidence=evidence,
            sign="+" if pair.correlation > 0 else "-",
            metadata=metadata | {"correlation": pair.correlation},
        )

    def _verdict(self, pair: LinearPair, leaning: str | None, proof: str | None) -> tuple[str, str]:
        if pair.unexplained < COLLINEAR:
            return "undecided", "The points lie on a straight line, which reads the same both ways."
        t_statistic = abs(pair.correlation) * math.sqrt((pair.rows - 2) / pair.unexplained)
        p_value = 2 * float(stdtr(pair.rows - 2, -t_statistic))
        if p_value >= self.dependence_alpha:
            return self._uncorrelated(pair, p_value)
        if not leaning:
            return "undecided", "The two directions fit equally well."
        if proof:
            return "directed", proof
        p_values = {
            way: self.test.test(pair.cause(way), pair.residuals[way]).p_value for way in ENDS
        }
        passing = [way for way in ENDS if p_values[way] > self.residual_alpha]
        each = " and ".join(f"{p_value_text(p_values[w])} for {arrow(pair.table, w)}" for w in ENDS)
        if passing == [leaning]:
            return "directed", f"The residual is independent of the cause only this way ({each})."
        where = ["in neither direction", "only against the leaning", "both ways"][len(passing)]
        return "undecided", f"The residual is independent of the cause {where} ({each})."

    def _uncorrelated(self, pair: LinearPair, p_value: float) -> tuple[str, str]:
        """No correlation is not yet independence: a parabola has none."""
        finding = f"The columns are not correlated ({p_value_text(p_value)})"
        if self.test.test(*pair.standard.T).p_value > self.dependence_alpha:
            return "independent", f"{finding}."
        return "undecided", f"{finding}, yet they are dependent. Try a nonlinear method."

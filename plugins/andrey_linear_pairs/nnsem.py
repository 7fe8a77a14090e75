"""nnSEM: the direction whose linear model fits the higher moments (Shimizu and Kano 2008)."""

import math
import warnings
from typing import Any

import attrs
from scipy.special import chdtrc

from andrey_core.display import p_value_text
from andrey_core.errors import DataWarning
from andrey_core.knowledge import Constraints
from andrey_core.numerics.tails import log_gamma_tail
from andrey_core.pairs import ENDS, arrow, lean, required_way
from andrey_core.parameters import level
from andrey_core.result import Result
from andrey_core.table import Table
from andrey_linear_pairs.moments import MomentFit, fit_moments, power_means
from andrey_linear_pairs.verdict import LinearMethod, LinearPair

# Twelve moments less seven parameters.
DEGREES_OF_FREEDOM = 5
NORMALITY_LEVEL = 0.01


@attrs.frozen(kw_only=True)
class NnSem(LinearMethod):
    """Two columns with a linear link, where the cause or the noise is not Gaussian."""

    alpha: float = level(0.1, "The level at which a direction's moments reject its model.")

    def fit(self, table: Table, knowledge: Constraints, seed: int) -> Result:
        pair = LinearPair(table, "nnsem")
        given = required_way(knowledge)
        fits = {way: self._fit_way(pair, way) for way in ([given] if given else ENDS)}
        leaning, margin, confidence, proof = given, 0.0, None, None
        if not given:
            leaning, margin = lean({way: -fit["statistic"] for way, fit in fits.items()}, 1e-7)
            decisive = sum(fit["rejected"] for fit in fits.values()) == 1
            confidence = "Decisive" if decisive else "Weak"
            sound = all(fit["converged"] and fit["full_rank"] for fit in fits.values())
            # Gaussian pairs are Decisive by chance, one time in six.
            if leaning and decisive and sound and fits[leaning]["normality"] < NORMALITY_LEVEL:
                each = (f"{p_value_text(fits[w]['p_value'])} for {arrow(table, w)}" for w in ENDS)
                proof = f"The higher moments fit only this direction ({' and '.join(each)})."
        metadata = {"fits": fits, "confidence": confidence}
        return self.conclude(
            pair, knowledge, leaning=leaning, margin=margin, metadata=metadata, proof=proof
        )

    def _fit_way(self, pair: LinearPair, way: str) -> dict[str, Any]:
        spread = math.sqrt(pair.unexplained)
        found, jarque_bera = MomentFit(0.0, 0.0, converged=True, full_rank=False), 0.0
        if not pair.exact:
            # The distance is the same with the least-squares residual in the effect's place, and
            # the weight matrix then stays well conditioned as the correlation nears 1.
            means = power_means(pair.cause(way), pair.residuals[way] / spread)
            found = fit_moments(means, pair.rows)
            shapes = (
                each[3] ** 2 / 6 + (each[4] - 3) ** 2 / 24 for each in (means[0], means[:, 0])
            )
            jarque_bera = pair.rows * sum(shapes)
        if not found.converged:
            message = f"nnsem did not converge for {arrow(pair.table, way)}."
            warnings.warn(message, DataWarning, stacklevel=2)
        statistic = pair.rows * found.distance / (1 + found.distance)
        log_p_value = log_gamma_tail(DEGREES_OF_FREEDOM / 2, statistic / 2)
        return pair.coefficients(way, pair.correlation + found.slope * spread) | {
            "statistic": statistic,
            "p_value": math.exp(log_p_value),
            "log_p_value": log_p_value,
            "rejected": log_p_value < math.log(self.alpha),
            "score": 1 - pair.unexplained * (1 + found.slope**2),
            "normality": float(chdtrc(4, jarque_bera)),
            "converged": found.converged,
            "full_rank": found.full_rank,
        }

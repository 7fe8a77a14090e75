"""The three classes. In an attribute's name, 12 means x2->x1 and 21 means x1->x2."""

from __future__ import annotations

import math
import warnings
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from andrey_core.config import build, under
from andrey_core.errors import ConfigTypeError, DataWarning
from andrey_core.numerics import Floats
from andrey_core.numerics.layout import standardize
from andrey_core.registry import builtin
from andrey_linear_pairs.scm.base import CONSTRAINTS, NAMES, WAYS, Model, PairInput, fitted

if TYPE_CHECKING:
    import pandas as pd


class GradientNonGaussianScm(Model):
    """nnSEM: the direction of a straight link between columns that are not Gaussian.

    Args:
        x1, x2: Two arrays of numbers, of one length.
        prior_knowledge: None, ``"x1->x2"`` or ``"x2->x1"``.
        unit_var: Whether coefficients stay in standard units.

    >>> rng = np.random.default_rng(0)
    >>> x2 = rng.gamma(0.5, 0.5, 2000)
    >>> x1 = 1.8 * x2 + rng.random(2000)
    >>> model = GradientNonGaussianScm(x1, x2).fit()
    >>> model.causal_direction, round(model.causal_coef, 1)
    ('x2->x1', 1.8)
    """

    test_statistic = fitted("statistic")
    p_value = fitted("p_value")
    log_p_value = fitted("log_p_value")
    score = fitted("score")
    T2_rev = fitted("statistic", "forward", compares=True)

    def __init__(
        self, x1: Any, x2: Any, prior_knowledge: str | None = None, unit_var: bool = False
    ) -> None:
        if not isinstance(unit_var, bool | np.bool_):
            raise ConfigTypeError(
                f"GradientNonGaussianScm accepts true or false for unit_var; got {unit_var!r}."
            )
        super().__init__(x1, x2, prior_knowledge)
        self.unit_var = unit_var

    def fit(
        self, alpha: float = 0.1, *, dependence_alpha: float = 0.01, residual_alpha: float = 0.05
    ) -> Self:
        """Fits both directions, and returns the model.

        ``alpha`` is the level of each direction's test of fit, ``dependence_alpha`` that at which
        the columns are correlated, and ``residual_alpha`` that at which a residual is dependent.
        """
        levels = {"dependence_alpha": dependence_alpha, "residual_alpha": residual_alpha}
        self._run(build("estimator", builtin("nnsem"), alpha=alpha, **levels))
        if self.unit_var:
            for fit in self._found["fits"].values():
                fit["coefficient"] = fit["standard_coefficient"]
        return self

    @property
    def confidence(self) -> str | None:
        """How firmly the tests of fit favour the leaning; None under prior knowledge."""
        return self._found["confidence"]

    @property
    def converged(self) -> bool:
        """Whether every fit reached its minimum."""
        return all(fit["converged"] for fit in self._found["fits"].values())

    @property
    def T2(self) -> float:  # noqa: N802
        """The statistic of x2->x1, or of the direction that prior knowledge gives."""
        return self._read("statistic", WAYS[self.prior_knowledge or "x2->x1"])

    @property
    def b(self) -> float:
        """The coefficient of the direction that prior knowledge gives."""
        coefficient = self.causal_coef
        if not self.prior_knowledge:
            raise AttributeError("b is fitted only under prior knowledge. Read b12 or b21.")
        return coefficient

    @property
    def x1_preprocessed(self) -> Floats:
        """x1 less its mean, and with ``unit_var`` in standard units."""
        return standardize(self.x1) if self.unit_var else self.x1 - self.x1.mean()

    @property
    def x2_preprocessed(self) -> Floats:
        """x2 less its mean, and with ``unit_var`` in standard units."""
        return standardize(self.x2) if self.unit_var else self.x2 - self.x2.mean()

    def summary(self) -> pd.DataFrame:
        """A table with a column for each direction that was fitted."""
        return self._summary(
            lambda chosen: f"{self.confidence} {chosen}",
            {"Test Statistic": "statistic", "P-value": "p_value", "Reject H0": "rejected"},
            ("Goodness of Fit", self.score),
        )


class Esa2Scm(Model):
    """ESA-2SCM: the same by synthetic instruments. Under prior knowledge it is least squares.

    Args:
        x1, x2: Two arrays of numbers, of one length.
        prior_knowledge: None, ``"x1->x2"`` or ``"x2->x1"``.

    >>> rng = np.random.default_rng(0)
    >>> x2 = rng.gamma(0.5, 0.5, 2000)
    >>> x1 = 1.8 * x2 + rng.random(2000)
    >>> Esa2Scm(x1, x2).fit().leaning
    'x2->x1'
    """

    esa2scm_score = fitted("score", compares=True)
    corr_x1_to_slsiv = fitted("instrument_correlation", "forward", compares=True)
    corr_x2_to_slsiv = fitted("instrument_correlation", "backward", compares=True)

    def fit(
        self,
        syniv_method: Any = "esa",
        *,
        dependence_alpha: float = 0.01,
        residual_alpha: float = 0.05,
        **options: Any,
    ) -> Self:
        """Fits both directions, and returns the model.

        ``syniv_method`` is the spec of any instrument, and ``options`` are its parameters.
        ``dependence_alpha`` is the level at which the columns are correlated, and
        ``residual_alpha`` that at which a residual is dependent.
        """
        if syniv_method in ("esa", "m_split", "dense_rank"):
            syniv_method = builtin(syniv_method)
        with under("syniv_method"):
            self._instrument = build("instrument", syniv_method, **options)
        levels = {"dependence_alpha": dependence_alpha, "residual_alpha": residual_alpha}
        self._run(build("estimator", builtin("esa_2scm"), instrument=self._instrument, **levels))
        return self

    @property
    def posthoc_score(self) -> float:
        """The R² of the least-squares line."""
        return self._found["correlation"] ** 2 if self._found["leaning"] else math.nan

    @property
    def z1(self) -> Floats:
        """The synthetic instrument of x1."""
        return self._instrument_of(self.x1)

    @property
    def z2(self) -> Floats:
        """The synthetic instrument of x2."""
        return self._instrument_of(self.x2)

    @property
    def x_hat(self) -> Floats:
        """The leaning's effect, as its second stage fits it."""
        self._require_both_directions()
        if self.leaning not in WAYS:
            return np.full(len(self.x1), np.nan)
        instrument, effect = (self.z1, self.x2) if self.leaning == "x1->x2" else (self.z2, self.x1)
        instrument = standardize(instrument)
        return effect.mean() + instrument * np.mean(instrument * (effect - effect.mean()))

    def summary(self) -> pd.DataFrame:
        """A table with a column for each direction that was fitted."""
        return self._summary(
            bool,
            {"Goodness of Fit": "score", "Corr (2SLS_IV-Explanatory)": "instrument_correlation"},
            ("Posthoc Goodness of Fit", self.posthoc_score),
        )

    def _instrument_of(self, column: Floats) -> Floats:
        self._require_both_directions()
        # The fit has given these warnings already.
        with warnings.catch_warnings(action="ignore", category=DataWarning):
            return self._instrument.instrument(column)


class ScmSelector(PairInput):
    """Chooses one of the two models by a vote of normality tests.

    Args:
        x1, x2: Two arrays of numbers, of one length.
        prior_knowledge: None, ``"x1->x2"`` or ``"x2->x1"``.

    >>> rng = np.random.default_rng(0)
    >>> x2 = rng.gamma(0.5, 0.5, 2000)
    >>> x1 = 1.8 * x2 + rng.random(2000)
    >>> type(ScmSelector(x1, x2).fit().selected_scm).__name__
    'GradientNonGaussianScm'
    """

    def fit(self, alpha: float = 0.15, voting_strategy: str = "strict") -> Self:
        """Votes at the level ``alpha``, and returns the selector.

        ``voting_strategy`` is ``strict``, ``moderate`` or ``soft``.
        """
        selector = build(
            "estimator", builtin("scm_selector"), alpha=alpha, voting_strategy=voting_strategy
        )
        chosen, votes = selector.select(self._table, CONSTRAINTS[self.prior_knowledge])
        model = GradientNonGaussianScm if chosen is selector.non_gaussian else Esa2Scm
        self._outcome = {"model": model(self.x1, self.x2, self.prior_knowledge), "votes": votes}
        return self

    @property
    def selected_scm(self) -> GradientNonGaussianScm | Esa2Scm:
        """A model, yet to be fitted, with the same data and knowledge."""
        return self._found["model"]

    @property
    def votes(self) -> dict[str, dict[str, float]]:
        """Each test's p-value, for series such as ``"x1->x2 residual"``."""
        return {
            f"{NAMES[way]} {role}": p_values
            for way, series in self._found["votes"].items()
            for role, p_values in series.items()
        }

"""LOCI: a location-scale noise model, fitted both ways (Immer et al. 2023)."""

import math
from typing import Any, ClassVar

import attrs
import numpy as np

from andrey_core.cautions import warn_of_category_codes
from andrey_core.display import p_value_text
from andrey_core.errors import ConfigError
from andrey_core.hooks import stage
from andrey_core.knowledge import Constraints
from andrey_core.numerics import Floats
from andrey_core.numerics.layout import standardize
from andrey_core.pairs import COLLINEAR, ENDS, LEAST_ROWS, arrow, lean, pair_result
from andrey_core.parameters import choice, level, part
from andrey_core.protocols import (
    IndependenceResult,
    IndependenceTest,
    LocationScaleRegressor,
    Takes,
)
from andrey_core.registry import builtin
from andrey_core.requirements import (
    require_distinct_values,
    require_numbers,
    require_pair,
    require_rows,
)
from andrey_core.result import Result
from andrey_core.table import Table

# Stands in for the test of a residual that does not vary.
INDEPENDENT = IndependenceResult(statistic=0.0, p_value=1.0, log_p_value=0.0)
# Without ``alpha``, an edge counts as supported where this level would have drawn it.
SUPPORT_LEVEL = 0.05
LEAST_DISTINCT_VALUES = 4
LARGEST_TIED_SHARE = 0.9


@attrs.frozen(kw_only=True)
class Loci:
    """Two columns, where the cause moves the effect's mean and its spread."""

    pair: ClassVar[bool] = True
    takes: ClassVar[Takes] = Takes(empty_cells=True)

    alpha: float | None = level(
        None, "Draws an edge only if exactly one p-value exceeds it. None compares the two."
    )
    criterion: str = choice(
        "independence",
        "Chooses by the residual's independence of the cause, or by the Gaussian likelihood.",
        among=("independence", "likelihood"),
    )
    missing: str | None = choice(
        None, "Rows with an empty cell are left out, under either value.", among=("testwise",)
    )
    regressor: LocationScaleRegressor = part(
        "regressor",
        builtin("bspline_location_scale"),
        "Fits the mean and the spread.",
        protocol=LocationScaleRegressor,
    )
    test: IndependenceTest = part(
        "independence_test", builtin("hsic_gamma"), "Tests the scaled residual against the cause."
    )

    def __attrs_post_init__(self) -> None:
        if self.criterion == "likelihood" and self.alpha is not None:
            raise ConfigError(
                f"loci accepts only None for alpha under criterion='likelihood'; got {self.alpha}.",
                ("alpha",),
            )

    def fit(self, table: Table, knowledge: Constraints, seed: int) -> Result:
        require_pair(table, "loci")
        require_numbers(table, "loci", allow_empty=True)
        complete = table.take_whole_rows()
        rows = complete.shape[0]
        require_rows(rows, 2, "loci")
        require_distinct_values(complete, 2, "loci")
        warn_of_category_codes(complete, "loci")
        values = _arranged(complete.values)
        obstacle = _obstacle(values)

        likelihoods, explained, tests = {}, {}, {}
        with stage("Fitting both directions", 2) as advance:
            for way, ends in ENDS.items():
                cause, effect = values[:, ends].T
                fit = self.regressor.fit_location_scale(cause, effect)
                likelihoods[way] = fit.log_likelihood
                explained[way] = float(np.clip(1 - np.mean((effect - fit.mean) ** 2), 0, 1))
                if self.criterion == "independence":
                    tests[way] = self._test(cause, (effect - fit.mean) / fit.scale)
                advance()

        metadata: dict[str, Any] = {
            "log_likelihoods": likelihoods,
            "rows_tested": {"min": rows, "median": rows},
        }
        if rows < table.shape[0]:
            metadata["missing"] = "testwise"
        if tests:
            for key in ("p_value", "log_p_value", "statistic"):
                metadata[f"{key}s"] = {way: getattr(test, key) for way, test in tests.items()}
        leaning, margin, evidence = (
            _by_tests(tests, table) if tests else _by_likelihood(likelihoods, table)
        )
        threshold = math.log(self.alpha or SUPPORT_LEVEL)
        supported = sum(test.log_p_value > threshold for test in tests.values()) == 1
        if obstacle:
            leaning, margin, evidence = None, 0.0, obstacle
        elif self.alpha and not supported:
            evidence += f" An edge needs exactly one of them above {self.alpha:g}."
        elif leaning and not supported:
            evidence += " The arrow marks the better fit; the other way is not ruled out."
        return pair_result(
            table,
            knowledge,
            verdict="directed" if leaning and (supported or not self.alpha) else "undecided",
            leaning=leaning,
            margin=margin,
            strength=explained,
            evidence=evidence,
            orientation="supported" if supported else "assumed",
            metadata=metadata,
        )

    def _test(self, cause: Floats, residual: Floats) -> IndependenceResult:
        testable = len(cause) >= LEAST_ROWS and np.ptp(residual) > 0
        return self.test.test(cause, residual) if testable else INDEPENDENT


def _obstacle(values: Floats) -> str | None:
    """Why the two fits cannot be compared, if they cannot."""
    if len(values) < LEAST_ROWS:
        return f"{len(values)} rows are too few to tell a direction; that takes {LEAST_ROWS}."
    if _on_a_line(values):
        return "The points lie on a straight line, which reads the same both ways."
    for column in values.T:
        counts = np.unique(column, return_counts=True)[1]
        if len(counts) < LEAST_DISTINCT_VALUES or counts.max() > LARGEST_TIED_SHARE * len(column):
            return "A column is too heavily tied for LOCI, which models continuous values."
    return None


def _by_likelihood(likelihoods: dict[str, float], table: Table) -> tuple[str | None, float, str]:
    each = (f"{value:.3f} for {arrow(table, way)}" for way, value in likelihoods.items())
    return *lean(likelihoods), f"The mean log-likelihood is {' and '.join(each)}."


def _by_tests(tests: dict[str, IndependenceResult], table: Table) -> tuple[str | None, float, str]:
    leaning, margin = lean({way: test.log_p_value for way, test in tests.items()})
    if not leaning:
        leaning = lean({way: -test.statistic for way, test in tests.items()})[0]
    each = (f"{p_value_text(test.p_value)} for {arrow(table, way)}" for way, test in tests.items())
    return leaning, margin, f"The test of noise against cause gives {' and '.join(each)}."


def _arranged(values: Floats) -> Floats:
    """Standardized, in an order of rows that does not depend on the order they came in."""
    order = np.argsort(values[:, 0])
    if (np.diff(values[order, 0]) == 0).any():
        order = np.lexsort(values.T[::-1])
    return standardize(values[order])


def _on_a_line(standard: Floats) -> bool:
    return bool(1 - (standard[:, 0] @ standard[:, 1] / len(standard)) ** 2 < COLLINEAR)

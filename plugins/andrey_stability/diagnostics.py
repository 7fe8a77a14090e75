"""How well a graph describes its table, column by column and in plain words."""

import zlib
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import attrs
import numpy as np
from andrey_models.families import design_taken, families, varies_within, with_levels

from andrey_core.cautions import cautions
from andrey_core.display import listed
from andrey_core.errors import DataError
from andrey_core.hooks import stage
from andrey_core.numerics import Ints
from andrey_core.numerics.sampling import sample_rows
from andrey_core.numerics.threads import one_blas_thread
from andrey_core.parameters import integer, level, part
from andrey_core.protocols import Cleaner, FamilyFit, FamilyRegressor, IndependenceTest, RowModel
from andrey_core.registry import builtin
from andrey_core.result import Result
from andrey_core.table import Table
from andrey_stability.residuals import LEAST_TESTED_ROWS, Residuals

MOST_NAMED_IN_A_SUMMARY = 3


@attrs.frozen(kw_only=True)
class ResidualDiagnostic:
    """Fits each column on its causes, and looks for patterns in what is left over."""

    alpha: float = level(0.05, "The chance of any false alarm in a table whose graph is right.")
    most_rows: int = integer(3_000, "A longer table is judged on a sample this size.", least=100)
    regressor: FamilyRegressor = part(
        "regressor", builtin("likelihood"), "Fits a column on its causes.", protocol=FamilyRegressor
    )
    test: IndependenceTest = part("independence_test", builtin("hsic_gamma"), "Tests residuals.")
    cleaner: Cleaner | None = part(
        "cleaner", None, "Discounts what is no evidence; None takes the one that found the graph."
    )
    row_model: RowModel | None = part(
        "row_model", None, "Places rows in time and units; None takes the one that found the graph."
    )

    def diagnose(self, table: Table, result: Result) -> dict[str, Any]:
        # The fit did not rest on codes such as -999 or on wild rows, so they are no doubt of it.
        edges, design = result.structure.edges, design_taken(table, result)
        linked = np.isin(range(table.shape[1]), [(edge.cause, edge.effect) for edge in edges])
        cleaner = self.cleaner or result.part("cleaner")
        cleaned = cleaner.clean(attrs.evolve(table, design=design), linked)
        whole = cleaned.table
        if not (design.roles or design.repeating):
            whole = whole.take_rows(np.flatnonzero(~cleaned.copies))
        wide, causes, units, _ = families(whole, result, self.row_model)
        labels, rows = wide.labels, _sample(wide, list(causes), units, self.most_rows)
        sample, units = wide.take_rows(rows), None if units is None else units[rows]
        fits = {}
        with one_blas_thread(), stage("diagnostics", 2 * len(causes)) as advance:
            for column, its_causes in causes.items():
                with suppress(DataError):  # too few whole rows, which the finding says
                    fits[column] = self._fit(sample, column, its_causes, units)
                advance()
            driven = {effect for cause in result.structure.hidden for effect in cause.effects}
            residuals = Residuals(sample, fits, causes, driven, units, self.test, self.alpha)
            columns = []
            for column, its_causes in causes.items():
                fit = fits.get(column)
                facts = {
                    "column": labels[column],
                    "causes": [labels[cause] for cause in its_causes],
                    "hidden_cause": column in driven,
                    "explained": fit.explained if fit and its_causes else None,
                    "checked": residuals.can_check(column),
                    "depends_on_causes": [labels[at] for at in residuals.related_causes(column)],
                    "depends_on_residuals": [labels[at] for at in residuals.related_to(column)],
                }
                columns.append(facts | _in_words(facts))
                advance()
        return {"rows": sample.shape[0], "columns": columns, "warnings": cautions(table)}

    def _fit(
        self, table: Table, effect: int, causes: Sequence[int], units: Ints | None
    ) -> FamilyFit:
        # A category's residual is partly a random draw. With the rows in one order for all columns,
        # a regressor with a fixed seed would give them the same draws, and so make them dependent.
        seed = zlib.crc32(repr(table.labels[effect]).encode())
        rows = np.random.default_rng(seed).permutation(table.shape[0])
        family = table.take_columns([effect, *causes])
        if units is not None and varies_within(family.values[:, :1], units)[0]:
            family = with_levels(family, units)
        elif units is not None:  # a unit's invariant was drawn once, however often it is written
            rows = rows[np.isin(rows, np.unique(units, return_index=True)[1])]
        fit = self.regressor.fit_family(family.take_rows(rows), 0, range(1, family.shape[1]))
        return attrs.evolve(fit, rows=rows[fit.rows])


def _sample(table: Table, columns: list[int], units: Ints | None, most: int) -> Ints:
    """At most ``most`` rows, which are whole units unless these are few and long."""
    rows = sample_rows(table.values[:, columns or [0]], table.shape[0])
    if units is not None and LEAST_TESTED_ROWS * len(rows) <= most * (units.max() + 1):
        first = np.unique(units[rows], return_index=True)[1]
        rows = rows[np.argsort(first[units[rows]], kind="stable")]
    return rows[:most]


def _in_words(facts: dict[str, Any]) -> dict[str, Any]:
    def named(key: str) -> str:
        return listed(map(repr, facts[key]), MOST_NAMED_IN_A_SUMMARY)

    doubts = [] if facts["checked"] else ["It has too few usable rows to be checked."]
    if facts["depends_on_causes"]:
        doubts.append(
            f"What is left still depends on {named('depends_on_causes')}: the link may be "
            "reversed, have another shape, or hide a common cause."
        )
    if facts["depends_on_residuals"]:
        doubts.append(
            f"It moves with {named('depends_on_residuals')} more than the graph explains: "
            "a link may be missing, or a common cause hidden."
        )
    opening = f"{facts['column']!r} has no cause in the graph."
    if facts["causes"]:
        share = "" if facts["explained"] is None else f"{facts['explained']:.0%} "
        opening = f"{facts['column']!r} is {share}explained by {named('causes')}."
    if facts["hidden_cause"]:
        alone = f"{facts['column']!r} is driven by a hidden cause."
        opening = f"{opening} A hidden cause drives it too." if facts["causes"] else alone
    return {"doubts": doubts, "summary": " ".join([opening, *(doubts or ["No pattern is left."])])}

"""The verdict on a pair: independent, undecided, or directed by a margin that outlasts doubt."""

import math
from typing import Any, ClassVar

import attrs
import numpy as np

from andrey_core.errors import DataError
from andrey_core.hooks import stage
from andrey_core.knowledge import Constraints
from andrey_core.numerics import Floats
from andrey_core.numerics.layout import canonical_layout
from andrey_core.numerics.threads import one_blas_thread
from andrey_core.pairs import (
    ENDS,
    LEAST_ROWS,
    arrow,
    complete_rows,
    lean,
    on_a_line,
    p_value_text,
    pair_result,
)
from andrey_core.parameters import integer, level, part
from andrey_core.protocols import IndependenceTest
from andrey_core.registry import builtin
from andrey_core.requirements import require_pair, require_rows
from andrey_core.result import Result
from andrey_core.table import Table
from andrey_likelihood.model.marginals import find_heaps
from andrey_likelihood.pair.association import association
from andrey_likelihood.pair.directions import Account, Variable, account
from andrey_likelihood.usable import set_aside

# The margin that names a direction, in nats: a floor, a share of what both directions pay for
# complexity (the priors may be wrong), and a little for each row (so may the models).
LEAST_MARGIN, SHARE_OF_COSTS, MARGIN_A_ROW = 4.0, 0.08, 0.001
# Rows left out for a heap in the cause would have spoken against it, if the heap is a limit.
MARGIN_A_HEAPED_ROW = 0.1
LEAST_DISTINCT_VALUES = 8
# In typical distances from the median.
FARTHEST_VALUE = 1e6


@attrs.frozen(kw_only=True)
class Finding:
    """What the data say of the direction, if the columns are dependent."""

    evidence: str
    leaning: str | None = None
    margin: float = 0.0
    decided: bool = False
    shows_dependence: bool = False
    metadata: dict[str, Any] = attrs.field(factory=dict)


@attrs.frozen(kw_only=True)
class PairLikelihood:
    """The default for two columns: any link, any noise, and no direction unless the data tell."""

    pair: ClassVar[bool] = True

    alpha: float = level(0.01, "The level at which the columns count as dependent.")
    max_rows: int = integer(
        20_000, "The directions are compared on a random sample of this many rows.", least=100
    )
    test: IndependenceTest = part(
        "independence_test", builtin("hsic_gamma"), "Tests two number columns for dependence."
    )

    def fit(self, table: Table, knowledge: Constraints, seed: int) -> Result:
        complete = _usable_rows(table)
        categories = [column.kind == "category" for column in table.columns]
        with one_blas_thread():
            strength, p_value = association(complete.values, categories)
            if any(categories) or any(len(np.unique(each)) == 2 for each in complete.values.T):
                finding = Finding(
                    evidence="With a binary or category column, either direction can describe "
                    "the data."
                )
            else:
                p_value = self.test.test(*complete.values.T).p_value
                finding = self._compare(complete, seed)
        if p_value > self.alpha and not finding.shows_dependence:
            verdict = "independent"
            evidence = f"The test of independence gives {p_value_text(p_value)}."
        else:
            verdict, evidence = "directed" if finding.decided else "undecided", finding.evidence
        return pair_result(
            table,
            knowledge,
            verdict=verdict,
            leaning=finding.leaning,
            margin=finding.margin,
            strength=strength,
            evidence=evidence,
            metadata={"p_value": p_value, "rows_used": complete.shape[0]} | finding.metadata,
        )

    def _compare(self, table: Table, seed: int) -> Finding:
        rng = np.random.default_rng(seed)
        layout = canonical_layout(table.values)
        values = table.values[layout.rows[rng.permutation(len(layout.rows))[: self.max_rows]]]
        heaped = np.column_stack([np.isin(column, find_heaps(column)) for column in values.T])
        values = values[~heaped.any(axis=1)]
        distinct = min(len(np.unique(column)) for column in values.T)
        if len(values) < LEAST_ROWS or distinct < 3:
            return Finding(evidence="Too few rows lie off a column's commonest values.")
        if on_a_line(layout.values) or _one_to_one(values):
            evidence = "Each column fixes the other, which reads the same both ways."
            return Finding(evidence=evidence, shows_dependence=True)

        # Random draws go to the columns in the layout's order, so a swap only mirrors the answer.
        variables = {end: Variable(_centred(values[:, end]), rng) for end in layout.columns}
        accounts: dict[str, Account] = {}
        with stage("Fitting both directions", 2) as advance:
            for way, (cause, effect) in ENDS.items():
                accounts[way] = account(variables[cause], variables[effect])
                advance()
        leaning, margin = lean({way: -each.nats for way, each in accounts.items()})
        best = leaning or "forward"
        doubt = LEAST_MARGIN + MARGIN_A_ROW * len(values)
        doubt += SHARE_OF_COSTS * sum(each.cost for each in accounts.values())
        needed = doubt + MARGIN_A_HEAPED_ROW * heaped[:, ENDS[best][0]].sum()
        evidence = (
            f"The best model of {arrow(table, best)} ({accounts[best].model}) beats the best of "
            f"the reverse by {margin:,.1f} nats"
        )
        if distinct < LEAST_DISTINCT_VALUES:
            needed = math.inf
            evidence += f", but a column with only {distinct} values can mislead it."
        else:
            evidence += f"; a direction needs {needed:,.1f}."
        return Finding(
            evidence=evidence,
            leaning=leaning,
            margin=margin,
            decided=margin > needed,
            shows_dependence=accounts[best].gain > 2 * doubt,
            metadata={
                "needed_margin": needed,
                "models": {way: each.model for way, each in accounts.items()},
                "rows_compared": len(values),
            },
        )


def _usable_rows(table: Table) -> Table:
    require_pair(table, "pair_likelihood")
    complete = complete_rows(table)
    for rows in (table, complete):
        require_rows(rows.shape[0], LEAST_ROWS, "pair_likelihood")
        for end, label in enumerate(table.labels):
            for reason in set_aside(rows.take_columns([end]), np.array([True])).values():
                where = "" if rows is table else " in the rows where both are filled"
                raise DataError(f"The column {label!r} cannot take part{where}. {reason}")
    return complete


def _one_to_one(values: Floats) -> bool:
    """Whether the columns sort the rows alike, or exactly in reverse."""
    first, second = (np.unique(column, return_inverse=True)[1] for column in values.T)
    return bool((first == second).all() or (first == second.max() - second).all())


def _centred(column: Floats) -> Floats:
    """In units that no outlier moves. Rounding joins values that only float error keeps apart."""
    offsets = column - np.median(column)
    unit = np.median(np.abs(offsets[offsets != 0]))
    return (offsets.clip(-FARTHEST_VALUE * unit, FARTHEST_VALUE * unit) / unit).round(9)

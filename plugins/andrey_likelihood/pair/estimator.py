"""The verdict on a pair: independent, undecided, or directed by a margin that outlasts doubt."""

import math
from typing import Any, ClassVar

import attrs
import numpy as np

from andrey_core.display import p_value_text
from andrey_core.errors import DataError
from andrey_core.hooks import stage
from andrey_core.knowledge import Constraints
from andrey_core.numerics import Floats
from andrey_core.numerics.layout import canonical_layout
from andrey_core.numerics.threads import one_blas_thread
from andrey_core.pairs import ENDS, LEAST_ROWS, arrow, lean, pair_result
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

# In nats. The margin is a difference of two gains, whose error grows with their square root; and
# a model that is slightly wrong errs a little on every row.
LEAST_MARGIN, MARGIN_A_ROOT_GAIN, MARGIN_A_ROW = 3.0, 0.3, 0.0005
# Over the rows: the error of Laplace's approximation in a small sample.
SMALL_SAMPLE_MARGIN = 200.0
MARGIN_A_HEAPED_ROW = 0.1
# A gain above this shows dependence, even of a kind too fine for the test to see.
LEAST_GAIN, GAIN_A_ROW = 15.0, 0.01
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
        values = _without_copies(values)
        heaped = np.column_stack([np.isin(column, find_heaps(column)) for column in values.T])
        values = values[~heaped.any(axis=1)]
        distinct = min(len(np.unique(column)) for column in values.T)
        if len(values) < LEAST_ROWS or distinct < 3:
            return Finding(evidence="Too few rows lie off a column's commonest values.")
        if _monotone(values):
            evidence = "The points lie on one curve without noise, which reads the same both ways."
            return Finding(evidence=evidence, shows_dependence=True)

        # Random draws go to the columns in the layout's order, so a swap only mirrors the answer.
        variables = {end: Variable(_centred(values[:, end]), rng) for end in layout.columns}
        accounts: dict[str, Account] = {}
        with stage("Fitting both directions", 2) as advance:
            for way, (cause, effect) in ENDS.items():
                accounts[way] = account(variables[cause], variables[effect])
                advance()
        leaning, margin = lean({way: each.gain for way, each in accounts.items()})
        best = leaning or "forward"
        cause, gain = ENDS[best][0], max(accounts[best].gain, 0)
        needed = _needed_margin(gain, len(values), variables[cause].blur, heaped[:, cause].sum())
        evidence = (
            f"The best model of {arrow(table, best)} ({accounts[best].model}) leads the reverse "
            f"by {margin:,.1f} nats; a direction needs {needed:,.1f}."
        )
        return Finding(
            evidence=evidence,
            leaning=leaning,
            margin=margin,
            decided=margin > needed,
            shows_dependence=gain > LEAST_GAIN + GAIN_A_ROW * len(values),
            metadata={
                "needed_margin": needed,
                "models": {way: each.model for way, each in accounts.items()},
                "rows_compared": len(values),
            },
        )


def _usable_rows(table: Table) -> Table:
    require_pair(table, "pair_likelihood")
    complete = table.take_whole_rows()
    for rows in (table, complete):
        require_rows(rows.shape[0], LEAST_ROWS, "pair_likelihood")
        for end, label in enumerate(table.labels):
            for reason in set_aside(rows.take_columns([end]), np.array([True])).values():
                where = "" if rows is table else " in the rows where both are filled"
                raise DataError(f"The column {label!r} cannot take part{where}. {reason}")
    return complete


def _without_copies(values: Floats) -> Floats:
    """Keeps one of each row if repeats are copies, as a join leaves them, and not chance ties."""
    first = np.unique(values, axis=0, return_index=True)[1]
    distinct = min(len(np.unique(column)) for column in values.T)
    # Chance ties would repeat single cells far more often than whole rows.
    copied = LEAST_ROWS <= len(first) < min(1.1 * distinct, 0.95 * len(values))
    return values[np.sort(first)] if copied else values


def _monotone(values: Floats) -> bool:
    """Whether the rows lie on one rising or falling curve, with no noise but rounding."""
    first, second = values.T
    return any((np.diff(each[np.lexsort((each, first))]) >= 0).all() for each in (second, -second))


def _needed_margin(gain: float, rows: int, blur: float, heaped_rows: int) -> float:
    """``blur`` and ``heaped_rows`` are the cause's: either can make an effect pass for a cause.

    Rounding hides noise that the column would have as an effect. A heap may be a detection limit,
    and the rows left out for it would then have spoken against this direction.
    """
    doubt = LEAST_MARGIN + MARGIN_A_ROOT_GAIN * math.sqrt(gain)
    doubt += SMALL_SAMPLE_MARGIN / rows + MARGIN_A_ROW * rows
    hidden = 0.5 * rows * math.log1p(blur * math.exp(2 * gain / rows))
    return doubt + hidden + MARGIN_A_HEAPED_ROW * heaped_rows


def _centred(column: Floats) -> Floats:
    """In units that no outlier moves. Rounding joins values that only float error keeps apart."""
    offsets = column - np.median(column)
    unit = np.median(np.abs(offsets[offsets != 0]))
    return (offsets.clip(-FARTHEST_VALUE * unit, FARTHEST_VALUE * unit) / unit).round(9)

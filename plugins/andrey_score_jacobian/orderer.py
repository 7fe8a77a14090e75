"""The search that removes one leaf at a time."""

from functools import partial
from typing import ClassVar

import attrs
import numpy as np

from andrey_core.errors import DataError
from andrey_core.hooks import stage
from andrey_core.knowledge import Constraints
from andrey_core.numerics.layout import canonical_layout
from andrey_core.numerics.threads import one_blas_thread
from andrey_core.parameters import integer
from andrey_core.protocols import Ordering, Takes
from andrey_core.requirements import (
    require_at_most_columns,
    require_distinct_values,
    require_memory,
    require_numbers,
)
from andrey_core.table import Table
from andrey_score_jacobian.stein import NoWidthError, exact_variances, low_rank_variances

MOST_ORDERED_COLUMNS = 1000
TIE_DECIMALS = 9


@attrs.frozen(kw_only=True)
class ScoreJacobian:
    """SCORE's order, for nonlinear links with additive Gaussian noise.

    The next leaf is the column in which the log-density's second derivative varies least.
    """

    takes: ClassVar[Takes] = Takes()

    exact_rows: int = integer(
        3000, "Up to this many rows the estimate is exact; above, it is low-rank.", most=30_000
    )
    centres: int = integer(
        500, "The most rows on which the low-rank estimate rests.", least=10, most=10_000
    )

    def order(self, table: Table, knowledge: Constraints, seed: int) -> Ordering:
        rows, columns = table.shape
        exact = rows <= self.exact_rows
        require_at_most_columns(table, MOST_ORDERED_COLUMNS, "score_jacobian")
        values = require_numbers(table, "score_jacobian")
        require_distinct_values(table, 2, "score_jacobian")
        cells = 6 * rows * columns + (2 * rows**2 if exact else 4 * self.centres**2)
        require_memory(8 * cells, f"score_jacobian on {rows:,} x {columns:,}")

        variances = (
            exact_variances if exact else partial(low_rank_variances, most_centres=self.centres)
        )
        with one_blas_thread(), stage("Ordering", columns - 1) as advance:
            points, _, ranked = canonical_layout(values)
            # Distances come from inner products, which lose least when most rows are near 0.
            points -= np.median(points, axis=0)
            remaining, leaves = np.arange(columns), []
            while len(remaining) > 1:
                left = ranked[remaining]
                free = np.flatnonzero(~knowledge.precedes[np.ix_(left, left)].any(axis=1))
                try:
                    found = variances(points[:, remaining], free) if len(free) > 1 else np.zeros(1)
                except NoWidthError:
                    raise _no_width([table.labels[each] for each in sorted(left)]) from None
                leaf = free[np.argmin(found.round(TIE_DECIMALS))]
                leaves.append(left[leaf])
                remaining = np.delete(remaining, leaf)
                advance()

        estimator = {"stein": "exact"} if exact else {"stein": "low_rank", "centres": self.centres}
        return Ordering(
            order=[*ranked[remaining], *leaves[::-1]], metadata={"tie_break": "rank"} | estimator
        )


def _no_width(labels: list[str | int]) -> DataError:
    names = ", ".join(map(repr, labels[:8])) + ", …" * (len(labels) > 8)
    return DataError(
        f"More than half of the pairs of rows are equal on the columns {names} (or as good as "
        "equal, beside a few extreme values), which leaves SCORE's kernel no bandwidth. Drop those "
        "columns, or use the default method, which takes such tables."
    )

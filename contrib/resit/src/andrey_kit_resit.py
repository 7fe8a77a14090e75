"""RESIT's causal order (Peters, Mooij, Janzing and Schölkopf 2014), with any independence test."""

import attrs
import numpy as np
from scipy.interpolate import CubicSpline

from andrey_core import Constraints, Table, stage
from andrey_core.numerics import Floats
from andrey_core.numerics.layout import canonical_layout
from andrey_core.parameters import integer, part
from andrey_core.protocols import IndependenceTest, Ordering
from andrey_core.registry import builtin
from andrey_core.requirements import (
    require_at_most_columns,
    require_distinct_values,
    require_memory,
    require_numbers,
    require_rows,
)

MOST_COLUMNS = 100


@attrs.frozen(kw_only=True)
class Resit:
    """RESIT's order, for straight or curved links with additive noise of any law.

    The next leaf is the column whose residual, given all the others, depends least on them.
    """

    protocol_version = 1

    knots: int = integer(9, "Knots of each cause's spline; 2 gives a line.", least=2, most=50)
    test: IndependenceTest = part(
        "independence_test", builtin("hsic_gamma"), "Tests a residual against each other column."
    )

    def order(self, table: Table, knowledge: Constraints, seed: int) -> Ordering:
        rows, columns = table.shape
        require_at_most_columns(table, MOST_COLUMNS, "resit")
        require_rows(rows, 2 * self.knots * columns, f"resit with {self.knots} knots")
        require_memory(24 * rows * columns * self.knots, "resit")
        require_numbers(table, "resit")
        require_distinct_values(table, 2, "resit")
        # Ranked by the data, so that a tie does not follow the order of the columns.
        values, _, ranked = canonical_layout(table.values)
        precedes = knowledge.take(ranked).precedes
        splines = [_spline_basis(column, self.knots) for column in values.T]

        def independence(effect: int) -> float:
            """The sum of the residual's log p-values against each cause, as in Fisher's method."""
            causes = [each for each in remaining if each != effect]
            design = np.hstack([splines[each] for each in causes])
            residual = _residual(design, values[:, effect])
            return sum(self.test.test(values[:, each], residual).log_p_value for each in causes)

        remaining, leaves = list(range(columns)), []
        with stage("Ordering", columns) as advance:
            while remaining:
                free = [each for each in remaining if not precedes[each, remaining].any()]
                leaves.append(max(free, key=independence) if len(free) > 1 else free[0])
                remaining.remove(leaves[-1])
                advance()
        return Ordering(order=ranked[leaves[::-1]])


def _spline_basis(column: Floats, count: int) -> Floats:
    """Natural cubic splines, with knots at quantiles of the distinct values."""
    distinct = np.unique(column)
    knots = np.quantile(distinct, np.linspace(0, 1, min(count, len(distinct))))
    return CubicSpline(knots, np.eye(len(knots)), bc_type="natural")(column)


def _residual(design: Floats, effect: Floats) -> Floats:
    # Every column's splines sum to 1, so without a ridge the system would be singular.
    system = design.T @ design + 1e-8 * len(design) * np.eye(design.shape[1])
    return effect - design @ np.linalg.solve(system, effect @ design)

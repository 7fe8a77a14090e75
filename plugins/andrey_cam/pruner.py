"""Keeps the causes whose terms are significant."""

from collections.abc import Sequence
from typing import ClassVar

import attrs

from andrey_core.cautions import warn_of_category_codes
from andrey_core.graph import Edge
from andrey_core.knowledge import Constraints
from andrey_core.parameters import level, part
from andrey_core.protocols import Takes, TermRegressor
from andrey_core.registry import builtin
from andrey_core.requirements import require_at_most_columns, require_continuous
from andrey_core.table import Table

MOST_PRUNED_COLUMNS = 1000


@attrs.frozen(kw_only=True)
class Cam:
    """Fits each column on all those before it, and keeps the significant terms."""

    takes: ClassVar[Takes] = Takes()

    alpha: float = level(0.001, "A cause stays when its term's p-value is at most this.")
    regressor: TermRegressor = part(
        "regressor", builtin("thin_plate_gam"), "Tests each term.", protocol=TermRegressor
    )

    def prune(
        self, table: Table, order: Sequence[int], knowledge: Constraints, seed: int
    ) -> list[Edge]:
        require_at_most_columns(table, MOST_PRUNED_COLUMNS, "cam")
        values = require_continuous(table, "cam")
        warn_of_category_codes(table, "cam")
        families = [
            (effect, causes)
            for place, effect in enumerate(order)
            if (causes := [each for each in order[:place] if knowledge.permitted[each, effect]])
        ]
        tests = self.regressor.test_terms(values, families)
        return [
            Edge(cause, effect, strength, "given" if knowledge.fixes(cause, effect) else "assumed")
            for (effect, causes), test in zip(families, tests, strict=True)
            for cause, p_value, strength in zip(causes, test.p_values, test.strengths, strict=True)
            if p_value <= self.alpha or knowledge.required[cause, effect]
        ]

"""The row models: one that tells series, units and conditions, and one for independent rows."""

from typing import ClassVar

import attrs
import numpy as np

from andrey_core.design import Design
from andrey_core.errors import ConfigError
from andrey_core.knowledge import Constraints
from andrey_core.parts import RowIndex, Settings
from andrey_core.protocols import Cleaned, Takes
from andrey_core.result import Result
from andrey_core.table import Table
from andrey_rows.decide import decide
from andrey_rows.solving import Solve, solve_table
from andrey_rows.timeline import stamps_of, timeline, unit_codes
from andrey_rows.trends import trend_terms


@attrs.frozen(kw_only=True)
class AutoRows:
    """Allows for series, panels, grouped rows and experiments, and tells the first three unasked.

    A series is a structural vector autoregression: each column's past is given, and its trend and
    seasons are taken out. Units have fixed effects, and columns that are constant within them get a
    fit of their own, on one row a unit. Each condition is a given column that may change any other
    (Mooij, Magliacane and Claassen 2020).

    >>> walks = Table.from_data(np.random.default_rng(0).normal(size=(200, 3)).cumsum(axis=0))
    >>> AutoRows().design(walks, Constraints.none(3)).time
    True
    """

    takes: ClassVar[Takes] = Takes(time=True, unit=True, condition=True)

    def design(self, table: Table, knowledge: Constraints) -> Design:
        # Of two columns, neither can be spared to name the time or the units.
        return decide(table, np.flatnonzero(knowledge.needed | (table.shape[1] == 2)).tolist())

    def index(self, table: Table, design: Design) -> RowIndex:
        units = unit_codes(table, design)
        if not design.is_series:
            return RowIndex(units)
        line, stamps = timeline(table, design), stamps_of(table, design.time_column)[0]
        return RowIndex(units, line, trend_terms(design, line.steps, stamps))

    def pose(
        self,
        cleaned: Cleaned,
        declared: Design,
        knowledge: Constraints,
        settings: Settings,
        solve: Solve,
    ) -> Result:
        return solve_table(cleaned, declared, knowledge, settings, solve)


@attrs.frozen(kw_only=True)
class IndependentRows:
    """Takes the rows as independent draws, whatever their order."""

    takes: ClassVar[Takes] = Takes()

    def design(self, table: Table, knowledge: Constraints) -> Design:
        return Design(time=False, unit=False)

    def index(self, table: Table, design: Design) -> RowIndex:
        for role in set(design.roles) - {"condition"}:
            raise ConfigError(f"The row model 'none' cannot use {role}. Use 'auto'.", (role,))
        return RowIndex()

    def pose(
        self,
        cleaned: Cleaned,
        declared: Design,
        knowledge: Constraints,
        settings: Settings,
        solve: Solve,
    ) -> Result:
        return solve_table(cleaned, cleaned.table.design, knowledge, settings, solve)

"""The clean-up before the search: what in a table would shape the graph without being evidence.

Each step finds one kind of fault. None depends on the order of rows or columns.
"""

import attrs

from andrey_core.edge import Edge
from andrey_core.numerics import Bools
from andrey_core.numerics.threads import one_blas_thread
from andrey_core.protocols import Cleaned
from andrey_core.table import Table
from andrey_likelihood.prepare.codes import recode_unordered
from andrey_likelihood.prepare.combinations import set_aside_combinations
from andrey_likelihood.prepare.copies import find_copies
from andrey_likelihood.prepare.draft import Draft
from andrey_likelihood.prepare.formulas import set_aside_formulas
from andrey_likelihood.prepare.indicators import join_indicators
from andrey_likelihood.prepare.placeholders import empty_placeholders
from andrey_likelihood.prepare.scales import order_scales
from andrey_likelihood.prepare.unusable import set_aside_renamed, set_aside_unusable
from andrey_likelihood.prepare.wild_rows import empty_filled_rows, empty_wild_rows


@attrs.frozen(eq=False)
class Prepared(Cleaned):
    """A table ready for the search. The copies are to be dropped where rows are independent.

    ``wholes`` are the groups of columns that are shares of one whole.
    """

    wholes: list[set[int]]

    def reconsidered(self, edge: Edge) -> Edge:
        """Shares crowd each other out, so that a link between two has no direction to be found."""
        inside = any({edge.cause, edge.effect} <= whole for whole in self.wholes)
        if not inside or edge.orientation == "given":
            return edge
        return attrs.evolve(edge, orientation="undecided", confidence=0.5)

    @property
    def copies_note(self) -> str:
        """What to tell the user if the copies are dropped."""
        count, first = self.copies.sum(), self.table.positions[self.copies.argmax()] + 1
        return (
            f"Rows that copy an earlier row count once ({count:,} left out, the first in data row "
            f"{first:,})."
        )


def prepare(table: Table, needed: Bools) -> Prepared:
    """Cleans a table. The columns that its design names are left as they are.

    Args:
        table: The table as it was read.
        needed: For each column, whether knowledge requires it. Of columns that repeat each other,
            those stay.

    Returns:
        The cleaned table, and an account of the changes.

    >>> import numpy as np
    >>> table = Table.from_data({"x": [*range(30)] * 2 + [-999] * 2, "flat": [1] * 62})
    >>> prepared = prepare(table, np.zeros(2, bool))
    >>> prepared.set_aside
    {1: 'It is constant.'}
    >>> int(np.isnan(prepared.table.values).sum())
    2
    """
    draft = Draft(table, needed)
    set_aside_unusable(draft)
    empty_filled_rows(draft)
    empty_placeholders(draft)
    empty_wild_rows(draft)
    set_aside_unusable(draft)
    # With two columns, that one is a function of the other is the whole answer.
    if len(draft.active) > 2:
        join_indicators(draft)
        set_aside_renamed(draft)
        set_aside_combinations(draft)
        set_aside_formulas(draft)
    copies = find_copies(draft)
    recode_unordered(draft, ~copies)
    order_scales(draft)
    cleaned = attrs.evolve(table, values=draft.values, columns=tuple(draft.columns))
    reasons = {index: f"It {reason}." for index, reason in sorted(draft.reasons.items())}
    shares = [
        f"The columns {draft.list_columns(whole)} add up to a constant, which links them."
        for whole in draft.wholes
    ]
    return Prepared(cleaned, reasons, copies, draft.notes + shares, draft.wholes)


@attrs.frozen(kw_only=True)
class LikelihoodCleaner:
    """Discounts codes such as -999, wild and copied rows, and columns computed from others."""

    def clean(self, table: Table, needed: Bools) -> Cleaned:
        """What the default method does to a table before its search; see ``prepare``."""
        with one_blas_thread():
            return prepare(table, needed)

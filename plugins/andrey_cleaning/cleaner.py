"""The cleaners: a list of named steps, and none."""

import attrs
import numpy as np

from andrey_cleaning.category_codes import recode_unordered
from andrey_cleaning.combinations import set_aside_combinations
from andrey_cleaning.copies import mark_copies
from andrey_cleaning.draft import Draft
from andrey_cleaning.formulas import set_aside_formulas
from andrey_cleaning.indicators import join_indicators
from andrey_cleaning.missing_codes import empty_missing_codes
from andrey_cleaning.outlying_rows import empty_filled_rows, empty_outlying_rows
from andrey_cleaning.scales import order_scales
from andrey_cleaning.unusable import set_aside_identifiers, set_aside_renamed, set_aside_unusable
from andrey_core.numerics import Bools
from andrey_core.numerics.threads import one_blas_thread
from andrey_core.parameters import flag
from andrey_core.protocols import Cleaned
from andrey_core.table import Table

# In the order in which they run. None depends on the order of rows or columns.
STEPS = {
    "identifiers": set_aside_identifiers,
    "filled_rows": empty_filled_rows,
    "missing_codes": empty_missing_codes,
    "outlying_rows": empty_outlying_rows,
    "one_hot": join_indicators,
    "renamed": set_aside_renamed,
    "combinations": set_aside_combinations,
    "formulas": set_aside_formulas,
    "copies": mark_copies,
    "category_codes": recode_unordered,
    "rating_scales": order_scales,
}
# With two columns, that one is a function of the other is the whole answer.
OF_THREE_COLUMNS = {"one_hot", "renamed", "combinations", "formulas"}


@attrs.frozen(kw_only=True)
class CleaningSteps:
    """Discounts codes such as -999, outlying and copied rows, and columns computed from others.

    Each parameter switches one step on or off; they run in the order listed. A step empties cells,
    sets columns aside or corrects their kind, and says what it did. The columns of time, unit and
    condition are left as they are.

    >>> table = Table.from_data({"x": [*range(30)] * 2 + [-999] * 2, "y": np.sin(range(62))})
    >>> for cleaner in CleaningSteps(), CleaningSteps(missing_codes=False):
    ...     print(np.nanmin(cleaner.clean(table, np.zeros(2, bool)).table.values[:, 0]))
    0.0
    -999.0
    """

    identifiers: bool = flag(True, "Sets aside whole numbers that only number the rows.")
    filled_rows: bool = flag(True, "Empties rows that one far value, such as 0, fills.")
    missing_codes: bool = flag(True, "Empties cells that hold a code such as -999.")
    outlying_rows: bool = flag(True, "Empties rows that lie far out in most columns at once.")
    one_hot: bool = flag(True, "Joins yes-or-no columns that are the levels of one category.")
    renamed: bool = flag(True, "Sets aside a category that repeats another in other words.")
    combinations: bool = flag(True, "Sets aside duplicates and exact sums of other columns.")
    formulas: bool = flag(True, "Sets aside rounded sums, products, ratios and logarithms.")
    copies: bool = flag(True, "Counts a row that was copied once.")
    category_codes: bool = flag(True, "Reads whole numbers that only name groups as a category.")
    rating_scales: bool = flag(True, "Orders answers such as 'never' to 'always'.")

    def clean(self, table: Table, needed: Bools) -> Cleaned:
        """What of the ``table`` is evidence. Of columns that repeat others, the ``needed`` stay."""
        draft = Draft(table, needed)
        set_aside_unusable(draft)
        with one_blas_thread():
            for name, step in STEPS.items():
                if getattr(self, name) and (name not in OF_THREE_COLUMNS or len(draft.active) > 2):
                    step(draft)
        return draft.cleaned()


@attrs.frozen(kw_only=True)
class NoCleaner:
    """Takes every cell, row and column at its word."""

    def clean(self, table: Table, needed: Bools) -> Cleaned:
        return Cleaned(table, {}, np.zeros(table.shape[0], bool), [])

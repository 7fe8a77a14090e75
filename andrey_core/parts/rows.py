"""Where each row stands: in which unit, and at which step in time."""

from functools import cached_property
from typing import NamedTuple

import attrs
import numpy as np

from andrey_core.numerics import Floats, Ints


@attrs.frozen(eq=False)
class Timeline:
    """Each row's unit and step.

    ``units`` holds codes from 0. ``steps`` counts from the table's first stamp, skips over gaps,
    and is -1 for a row whose time is not known. ``step`` is the usual wait between two rows, in
    the unit of the stamps (seconds, for dates).

    >>> Timeline(np.array([0, 0, 1, 1]), np.array([0, 1, 0, 1]), 10.0).earlier(1).tolist()
    [-1, 0, -1, 2]
    """

    units: Ints
    steps: Ints
    step: float

    @cached_property
    def order(self) -> Ints:
        """The rows that have a step, unit by unit and from first to last.

        >>> Timeline(np.zeros(4, int), np.array([2, -1, 0, 1]), 1.0).order.tolist()
        [2, 3, 0]
        """
        known = np.flatnonzero(self.steps >= 0)
        return known[np.lexsort((self.steps[known], self.units[known]))]

    def earlier(self, lag: int) -> Ints:
        """For each row, the row ``lag`` steps before it in its unit, or -1 if there is none.

        >>> Timeline(np.zeros(5, int), np.array([0, 1, 2, 4, 5]), 1.0).earlier(1).tolist()
        [-1, 0, 1, -1, 3]
        """
        rows = self.order
        places = self.units[rows] * (self.steps.max() + lag + 1) + self.steps[rows]
        at = np.searchsorted(places, places - lag)
        found = np.full(len(self.steps), -1)
        found[rows] = np.where(places[at] == places - lag, rows[at], -1)
        return found

    def past(self, values: Floats, lag: int) -> Floats:
        """``values``, one row for each row, as they were ``lag`` steps before; NaN if not known.

        >>> Timeline(np.zeros(3, int), np.arange(3), 1.0).past(np.array([7.0, 8, 9]), 1).tolist()
        [nan, 7.0, 8.0]
        """
        earlier = self.earlier(lag)
        found = values[earlier]
        found[earlier < 0] = np.nan
        return found


class RowIndex(NamedTuple):
    """What a row model makes of a table's rows under a settled design.

    Args:
        units: Each row's unit, as codes from 0; None if the rows are not grouped.
        timeline: The ``Timeline`` of a series; otherwise None.
        trends: A column for each term of its trend and its seasons, with NaN where the time is not
            known; None if it has neither.

    >>> RowIndex().timeline is None
    True
    """

    units: Ints | None = None
    timeline: Timeline | None = None
    trends: Floats | None = None

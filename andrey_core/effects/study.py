"""What an effect analysis is asked, and what it exchanges with an effect estimator."""

from __future__ import annotations

from typing import TYPE_CHECKING

import attrs

from andrey_core.effects.effect import Contrast, Point

if TYPE_CHECKING:
    from andrey_core.numerics import Floats, Ints
    from andrey_core.table import Table


@attrs.frozen(kw_only=True)
class Query:
    """Which effect is wanted. Columns are indices, and what the user left unsaid is None.

    Args:
        cause: The column that is changed.
        outcome: The column that answers.
        baseline: The value of the cause that the others are compared with.
        event: The value of the outcome whose chance is wanted.
        lag: In a series, the steps from the cause to the outcome.
        adjust_for: The columns to adjust for, if the user chose them.

    >>> Query(cause=0, outcome=2).adjust_for is None
    True
    """

    cause: int
    outcome: int
    baseline: str | float | None = None
    event: str | float | None = None
    lag: int | None = None
    adjust_for: tuple[int, ...] | None = None


@attrs.frozen(kw_only=True, eq=False)
class Study:
    """The rows from which one effect is estimated. No cell is empty, and no column is constant.

    ``cause`` holds numbers or, if there are ``levels``, indices into them, with the baseline at 0.
    ``outcome`` holds numbers, or 0 and 1. ``covariates`` has the columns to adjust for, which may
    be none. Rows that depend on each other share a code in ``clusters``. If ``serial``, the rows
    are in order of time. If there are ``units``, each has a level of its own in every column, and
    only rows with the same code may be compared; the covariates then hold the cause's mean in each.

    >>> import numpy as np
    >>> from andrey_core import Table
    >>> x, y, z = np.random.default_rng(0).normal(size=(3, 50))
    >>> Study(cause=x, outcome=y, covariates=Table.from_data({"z": z}), clusters=np.arange(50)).rows
    50
    """

    cause: Floats
    outcome: Floats
    covariates: Table
    clusters: Ints
    levels: tuple[str, ...] = ()
    serial: bool = False
    units: Ints | None = None

    @property
    def rows(self) -> int:
        """The number of rows."""
        return len(self.cause)


@attrs.frozen(kw_only=True)
class Estimate:
    """The ``contrasts`` of the levels after the baseline; or one slope, and perhaps a ``curve``.

    ``bent`` says that the curve is clearly no straight line. ``notes`` are sentences for the user,
    such as which rows the numbers do not speak for.

    >>> Estimate(contrasts=(Contrast(estimate=1, low=0.5, high=1.5),)).curve
    ()
    """

    contrasts: tuple[Contrast, ...]
    curve: tuple[Point, ...] = ()
    bent: bool = False
    notes: tuple[str, ...] = ()

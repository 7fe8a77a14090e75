"""Dates that are written as one whole number: ``20240131``, or ``202401`` for a month."""

import numpy as np

from andrey_core.numerics import Floats


def packed_days(numbers: Floats, years: tuple[int, int], *, months: bool = False) -> Floats | None:
    """The days since 1970 that ``numbers`` spell, or None unless each is a date. NaN stays NaN.

    ``years`` are the first and the last that are believed. With ``months``, numbers that all read
    as ``202401`` are the first days of those months.

    >>> packed_days(np.array([19700102, np.nan]), (1900, 2099)).tolist()
    [1.0, nan]
    >>> packed_days(np.array([197001, 197002]), (1900, 2099), months=True).tolist()
    [0.0, 31.0]
    >>> packed_days(np.array([20230229]), (1900, 2099)) is None
    True
    """
    seen = ~np.isnan(numbers)
    digits = numbers[seen]
    if months and (digits < 1_0000_00).all():
        digits = 100 * digits.clip(0) + 1
    if ((digits < 1_00_00 * years[0]) | (digits >= 1_00_00 * (years[1] + 1))).any():
        return None
    whole = digits.astype(np.int64)
    year, month, day = whole // 1_00_00, whole // 100 % 100, whole % 100
    its_month = (12 * (year - 1970) + month - 1).astype("M8[M]")
    dates = its_month.astype("M8[D]") + (day - 1)
    real = (month >= 1) & (month <= 12) & (dates.astype("M8[M]") == its_month)
    if not real.all() or (numbers[seen] % 1).any():
        return None
    days = np.full(len(numbers), np.nan)
    days[seen] = dates.astype(np.int64)
    return days

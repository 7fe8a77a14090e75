"""Dates that a file holds as plain numbers: a spreadsheet's 45322, or 20240131."""

import numpy as np
import pandas as pd
from andrey_models.packed_dates import packed_days

# Spreadsheets store a date as the days since this one; the range is the years 1954 to 2064.
SERIAL_ORIGIN, SERIAL_DAYS = "1899-12-30", (20_000, 60_000)
PACKED_YEARS = (1900, 2099)
# Working days take the usual step four times in five, less holidays.
MOSTLY = 0.7
# Months last from 28 to 31 days.
STEP_TOLERANCE = 0.11


def as_dates(column: pd.Series) -> pd.Series | None:
    """The dates that a ``column`` of numbers can stand for, or None."""
    if column.dtype.kind not in "if":
        return None
    numbers = column.dropna()
    if numbers.between(*SERIAL_DAYS).all():
        return pd.to_datetime(column, unit="D", origin=SERIAL_ORIGIN).dt.round("ms")
    days = packed_days(column.to_numpy(float, na_value=np.nan), PACKED_YEARS)
    return None if days is None else pd.to_datetime(pd.Series(days, column.index), unit="D")


def is_calendar(dates: pd.Series) -> bool:
    """Whether the ``dates`` take steady steps, and stand in order or each on as many rows."""
    stamps = dates.dropna().to_numpy().astype(np.int64)
    distinct, counts = np.unique(stamps, return_counts=True)
    if len(steps := np.diff(distinct)) < 2:
        return False
    moves = np.sign(np.diff(stamps))
    ordered = abs(moves.sum()) > MOSTLY * np.count_nonzero(moves)
    steady = np.mean(np.isclose(steps, np.median(steps), rtol=STEP_TOLERANCE)) > MOSTLY
    return bool(steady and (ordered or np.mean(counts == np.median(counts)) > MOSTLY))

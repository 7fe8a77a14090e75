"""A column of dates as seconds since 1970 (UTC). The whole column decides how each is read."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from andrey_core.numerics import Floats
from andrey_readers.parsing.stamps import DAY, Stamp

# In order of preference, where it makes no difference.
READINGS = ("day-first", "month-first", "year-first", "with a year", "yearless")
# Swapping day and month turns a steady calendar into bursts with gaps of 20 steps and more, while
# weekends and holidays leave gaps of at most 5.
MOST_STEADY_GAP = 6


class Dates(NamedTuple):
    """``misfit`` is the first stamp that is no date; ``ambiguous`` one that reads in two ways."""

    seconds: Floats
    misfit: int | None = None
    ambiguous: int | None = None


def seconds_of(series: pd.Series) -> Floats:
    """Of a pandas column of dates or periods. A period counts from its start."""
    if isinstance(series.dtype, pd.PeriodDtype):
        series = series.dt.to_timestamp()
    stamps = pd.DatetimeIndex(pd.to_datetime(series, utc=True)).tz_localize(None).to_numpy()
    return (stamps - np.datetime64(0, "s")) / np.timedelta64(1, "s")


def settle(stamps: Sequence[Stamp | None], preferred: str | None = None) -> Dates:
    """Takes the reading that fits the most stamps, and of those the one with steady steps.

    ``preferred`` is the reading to take wherever it fits as many stamps as any other.
    """
    dated = [stamp.days for stamp in stamps if stamp and stamp.days]
    names = [name for name in READINGS if any(name in days for days in dated)] or [""]
    readings = {name: _seconds(stamps, name, bool(dated)) for name in names}
    misfits = {name: np.isnan(seconds).sum() for name, seconds in readings.items()}
    fitting = [name for name in names if misfits[name] == min(misfits.values())]
    steady = [name for name in fitting if _is_steady(readings[name])]
    if preferred in fitting:
        fitting = [preferred]
    elif steady:
        fitting = sorted(steady, key=lambda name: np.ptp(np.nan_to_num(readings[name])))
    elif len(fitting) > 1 and "year-first" in fitting:
        fitting.remove("year-first")  # with two digits it is too rare to cast doubt
    seconds = readings[fitting[0]]
    if np.isnan(seconds).any():
        return Dates(seconds, misfit=int(np.isnan(seconds).argmax()))
    for other in (readings[name] for name in fitting[1:]):
        alike = steady and (np.argsort(other) == np.argsort(seconds)).all()
        if not alike and (other != seconds).any():
            return Dates(seconds, ambiguous=int((other != seconds).argmax()))
    return Dates(seconds)


def _seconds(stamps: Sequence[Stamp | None], reading: str, dated: bool) -> Floats:
    def seconds(stamp: Stamp | None) -> float:
        if stamp is None or (dated and stamp.days is None):
            return np.nan
        days = stamp.days.get(reading, stamp.days.get("", np.nan)) if stamp.days else 0
        return DAY * days + stamp.seconds

    return np.fromiter(map(seconds, stamps), float, len(stamps))


def _is_steady(seconds: Floats) -> bool:
    steps = np.diff(np.unique(seconds[~np.isnan(seconds)] // DAY))
    if len(steps) < 2 or steps.max() > MOST_STEADY_GAP * steps.min():
        return False
    return bool(np.mean(steps <= steps.min() * 31 / 28) > 0.5)  # months differ in length


def join_clock(days: Floats, clock: Floats) -> None:
    """Adds times of day to a column of days, in place, if together they make a regular log."""
    both = ~np.isnan(days + clock)
    if (days[both] % DAY).any() or (np.abs(clock[both]) > DAY).any():
        return
    steps = np.diff(np.unique((days + clock)[both]))
    if len(steps) > 2 * len(np.unique(days[both])) and np.mean(steps == np.median(steps)) > 0.5:
        days += clock

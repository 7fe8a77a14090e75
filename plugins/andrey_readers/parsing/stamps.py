"""How people write one date or time. A spelling that reads in several ways gives them all."""

import re
from contextlib import suppress
from datetime import date
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from andrey_models.packed_dates import packed_days

DAY = 86_400
_EPOCH = date(1970, 1, 1).toordinal()
# POSIX strptime puts two-digit years from this one on in the 1900s.
_FIRST_OLD_YEAR = 69
_LEAP_YEAR = 2000
_YEARS = (1501, 2499)
# A run of one column's days, or of the seconds of a day, fits in the caches.
_CACHED = 2**17

_MONTH_NAMES = (
    "january february march april may june july august september october november december",
    "januar februar märz april mai juni juli august september oktober november dezember",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
)
_MONTHS = {
    name[:length]: number
    for names in _MONTH_NAMES
    for number, name in enumerate(names.split(), 1)
    for length in (3, 4, None)
    if name[:length] != "jui"
}
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
_FILLERS = {name[:length] for name in _WEEKDAYS.split() for length in (3, 4, 5, None)} | {
    *("st", "nd", "rd", "th", "of", "at", "de", "t"),
}
# Hours ahead of UTC. Where a name serves two zones, the wrong one shifts every stamp alike.
_ZONES = {
    **{"z": 0, "utc": 0, "gmt": 0, "wet": 0, "west": 1, "bst": 1, "cet": 1, "cest": 2, "mez": 1},
    **{"mesz": 2, "eet": 2, "eest": 3, "ist": 5.5, "jst": 9, "aest": 10, "aedt": 11, "nzst": 12},
    **{"nzdt": 13, "est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8},
    **{"pdt": -7},
}
_CLOCK = re.compile(
    r"(?:^|(?<=[ t_])|(?<=\d{4}:))"
    r"(?:\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]\.?m\.?)?|\d\d?(?:\.\d\d)? ?[ap]\.?m\.?"
    r"|(?<=\dt)\d\d(?:\d\d){0,2}|(?<=\d{4} )\d\d?\.\d\d(?:\.\d\d)?)"
    rf"(?: ?(?:{'|'.join(_ZONES)}))?(?: ?[-+]\d\d?(?::?\d\d)?)?(?= |$)"
)
_CLOCK_PARTS = re.compile(
    r"(?P<hour>\d\d?)(?:[:.]?(?P<minute>\d\d))?(?:[:.]?(?P<second>\d\d(?:[.,]\d+)?))?"
    r"(?: ?(?P<half>[ap])\.?m\.?)? ?(?P<zone>[a-z]*)"
    r"(?: ?(?P<sign>[-+])(?P<hours>\d\d??):?(?P<minutes>\d\d)?)?"
)
_TOKEN = re.compile(r"[0-9]+|[^\W\d_]+|[^-/., ]")
_LONGEST = 64


class Stamp(NamedTuple):
    """``days`` since 1970 under each reading that is possible; None for a bare time of day.

    The reading ``""`` stands for all. ``seconds`` are those since midnight, less the offset.
    """

    days: dict[str, int] | None
    seconds: float


def read_stamp(text: str) -> Stamp | None:
    """None if the text is neither a date nor a time."""
    if len(text) > _LONGEST:
        return None
    text, seconds = text.lower(), 0.0
    if clock := _CLOCK.search(text):
        if (since_midnight := _seconds(clock[0])) is None:
            return None
        seconds = since_midnight
        text = text[: clock.start()].rstrip(":_") + text[clock.end() :]
        if not text:
            return Stamp(None, seconds)
    return Stamp(days, seconds) if (days := _days(text)) else None


@lru_cache(_CACHED)
def _seconds(clock: str) -> float | None:
    if not (parts := _CLOCK_PARTS.fullmatch(clock)):
        return None
    hour, minute, second, hours, minutes = (
        float((parts[name] or "0").replace(",", "."))
        for name in ("hour", "minute", "second", "hours", "minutes")
    )
    if minute > 59 or second >= 61 or hour + minute / 60 > (13 if parts["half"] else 24):
        return None
    if parts["half"]:
        hour = hour % 12 + 12 * (parts["half"] == "p")
    ahead = 60 * _ZONES.get(parts["zone"], 0)
    if parts["sign"]:
        ahead = (60 * hours + minutes) * (-1 if parts["sign"] == "-" else 1)
    return 3600 * hour + 60 * (minute - ahead) + second


@lru_cache(_CACHED)
def _days(text: str) -> dict[str, int]:
    tokens = [token for token in _TOKEN.findall(text) if token not in _FILLERS]
    numbers = [token for token in tokens if token.isascii() and token.isdecimal()]
    words = [token for token in tokens if token not in numbers]
    if not words and [*map(len, numbers)] == [8]:
        packed = packed_days(np.array(numbers, float), _YEARS)
        return {} if packed is None else {"": int(packed[0])}
    if not words:
        readings = _in_figures(numbers, text)
    elif len(words) > 1:
        readings = {}
    elif words[0] in _MONTHS:
        readings = _with_month(_MONTHS[words[0]], numbers)
    else:
        readings = _period(words[0], numbers)
    days = {}
    for name, (year, month, day) in readings.items():
        with suppress(ValueError, OverflowError):
            days[name] = date(_year(year), int(month), int(day)).toordinal() - _EPOCH
    return days


_Readings = dict[str, tuple[str, str | int, str | int]]


def _year(digits: str) -> int:
    if len(digits) == 2:
        return int(digits) + (1900 if int(digits) >= _FIRST_OLD_YEAR else 2000)
    if len(digits) != 4 or not _YEARS[0] <= int(digits) <= _YEARS[1]:
        raise ValueError(digits)
    return int(digits)


def _in_figures(numbers: list[str], text: str) -> _Readings:
    match numbers:
        case [_, _] if re.search(r"\d{4}[-/]\d|\d[-/]\d{4}", text):
            month, year = sorted(numbers, key=len)
            return {"": (year, month, 1)}
        case [year, month, day] if len(year) == 4:
            return {"": (year, month, day)}
        case [first, second, third] if len(first) <= 2 and len(second) <= 2:
            readings: _Readings = {
                "day-first": (third, second, first),
                "month-first": (third, first, second),
            }
            return readings | ({"year-first": (first, second, third)} if len(third) == 2 else {})
    return {}


def _with_month(month: int, numbers: list[str]) -> _Readings:
    match numbers:
        case [year] if len(year) == 4:
            return {"": (year, month, 1)}
        case [number]:
            return {"with a year": (number, month, 1), "yearless": (str(_LEAP_YEAR), month, number)}
        case [year, day] if len(year) == 4:
            return {"": (year, month, day)}
        case [day, year]:
            return {"": (year, month, day)}
    return {}


def _period(letter: str, numbers: list[str]) -> _Readings:
    """The first day of a quarter (2024Q1, Q1 24), a month (2024M01) or an ISO week (2024-W05)."""
    if len(numbers) != 2:
        return {}
    number, year = sorted(numbers, key=len)
    if letter == "q" and len(number) == 1:
        return {"": (year, 3 * int(number) - 2, 1)}
    if letter == "m" and len(year) == 4:
        return {"": (year, number, 1)}
    if letter == "w" and len(year) == 4:
        with suppress(ValueError, OverflowError):
            monday = date.fromisocalendar(int(year), int(number), 1)
            return {"": (str(monday.year), monday.month, monday.day)}
    return {}

"""How people write numbers, durations and "missing" in a cell."""

import re
import sys
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

MISSING = frozenset({"", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NaT", "NULL", "null"})
# Among words these may be answers ("none" or "mild"; "+" or "-"), but among numbers they are not.
MISSING_NUMBER = {each.casefold() for each in MISSING} | {
    *("?", ".", "..", "*", "-", "--", "–", "—", "\\n", "n.a.", "missing", "none", "nil"),
}
# What spreadsheets show for a formula that failed, in any language: #DIV/0!, #NAME?, #NV, Err:502.
_FORMULA_ERROR = re.compile(r"#[¡¿]?[^\W\d][\w/ ]*[!?]|#N[/.]?[ADVB]|Err:\d{3}")
_REGIONS = {"africa", "apac", "asia", "emea", "eu", "europe", "latam", "oceania"}
_CAPITAL_ANSWERS = {"YES", "NO", "TRUE", "FALSE", "LOW", "HIGH", "ON", "OFF", "MALE", "POS", "NEG"}
_ANSWERS = {"none", "None", "NONE", "nil", "Nil", "NIL", "Na"}
TRUTH_VALUES = {"true": 1.0, "false": 0.0}
_NAMED_NUMBERS = TRUTH_VALUES | {
    sign + word: float(sign + word) for sign in ("", "+", "-") for word in ("inf", "infinity")
}


def _digits(decimal: str, thousands: str) -> re.Pattern[str]:
    lakhs = r"[1-9]\d?(?:,\d\d)+,\d{3}|" * (thousands == ",")  # 12,34,567, as in India
    whole = rf"(?:{lakhs}[1-9]\d{{0,2}}(?:[{thousands} '’]\d{{3}})+|\d+)"
    return re.compile(rf"(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?")


_DIGITS = {".": _digits(".", ","), ",": _digits(",", ".")}
_TO_PYTHON = {".": str.maketrans("", "", ", '’"), ",": str.maketrans(",", ".", ". '’")}
_PLAIN = re.compile(r"-?\d+(?:\.\d+)?")
_QUANTITY = re.compile(
    r"(?P<sign>[-+−]?)(?P<currency>[$€£¥]?) ?(?P<late_sign>-?)"
    r"(?P<digits>[.,]?\d(?:[\d.,'’]| (?=\d))*(?:[eE][-+]?\d+)?)"
    r"(?:(?P<end_sign>-)| ?(?P<unit>[%‰°$€£¥]?(?:[^\W\d]|/){0,8}))"
)
_DURATION = re.compile(r"(?:(\d+) days?,? )?(\d+):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?")


class Quantity(NamedTuple):
    """A number, and the unit or currency that was written with it."""

    value: float
    unit: str = ""


def tidy(cell: object) -> str:
    """A cell as text, with one spelling of each accent and single plain spaces.

    >>> tidy(" north   field "), tidy(3.0)
    ('north field', '3')
    """
    if isinstance(cell, float):
        return str(cell).removesuffix(".0")
    if isinstance(cell, int) and abs(cell) > sys.float_info.max:
        return "inf" if cell > 0 else "-inf"
    text = cell.decode(errors="replace") if isinstance(cell, bytes) else str(cell)
    return " ".join(unicodedata.normalize("NFC", text).split())


def is_missing_number(text: str) -> bool:
    """Whether the text, among numbers, means an empty cell.

    >>> is_missing_number("#DIV/0!")
    True
    """
    return text.casefold() in MISSING_NUMBER or bool(_FORMULA_ERROR.fullmatch(text))


def missing_words(texts: Iterable[str]) -> set[str]:
    """Those of a column's distinct ``texts`` that mean an empty cell.

    >>> missing_words(["NA", "EU", "?"])
    {'?'}
    """
    texts = set(texts)
    signs = {"-", "--"} if "+" in texts else set()
    missing = set(filter(is_missing_number, texts)) - _ANSWERS - signs
    return {word for word in missing if not _is_one_of_the_codes(word, texts - missing)}


def _is_one_of_the_codes(word: str, others: set[str]) -> bool:
    """NA is North America or Namibia beside EU or DE, and NAN an airport beside LAX."""
    if word.upper() == "NA" and any(other.casefold() in _REGIONS for other in others):
        return True
    if word not in ("NA", "na", "NAN", "NAT") or others & _CAPITAL_ANSWERS:
        return False
    sizes = (2, 3, 4) if word == "NA" else (len(word),)
    codes = [other for other in others if other.isalpha() and len(other) in sizes]
    return 2 * sum(map(str.isupper if word.isupper() else str.islower, codes)) > len(others)


def duration(text: str) -> float | None:
    """The seconds in ``36:10``, ``1:02:03`` or ``2 days 01:00:00``.

    >>> duration("1:02:03")
    3723.0
    """
    if not (parts := _DURATION.fullmatch(text)):
        return None
    days, hours, minutes, seconds = (float(part or 0) for part in parts.groups())
    return ((24 * days + hours) * 60 + minutes) * 60 + seconds


def quantity(text: str, decimal: str) -> Quantity | None:
    """The number in a ``text`` like ``-1,234.5``, ``(12)``, ``$3`` or ``4 kg``, or else None.

    ``decimal`` is the decimal mark.

    >>> quantity("1.200,5 kg", ",")
    Quantity(value=1200.5, unit='kg')
    """
    if decimal == "." and _PLAIN.fullmatch(text):
        return Quantity(float(text))
    if (named := _NAMED_NUMBERS.get(text.lower())) is not None:
        return Quantity(named)
    if text.startswith("(") and text.endswith(")"):
        text = "-" + text[1:-1]
    parts = _QUANTITY.fullmatch(text.replace("．", "."))
    if not parts or not _DIGITS[decimal].fullmatch(parts["digits"]):
        return None
    sign = "".join(parts[each] or "" for each in ("sign", "late_sign", "end_sign"))
    if len(sign) > 1:
        return None
    size = float(parts["digits"].translate(_TO_PYTHON[decimal]))
    return Quantity(size if sign in "+" else -size, parts["currency"] + (parts["unit"] or ""))


def is_number(text: str) -> bool:
    """Whether the text is a number under either decimal mark.

    >>> is_number("1,5 kg"), is_number("1-5")
    (True, False)
    """
    return any(quantity(text, decimal) for decimal in ".,")


def decimal_mark(texts: Iterable[str]) -> str | None:
    """The mark with which more of the texts are numbers; None if they do not tell (``1,234``).

    >>> decimal_mark(["1,234", "2,5"])
    ','
    """
    marked = [text for text in texts if "." in text or "," in text]
    points, commas = (sum(bool(quantity(text, mark)) for text in marked) for mark in ".,")
    return None if points == commas else "." if points > commas else ","

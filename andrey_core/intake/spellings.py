"""How people write numbers, dates and "missing" in a cell."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

MISSING = frozenset({"", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NaT", "NULL", "null"})
# Among words these may be answers ("none" or "mild"; "+" or "-"), but among numbers they are not.
MISSING_NUMBER = {each.casefold() for each in MISSING} | {
    *("?", ".", "..", "*", "-", "--", "–", "—", "\\n", "n.a.", "missing", "none", "nil"),
}
_ANSWERS = {"none", "None", "NONE", "nil", "Nil", "NIL", "Na"}
TRUTH_VALUES = {"true": 1.0, "false": 0.0}
_NAMED_NUMBERS = TRUTH_VALUES | {
    sign + word: float(sign + word) for sign in ("", "+", "-") for word in ("inf", "infinity")
}


def _digits(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"(?:[1-9]\d{{0,2}}(?:[{thousands} '’]\d{{3}})+|\d+)"
    return re.compile(rf"(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?")


_DIGITS = {".": _digits(".", ","), ",": _digits(",", ".")}
_TO_PYTHON = {".": str.maketrans("", "", ", '’"), ",": str.maketrans(",", ".", ". '’")}
_PLAIN = re.compile(r"-?\d+(?:\.\d+)?")
_QUANTITY = re.compile(
    r"(?P<sign>[-+−]?)(?P<currency>[$€£¥]?) ?(?P<late_sign>-?)"
    r"(?P<digits>[.,]?\d(?:[\d.,'’]| (?=\d))*(?:[eE][-+]?\d+)?)"
    r"(?:(?P<end_sign>-)| ?(?P<unit>[%‰°$€£¥]?(?:[^\W\d]|/){0,8}))"
)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = "|".join(
    [
        r"\d{4}[-/.]\d\d?[-/.]\d\d?",
        r"\d\d?[-/.]\d\d?[-/.]\d\d(?:\d\d)?",
        r"(?:19|20)\d\d[-/](?:0\d|1[012])",
        rf"(?:\d\d?[-. ]*)?{_MONTH}[-, ]+\d\d(?:\d\d)?",
        rf"{_MONTH} \d\d?,? \d{{4}}",
    ]
)
_TIME = r"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m)?(?: ?(?:z|utc|[-+]\d\d:?\d\d))?"
_DATE = re.compile(rf"(?:{_DAY})(?:(?:t|,? ){_TIME})?|{_TIME}", re.IGNORECASE)


class Quantity(NamedTuple):
    value: float
    unit: str = ""


def tidy(cell: object) -> str:
    """A cell as text, with one spelling of each accent and single plain spaces."""
    if isinstance(cell, float):
        return str(cell).removesuffix(".0")
    text = cell.decode(errors="replace") if isinstance(cell, bytes) else str(cell)
    return " ".join(unicodedata.normalize("NFC", text).split())


def is_missing_number(text: str) -> bool:
    return text.casefold() in MISSING_NUMBER


def missing_words(texts: Iterable[str]) -> set[str]:
    """Those of a text column's values that mean an empty cell."""
    texts = set(texts)
    signs = {"-", "--"} if "+" in texts else set()
    return set(filter(is_missing_number, texts)) - _ANSWERS - signs


def is_date(text: str) -> bool:
    return bool(_DATE.fullmatch(text))


def quantity(text: str, decimal: str) -> Quantity | None:
    """Reads ``-1,234.5``, ``(12)``, ``$3`` or ``4 kg``, with ``decimal`` as the decimal mark."""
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
    return any(quantity(text, decimal) for decimal in ".,")


def decimal_mark(texts: Iterable[str]) -> str | None:
    """The mark with which more of the texts are numbers; None if they do not tell (``1,234``)."""
    marked = [text for text in texts if "." in text or "," in text]
    points, commas = (sum(bool(quantity(text, mark)) for text in marked) for mark in ".,")
    return None if points == commas else "." if points > commas else ","

"""Users' text made safe to show, and numbers in words."""

import math
import re
import reprlib
import unicodedata
from collections.abc import Iterable

MOST_CHARACTERS = 100
MOST_LISTED = 8
# Characters that move the cursor, reorder or hide text, or that UTF-8 or XML cannot hold.
UNSHOWABLE = {"Cc", "Cf", "Cn", "Cs", "Zl", "Zp"}
JOINERS = "\u200c\u200d"  # part of the spelling of Persian words and of emoji


def safe(text: object) -> str:
    r"""Any ``text`` as one line that shows as itself: control characters are spelt out.

    >>> print(safe("two" + chr(10) + "lines"))
    two\nlines
    """
    line = str(text)
    if line.isprintable():
        return line
    return "".join(
        ascii(character)[1:-1]
        if unicodedata.category(character) in UNSHOWABLE and character not in JOINERS
        else character
        for character in line
    )


def counted(number: int, noun: str) -> str:
    """A ``number`` with its ``noun``, in the plural if need be.

    >>> counted(1, "row"), counted(2500, "row")
    ('1 row', '2,500 rows')
    """
    return f"{number:,} {noun}{'s' * (number != 1)}"


def listed(phrases: Iterable[str], most: int = MOST_LISTED) -> str:
    """The ``phrases`` as one. If two or more follow the first ``most``, those are only counted.

    >>> listed(map(repr, ["age", "sex", 3])), listed("abcdefghijkl")
    ("'age', 'sex' and 3", 'a, b, c, d, e, f, g, h and 4 more')
    """
    shown = list(phrases)
    if len(shown) > most + 1:
        shown[most:] = [f"{len(shown) - most:,} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]])) or "nothing"


def quoted(value: str | None) -> str:
    """A ``value`` of a column as a sentence shows it: words in quotes, and numbers bare.

    >>> quoted("yes"), quoted("1")
    ("'yes'", '1')
    """
    return str(value) if re.fullmatch(r"-?\d+(\.\d+)?", str(value)) else repr(value)


def p_value_text(p_value: float) -> str:
    """A ``p_value`` as it stands in a sentence.

    >>> p_value_text(0.01234), p_value_text(0.0)
    ('p = 0.012', 'p < 1e-300')
    """
    return f"p = {p_value:.2g}" if p_value > 1e-300 else "p < 1e-300"


def briefly(value: object) -> str:
    """A ``value`` as Python writes it, cut to a length that fits a message.

    >>> briefly("yes"), briefly(10**5000)
    ("'yes'", 'a number of about 5,000 digits')
    """
    if isinstance(value, int) and abs(value) >= 10**MOST_CHARACTERS:
        return f"a number of about {math.log10(abs(value)):,.0f} digits"
    brief = reprlib.Repr()
    brief.maxstring = brief.maxother = brief.maxlong = MOST_CHARACTERS
    return brief.repr(value)

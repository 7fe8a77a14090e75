"""What a user can state about a file, for when a guess is wrong."""

from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any

import attrs

from andrey_core.column import Label
from andrey_core.errors import ConfigError, ConfigTypeError, nearest
from andrey_core.parameters import choice, integer, text
from andrey_readers.parsing.spellings import tidy

DECLARED_KINDS = ("number", "category", "identifier", "date", "day-first", "month-first")
SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}
MOST_HEADER_ROW = 100_000


def _separator(value: object) -> str | None:
    if value is None:
        return None
    mark = SEPARATOR_NAMES.get(value, value) if isinstance(value, str) else ""
    if len(mark) != 1 or not mark.isascii() or mark in '"\r\n\0':
        raise ConfigError(
            f"A separator is one plain character, 'tab' or 'space'; got {value!r}.", ("separator",)
        )
    return mark


def _words(value: Any) -> tuple[str, ...]:
    words = value if isinstance(value, list | tuple | set) else [value]
    if not all(isinstance(word, str | Real) for word in words):
        raise ConfigTypeError(f"Give a list of words or numbers; got {value!r}.", ("empty",))
    return tuple(sorted(map(tidy, words)))


def _kinds(value: Any) -> dict[Label, str]:
    if not isinstance(value, Mapping):
        raise ConfigTypeError(
            f"Give a table of columns and their kinds; got {value!r}.", ("kinds",)
        )
    for kind in value.values():
        if kind not in DECLARED_KINDS:
            raise ConfigError(
                f"There is no kind of column {kind!r}.{nearest(kind, DECLARED_KINDS)} "
                f"The kinds are {', '.join(DECLARED_KINDS)}.",
                ("kinds",),
            )
    return dict(value)


def _field(default: Any, doc: str, accepts: str, convert: Callable[[Any], Any]) -> Any:
    metadata = {"doc": doc, "accepts": accepts}
    return attrs.field(default=default, converter=convert, metadata=metadata, hash=False)


@attrs.frozen(kw_only=True)
class Overrides:
    """Whatever is left at None is worked out from the file."""

    sheet: str | None = text(None, "The sheet of an Excel file, where several hold a table.")
    separator: str | None = _field(
        None, "What stands between the cells of a text file.", "a character, or None", _separator
    )
    decimal: str | None = choice(None, "The decimal mark.", among=(".", ","))
    header: int | None = integer(
        None, "The row that holds the names, from 1; 0 if there is none.", most=MOST_HEADER_ROW
    )
    empty: tuple[str, ...] = _field(
        (), "More words or numbers that mean an empty cell.", "a list of words", _words
    )
    kinds: dict[Label, str] = _field(
        {}, "What some columns hold.", f"for each column one of {', '.join(DECLARED_KINDS)}", _kinds
    )

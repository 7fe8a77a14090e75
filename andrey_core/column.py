"""What a table knows of one of its columns, and how a column is found by name."""

from collections.abc import Sequence
from unicodedata import normalize

import attrs

from andrey_core.errors import ConfigError, nearest

Label = str | int
MOST_COLUMNS_OFFERED = 30


@attrs.frozen
class Column:
    """One column of a ``Table``.

    Args:
        label: Its name, or its number if the table has no header.
        kind: ``number``, ``category``, ``date``, ``identifier`` or ``free text``. A date's values
            are seconds since 1970 (UTC). Only numbers and categories can be causes or effects.
        levels: A category's words. Its values are indices into these.
        ordered: Whether the levels run from least to most.
        doubt: For dates that cannot serve as time, a sentence that says why, and what to do.

    >>> Column("dose", "category", ("low", "high"), ordered=True).levels[1]
    'high'
    """

    label: Label
    kind: str = "number"
    levels: tuple[str, ...] = ()
    ordered: bool = False
    doubt: str = ""


def folded(name: object) -> str:
    """A name without letter case, extra spaces, or the two ways to store an accent.

    >>> folded(" Soil  Type")
    'soil type'
    """
    return " ".join(normalize("NFC", str(name)).casefold().split())


class ColumnFinder:
    """Finds a column among ``labels`` by its name, by that name in another case, or by its index.

    Calling it with a column and the name of the argument that held it gives the index, or raises
    a ``ConfigError`` that offers the nearest name.

    >>> ColumnFinder(["rain", "crop"])("Crop", "outcome")
    1
    """

    def __init__(self, labels: Sequence[Label]) -> None:
        self.labels = labels
        self._exact = {label: index for index, label in enumerate(labels)}

    def __call__(self, column: Label, key: str) -> int:
        if (index := self.get(column)) is not None:
            return index
        shown = ", ".join(map(str, self.labels[:MOST_COLUMNS_OFFERED]))
        shown += ", ..." * (len(self.labels) > MOST_COLUMNS_OFFERED)
        raise ConfigError(
            f"The table has no column {column!r}.{self.hint(column)} It has: {shown}.", (key,)
        )

    def get(self, column: Label) -> int | None:
        """The index of ``column``, or None."""
        if column in self._exact:
            return self._exact[column]
        if isinstance(column, int):
            return column if 0 <= column < len(self.labels) else None
        alike = self._alike(column)
        return self._exact[alike[0]] if len(alike) == 1 else None

    def hint(self, column: Label) -> str:
        """A sentence, with a leading space, on what a ``column`` that was not found may mean."""
        if isinstance(column, int):
            return f" The columns are numbered 0 to {len(self.labels) - 1}."
        alike = self._alike(column)
        return f" It could mean any of {alike}." if alike else nearest(column, self.labels)

    def _alike(self, column: Label) -> list[Label]:
        return [label for label in self.labels if folded(label) == folded(column)]

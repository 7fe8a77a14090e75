"""The cause as levels or as a number, and the outcome as a number or as yes-or-no."""

import attrs
import numpy as np

from andrey_core.column import Column, folded
from andrey_core.display import listed
from andrey_core.effects import Query
from andrey_core.errors import ConfigError, DataError, nearest
from andrey_core.numerics import Floats
from andrey_core.numerics.ranks import count_distinct
from andrey_core.table import Table

# Each level costs a model and a sentence.
MOST_CAUSE_LEVELS = 30
# Values that name an absence, and so are what a reader expects the others to be compared with.
ABSENCES = frozenset(
    "no n false none never off absent negative control placebo untreated baseline reference".split()  # noqa: SIM905
)


def unfit(table: Table, at: int) -> str | None:
    """Why the column ``at`` of ``table`` can be no cause, outcome or covariate; None if it can.

    >>> unfit(Table.from_data({"site": [4, 4, 4]}), 0)
    'it does not vary'
    """
    if (kind := table.columns[at].kind) not in ("number", "category"):
        return f"it holds {'free text' if kind == 'free text' else kind + 's'}"
    return "it does not vary" if count_distinct(table.values[:, at]) < 2 else None


@attrs.frozen(eq=False)
class Coding:
    """The ``cause`` and ``outcome`` of every row as a ``Study`` has them, with NaN where empty.

    >>> table = Table.from_data({"arm": ["drug", "placebo"], "state": ["well", "ill"]})
    >>> coding = Coding.of(table, Query(cause=0, outcome=1))
    >>> coding.levels, coding.cause.tolist(), coding.event
    (('placebo', 'drug'), [1.0, 0.0], 'well')
    """

    cause: Floats
    levels: tuple[str, ...]
    outcome: Floats
    event: str | None

    @classmethod
    def of(cls, table: Table, query: Query) -> "Coding":
        """Codes the two columns of ``table`` that ``query`` names, or says why they cannot be."""
        for at in query.cause, query.outcome, *(query.adjust_for or ()):
            if reason := unfit(table, at):
                raise DataError(
                    f"The column {table.labels[at]!r} can take no part in an effect: {reason}. "
                    "Choose a column of numbers or of a few words."
                )
        return cls(*_cause(table, query), *_outcome(table, query))


def _cause(table: Table, query: Query) -> tuple[Floats, tuple[str, ...]]:
    column, cells = table.columns[query.cause], table.values[:, query.cause]
    count = count_distinct(cells)
    if column.kind == "number" and count > 2 and query.baseline is None:
        return cells, ()
    if count > MOST_CAUSE_LEVELS:
        remedy = "Give no baseline, to get a slope" if column.kind == "number" else "Merge some"
        raise DataError(
            f"The cause {column.label!r} has {count:,} values, and at most {MOST_CAUSE_LEVELS} "
            f"can be compared with a baseline. {remedy}."
        )
    named = _named_values(column, cells)
    if query.baseline is not None:
        baseline = _find(column, named, query.baseline, "baseline")
    elif query.cause == table.design.condition and table.design.control in named:
        baseline = table.design.control
    else:
        baseline = _usual_baseline(column, named, cells)
    order = [baseline, *(value for value in named if value != baseline)]
    codes = np.select([cells == value for value in order], np.arange(count) * 1.0, np.nan)
    return codes, tuple(named[value] for value in order)


def _outcome(table: Table, query: Query) -> tuple[Floats, str | None]:
    column, cells = table.columns[query.outcome], table.values[:, query.outcome]
    count = count_distinct(cells)
    if column.kind == "number" and count > 2 and query.event is None:
        return cells, None
    named = _named_values(column, cells)
    if query.event is not None:
        event = _find(column, named, query.event, "event")
    elif count == 2:
        (event,) = named.keys() - {_usual_baseline(column, named, cells)}
    else:
        raise ConfigError(
            f"The outcome {column.label!r} has the values {listed(map(repr, named.values()))}. "
            "Name the one whose chance you want with event= (--event), or recode them as numbers."
        )
    return np.where(np.isnan(cells), np.nan, cells == event), named[event]


def _named_values(column: Column, cells: Floats) -> dict[float, str]:
    values = np.unique(cells[~np.isnan(cells)]).tolist()
    if column.kind == "category":
        return {value: column.levels[int(value)] for value in values}
    return {value: _written(value) for value in values}


def _written(number: float) -> str:
    return str(float(number)).removesuffix(".0")


def _usual_baseline(column: Column, named: dict[float, str], cells: Floats) -> float:
    if absent := [value for value, name in named.items() if folded(name) in ABSENCES]:
        return absent[0]
    if column.ordered or len(named) == 2:
        return min(named)
    return max(named, key=lambda value: np.count_nonzero(cells == value))


def _find(column: Column, named: dict[float, str], given: str | float, key: str) -> float:
    text = given if isinstance(given, str) else _written(given)
    # A table reads true and false as 1 and 0.
    number = {"true": "1", "false": "0"}.get(folded(text), text.removesuffix(".0"))
    exact = [value for value, name in named.items() if name == text]
    alike = [value for value, name in named.items() if folded(name) in (folded(text), number)]
    if exact or len(alike) == 1:
        return (exact or alike)[0]
    raise ConfigError(
        f"The column {column.label!r} has no value {text!r}.{nearest(text, named.values())} "
        f"It has {listed(map(repr, named.values()))}.",
        (key,),
    )

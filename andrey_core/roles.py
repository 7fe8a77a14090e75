"""The roles that a user gives to columns by name, and the table's design that follows."""

from __future__ import annotations

from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any

import attrs
import numpy as np

from andrey_core.column import Column, ColumnFinder, Label, folded
from andrey_core.design import Design
from andrey_core.errors import ConfigError, ConfigTypeError, DataError, nearest
from andrey_core.intake import with_index
from andrey_core.numerics import Floats
from andrey_core.table import Table

# More values than this are a measurement, and no list of experiments.
MOST_CONDITIONS = 1000
MOST_VALUES_OFFERED = 30


def _label(value: Any, key: str, accepts: str = "a column's name or index") -> Label:
    if isinstance(value, bool | np.bool_) or not isinstance(value, str | Integral):
        raise ConfigTypeError(f"Give {accepts}; got {value!r}.", (key,))
    return str(value) if isinstance(value, str) else int(value)


def _time(value: Any) -> Label | None:
    if isinstance(value, bool | None):
        return value
    return _label(value, "time", "a column, true for rows in order, or false for independent rows")


def _unit(value: Any) -> Label | None:
    if value is None or value is False:
        return value
    return _label(value, "unit", "a column, or false for rows that are not grouped")


def _condition(value: Any) -> Label | None:
    return None if value is None else _label(value, "condition")


def _level(value: Any, key: str = "control") -> str | None:
    """A value of the condition, as text. Truth values are read as the numbers 0 and 1."""
    if isinstance(value, str | None):
        return value
    if not isinstance(value, Real | np.bool_):
        raise ConfigTypeError(f"Give a value of the condition; got {value!r}.", (key,))
    return str(value if isinstance(value, int) and value > 1 else float(value)).removesuffix(".0")


def _targets(value: Any) -> dict[str, tuple[Label, ...]] | None:
    if value is None:
        return None
    if not isinstance(value, Mapping):
        message = f"Give a list of columns for each condition, by its name; got {value!r}."
        raise ConfigTypeError(message, ("targets",))
    return {
        str(_level(level, "targets")): tuple(
            _label(each, "targets")
            for each in (columns if isinstance(columns, list | tuple | set) else [columns])
        )
        for level, columns in value.items()
    }


@attrs.frozen(kw_only=True, eq=False)
class Roles:
    """What a user says of how the rows came about. Columns are given by name or index.

    Args:
        time: A column; True for rows in order; False for independent rows. None: the table decides.
        unit: The column that tells people, sites or runs apart; False if there are none.
        condition: The column that names each row's experiment.
        control: Its baseline value.
        targets: Where known, the columns that each condition acts on.

    >>> data = {"arm": ["drug", "none", "drug"], "dose": [2, 0, 3], "pain": [1, 5, 2]}
    >>> design = Roles(condition="arm", control="none", targets={"drug": "dose"}).table(data).design
    >>> design.condition, design.control, design.targets
    (0, 1, {0: (1,)})
    """

    time: Label | None = attrs.field(default=None, converter=_time)
    unit: Label | None = attrs.field(default=None, converter=_unit)
    condition: Label | None = attrs.field(default=None, converter=_condition)
    control: str | None = attrs.field(default=None, converter=_level)
    targets: dict[str, tuple[Label, ...]] | None = attrs.field(default=None, converter=_targets)

    def __attrs_post_init__(self) -> None:
        for key in ("control", "targets"):
            if self.condition is None and getattr(self, key) not in (None, {}):
                raise ConfigError("This needs 'condition', the column of experiments.", (key,))

    @classmethod
    def saved_in(cls, config: Mapping[str, Any]) -> Roles:
        """The roles among the keys of a result's ``config``."""
        return cls(**{key: config.get(key) for key in attrs.fields_dict(cls)})

    @classmethod
    def of(cls, table: Table) -> Roles:
        """The design of a ``table``, by name."""
        design, labels = table.design, table.labels

        def named(role: int | None) -> Label | None:
            return role if isinstance(role, bool | None) else labels[role]

        levels = () if design.condition is None else table.columns[design.condition].levels
        targets = {levels[at]: [labels[each] for each in hit] for at, hit in design.targets.items()}
        return cls(
            time=named(design.time),
            unit=named(design.unit),
            condition=named(design.condition),
            control=None if design.control is None else levels[design.control],
            targets=targets or None,
        )

    @property
    def given(self) -> dict[str, Any]:
        """The roles that are not None, by their keys."""
        stated = attrs.asdict(self, recurse=False)
        return {key: value for key, value in stated.items() if value is not None}

    @property
    def columns(self) -> dict[str, Label]:
        """For each of time, unit and condition that is a column, that column."""
        stated = {"time": self.time, "unit": self.unit, "condition": self.condition}
        return {key: each for key, each in stated.items() if not isinstance(each, bool | None)}

    def with_index(self, data: Any, dated: bool) -> Any:
        """The ``data`` with their index as columns, if a role needs it or ``dated`` allows it."""
        needed = self.columns or (dated and self.time is not False)
        return with_index(data, self.columns.values()) if needed else data

    def table(self, data: Any, dated: bool = False) -> Table:
        """The checked table of ``data``, with these roles as its design.

        ``dated`` says that the method takes time, so that an index of dates becomes a column.
        """
        table = Table.from_data(self.with_index(data, dated))
        if not self.given:
            return table
        index_of = ColumnFinder(table.labels)
        places = {key: index_of(column, key) for key, column in self.columns.items()}
        if len(set(places.values())) < len(places):
            raise ConfigError(f"Give {' and '.join(places)} a column each; got {self.columns}.")
        if "time" in places:
            _require_times(table.columns[places["time"]])
        roles: dict[str, Any] = {"time": self.time, "unit": self.unit} | places
        if "condition" in places:
            table = _with_category(table, places["condition"])
            column = table.columns[places["condition"]]
            if self.control is not None:
                roles["control"] = _code(column, self.control, "control")
            roles["targets"] = {
                _code(column, level, "targets"): [index_of(each, "targets") for each in hit]
                for level, hit in (self.targets or {}).items()
            }
        design = Design(**roles)
        for hit in design.targets.values():
            for at in set(hit).intersection(design.role_columns):
                message = f"{table.labels[at]!r} has a role of its own, and cannot be a target."
                raise ConfigError(message, ("targets",))
        return attrs.evolve(table, design=design)

    def table_of(self, data: Any, labels: tuple[Label, ...], parser: Any = None) -> Table:
        """The same with just a graph's ``labels``, from among the columns and index of ``data``.

        ``parser`` is as for ``Table.from_data``.
        """
        table = Table.from_data(with_index(data, labels), parser=parser)
        if missing := [label for label in labels if label not in table.labels]:
            raise DataError(
                f"The graph has the column {missing[0]!r}, but the data have not. Give the table "
                "in which it was found, or one with the same columns."
            )
        table = self.table(table)
        places = list(map(table.labels.index, labels))
        return table if table.labels == labels else table.take_columns(places)


def _require_times(column: Column) -> None:
    if column.doubt:
        raise DataError(column.doubt)
    if column.kind not in ("number", "date") and not column.ordered:
        example = f", such as {column.levels[0]!r}" if column.levels else ""
        raise DataError(
            f"The column {column.label!r} cannot serve as time: it holds text{example}. Give dates "
            "or numbers, or put the rows in order and give time=True (--time true)."
        )


def _with_category(table: Table, index: int) -> Table:
    """Conditions that were written as numbers become the levels of a category."""
    column, cells = table.columns[index], table.values[:, index]
    distinct = np.unique(cells[~np.isnan(cells)])
    most = min(MOST_CONDITIONS, max(len(cells) // 2, 2))
    if column.kind not in ("category", "number") or not 1 < len(distinct) <= most:
        held = f"{len(distinct):,} different values" if len(distinct) > 1 else "only one value"
        raise DataError(
            f"The column {column.label!r} cannot name the conditions: it is of the kind "
            f"{column.kind}, with {held}. Give a column of a few words or numbers that repeat."
        )
    if column.kind == "category":
        return table
    values: Floats = table.values.copy()
    values[:, index] = np.where(np.isnan(cells), np.nan, np.searchsorted(distinct, cells))
    levels = tuple(str(_level(each)) for each in distinct.tolist())
    columns = list(table.columns)
    columns[index] = Column(column.label, "category", levels)
    return attrs.evolve(table, values=values, columns=tuple(columns))


def _code(column: Column, level: str, key: str) -> int:
    if level in column.levels:
        return column.levels.index(level)
    # The table's own reading of such cells: True is 1, and 0.0 is 0.
    spelling = {"true": "1", "false": "0"}.get(folded(level), level.removesuffix(".0"))
    spellings = folded(level), folded(spelling)
    alike = [code for code, each in enumerate(column.levels) if folded(each) in spellings]
    if len(alike) == 1:
        return alike[0]
    shown = ", ".join(column.levels[:MOST_VALUES_OFFERED]) + ", ..." * (
        len(column.levels) > MOST_VALUES_OFFERED
    )
    raise ConfigError(
        f"The column {column.label!r} has no value {level!r}.{nearest(level, column.levels)} "
        f"It has: {shown}.",
        (key,),
    )

"""How a table's rows came about: in time, in units, under conditions."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

import attrs


def as_indices(indices: Iterable[int]) -> tuple[int, ...]:
    """Plain integers, whatever array they came in.

    >>> as_indices(range(2))
    (0, 1)
    """
    return tuple(map(int, indices))


def as_floats(values: Iterable[float]) -> tuple[float, ...]:
    """Plain floats, whatever array they came in.

    >>> as_floats(range(2))
    (0.0, 1.0)
    """
    return tuple(map(float, values))


def _role(value: int | None) -> int | None:
    return value if isinstance(value, bool | None) else int(value)


def _targets(targets: Mapping[int, Iterable[int]]) -> dict[int, tuple[int, ...]]:
    return {int(level): as_indices(columns) for level, columns in dict(targets).items()}


@attrs.frozen
class Design:
    """The roles of a table's columns, by index. ``Table.design`` is the one that was declared.

    Since ``0 == False``, read ``time_column`` and ``unit_column``, and compare with ``is``.

    Args:
        time: A column; True for rows in order; False for independent rows; None if unsaid.
        unit: The column that tells people, sites or runs apart; False for none; None if unsaid.
        condition: The category that names each row's experiment.
        control: The code of its baseline level.
        targets: For a level's code, the columns that it is known to act on.
        repeating: Columns whose values together tell units apart, where no column names them.
            Only a fit sets this, and they stay in the graph.
        max_lag: The largest lag that a fit considered.
        drift: How many slow terms it needed for the drift of a series.
        periods: The periods of the cycles that it found, in steps.
        seasons: The periods of the calendar's seasons that it found, in seconds.

    >>> design = Design(time=0, unit=False)
    >>> design.time_column, design.unit_column, design.roles
    (0, None, ('time',))
    """

    time: int | None = attrs.field(default=None, converter=_role, eq=repr)
    unit: int | None = attrs.field(default=None, converter=_role, eq=repr)
    condition: int | None = attrs.field(default=None, converter=_role)
    control: int | None = attrs.field(default=None, converter=_role)
    targets: dict[int, tuple[int, ...]] = attrs.field(factory=dict, converter=_targets, hash=False)
    repeating: tuple[int, ...] = attrs.field(default=(), converter=as_indices)
    max_lag: int = attrs.field(default=0, converter=int)
    drift: int = attrs.field(default=0, converter=int)
    periods: tuple[float, ...] = attrs.field(default=(), converter=as_floats)
    seasons: tuple[float, ...] = attrs.field(default=(), converter=as_floats)

    @property
    def time_column(self) -> int | None:
        """The index of the column of times, if there is one."""
        return None if isinstance(self.time, bool) else self.time

    @property
    def unit_column(self) -> int | None:
        """The index of the column of units, if there is one."""
        return None if isinstance(self.unit, bool) else self.unit

    @property
    def is_series(self) -> bool:
        """Whether the rows are in time, by a column or by their order."""
        return "time" in self.roles

    @property
    def role_columns(self) -> tuple[int, ...]:
        """The columns of time, unit and condition, which are never effects."""
        columns = self.time_column, self.unit_column, self.condition
        return tuple(column for column in columns if column is not None)

    @property
    def roles(self) -> tuple[str, ...]:
        """Those of ``time``, ``unit`` and ``condition`` that the rows have."""
        stated = {"time": self.time, "unit": self.unit, "condition": self.condition}
        return tuple(role for role, each in stated.items() if not (each is None or each is False))

    def take(self, columns: Sequence[int]) -> Design:
        """The design among ``columns``. A role whose column is not among them becomes None."""
        place = {int(column): at for at, column in enumerate(columns)}

        def moved(role: int | None) -> int | None:
            return role if isinstance(role, bool | None) else place.get(role)

        def kept(group: Iterable[int]) -> list[int]:
            return [place[column] for column in group if column in place]

        condition = moved(self.condition)
        targets = {level: kept(group) for level, group in self.targets.items()}
        return attrs.evolve(
            self,
            time=moved(self.time),
            unit=moved(self.unit),
            condition=condition,
            control=None if condition is None else self.control,
            targets={} if condition is None else targets,
            repeating=kept(self.repeating),
        )

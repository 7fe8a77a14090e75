"""An effect's size, with what it rests on. Every field is a plain value, so it can be saved."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

import attrs

from andrey_core.column import Label

_text = attrs.validators.optional(attrs.validators.instance_of(str))
_label = attrs.validators.instance_of((str, int))


def _number(value: float | None) -> float | None:
    return None if value is None else float(value)


def _several(kind: Any) -> Any:
    """A field for a tuple of ``kind``. A saved file gives each value as a mapping of its fields."""

    def convert(items: Iterable[Any]) -> tuple[Any, ...]:
        return tuple(kind(**each) if isinstance(each, Mapping) else each for each in items)

    check = attrs.validators.deep_iterable(attrs.validators.instance_of(kind))
    return attrs.field(default=(), converter=convert, validator=check)


@attrs.frozen(kw_only=True)
class Contrast:
    """The change in the mean outcome from the baseline to ``level``; for a number, for each unit.

    ``low`` and ``high`` are its 95% interval. Where an ``obstacle`` says why there is no number,
    all three are None. ``robustness`` is the share of what is unexplained, in both the cause and
    the outcome, that an unseen confounder must explain to bring the estimate to 0;
    ``interval_robustness`` brings the interval to 0.

    >>> Contrast(level="yes", estimate=3.4, low=2.5, high=4.3).high
    4.3
    """

    level: str | None = attrs.field(default=None, validator=_text)
    estimate: float | None = attrs.field(default=None, converter=_number)
    low: float | None = attrs.field(default=None, converter=_number)
    high: float | None = attrs.field(default=None, converter=_number)
    robustness: float | None = attrs.field(default=None, converter=_number)
    interval_robustness: float | None = attrs.field(default=None, converter=_number)
    obstacle: str | None = attrs.field(default=None, validator=_text)


@attrs.frozen
class Point:
    """The ``mean`` outcome if the cause were set to ``at`` in every row.

    ``low`` and ``high`` are its 95% interval.

    >>> Point(at=10, mean=2.0, low=1.5, high=2.5).mean
    2.0
    """

    at: float = attrs.field(converter=float)
    mean: float = attrs.field(converter=float)
    low: float = attrs.field(converter=float)
    high: float = attrs.field(converter=float)


@attrs.frozen
class LeftOut:
    """A ``column`` that was not adjusted for, and the ``reason``.

    >>> LeftOut("dose", "between the cause and the outcome").column
    'dose'
    """

    column: Label = attrs.field(validator=_label)
    reason: str = attrs.field(converter=str)


@attrs.frozen(kw_only=True)
class Answer:
    """The ``contrasts`` if the undecided edges point so that one must adjust for ``adjusted_for``.

    >>> Answer(adjusted_for=["age"], contrasts=[Contrast(estimate=1)]).adjusted_for
    ('age',)
    """

    adjusted_for: tuple[Label, ...] = _several(Label)
    contrasts: tuple[Contrast, ...] = _several(Contrast)


@attrs.frozen(kw_only=True)
class EffectFields:
    """All that an ``Effect`` holds; that class describes each field.

    >>> EffectFields(cause="rain", outcome="yield", adjusted_for=["soil"]).adjusted_for
    ('soil',)
    """

    cause: Label = attrs.field(validator=_label)
    outcome: Label = attrs.field(validator=_label)
    baseline: str | None = attrs.field(default=None, validator=_text)
    event: str | None = attrs.field(default=None, validator=_text)
    lag: int | None = attrs.field(default=None, converter=attrs.converters.optional(int))
    contrasts: tuple[Contrast, ...] = _several(Contrast)
    curve: tuple[Point, ...] = _several(Point)
    bent: bool = attrs.field(default=False, converter=bool)
    step: float = attrs.field(default=1.0, converter=float, validator=attrs.validators.gt(0.0))
    slight: float = attrs.field(default=0.0, converter=float)
    rows: int = attrs.field(default=0, converter=int)
    adjusted_for: tuple[Label, ...] = _several(Label)
    left_out: tuple[LeftOut, ...] = _several(LeftOut)
    answers: tuple[Answer, ...] = _several(Answer)
    question: str | None = attrs.field(default=None, validator=_text)
    notes: tuple[str, ...] = _several(str)
    config: dict[str, Any] = attrs.field(factory=dict, converter=dict)

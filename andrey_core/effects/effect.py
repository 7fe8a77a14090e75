"""An effect's size, with what it rests on. Every field is a plain value, so it can be saved."""

from __future__ import annotations

import html
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import attrs

from andrey_core.column import Label
from andrey_core.config import build
from andrey_core.defaults import DEFAULTS
from andrey_core.description import Description

if TYPE_CHECKING:
    import pandas as pd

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


@attrs.frozen(kw_only=True, repr=False)
class Effect:
    """How much ``outcome`` changes when ``cause`` is changed. Printing it gives sentences.

    Args:
        cause: The label of the column that is changed.
        outcome: That of the column that answers.
        baseline: The value of the cause that the others are compared with; None for a number.
        event: For a yes-or-no outcome, the value whose probability the sizes are changes of.
        lag: In a series, the steps from the cause to the outcome.
        contrasts: A ``Contrast`` for each level but the baseline, or one for the average slope.
        curve: For a cause that is a number, a ``Point`` at each of several values.
        bent: Whether that curve is clearly no straight line.
        step: The rise in such a cause that sentences speak of. The fields are for a rise of 1.
        slight: The size below which an effect is called slight.
        rows: How many were used.
        adjusted_for: The columns that were adjusted for.
        left_out: A ``LeftOut`` for each other column.
        answers: Where undecided edges change the answer, the likeliest ``Answer`` and the extremes.
        question: What would then settle it.
        notes: Sentences on the rows, the design and what is assumed.
        config: What was asked for, and with which components.

    >>> slope = Contrast(estimate=0.52, low=0.4, high=0.64)
    >>> Effect(cause="rain", outcome="yield", contrasts=[slope]).sentence
    "Each 1 more of 'rain' raises 'yield' by 0.52 on average (95% interval 0.40 to 0.64)."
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

    @property
    def _only(self) -> Contrast:
        return self.contrasts[0] if len(self.contrasts) == 1 else Contrast()

    @property
    def estimate(self) -> float | None:
        """The size; None where there is no one number, as for a cause with several contrasts."""
        return self._only.estimate

    @property
    def low(self) -> float | None:
        """The lower end of the 95% interval, which spans every answer that is still open."""
        return self._only.low

    @property
    def high(self) -> float | None:
        """The upper end of that interval."""
        return self._only.high

    @property
    def sentence(self) -> str:
        """The answer in the outcome's units, a sentence for each contrast, safe to print."""
        return " ".join(self.describe().headlines)

    @property
    def details(self) -> list[str]:
        """Sentences, safe to print, on what the answer rests on and how far to trust it."""
        return self.describe().details

    def describe(self, wording: Any = None) -> Description:
        """The effect in words. ``wording`` is a spec, in place of the built-in ``english``.

        >>> Effect(cause="a", outcome="b", rows=90, adjusted_for=["c"]).describe().details
        ["Adjusted for 'c', in 90 rows."]
        """
        return build("wording", wording or DEFAULTS["wording"]).word_effect(self)

    def to_frame(self) -> pd.DataFrame:
        """A DataFrame with a row for each contrast.

        >>> effect = Effect(cause="a", outcome="b", contrasts=[Contrast(estimate=2)])
        >>> effect.to_frame().estimate.tolist()
        [2.0]
        """
        import pandas as pd

        return pd.DataFrame(map(attrs.asdict, self.contrasts))

    def __repr__(self) -> str:
        words = self.describe()
        return "\n".join([*words.headlines, "", *words.details]).rstrip()

    def _repr_html_(self) -> str:
        # The class keeps a notebook from reading dollar signs in names as mathematics.
        lines = "".join(f"<li>{html.escape(line)}</li>" for line in self.details)
        return (
            '<div class="tex2jax_ignore mathjax_ignore">'
            f"<p><strong>{html.escape(self.sentence)}</strong></p><ul>{lines}</ul></div>"
        )

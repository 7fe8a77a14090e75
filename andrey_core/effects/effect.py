"""The answer to "how large is the effect?", in numbers and in words."""

from __future__ import annotations

import html
from typing import TYPE_CHECKING

import attrs

from andrey_core.effects.value import Contrast, EffectFields
from andrey_core.effects.words import details, headlines

if TYPE_CHECKING:
    import pandas as pd


@attrs.frozen(kw_only=True, repr=False)
class Effect(EffectFields):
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
        return " ".join(headlines(self))

    @property
    def details(self) -> list[str]:
        """Sentences, safe to print, on what the answer rests on and how far to trust it."""
        return details(self)

    def to_frame(self) -> pd.DataFrame:
        """A DataFrame with a row for each contrast.

        >>> effect = Effect(cause="a", outcome="b", contrasts=[Contrast(estimate=2)])
        >>> effect.to_frame().estimate.tolist()
        [2.0]
        """
        import pandas as pd

        return pd.DataFrame(map(attrs.asdict, self.contrasts))

    def __repr__(self) -> str:
        return "\n".join([*headlines(self), "", *self.details]).rstrip()

    def _repr_html_(self) -> str:
        # The class keeps a notebook from reading dollar signs in names as mathematics.
        lines = "".join(f"<li>{html.escape(line)}</li>" for line in self.details)
        return (
            '<div class="tex2jax_ignore mathjax_ignore">'
            f"<p><strong>{html.escape(self.sentence)}</strong></p><ul>{lines}</ul></div>"
        )

"""Two arrays and a prior-knowledge string in; an estimator's result out, as named attributes."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from andrey_core.errors import ConfigError, DataError
from andrey_core.knowledge import Constraints, Knowledge
from andrey_core.numerics import Floats
from andrey_core.pairs import LEAST_ROWS
from andrey_core.protocols import Estimator
from andrey_core.requirements import require_number_pair
from andrey_core.table import Column, Table

if TYPE_CHECKING:
    import pandas as pd

# In the order of a summary's columns.
NAMES = {"backward": "x2->x1", "forward": "x1->x2"}
WAYS = {name: way for way, name in NAMES.items()}
UNDETERMINED = "undetermined"
CONSTRAINTS = {
    None: Constraints.none(2),
    "x1->x2": Knowledge(required=((0, 1),)).resolve((0, 1)),
    "x2->x1": Knowledge(required=((1, 0),)).resolve((0, 1)),
}


class NotFittedError(AttributeError, ValueError):
    """A result was read before ``fit``."""


def _column(values: Any, name: str) -> Floats:
    column = np.asarray(values)
    if column.ndim != 1:
        raise DataError(f"{name} must be one-dimensional; got the shape {column.shape}.")
    if column.dtype == object:
        column = np.array(column.tolist())
    if column.dtype.kind not in "biuf":
        raise DataError(f"{name} must hold only numbers, with no text or empty cells.")
    if not (finite := np.isfinite(column)).all():
        raise DataError(f"{name} holds NaN or infinity, first at position {finite.argmin()}.")
    return column


class PairInput:
    """The checked data and knowledge."""

    def __init__(self, x1: Any, x2: Any, prior_knowledge: str | None = None) -> None:
        if not isinstance(prior_knowledge, str | None) or prior_knowledge not in CONSTRAINTS:
            raise ConfigError(
                f"{type(self).__name__} accepts None, 'x1->x2' or 'x2->x1' for prior_knowledge; "
                f"got {prior_knowledge!r}."
            )
        first, second = _column(x1, "x1"), _column(x2, "x2")
        if len(first) != len(second):
            raise DataError(f"x1 and x2 must have one length; got {len(first)} and {len(second)}.")
        self._table = Table(np.array([first, second], float).T, (Column("x1"), Column("x2")))
        require_number_pair(self._table, LEAST_ROWS, type(self).__name__)
        self.x1, self.x2 = self._table.values.T
        self.prior_knowledge = prior_knowledge
        self._outcome: dict[str, Any] | None = None

    @property
    def _found(self) -> dict[str, Any]:
        if self._outcome is None:
            raise NotFittedError(f"This {type(self).__name__} has no result yet. Call fit() first.")
        return self._outcome

    def __repr__(self) -> str:
        state = "not fitted" if self._outcome is None else "fitted"
        return f"<{type(self).__name__}: {len(self.x1):,} rows, {state}>"


def fitted(key: str, way: str | None = None, *, compares: bool = False) -> Any:
    """An attribute from one direction's fit, by default the leaning's.

    One that ``compares`` the directions does not exist under prior knowledge.
    """

    def read(model: Model) -> Any:
        if compares:
            model._require_both_directions()
        return model._read(key, way)

    whose = NAMES[way] if way else "the leaning"
    return property(read, doc=f"The {key.replace('_', ' ')} of {whose}.")


class Model(PairInput):
    """What the two models share."""

    causal_coef = fitted("coefficient")
    b12 = fitted("coefficient", "backward", compares=True)
    b21 = fitted("coefficient", "forward", compares=True)

    @property
    def leaning(self) -> str:
        """The published rule's answer."""
        return NAMES.get(self._found["leaning"], UNDETERMINED)

    @property
    def causal_direction(self) -> str:
        """The leaning, if the data bear it out."""
        return self.leaning if self._found["verdict"] == "directed" else UNDETERMINED

    @property
    def reason(self) -> str:
        """Why the direction was named, or was not."""
        evidence = self._found["evidence"]
        return "prior knowledge" if self.prior_knowledge else evidence

    def _run(self, estimator: Estimator) -> None:
        self._outcome = None
        self._outcome = estimator.fit(self._table, CONSTRAINTS[self.prior_knowledge], 0).metadata

    def _read(self, key: str, way: str | None = None) -> Any:
        way = way or self._found["leaning"]
        return self._found["fits"][way][key] if way else math.nan

    def _require_both_directions(self) -> None:
        if len(self._found["fits"]) == 1:
            raise AttributeError(
                f"This is not computed: under the prior knowledge {self.prior_knowledge!r}, "
                "only that direction is fitted."
            )

    def _summary(
        self, heading: Callable[[bool], Any], rows: Mapping[str, str], last: tuple[str, float]
    ) -> pd.DataFrame:
        """``rows`` maps a title to a key of the fits; ``last`` is shown for the leaning alone."""
        import pandas as pd

        if self.prior_knowledge:
            only = {
                "Causal Direction": self.causal_direction,
                "Causal Coefficient": self.causal_coef,
                "Goodness of Fit": self._read("score"),
            }
            return pd.Series(only).to_frame(f"{self.prior_knowledge} (Predetermined)")
        columns = {
            name: {
                "Causal Direction": heading(name == self.causal_direction),
                "Causal Coefficient": self._read("coefficient", way),
                **{title: self._read(key, way) for title, key in rows.items()},
                last[0]: last[1] if name == self.leaning else "-",
                "Leaning": name == self.leaning,
                "Reason": self.reason if self.leaning in (name, UNDETERMINED) else "-",
            }
            for way, name in NAMES.items()
        }
        return pd.DataFrame({name: pd.Series(cells) for name, cells in columns.items()})

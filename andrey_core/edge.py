"""What a graph is made of: edges between columns, and hidden causes behind them."""

import math
from collections.abc import Iterable

import attrs
from attrs.validators import deep_iterable, ge, in_, instance_of, le, optional

from andrey_core.design import as_floats, as_indices

ORIENTATIONS = ("supported", "undecided", "given", "assumed")
SIGNS = ("+", "-", "~")
# The confidence from which a direction is called supported: right nine times in ten.
SUPPORTED = 0.9

Marks = tuple[str, str]
ARROW, LINE, TWO_HEADS = ("tail", "arrow"), ("tail", "tail"), ("arrow", "arrow")
# For the marks at the cause's end and the effect's: the edge's type, and how it is printed.
EDGE_TYPES: dict[Marks, tuple[str, str]] = {
    ARROW: ("directed", "-->"),
    LINE: ("undirected", "-?-"),
    ("circle", "circle"): ("undirected", "o-o"),
    ("circle", "arrow"): ("partially_directed", "o->"),
    ("tail", "circle"): ("undirected", "--o"),
    TWO_HEADS: ("bidirected", "<->"),
}


def _number_or_none(value: float) -> float | None:
    """NaN, a strength that is not known, would not equal itself."""
    return None if math.isnan(value) else value


def _texts(values: Iterable[str]) -> tuple[str, ...]:
    return tuple(map(str, values))


@attrs.frozen
class Edge:
    """An edge between column indices.

    Args:
        cause: The column at its start. An undecided edge is stored as it leans.
        effect: The column at its end; the same as ``cause`` for a column's own past.
        strength: From 0 to 1, how much of the effect, given its other causes, this cause explains.
        orientation: ``supported`` by the data (a confidence of 0.9 or more), ``undecided``,
            ``given`` by knowledge or by time, or ``assumed`` (the method does not check).
        confidence: The probability that it points the right way, given that one of the two causes
            the other; None if the method gives none. It is 1 for a lagged or given edge.
        sign: ``+``, ``-``, or ``~`` (neither, a category, or not measured).
        lag: The steps from cause to effect.
        marks: ``tail``, ``arrow`` or ``circle`` at the cause's end and at the effect's, for a PAG.
            Any but a tail and an arrow make the edge undecided. A lone arrow is at the effect.

    >>> Edge(0, 1, 0.4, "undecided", confidence=0.7).marks
    ('tail', 'tail')
    >>> Edge(0, 1, 0.4, marks=("arrow", "arrow")).orientation
    'undecided'
    """

    cause: int = attrs.field(converter=int)
    effect: int = attrs.field(converter=int)
    strength: float = attrs.field(converter=float, eq=_number_or_none)
    orientation: str = attrs.field(default="assumed", validator=in_(ORIENTATIONS))
    confidence: float | None = attrs.field(
        default=None,
        kw_only=True,
        converter=attrs.converters.optional(float),
        validator=optional([ge(0.0), le(1.0)]),
    )
    sign: str = attrs.field(default="~", kw_only=True, validator=in_(SIGNS))
    lag: int = attrs.field(default=0, kw_only=True, converter=int, validator=ge(0))
    # None where the orientation says it all, so that a change of orientation changes the marks.
    _marks: Marks | None = attrs.field(
        default=None,
        kw_only=True,
        converter=attrs.converters.optional(_texts),
        validator=optional(in_(tuple(EDGE_TYPES))),
    )

    def __attrs_post_init__(self) -> None:
        if self._marks not in (None, ARROW):
            object.__setattr__(self, "orientation", "undecided")
        if self._marks in (ARROW, LINE):
            object.__setattr__(self, "_marks", None)
        if self.lag or self.orientation == "given":
            object.__setattr__(self, "confidence", 1.0)

    def __lt__(self, other: "Edge") -> bool:
        return (self.cause, self.effect, self.lag) < (other.cause, other.effect, other.lag)

    @property
    def marks(self) -> Marks:
        """The marks at the cause's end and at the effect's."""
        return self._marks or (ARROW if self.directed else LINE)

    @property
    def directed(self) -> bool:
        """Whether this is a settled arrow."""
        return self.orientation != "undecided"

    @property
    def own_past(self) -> bool:
        """Whether it runs from a column's past to the column itself."""
        return self.cause == self.effect


def orientation_for(confidence: float) -> str:
    """The orientation of an edge whose direction was judged from the data, with ``confidence``.

    >>> orientation_for(0.95), orientation_for(0.8)
    ('supported', 'undecided')
    """
    return "supported" if confidence >= SUPPORTED else "undecided"


@attrs.frozen
class HiddenCause:
    """Something unmeasured that drives several columns.

    Args:
        effects: The indices of those columns.
        strengths: For each, from 0 to 1, how much of it the hidden cause explains.
        signs: For each, ``+``, ``-`` or ``~``, which is the default.

    >>> HiddenCause([0, 2], [0.6, 0.5]).signs
    ('~', '~')
    """

    effects: tuple[int, ...] = attrs.field(converter=as_indices)
    strengths: tuple[float, ...] = attrs.field(converter=as_floats)
    signs: tuple[str, ...] = attrs.field(
        default=attrs.Factory(lambda self: "~" * len(self.effects), takes_self=True),
        converter=_texts,
        validator=deep_iterable(in_(SIGNS), instance_of(tuple)),
    )

    def __attrs_post_init__(self) -> None:
        if not len(set(self.effects)) == len(self.strengths) == len(self.signs):
            raise ValueError("A hidden cause needs one strength and one sign for each effect.")

    def links(self) -> list[tuple[int, float, str]]:
        """The index, the strength and the sign of each effect."""
        return list(zip(self.effects, self.strengths, self.signs, strict=True))

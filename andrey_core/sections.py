"""What a result may hold beside its graph. Columns are named by their labels here."""

from collections.abc import Callable, Container, Iterable, Mapping
from typing import Any, TypeVar

import attrs
from attrs.validators import in_, instance_of

from andrey_core.column import Label

Record = TypeVar("Record")
VERDICTS = ("directed", "undecided", "independent")


def record(cls: type[Record]) -> Callable[[Any], Record]:
    """A converter to ``cls`` from a mapping of its fields, as JSON has it. Other keys are errors.

    >>> record(Frequency)({"cause": "rain", "effect": "crop", "frequency": 1}).lag
    0
    """

    def convert(value: Any) -> Record:
        if isinstance(value, cls):
            return value
        name = cls.__name__.lower()
        if not isinstance(value, Mapping):
            raise TypeError(f"a {name} is a table of keys, and not {value!r:.40}")
        for key in value.keys() - {field.alias for field in attrs.fields(cls)}:  # type: ignore[arg-type]
            raise TypeError(f"a {name} has no key {key!r}")
        return cls(**value)

    return convert


def sentences(values: Iterable[str]) -> tuple[str, ...]:
    """A converter to a tuple of texts, which refuses a single text.

    >>> sentences(["The rows were sorted."])
    ('The rows were sorted.',)
    """
    if isinstance(values, str):
        raise TypeError(f"a list of sentences is needed, and not {values!r:.40}")
    return tuple(map(str, values))


@attrs.frozen
class Verdict:
    """The answer on two columns.

    Args:
        verdict: ``directed``, ``undecided`` or ``independent``.
        leaning: ``forward`` (the first column causes the second), ``backward``, or None on a tie.
        margin: By how much that way leads, in the method's own measure.
        evidence: A sentence.

    >>> Verdict("directed", "forward", 12.5, "Its likelihood is higher.").leaning
    'forward'
    """

    verdict: str = attrs.field(validator=in_(VERDICTS))
    leaning: str | None = attrs.field(validator=in_(("forward", "backward", None)))
    margin: float | None
    evidence: str = attrs.field(validator=instance_of(str))


@attrs.frozen
class Frequency:
    """The ``frequency`` among subsamples of an arrow from ``cause`` to ``effect`` at ``lag``.

    Among ``shared_causes``, it is the share with a hidden cause behind both columns.

    >>> Frequency("rain", "crop", 0.9, lag=1).frequency
    0.9
    """

    cause: Label = attrs.field(validator=instance_of((str, int)))
    effect: Label = attrs.field(validator=instance_of((str, int)))
    frequency: float = attrs.field(converter=float)
    lag: int = attrs.field(default=0, converter=int)


def _frequencies(values: Iterable[Any]) -> tuple[Frequency, ...]:
    return tuple(map(record(Frequency), values))


@attrs.frozen(kw_only=True)
class Stability:
    """What fits on subsamples found.

    Args:
        n_subsamples: How many were drawn.
        subsample_rows: The rows of each.
        failed: How many of the fits failed.
        summary: How to read the frequencies, in a sentence or two.
        frequencies: A ``Frequency`` for every arrow that was seen.
        shared_causes: One for every two columns that were seen to share a hidden cause.

    >>> Stability(n_subsamples=50, subsample_rows=150, summary="", frequencies=[]).failed
    0
    """

    n_subsamples: int = attrs.field(converter=int)
    subsample_rows: int = attrs.field(converter=int)
    failed: int = attrs.field(default=0, converter=int)
    summary: str = attrs.field(validator=instance_of(str))
    frequencies: tuple[Frequency, ...] = attrs.field(converter=_frequencies)
    shared_causes: tuple[Frequency, ...] = attrs.field(default=(), converter=_frequencies)

    def around(self, column: Label, among: Container[Label]) -> "Stability":
        """The frequencies between ``column`` and one of ``among``."""

        def near(pairs: Iterable[Frequency]) -> list[Frequency]:
            own = (each for each in pairs if column in (each.cause, each.effect))
            return [each for each in own if each.cause in among and each.effect in among]

        return attrs.evolve(
            self, frequencies=near(self.frequencies), shared_causes=near(self.shared_causes)
        )


@attrs.frozen
class Diagnostics:
    """How well a result describes its table.

    Args:
        findings: What a diagnostic returned. Its ``warnings`` are sentences, and each of its
            ``columns`` has a ``summary``; any other key is that diagnostic's own.

    >>> Diagnostics({"columns": [{"summary": "No pattern is left."}]}).summaries
    ('No pattern is left.',)
    """

    findings: dict[str, Any] = attrs.field(validator=instance_of(dict))
    summaries: tuple[str, ...] = attrs.field(init=False)
    warnings: tuple[str, ...] = attrs.field(init=False)

    def __attrs_post_init__(self) -> None:
        summaries = sentences(column["summary"] for column in self.columns)
        object.__setattr__(self, "summaries", summaries)
        object.__setattr__(self, "warnings", sentences(self.findings.get("warnings", ())))

    @property
    def columns(self) -> list[dict[str, Any]]:
        """What was found of each column."""
        return self.findings.get("columns", [])

    def around(self, column: Label) -> "Diagnostics":
        """Without the findings that name another ``column`` as theirs."""
        own = [each for each in self.columns if each.get("column", column) == column]
        return Diagnostics(self.findings | {"columns": own})


@attrs.frozen
class Change:
    """A condition changed a column's own mechanism, with a ``strength`` from 0 to 1.

    >>> Change("drug", "pain", 0.4).column
    'pain'
    """

    condition: str = attrs.field(converter=str)
    column: Label = attrs.field(validator=instance_of((str, int)))
    strength: float = attrs.field(converter=float)

"""The contract of each kind of component, and the small values they hand back."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, runtime_checkable

import attrs

from andrey_core.design import as_indices

if TYPE_CHECKING:
    import click
    import pandas as pd
    from matplotlib.figure import Figure

    from andrey_core.effects import Effect, Estimate, Query, Study
    from andrey_core.files import PathLike
    from andrey_core.graph import Edge
    from andrey_core.knowledge import Constraints, Knowledge
    from andrey_core.numerics import Bools, Floats, Ints
    from andrey_core.result import Result
    from andrey_core.table import Table


@attrs.frozen(kw_only=True)
class Takes:
    """What an estimator can take. It says so in its attribute ``takes``.

    A table or a role that it does not take is refused before any work. An estimator without the
    attribute is handed any table, but no role.

    Args:
        text: Columns that are not numbers.
        empty_cells: Cells with no value.
        time: Rows that follow each other.
        unit: Rows that come in groups.
        condition: Rows from several experiments.
        hidden: Knowledge that states a hidden cause.

    >>> Takes(text=True, empty_cells=True).time
    False
    """

    text: bool = False
    empty_cells: bool = False
    time: bool = False
    unit: bool = False
    condition: bool = False
    hidden: bool = False


def takes_of(estimator: object) -> Takes:
    """What an ``estimator`` takes, whether or not it says so.

    >>> takes_of(object())
    Takes(text=True, empty_cells=True, time=False, unit=False, condition=False, hidden=False)
    """
    return getattr(estimator, "takes", Takes(text=True, empty_cells=True))


@attrs.frozen(kw_only=True)
class IndependenceResult:
    """``log_p_value`` stays finite where ``p_value`` underflows to 0."""

    statistic: float
    p_value: float
    log_p_value: float


@attrs.frozen(kw_only=True)
class Ordering:
    """Column indices, causes first, and plain values for the result's metadata."""

    order: tuple[int, ...] = attrs.field(converter=as_indices)
    metadata: dict[str, Any] = attrs.field(factory=dict)


@attrs.frozen(kw_only=True, eq=False)
class LocationScaleFit:
    """The effect's mean and standard deviation at each row, and the mean log-likelihood."""

    mean: Floats
    scale: Floats
    log_likelihood: float


@attrs.frozen(kw_only=True, eq=False)
class TermTests:
    """For each cause, in the order asked: its p-value, and the share of variance it explains."""

    p_values: Floats
    strengths: Floats


@attrs.frozen(kw_only=True, eq=False)
class Curve:
    """An effect along one cause, averaged over its other causes.

    ``at`` holds values of the cause (codes, for a category). For a number effect, the three
    columns of ``fitted`` are its 10%, 50% and 90% points; for a category, each level's probability.
    """

    at: Floats
    fitted: Floats


@attrs.frozen(kw_only=True, eq=False)
class FamilyFit:
    """A column fitted on its causes, over the ``rows`` where none of them is empty.

    ``explained`` is a share of variance (of deviance, for a category). ``residual`` is scaled, so
    under a right model it is independent of the causes. ``curves`` is keyed by the cause's index.
    """

    rows: Ints
    explained: float
    residual: Floats
    curves: Mapping[int, Curve]


@attrs.frozen(eq=False)
class Cleaned:
    """A table without what is no evidence.

    Args:
        table: The same rows and columns, with discounted cells emptied and kinds corrected.
        set_aside: The reason for each column that cannot take part, by its index.
        copies: For each row, whether it only repeats another.
        notes: Sentences on what was discounted.

    >>> import numpy as np
    >>> from andrey_core import Table
    >>> Cleaned(Table.from_data([[1, 2], [1, 2]]), {}, np.array([False, True]), []).table.shape
    (2, 2)
    """

    table: Table
    set_aside: dict[int, str]
    copies: Bools
    notes: list[str]


@runtime_checkable
class Estimator(Protocol):
    def fit(self, table: Table, knowledge: Constraints, seed: int) -> Result:
        """Finds a graph. One that takes exactly two columns sets the class attribute ``pair``."""


@runtime_checkable
class Orderer(Protocol):
    def order(self, table: Table, knowledge: Constraints, seed: int) -> Ordering:
        """Puts every column in an order that keeps ``knowledge.precedes``."""


@runtime_checkable
class Pruner(Protocol):
    def prune(
        self, table: Table, order: Sequence[int], knowledge: Constraints, seed: int
    ) -> Sequence[Edge]:
        """Keeps edges that run forward in ``order``: all required ones, and only permitted ones."""


@runtime_checkable
class IndependenceTest(Protocol):
    def test(self, x: Floats, y: Floats) -> IndependenceResult:
        """Tests two columns of one length. A constant column raises ``ValueError``."""


@runtime_checkable
class LocationScaleRegressor(Protocol):
    def fit_location_scale(self, cause: Floats, effect: Floats) -> LocationScaleFit:
        """Fits the mean and the spread of an effect along one cause."""


@runtime_checkable
class TermRegressor(Protocol):
    def test_terms(
        self, values: Floats, families: Sequence[tuple[int, Sequence[int]]]
    ) -> Sequence[TermTests]:
        """Fits each (effect, causes) among the columns of ``values``; one call shares the work."""


@runtime_checkable
class FamilyRegressor(Protocol):
    def fit_family(self, table: Table, effect: int, causes: Sequence[int]) -> FamilyFit:
        """Fits a column of any type on any others."""


@runtime_checkable
class Instrument(Protocol):
    def instrument(self, column: Floats) -> Floats:
        """Makes a synthetic instrument, in which equal values of the column stay equal."""


@runtime_checkable
class EffectEstimator(Protocol):
    def estimate(self, study: Study, seed: int) -> Estimate:
        """Estimates one effect, adjusting for all of ``study.covariates``."""


@runtime_checkable
class EffectAnalysis(Protocol):
    def analyse(
        self,
        table: Table,
        query: Query,
        knowledge: Knowledge,
        graph: Result | Callable[[Knowledge], Result],
        seed: int,
    ) -> Effect:
        """Chooses what to adjust for, and answers. ``graph`` is a result, or a call to find one."""


@runtime_checkable
class Cleaner(Protocol):
    def clean(self, table: Table, needed: Bools) -> Cleaned:
        """Finds what is no evidence. Of columns that repeat each other, the ``needed`` stay."""


@runtime_checkable
class Reader(Protocol):
    def read_table(self, path: PathLike) -> pd.DataFrame:
        """Reads a table from a file."""


@runtime_checkable
class KnowledgeSource(Protocol):
    def read(self, path: Path) -> Knowledge:
        """Reads knowledge from a file."""


@runtime_checkable
class Exporter(Protocol):
    def export(self, result: Result) -> bytes:
        """The content of a file whose extension is this exporter's name."""


@runtime_checkable
class Plotter(Protocol):
    def plot(self, result: Result) -> Figure:
        """Draws a result."""


@runtime_checkable
class Diagnostic(Protocol):
    def diagnose(self, table: Table, result: Result) -> dict[str, Any]:
        """Says, in plain values, how well a result describes its table."""


@runtime_checkable
class Example(Protocol):
    def table(self, seed: int) -> pd.DataFrame:
        """A table to try the methods on, made without a file."""


@runtime_checkable
class Command(Protocol):
    def command(self) -> click.Command:
        """A subcommand of ``andrey-kit``."""

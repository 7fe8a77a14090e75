"""The contract of each kind of component, and the small values they hand back."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence, Set
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, runtime_checkable

import attrs

from andrey_core.design import as_indices

if TYPE_CHECKING:
    import click
    import pandas as pd
    from matplotlib.figure import Figure

    from andrey_core.description import Description
    from andrey_core.design import Design
    from andrey_core.effects import Effect, Estimate, Query, Study
    from andrey_core.files import PathLike
    from andrey_core.graph import Edge
    from andrey_core.knowledge import Constraints, Knowledge
    from andrey_core.named_graph import NamedGraph
    from andrey_core.numerics import Bools, Floats, Ints
    from andrey_core.parts import BoundScore, Problem, RowIndex, Settings, Skeleton, Solution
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
    """What an independence test returns.

    Args:
        statistic: The test's own measure of dependence.
        p_value: The chance of so large a one between independent columns.
        log_p_value: Its logarithm, which stays finite where ``p_value`` underflows to 0.

    >>> IndependenceResult(statistic=900.0, p_value=0.0, log_p_value=-850.0).log_p_value
    -850.0
    """

    statistic: float
    p_value: float
    log_p_value: float


@attrs.frozen(kw_only=True)
class Ordering:
    """What an orderer returns.

    Args:
        order: Column indices, causes first.
        metadata: Plain values for the result's metadata.

    >>> Ordering(order=[1, 0]).order
    (1, 0)
    """

    order: tuple[int, ...] = attrs.field(converter=as_indices)
    metadata: dict[str, Any] = attrs.field(factory=dict)


@attrs.frozen(kw_only=True, eq=False)
class LocationScaleFit:
    """The effect's ``mean`` and ``scale`` (deviation) at each row, and the mean ``log_likelihood``.

    >>> from andrey_core import build
    >>> from andrey_core.testing import samples
    >>> regressor = build("regressor", "bspline_location_scale")
    >>> regressor.fit_location_scale(*samples.cause_and_effect()).scale.shape
    (200,)
    """

    mean: Floats
    scale: Floats
    log_likelihood: float


@attrs.frozen(kw_only=True, eq=False)
class TermTests:
    """The ``p_values`` of causes, in the order asked, and their ``strengths``: shares of variance.

    >>> from andrey_core import build
    >>> from andrey_core.testing import samples
    >>> regressor = build("regressor", "thin_plate_gam")
    >>> [tests] = regressor.test_terms(samples.table().values, [(0, [1])])
    >>> bool(tests.p_values[0] < 0.001)
    True
    """

    p_values: Floats
    strengths: Floats


@attrs.frozen(kw_only=True, eq=False)
class Curve:
    """An effect along one cause, averaged over its other causes.

    ``at`` holds values of the cause (codes, for a category). For a number effect, the three
    columns of ``fitted`` are its 10%, 50% and 90% points; for a category, each level's probability.

    >>> from andrey_core import build
    >>> from andrey_core.testing import samples
    >>> curve = build("regressor", "likelihood").fit_family(samples.table(), 0, [1]).curves[1]
    >>> curve.fitted.shape == (len(curve.at), 3)
    True
    """

    at: Floats
    fitted: Floats


@attrs.frozen(kw_only=True, eq=False)
class FamilyFit:
    """A column fitted on its causes, over the ``rows`` where none of them is empty.

    ``explained`` is a share of variance (of deviance, for a category). ``residual`` is scaled, so
    under a right model it is independent of the causes. ``curves`` is keyed by the cause's index.

    >>> from andrey_core import build
    >>> from andrey_core.testing import samples
    >>> build("regressor", "likelihood").fit_family(samples.table(), 0, [1]).explained > 0.5
    True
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
        compositions: The sets of columns that are shares of one whole. Those crowd each other out,
            so that a link between two has no direction to be found.

    >>> import numpy as np
    >>> from andrey_core import Table
    >>> Cleaned(Table.from_data([[1, 2], [1, 2]]), {}, np.array([False, True]), []).table.shape
    (2, 2)
    """

    table: Table
    set_aside: dict[int, str]
    copies: Bools
    notes: list[str]
    compositions: Sequence[Set[int]] = ()


@runtime_checkable
class Estimator(Protocol):
    """Finds a graph. It says what it takes in ``takes``, and sets ``pair`` if that is two columns.

    >>> from andrey_core import build
    >>> isinstance(build("estimator", "likelihood"), Estimator)
    True
    """

    def fit(self, table: Table, knowledge: Constraints, seed: int) -> Result:
        """A graph of the ``table`` that keeps the ``knowledge``, with any draws from ``seed``."""


@runtime_checkable
class Orderer(Protocol):
    """Finds a causal order.

    >>> from andrey_core import build
    >>> isinstance(build("orderer", "score_jacobian"), Orderer)
    True
    """

    def order(self, table: Table, knowledge: Constraints, seed: int) -> Ordering:
        """An order of the ``table``'s columns that keeps ``knowledge.precedes``.

        Random draws come from the ``seed``.
        """


@runtime_checkable
class Pruner(Protocol):
    """Chooses the edges, given an order.

    >>> from andrey_core import build
    >>> isinstance(build("pruner", "cam"), Pruner)
    True
    """

    def prune(
        self, table: Table, order: Sequence[int], knowledge: Constraints, seed: int
    ) -> Sequence[Edge]:
        """The edges of the ``table``, which all run forward in ``order``.

        They are all that the ``knowledge`` requires, and only what it permits. Random draws come
        from the ``seed``.
        """


@runtime_checkable
class IndependenceTest(Protocol):
    """Tests whether two columns are independent.

    >>> from andrey_core import build
    >>> isinstance(build("independence_test", "hsic_gamma"), IndependenceTest)
    True
    """

    def test(self, x: Floats, y: Floats) -> IndependenceResult:
        """The test of ``x`` against ``y``, of one length. A constant one is a ``ValueError``."""


@runtime_checkable
class LocationScaleRegressor(Protocol):
    """A regressor for the mean and the spread.

    >>> from andrey_core import build
    >>> isinstance(build("regressor", "bspline_location_scale"), LocationScaleRegressor)
    True
    """

    def fit_location_scale(self, cause: Floats, effect: Floats) -> LocationScaleFit:
        """Fits the mean and the spread of an effect along one cause."""


@runtime_checkable
class TermRegressor(Protocol):
    """A regressor that tests each of its terms.

    >>> from andrey_core import build
    >>> isinstance(build("regressor", "thin_plate_gam"), TermRegressor)
    True
    """

    def test_terms(
        self, values: Floats, families: Sequence[tuple[int, Sequence[int]]]
    ) -> Sequence[TermTests]:
        """The tests of each of the ``families``, (effect, causes) among the columns of ``values``.

        They come in one call, so that they can share work.
        """


@runtime_checkable
class FamilyRegressor(Protocol):
    """A regressor for columns of any kind.

    >>> from andrey_core import build
    >>> isinstance(build("regressor", "likelihood"), FamilyRegressor)
    True
    """

    def fit_family(self, table: Table, effect: int, causes: Sequence[int]) -> FamilyFit:
        """The fit of a ``table``'s column ``effect`` on its ``causes``, all of any kind."""


@runtime_checkable
class Instrument(Protocol):
    """Makes an instrument from a column.

    >>> from andrey_core import build
    >>> isinstance(build("instrument", "esa"), Instrument)
    True
    """

    def instrument(self, column: Floats) -> Floats:
        """Makes a synthetic instrument, in which equal values of the column stay equal."""


@runtime_checkable
class EffectEstimator(Protocol):
    """Estimates an effect, given what to adjust for.

    >>> from andrey_core import build
    >>> isinstance(build("effect_estimator", "doubly_robust"), EffectEstimator)
    True
    """

    def estimate(self, study: Study, seed: int) -> Estimate:
        """One effect, adjusted for all of ``study.covariates``, with any draws from ``seed``."""


@runtime_checkable
class EffectAnalysis(Protocol):
    """Chooses what to adjust for, and words the answer.

    >>> from andrey_core import build
    >>> isinstance(build("effect_analysis", "back_door"), EffectAnalysis)
    True
    """

    def analyse(
        self,
        table: Table,
        query: Query,
        knowledge: Knowledge,
        graph: Result | Callable[[Knowledge], Result],
        seed: int,
    ) -> Effect:
        """The answer to a ``query`` in a ``table``, adjusted as ``knowledge`` and ``graph`` say.

        ``graph`` is a result, or a call that finds one. Random draws come from the ``seed``.
        """


@runtime_checkable
class Cleaner(Protocol):
    """Discounts what in a table is no evidence.

    >>> from andrey_core import build
    >>> isinstance(build("cleaner", "likelihood"), Cleaner)
    True
    """

    def clean(self, table: Table, needed: Bools) -> Cleaned:
        """What of the ``table`` is evidence. Of columns that repeat others, the ``needed`` stay."""


@runtime_checkable
class RowModel(Protocol):
    """Allows for rows that are not independent. Its ``takes`` says which roles it knows.

    >>> from andrey_core import build
    >>> isinstance(build("row_model", "auto"), RowModel)
    True
    """

    def design(self, table: Table, knowledge: Constraints) -> Design:
        """The design of the ``table``, with its time and its unit settled.

        No column that the ``knowledge`` needs is given a role.
        """

    def index(self, table: Table, design: Design) -> RowIndex:
        """Where each row of the ``table`` stands under a ``design`` that a fit took."""

    def pose(
        self,
        cleaned: Cleaned,
        declared: Design,
        knowledge: Constraints,
        settings: Settings,
        solve: Callable[[Problem], Solution],
    ) -> Result:
        """The graph of a ``cleaned`` table, from the problems that it hands to ``solve``.

        The table has the settled design, of which the user ``declared`` a part. Each problem keeps
        the ``knowledge`` and carries the ``settings``.
        """


@runtime_checkable
class Score(Protocol):
    """Says how well some parents explain a column.

    >>> from andrey_core import build
    >>> isinstance(build("score", "gaussian"), Score)
    True
    """

    def bind(self, problem: Problem, edges: int) -> BoundScore:
        """The score on the rows of a ``problem``, whose graph has about that many ``edges``."""


@runtime_checkable
class Search(Protocol):
    """Finds the graph that a score likes best.

    >>> from andrey_core import build
    >>> isinstance(build("search", "orders"), Search)
    True
    """

    def search(self, score: Score, problem: Problem) -> Skeleton:
        """The best graph it finds for a ``problem`` under a ``score``, within the knowledge."""


@runtime_checkable
class HiddenFinder(Protocol):
    """Finds unmeasured common causes. Its ``takes`` says whether it can fit stated ones.

    >>> from andrey_core import build
    >>> isinstance(build("hidden_finder", "factors"), HiddenFinder)
    True
    """

    def explain(self, problem: Problem, search: Callable[[Problem], Skeleton]) -> Skeleton:
        """What ``search`` finds in a ``problem``, with hidden causes for the links they explain.

        It may hand ``search`` the problem with further given columns, which stand for such causes.
        """


@runtime_checkable
class Orienter(Protocol):
    """Weighs the direction of each link. It can neither add one nor remove one.

    >>> from andrey_core import build
    >>> isinstance(build("orienter", "evidence"), Orienter)
    True
    """

    def log_odds(self, skeleton: Skeleton) -> Floats:
        """For each of the ``skeleton``'s ``arcs``, the log-odds that it points the right way."""


@runtime_checkable
class Reader(Protocol):
    """Reads a table. Its fields are the overrides that a user may give.

    >>> from andrey_core import build
    >>> isinstance(build("reader", "any"), Reader)
    True
    """

    def read_table(self, path: PathLike) -> pd.DataFrame:
        """The table in the file at ``path``."""


@runtime_checkable
class Parser(Protocol):
    """Tells what each column of a DataFrame holds, and turns its cells into numbers.

    >>> from andrey_core import build
    >>> isinstance(build("parser", "auto"), Parser)
    True
    """

    def parse(self, frame: pd.DataFrame) -> Table:
        """The table of a ``frame``, with the same rows, and ``labels_of`` its columns."""


@runtime_checkable
class GraphReader(Protocol):
    """Reads a graph in one format.

    >>> from andrey_core import build
    >>> isinstance(build("graph_reader", "any"), GraphReader)
    True
    """

    def read_graph(self, path: PathLike) -> NamedGraph:
        """The graph in the file at ``path``."""


@runtime_checkable
class Wording(Protocol):
    """Puts results and effects in words.

    >>> from andrey_core import build
    >>> isinstance(build("wording", "english"), Wording)
    True
    """

    def word_result(self, result: Result, python: bool) -> Description:
        """A ``result`` of any kind, with its effects. ``python`` says that the reader uses that."""

    def word_effect(self, effect: Effect) -> Description:
        """One ``effect``, as headlines and paragraphs."""


@runtime_checkable
class KnowledgeSource(Protocol):
    """Reads knowledge in one format.

    >>> from andrey_core import build
    >>> isinstance(build("knowledge", "toml"), KnowledgeSource)
    True
    """

    def read(self, path: Path) -> Knowledge:
        """The knowledge in the file at ``path``."""


@runtime_checkable
class Exporter(Protocol):
    """Writes one format. Its ``signature``, a pattern of bytes, marks a file as its own.

    >>> from andrey_core import build
    >>> isinstance(build("exporter", "json"), Exporter)
    True
    """

    def export(self, result: Result) -> bytes:
        """The ``result`` as the content of a file whose extension is this exporter's name."""


@runtime_checkable
class Plotter(Protocol):
    """Draws results of every kind.

    >>> from andrey_core import build
    >>> isinstance(build("plotter", "layered"), Plotter)
    True
    """

    def plot(self, result: Result) -> Figure:
        """Draws a result."""


@runtime_checkable
class Diagnostic(Protocol):
    """Checks a result against its table.

    >>> from andrey_core import build
    >>> isinstance(build("diagnostic", "residuals"), Diagnostic)
    True
    """

    def diagnose(self, table: Table, result: Result) -> dict[str, Any]:
        """Says, in plain values, how well a result describes its table."""


@runtime_checkable
class Example(Protocol):
    """A built-in table.

    >>> from andrey_core import build
    >>> isinstance(build("example", "greenhouse"), Example)
    True
    """

    def table(self, seed: int) -> pd.DataFrame:
        """A table to try the methods on, drawn from the ``seed``."""


@runtime_checkable
class Command(Protocol):
    """Adds a subcommand.

    >>> from andrey_core import build
    >>> isinstance(build("command", "simulate"), Command)
    True
    """

    def command(self) -> click.Command:
        """A subcommand of ``andrey-kit``."""

"""The default method: a composition of six parts, each chosen by name."""

import attrs
import numpy as np
from andrey_models.usable import LEAST_FILLED, unusable

from andrey_core.config import name_of
from andrey_core.errors import ConfigError, KnowledgeError, PluginError
from andrey_core.hooks import stage
from andrey_core.knowledge import Constraints
from andrey_core.numerics.threads import one_blas_thread
from andrey_core.parameters import integer, level, part
from andrey_core.parts import Problem, Settings, Skeleton, Solution
from andrey_core.protocols import (
    Cleaned,
    Cleaner,
    HiddenFinder,
    Orienter,
    RowModel,
    Score,
    Search,
    Takes,
    takes_of,
)
from andrey_core.registry import builtin
from andrey_core.requirements import require_rows
from andrey_core.result import Result
from andrey_core.table import Table
from andrey_likelihood.edges import edges_of, undecided_within


@attrs.frozen(kw_only=True)
class Parameters:
    """Those that the default shares with its orderer and its pruner."""

    tolerance: float = level(
        Settings().tolerance,
        "The share of a strong link that a fit may miss. What that could fake is no edge.",
    )
    max_cells: int = integer(
        Settings().max_cells,
        "A larger table is fitted on a random sample of its rows, of this many cells.",
        least=1000,
    )
    workers: int | None = integer(None, "Threads for long tables; None takes up to 4.", least=1)
    cleaner: Cleaner = part(
        "cleaner", builtin("likelihood"), "Discounts what is no evidence; or 'none'."
    )
    score: Score = part("score", builtin("likelihood"), "Says how well parents explain a column.")
    search: Search = part("search", builtin("orders"), "Finds the graph that scores best.")
    orienter: Orienter = part("orienter", builtin("evidence"), "Weighs each link's direction.")


@attrs.frozen(kw_only=True)
class Likelihood(Parameters):
    """The default: score-based causal discovery that says when a direction is undecided.

    It takes any table, and calls six parts in turn. The row model settles whether the rows are a
    series or in units, and the cleaner discounts what is no evidence. The row model then poses the
    problem, the search finds the graph that the score likes best, the hidden finder replaces the
    links that a hidden cause explains, and the orienter gives each link a confidence.

    Each part is a name, a mapping with ``use`` and its own parameters, or an instance.

    Reference: Peters, Janzing and Schölkopf (2017), Elements of Causal Inference, chapters 4 and 7.

    >>> from andrey_core import discover
    >>> x, noise = np.random.default_rng(0).normal(size=(2, 500))
    >>> bowl = {"x": x, "y": np.cos(2 * x) + 0.5 * noise}
    >>> discover(bowl, method=Likelihood()).structure.oriented_edges()
    [('x', 'y', 'directed')]
    >>> discover(bowl, method=Likelihood(score="gaussian")).structure.oriented_edges()
    []
    """

    max_lag: int | None = integer(
        None,
        "In a series, the most steps from cause to effect; None lets the data say.",
        least=0,
        most=1000,
    )
    row_model: RowModel = part(
        "row_model", builtin("auto"), "Allows for series, units and conditions; or 'none'."
    )
    hidden_finder: HiddenFinder = part(
        "hidden_finder", builtin("factors"), "Finds hidden common causes; or 'none'."
    )

    def __attrs_post_init__(self) -> None:
        if self.max_lag and not self.takes.time:
            message = (
                f"The row model {name_of(self.row_model)!r} has no lags. Give one or the other."
            )
            raise ConfigError(message, ("max_lag",))

    @property
    def takes(self) -> Takes:
        hidden = takes_of(self.hidden_finder).hidden
        return attrs.evolve(takes_of(self.row_model), text=True, empty_cells=True, hidden=hidden)

    def fit(self, table: Table, knowledge: Constraints, seed: int) -> Result:
        require_rows(table.shape[0], LEAST_FILLED, "likelihood")
        settings = Settings(seed, self.tolerance, self.max_cells, self.workers, self.max_lag)
        with one_blas_thread():
            design = self.row_model.design(table, knowledge)
            cleaned = self._clean(attrs.evolve(table, design=design), knowledge)
            result = self.row_model.pose(cleaned, table.design, knowledge, settings, self._solve)
        return undecided_within(cleaned.compositions, result)

    def _solve(self, problem: Problem) -> Solution:
        skeleton = self.hidden_finder.explain(problem, self._search)
        with stage("Weighing the directions"):
            log_odds = np.asarray(self.orienter.log_odds(skeleton), float)
            if log_odds.shape != (len(skeleton.arcs),) or np.isnan(log_odds).any():
                raise PluginError(f"{name_of(self.orienter)} did not give each link one log-odds.")
            edges = edges_of(skeleton, log_odds, problem)
        return Solution(edges, skeleton.hidden, skeleton.unfinished)

    def _search(self, problem: Problem) -> Skeleton:
        found = self.search.search(self.score, problem)
        return attrs.evolve(found, parents=found.score.confirmed(found.parents))

    def _clean(self, table: Table, knowledge: Constraints) -> Cleaned:
        """Whatever the cleaner, a column that no model can describe is set aside."""
        cleaned = self.cleaner.clean(table, knowledge.needed)
        set_aside = unusable(cleaned.table) | cleaned.set_aside
        for index in filter(knowledge.needed.__getitem__, sorted(set_aside)):
            raise KnowledgeError(
                f"The knowledge requires an edge at {table.labels[index]!r}, but that column "
                f"cannot take part. {set_aside[index]} Remove that edge from the knowledge."
            )
        return attrs.evolve(cleaned, set_aside=set_aside)

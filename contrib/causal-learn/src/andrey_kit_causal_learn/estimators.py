"""The four methods. Each imports causal-learn when it runs, since that takes seconds."""

from contextlib import redirect_stdout
from io import StringIO
from typing import Any, ClassVar

import attrs
import networkx
import numpy as np

from andrey_core import Constraints, DataError, KnowledgeError, Result, Table
from andrey_core.numerics import Floats
from andrey_core.numerics.layout import standardize
from andrey_core.parameters import integer, level
from andrey_core.protocols import Takes
from andrey_core.requirements import (
    require_at_most_columns,
    require_distinct_values,
    require_numbers,
    require_rows,
)
from andrey_kit_causal_learn.graphs import ARROW_CODE, TAIL_CODE, to_result

MOST_COLUMNS = 200
ALPHA = "The level of each test of independence. A lower one gives fewer edges."
DEPTH = "The most columns that a test holds fixed; any number unless given."


@attrs.frozen(kw_only=True)
class Pc:
    """PC, with Fisher's z test: the CPDAG of straight links, if no common cause is hidden.

    >>> from andrey_core import discover
    >>> a, b, noise = np.random.default_rng(0).normal(size=(3, 500))
    >>> discover({"a": a, "b": b, "c": a + b + noise}, method=Pc()).structure.oriented_edges()
    [('a', 'c', 'directed'), ('b', 'c', 'directed')]
    """

    takes: ClassVar[Takes] = Takes()

    alpha: float = level(0.05, ALPHA)
    depth: int | None = integer(None, DEPTH)

    def fit(self, table: Table, knowledge: Constraints, seed: int) -> Result:
        """Keeps all knowledge but required edges, which it refuses."""
        _refuse_required(knowledge, "pc")
        values = _checked(table, "pc")
        from causallearn.search.ConstraintBased.PC import pc

        found = pc(values, self.alpha, max_k=self.depth, **_options(knowledge))
        return to_result(table, values, found.G.graph, "cpdag", knowledge)


@attrs.frozen(kw_only=True)
class Fci:
    """FCI, with Fisher's z test: the PAG of straight links, which allows for hidden causes.

    >>> from andrey_core import discover
    >>> a, b, noise = np.random.default_rng(0).normal(size=(3, 500))
    >>> discover({"a": a, "b": b, "c": a + b + noise}, method=Fci()).edges.marks.tolist()
    ['o->', 'o->']
    """

    takes: ClassVar[Takes] = Takes()

    alpha: float = level(0.05, ALPHA)
    depth: int | None = integer(None, DEPTH)

    def fit(self, table: Table, knowledge: Constraints, seed: int) -> Result:
        """Refuses required edges and that nothing is hidden, and keeps all other knowledge."""
        _refuse_required(knowledge, "fci")
        if knowledge.hidden == ():
            raise KnowledgeError(
                "fci cannot be told that nothing is hidden. Use pc, which assumes it."
            )
        values = _checked(table, "fci")
        from causallearn.search.ConstraintBased.FCI import fci

        depth = -1 if self.depth is None else self.depth
        # It prints edges even when told to be quiet, which would spoil the command's JSON.
        with redirect_stdout(StringIO()):
            found, _ = fci(values, alpha=self.alpha, depth=depth, **_options(knowledge))
        return to_result(table, values, found.graph, "pag", knowledge)


@attrs.frozen(kw_only=True)
class Ges:
    """GES, with the Gaussian BIC: the CPDAG of straight links, if no common cause is hidden.

    >>> from andrey_core import discover
    >>> a, noise = np.random.default_rng(0).normal(size=(2, 500))
    >>> discover({"a": a, "b": a + noise}, method=Ges()).edges.orientation.tolist()
    ['undecided']
    """

    takes: ClassVar[Takes] = Takes()

    most_causes: int | None = integer(None, "The most causes of a column.", least=1)

    def fit(self, table: Table, knowledge: Constraints, seed: int) -> Result:
        """Refuses any knowledge of edges."""
        if knowledge.required.any() or _banned(knowledge).any():
            raise KnowledgeError(
                "ges takes no knowledge. Remove it, or use pc or the default method."
            )
        values = _checked(table, "ges")
        from causallearn.search.ScoreBased.GES import ges

        found = ges(values, maxP=self.most_causes)["G"]
        return to_result(table, values, found.graph, "cpdag", knowledge)


@attrs.frozen(kw_only=True)
class DirectLingam:
    """DirectLiNGAM: the DAG of straight links whose noise is not Gaussian.

    >>> from andrey_core import discover
    >>> a, noise = np.random.default_rng(0).uniform(size=(2, 500))
    >>> discover({"b": a + noise, "a": a}, method=DirectLingam()).structure.oriented_edges()
    [('a', 'b', 'directed')]
    """

    takes: ClassVar[Takes] = Takes()

    def fit(self, table: Table, knowledge: Constraints, seed: int) -> Result:
        """Keeps knowledge of what comes before what, and refuses that of single edges."""
        _refuse_required(knowledge, "direct_lingam")
        banned = _banned(knowledge)
        # The library can rule out every chain from one column to another, but not the edge alone.
        chains = networkx.transitive_closure(networkx.DiGraph(knowledge.permitted), reflexive=None)
        for cause, effect in chains.edges:
            if banned[cause, effect] and not knowledge.precedes[effect, cause]:
                raise KnowledgeError(
                    f"direct_lingam cannot rule out {table.labels[cause]!r} -> "
                    f"{table.labels[effect]!r} alone: it takes only tiers, first and last. Use "
                    "those, or pc or the default method."
                )
        values = _checked(table, "direct_lingam")
        from causallearn.search.FCMBased.lingam import DirectLiNGAM

        # Both of its matrices are read [effect, cause]. In the first, 0 is no chain and -1 unknown.
        prior = np.where(banned.T, 0, -1) if banned.any() else None
        arrows = DirectLiNGAM(prior_knowledge=prior).fit(values).adjacency_matrix_ != 0
        # It forgets knowledge that orders nothing, such as that two columns are both first.
        arrows &= knowledge.permitted.T
        return to_result(
            table, values, ARROW_CODE * arrows + TAIL_CODE * arrows.T, "dag", knowledge
        )


def _checked(table: Table, method: str) -> Floats:
    """The standardized values, if every partial correlation among them exists."""
    rows, columns = table.shape
    require_at_most_columns(table, MOST_COLUMNS, method)
    require_rows(rows, max(2 * columns, 10), method)
    values = standardize(require_numbers(table, method))
    require_distinct_values(table, 2, method)
    left_over = abs(np.diag(np.linalg.qr(values, mode="r"))) / np.sqrt(rows)
    for column in np.flatnonzero(left_over < 1e-6):
        raise DataError(
            f"The column {table.labels[column]!r} is a weighted sum of those before it, which "
            f"{method} cannot take. Drop it, or use the default method."
        )
    return values


def _banned(knowledge: Constraints) -> np.ndarray:
    return ~knowledge.permitted & ~np.eye(len(knowledge.permitted), dtype=bool)


def _refuse_required(knowledge: Constraints, method: str) -> None:
    """The library drops a required edge that the data do not show."""
    if knowledge.required.any():
        raise KnowledgeError(
            f"{method} cannot be made to keep a required edge. Put its cause in an earlier tier "
            "than its effect, or use the default method."
        )


def _options(knowledge: Constraints) -> dict[str, Any]:
    """What PC and FCI are both given."""
    from causallearn.graph.GraphNode import GraphNode
    from causallearn.utils.PCUtils.BackgroundKnowledge import BackgroundKnowledge

    # Users' names stay out of the library, which knows its nodes by name.
    names, background = list(map(str, range(len(knowledge.permitted)))), BackgroundKnowledge()
    banned = np.argwhere(_banned(knowledge))
    for cause, effect in banned:
        background.add_forbidden_by_node(GraphNode(names[cause]), GraphNode(names[effect]))
    given = background if len(banned) else None
    return {"node_names": names, "background_knowledge": given, "show_progress": False}

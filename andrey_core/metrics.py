"""How far a graph is from the true one."""

from collections.abc import Iterable, Sequence, Set
from itertools import combinations
from typing import Any

import attrs

from andrey_core.graph import Graph
from andrey_core.named_graph import Link, Name, NamedGraph
from andrey_core.result import Result

AnyGraph = Result | Graph | NamedGraph | Iterable[Sequence[Any]]
Pair = frozenset[Name]


@attrs.frozen(kw_only=True)
class Scores:
    """A graph against the true one. A share of nothing is 1; what does not apply is None.

    Args:
        shd: The links that are missing, extra, reversed or unoriented, each counted once.
        missing: True links that were not found.
        extra: Links found that are not true.
        reversed: True links found with another direction.
        unoriented: True links found, to which only one of the two graphs gives a direction.
        precision: The share of the arrows found that are true. An edge counts as it leans.
        recall: The share of the true arrows that were found.
        f1: Their harmonic mean.
        link_f1: The same, ignoring direction.
        undecided: The links found that have no settled arrow.
        settled_precision: The share of the settled arrows that are true.
        lag_f1: F1 of cause, effect and lag together, if the truth has lags. The scores above take
            a link at any lag.
        hidden_f1: F1 of the pairs of columns that share a hidden cause, if either graph has one.
        target_f1: F1 of condition and column, if the truth has conditions.

    >>> compare([("a", "b")], [("b", "a")]).reversed
    1
    """

    shd: int
    missing: int
    extra: int
    reversed: int
    unoriented: int
    precision: float
    recall: float
    f1: float
    link_f1: float
    undecided: int
    settled_precision: float
    lag_f1: float | None
    hidden_f1: float | None
    target_f1: float | None

    def as_dict(self) -> dict[str, float]:
        """The scores that apply, by name."""
        return attrs.asdict(self, filter=lambda _, value: value is not None)

    def __str__(self) -> str:
        faults = f"{self.missing} missing, {self.extra} extra, {self.reversed} reversed"
        faults += f", {self.unoriented} unoriented" * bool(self.unoriented)
        shares = {
            "Precision": self.precision,
            "Recall": self.recall,
            "F1": self.f1,
            "Link F1": self.link_f1,
            "Lag F1": self.lag_f1,
            "Hidden F1": self.hidden_f1,
            "Target F1": self.target_f1,
        }
        lines = [f"SHD        {self.shd} ({faults})"]
        lines += [f"{name:<11}{share:.2f}" for name, share in shares.items() if share is not None]
        if self.undecided:
            settled = f"the settled arrows have precision {self.settled_precision:.2f}"
            lines.append(f"Undecided  {self.undecided} ({settled})")
        return "\n".join(lines)


def compare(found: AnyGraph, true: AnyGraph) -> Scores:
    """Scores one graph against another.

    Args:
        found: A result, its graph, a ``NamedGraph``, or a list of edges: each is (cause,
            effect), and then a lag or the type that ``oriented_edges()`` gives, if any.
        true: The same, of the truth. Its names may differ in letter case.

    Returns:
        The ``Scores``.

    >>> scores = compare([("rain", "crop", 1)], [("rain", "crop", 2)])
    >>> scores.f1, scores.lag_f1
    (1.0, 0.0)
    """
    found = NamedGraph.of(found)
    true = NamedGraph.of(true).spelt_as(found)
    found_links, true_links = _pairs(found.links), _pairs(true.links)
    found_arrows, true_arrows = _pointing(found, true), _pointing(true, found)
    found_ways, true_ways = _ends(found_arrows), _ends(true_arrows)
    settled = _ends(link for link in found.links if link.direction == "settled")
    differing = _pairs(found_ways ^ true_ways) & found_links & true_links
    turned = differing & _pairs(found_ways) & _pairs(true_ways)
    found_shared, true_shared = _sharing(found), _sharing(true)
    lag_f1 = _f1({link[:3] for link in found_arrows}, {link[:3] for link in true_arrows})
    return Scores(
        shd=len(found_links ^ true_links) + len(differing),
        missing=len(true_links - found_links),
        extra=len(found_links - true_links),
        reversed=len(turned),
        unoriented=len(differing - turned),
        precision=_share(len(found_ways & true_ways), len(found_ways)),
        recall=_share(len(found_ways & true_ways), len(true_ways)),
        f1=_f1(found_ways, true_ways),
        link_f1=_f1(found_links, true_links),
        undecided=len(found_links - _pairs(settled)),
        settled_precision=_share(len(settled & true_ways), len(settled)),
        lag_f1=lag_f1 if any(link.lag for link in true.links) else None,
        hidden_f1=_f1(found_shared, true_shared) if found_shared or true_shared else None,
        target_f1=_f1(_targets(found), _targets(true)) if true.targets else None,
    )


def _pointing(graph: NamedGraph, other: NamedGraph) -> list[Link]:
    """The links that count as arrows. One that only leans agrees with an open one of ``other``."""
    left_open = _pairs(link for link in other.links if link.direction == "open")
    return [
        link
        for link in graph.links
        if link.direction == "settled"
        or (link.direction == "leaning" and frozenset(link[:2]) not in left_open)
    ]


def _ends(links: Iterable[Link]) -> set[tuple[Name, Name]]:
    return {link[:2] for link in links}


def _pairs(links: Iterable[Sequence[Name]]) -> set[Pair]:
    return {frozenset(link[:2]) for link in links}


def _sharing(graph: NamedGraph) -> set[Pair]:
    return _pairs(pair for group in graph.hidden for pair in combinations(group, 2))


def _targets(graph: NamedGraph) -> set[tuple[str, Name]]:
    return {(condition, column) for condition, hit in graph.targets.items() for column in hit}


def _f1(found: Set[Any], true: Set[Any]) -> float:
    return _share(2 * len(found & true), len(found) + len(true))


def _share(part: int, whole: int) -> float:
    return part / whole if whole else 1.0

"""How often the subsamples of a stability run had each part of a graph."""

from collections.abc import Iterator
from itertools import combinations
from statistics import fmean

from andrey_core.column import Label
from andrey_core.edge import Edge, HiddenCause
from andrey_core.result import Result

UNSTEADY = 0.5
NEAR_MISS = 0.3
MOST_NEAR_MISSES = 30

NearMiss = tuple[Label, str, Label, float]


class Shares:
    """The frequencies of a ``result``, looked up by its edges. Unless ``measured``, all are 0."""

    def __init__(self, result: Result) -> None:
        self.measured = result.stability is not None
        self._graph, self._labels = result.structure, result.structure.labels
        arrows = result.stability.frequencies if result.stability else ()
        shared = result.stability.shared_causes if result.stability else ()
        self._arrows = {(each.cause, each.effect, each.lag): each.frequency for each in arrows}
        self._shared = {(each.cause, each.effect): each.frequency for each in shared}

    def forward(self, edge: Edge) -> float:
        """The share that have the ``edge`` as it points or leans."""
        return self._arrows.get((self._labels[edge.cause], self._labels[edge.effect], edge.lag), 0)

    def backward(self, edge: Edge) -> float:
        """The share that have it reversed, which only an edge within a step can be."""
        ends = self._labels[edge.effect], self._labels[edge.cause]
        return 0 if edge.lag else self._arrows.get((*ends, 0), 0)

    def unsteady(self, edge: Edge) -> bool:
        """Whether most subsamples lack the ``edge``; an undecided one counts either way."""
        share = self.forward(edge) + (0 if edge.directed else self.backward(edge))
        return self.measured and share < UNSTEADY

    def in_group(self, cause: HiddenCause, effect: int) -> float:
        """How often ``effect`` shared a hidden cause with the others of ``cause``, on average."""
        pairs = [(self._labels[effect], self._labels[at]) for at in cause.effects if at != effect]
        return fmean(self._shared.get(pair, self._shared.get(pair[::-1], 0)) for pair in pairs)

    def near_misses(self) -> list[NearMiss]:
        """What the graph lacks but many subsamples have: two columns, how they link, how often."""
        found = [each for each in self._absent() if each[-1] >= NEAR_MISS]
        return sorted(found, key=lambda each: -each[-1])[:MOST_NEAR_MISSES]

    def _absent(self) -> Iterator[NearMiss]:
        labels = self._labels
        seen = {(labels[edge.cause], labels[edge.effect], edge.lag) for edge in self._graph.edges}
        for (cause, effect, lag), share in self._arrows.items():
            if cause == effect or (cause, effect, lag) in seen:
                continue
            if lag:
                yield cause, f"acts at lag {lag} on", effect, share
            elif (effect, cause, 0) not in seen:
                seen.add((cause, effect, 0))
                yield cause, "is linked to", effect, share + self._arrows.get((effect, cause, 0), 0)
        sharing = {
            frozenset((labels[one], labels[other]))
            for cause in self._graph.hidden
            for one, other in combinations(cause.effects, 2)
        }
        for (first, second), share in self._shared.items():
            if frozenset((first, second)) not in sharing:
                yield first, "shares a hidden cause with", second, share

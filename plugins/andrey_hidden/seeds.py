"""Where in a found graph a hidden cause is worth trying, likeliest first."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from itertools import combinations

import networkx as nx
import numpy as np
from numpy.polynomial.legendre import legvander

from andrey_core.numerics import Floats
from andrey_hidden.measured import Measured, standard
from andrey_hidden.regression import LeastSquares

Group = frozenset[int]

# A link is an arrow if the cause's own noise falls short of the cause by this many nats, plus
# this share of the link's. Simulated hidden pairs stayed below it.
NOISE_SLACK, NOISE_SLACK_SHARE = 8.0, 0.15
# The 99th percentile of chi-squared with the 12 degrees of freedom of ``_misfit``.
MISFIT = 26.2
# A larger knot is a dense graph, or holds several hidden causes; its triangles are tried instead.
LARGEST_KNOT = 12
# The triangles that are also tried with a neighbour; chosen on simulated tables.
WIDENED = 4


class Seeds:
    """Triangles and single links of the graph whose families ``family`` gives.

    A link is *open* if a hidden cause could have made it.
    """

    def __init__(
        self, columns: Measured, parents: Sequence[Group], family: Callable[[int], LeastSquares]
    ) -> None:
        self._columns, self._parents, self._family = columns, parents, family
        self._links = [
            (cause, effect)
            for effect in np.flatnonzero(columns.drivable).tolist()
            for cause in sorted(parents[effect])
            if columns.drivable[cause]
        ]
        self._is_open = cache(self._could_be_shared)
        self._cancels = cache(self._only_cancels)
        self._polynomials = cache(self._rank_polynomials)

    def clusters(self) -> list[Group]:
        """Dense knots of open links, then their triangles, those in the densest company first."""
        links = nx.Graph(self._links)
        tangled = [(a, b) for a, b in self._links if links[a].keys() & links[b].keys()]
        links = nx.Graph([link for link in tangled if not self._cancels(*link)])
        opened = nx.Graph(
            [link for link in tangled if links.has_edge(*link) and self._is_open(*link)]
        )
        knots = []
        for knot in map(frozenset, nx.connected_components(nx.k_truss(opened, 4))):
            # Columns with no parent in the knot cannot all be members, or they would be linked.
            sources = {each for each in knot if not self._parents[each] & knot}
            knots.append(knot - sources if len(sources) > 1 else knot)
        triangles = {
            frozenset({middle, first, second})
            for middle in opened
            for first, second in combinations(opened[middle], 2)
            if links.has_edge(first, second)
        }

        def company(group: Group) -> tuple[int, list[int]]:
            pairs = list(combinations(group, 2))
            shared = sum(len(opened[a].keys() & opened[b].keys()) for a, b in pairs)
            return -shared - sum(opened.has_edge(*pair) for pair in pairs), sorted(group)

        knots = [each for each in knots if 3 < len(each) <= LARGEST_KNOT]
        return knots + sorted(triangles, key=company)

    def widened(self) -> list[Group]:
        """The clusters, and then the first triangles with one neighbour more.

        Three weak, curved loadings may be too few to pin their cause down, where four are enough.
        """
        seeds, links = self.clusters(), nx.Graph(self._links)
        triangles = [each for each in seeds if len(each) == 3][:WIDENED]
        wider = [
            each | {other} for each in triangles for other in sorted(nx.node_boundary(links, each))
        ]
        return list(dict.fromkeys(seeds + wider))

    def pairs(self) -> list[Group]:
        """Open links that fit badly as an arrow, or whose ends share a cause that may be false."""
        doubts = {}
        for cause, effect in self._links:
            shared = self._parents[cause] & self._parents[effect]
            cancelled = any(self._cancels(each, effect) for each in shared)
            doubt = self._misfit(cause, effect) + MISFIT * cancelled
            if doubt < MISFIT or not self._is_open(cause, effect):
                continue
            if not self._family(effect).interacts(cause):
                doubts[frozenset({cause, effect})] = doubt
        return sorted(doubts, key=lambda pair: -doubts[pair])

    def _could_be_shared(self, cause: int, effect: int) -> bool:
        """An arrow passes on all of its cause; a hidden cause shares only the cause's noise."""
        family = self._family(effect)
        if cause in family.fixed:
            return False
        if not self._parents[cause]:
            return True
        without = family.nll(family.regress(family.parents - {cause}).left)
        noise = standard(self._family(cause).found.left)
        powers = np.vander(np.arcsinh(noise), family.widths[cause] + 1, increasing=True).T[2:]
        swapped = family.regress(family.parents - {cause}, np.vstack([noise, powers]))
        found = family.nll(family.found.left)
        return family.nll(swapped.left) - found < NOISE_SLACK + NOISE_SLACK_SHARE * (
            without - found
        )

    def _only_cancels(self, cause: int, effect: int) -> bool:
        """Whether the edge just takes back what its cause sends along other open links."""
        family = self._family(effect)
        others = [
            each
            for each in family.parents
            if self._columns.drivable[each]
            and cause in self._parents[each]
            and self._is_open(each, effect)
        ]
        if not others or cause in family.fixed:
            return False
        noises = np.array([self._family(each).found.left for each in others])
        direct = family.parents.difference(others)
        with_it, without = (family.regress(each, noises) for each in (direct, direct - {cause}))
        return family.score(without) < family.score(with_it)

    def _misfit(self, cause: int, effect: int) -> float:
        """How far the spread, skew and tails of the effect's noise follow the cause's noise."""
        if not (self._columns.has_density(cause) and self._columns.has_density(effect)):
            return 0.0
        rows = np.sum(self._family(cause).present & self._family(effect).present)
        squares = np.square(self._polynomials(cause) @ self._polynomials(effect)[1:].T) / (rows + 1)
        # An arrow may move the spread too, so that alone counts for no more than a doubt.
        return float(min(squares[:, 0].sum(), MISFIT) + squares[:, 1:].sum())

    def _rank_polynomials(self, column: int) -> Floats:
        family = self._family(column)
        rows = np.flatnonzero(family.present)
        rows = rows[np.argsort(family.found.left[rows])]
        polynomials = np.zeros((4, self._columns.rows), np.float32)
        polynomials[:, rows] = _legendre(len(rows))
        return polynomials


@lru_cache(maxsize=8)
def _legendre(rows: int) -> Floats:
    """Degrees 1 to 4 at evenly spaced points, each with variance 1."""
    return (legvander(np.linspace(-1, 1, rows), 4) * np.sqrt(2 * np.arange(5) + 1)).T[1:]

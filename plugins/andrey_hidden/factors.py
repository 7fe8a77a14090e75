"""Factor analysis of a correlation matrix, and a cheap test of whether it is worth doing."""

from collections.abc import Iterator
from typing import NamedTuple

import networkx as nx
import numpy as np
from andrey_models.algebra import solve
from andrey_models.screening import SHORTLIST, strongest
from andrey_models.selection import select_slopes

from andrey_core.numerics import Bools, Floats
from andrey_hidden.scales import SALIENT

# Each column chooses up to this many others as its predictors, each with a t of at least this.
PREDICTORS, PREDICTOR_T = 5, 2.5
# Enough for two decimals of a loading.
LAWLEY_ITERATIONS = 25
# Keeps near copies from making a matrix singular.
LEAST_UNIQUENESS = 0.02


class Factors(NamedTuple):
    """Columns by factors; the factors' correlations; and each column's own variance."""

    pattern: Floats
    relations: Floats
    uniqueness: Floats

    def expected(self, targets: Floats, observed: Bools) -> tuple[Floats, Floats]:
        """Factors by rows; and each column as it is expected from the other columns."""
        weighted, count = self.pattern / self.uniqueness[:, None], len(self.relations)
        shares = (weighted[:, :, None] * self.pattern[:, None]).reshape(len(weighted), -1)
        seen, kinds = np.unique(np.packbits(observed, axis=0), axis=1, return_inverse=True)
        seen, kinds = np.unpackbits(seen, axis=0, count=len(observed)), kinds.ravel()
        information = (seen.T @ shares).reshape(-1, count, count)
        doubts = np.linalg.inv(np.linalg.inv(self.relations) + information)
        scores = np.einsum("rfg,gr->fr", doubts[kinds], weighted.T @ targets)
        leverage = (shares @ doubts.reshape(len(doubts), -1).T * seen)[:, kinds]
        return scores, (self.pattern @ scores - leverage * targets) / (1 - leverage)


def correlations(targets: Floats, observed: Bools) -> Floats:
    """Of centred columns with 0 in empty cells, each pair on the rows that it shares."""
    single = targets.astype(np.float32)
    products = (single @ single.T).astype(float)
    if observed.all():
        squares = products.diagonal()[:, None]
    else:
        squares = np.square(single) @ observed.T.astype(np.float32)
    matrix = products / (np.sqrt(squares * squares.T) + 1e-9)
    np.fill_diagonal(matrix, 1)
    return matrix


def tangled(matrix: Floats, rows: int) -> list[int]:
    """The columns that may share factors; none if the table looks like a sparse graph.

    The effects of a factor all predict each other, in the direction of their correlation. A sparse
    graph has no part in which every column has three such links.
    """
    graph = nx.Graph(list(_predictors(matrix, rows)))
    if not (core := set(nx.k_core(graph, 3))):
        return []
    # Beside such a part, a triangle may be a factor of three.
    return sorted(core.union(nx.k_truss(graph.subgraph(set(graph) - core), 3)))


def _predictors(matrix: Floats, rows: int) -> Iterator[tuple[int, int]]:
    """Each column with those of its best predictors that act in the sense of their correlation."""
    sizes = np.abs(matrix - np.eye(len(matrix)))
    gram = matrix + 1e-4 * np.eye(len(matrix))  # keeps copies apart
    for column, likeness in enumerate(sizes):
        if not (offered := strongest(likeness, 2 * PREDICTOR_T / np.sqrt(rows), SHORTLIST)):
            continue
        own = gram[np.ix_([*offered, column], [*offered, column])]
        places = {at: [at] for at in range(len(offered))}
        kept = sorted(select_slopes(own, places, dict.fromkeys(places, PREDICTOR_T**2 / 2), rows))
        weights = solve(own[np.ix_(kept, kept)], own[kept, -1]) * np.sign(own[kept, -1])
        yield from ((column, offered[kept[at]]) for at in strongest(weights, 0, PREDICTORS))


def find_factors(matrix: Floats) -> Factors:
    """Starts from Kaiser's rule, and has fewer factors until each leads three columns."""
    count = int(np.sum(np.linalg.eigvalsh(matrix) > 1))
    while True:
        factors = fit_factors(matrix, count)
        sizes = np.abs(factors.pattern)
        leaders = sizes.argmax(axis=1)[sizes.max(axis=1) >= SALIENT]
        count = sizes.shape[1]
        thin = int(np.sum(np.bincount(leaders, minlength=count) < 3))
        if not thin or count == 1:
            return factors
        # Two thin factors may be the halves of one.
        count -= -(-thin // 2)


def fit_factors(matrix: Floats, count: int) -> Factors:
    """Maximum likelihood by Lawley's iteration, turned so that each column has few factors."""
    # Slow to import, and needed only by the few tables that get this far.
    from statsmodels.multivariate.factor_rotation import rotate_factors

    count, uniqueness = max(min(count, len(matrix) // 3), 1), np.full(len(matrix), 0.5)
    for _ in range(LAWLEY_ITERATIONS):
        root = np.sqrt(uniqueness)
        values, vectors = np.linalg.eigh(matrix / np.outer(root, root))
        sizes = np.sqrt(np.maximum(values[-count:] - 1, 1e-3))
        pattern = root[:, None] * vectors[:, -count:] * sizes
        uniqueness = np.maximum(1 - np.sum(pattern * pattern, axis=1), LEAST_UNIQUENESS)
    if count == 1:
        return Factors(pattern, np.eye(1), uniqueness)
    pattern, turn = rotate_factors(pattern, "quartimin")
    return Factors(pattern, turn.T @ turn, uniqueness)

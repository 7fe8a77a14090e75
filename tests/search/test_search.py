"""The search and the orientation margins alone, on scores whose best graphs are known."""

from itertools import combinations, permutations

import numpy as np
import pytest
from andrey_search.orders import Climber
from andrey_search.rivals import CLOSE, MENDABLE, settle

from andrey_core import Constraints, Knowledge
from andrey_core.graph import Edge, Graph
from andrey_core.knowledge import topological_order
from andrey_core.parts import BoundScore, Family

SIZE = 6


class Scripted(BoundScore):
    def __init__(self, function):
        super().__init__(None)
        self.function = function

    def fit(self, column, allowed):
        return self.function(column, allowed)

    def residual(self, column, parents):
        raise NotImplementedError


def gaussian_oracle(seed):
    """The exact score of a linear Gaussian model, with all subsets tried; and the true graph."""
    rng = np.random.default_rng(seed)
    graph = np.triu(rng.random((SIZE, SIZE)) < 0.35, 1)
    shuffle = rng.permutation(SIZE)
    graph = graph[np.ix_(shuffle, shuffle)]
    mixing = np.linalg.inv(np.eye(SIZE) - graph * rng.uniform(0.5, 1, graph.shape))
    covariance = mixing.T @ mixing

    def exact(column, parents):
        family = [*parents, column]
        variance = 1 / np.linalg.inv(covariance[np.ix_(family, family)])[-1, -1]
        return Family(1e6 * np.log(variance) + 10 * len(parents), frozenset(parents))

    def score(column, allowed):
        subsets = (each for size in range(SIZE) for each in combinations(sorted(allowed), size))
        return min((exact(column, each) for each in subsets), key=lambda family: family.score)

    return score, graph


def solve(score, knowledge):
    everyone = [frozenset(range(SIZE)) - {column} for column in range(SIZE)]
    search = Climber(Scripted(score), everyone, knowledge)
    state = search.climb(search.start(topological_order(knowledge.precedes)), range(SIZE))
    return search, *settle(search, state, state.arcs())


@pytest.mark.parametrize("seed", range(12))
def test_the_best_order_and_exactly_the_compelled_arrows_are_found(seed):
    score, graph = gaussian_oracle(seed)
    search, state, margins = solve(score, Constraints.none(SIZE))
    every = [search.start(order) for order in permutations(range(SIZE))]
    best = min(each.total for each in every)
    assert state.total == pytest.approx(best, abs=1e-3)
    assert {frozenset(arc) for arc in state.arcs()} == set(map(frozenset, np.argwhere(graph)))
    compelled = set.intersection(*(set(each.arcs()) for each in every if each.total < best + 1))
    assert {arc for arc, margin in margins.items() if margin >= CLOSE} == compelled


@pytest.mark.parametrize("seed", range(12))
def test_moves_keep_the_knowledge_and_their_own_books(seed):
    first, second, third, fourth = np.random.default_rng(seed).permutation(SIZE)[:4]
    knowledge = Knowledge(tiers=[[first], [second, third]], forbidden=[(fourth, third)])
    constraints = knowledge.resolve(range(SIZE))
    search, state, _ = solve(gaussian_oracle(seed)[0], constraints)
    moved = [search.reversed(state, *arc) for arc in state.arcs()]
    for each in filter(None, [state, *moved]):
        afresh = search.start(each.order)
        assert (each.earlier, each.total) == (afresh.earlier, pytest.approx(afresh.total))
        graph = Graph(range(SIZE), [Edge(*arc, 1) for arc in each.arcs()])
        assert constraints.breach(graph, each.order) is None


def test_endless_near_ties_cost_bounded_effort_and_support_nothing_close():
    size, asked = 25, []

    def noisy(column, allowed):
        asked.append(column)
        return Family(
            np.random.default_rng([column, *sorted(allowed)]).normal() - 9 * len(allowed), allowed
        )

    everyone = [frozenset(range(size)) - {column} for column in range(size)]
    search = Climber(Scripted(noisy), everyone, Constraints.none(size))
    state = search.climb(search.start(range(size)), range(size))
    _, margins = settle(search, state, state.arcs())
    assert len(asked) < 400 * size
    assert not any(CLOSE <= margin < MENDABLE for margin in margins.values())


def test_remembered_scores_equal_fresh_ones_with_fewer_fits():
    score, _ = gaussian_oracle(0)
    asked = []
    remembered = Scripted(lambda *question: asked.append(question) or score(*question))
    sets = [frozenset(each) for size in range(5, -1, -1) for each in combinations(range(5), size)]
    assert [remembered.best_parents(5, each) for each in sets] == [score(5, each) for each in sets]
    assert len(asked) < len(sets)

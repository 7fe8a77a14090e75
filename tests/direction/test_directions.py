"""Confidence: what may support an arrow, and what may not."""

from itertools import combinations, permutations

import networkx
import numpy as np
import pandas as pd
import pytest
from andrey_direction.clues import Clues, Margins, Surroundings
from andrey_direction.colliders import compelled
from andrey_direction.confidence import learnt, log_odds
from andrey_likelihood.leaning import lean
from andrey_models.recording import HABITS
from scipy.special import expit

from andrey_core import Knowledge, direction, discover

ROWS = 600
RECORDED = {
    "capped": lambda x, y, rng: (x, np.minimum(y, 1.8)),
    "floored": lambda x, y, rng: (x, np.maximum(y, -0.5)),
    "many zeros": lambda x, y, rng: (x, np.exp(y / 2) * (rng.random(ROWS) < 0.4)),
    "in brackets": lambda x, y, rng: (x, 2.0 ** np.digitize(y, np.arange(-2, 2.1, 0.5))),
    "rounded by habit": lambda x, y, rng: (
        x > 0,
        (lambda size: np.where(rng.random(ROWS) < 0.6, size.round(), size.round(1)))(
            4 * (x > 0) + 2.2 * (y - x)
        ),
    ),
    "separate modes": lambda x, y, rng: (np.where(x > 0, "a", "b"), 3 * (x > 0) + rng.random(ROWS)),
    "empty when high": lambda x, y, rng: (x, np.where(y > 0.5, np.nan, y)),
}


def supported(result):
    edges = result.edges.query("orientation == 'supported'")
    return set(zip(edges.cause, edges.effect, strict=True))


@pytest.mark.parametrize("recording", RECORDED)
def test_how_an_effect_was_recorded_does_not_make_it_the_cause(recording):
    for seed in range(2):
        rng = np.random.default_rng(seed)
        cause, noise, *others = rng.normal(size=(5, ROWS))
        pair = pd.DataFrame(
            dict(zip("xy", RECORDED[recording](cause, cause + noise, rng), strict=True))
        )
        wider = pair.assign(**dict(zip("abc", others, strict=True)))
        assert ("y", "x") not in supported(discover(pair)) | supported(discover(wider))


@pytest.mark.parametrize("seed", range(4))
def test_discover_and_direction_give_two_columns_the_same_edge(seed):
    rng = np.random.default_rng(seed)
    cause = rng.gamma(4, size=300)
    pair = pd.DataFrame({"x": cause, "y": np.log(cause) + rng.laplace(0, 0.4, 300)}).round(seed)
    pd.testing.assert_frame_equal(discover(pair).edges, direction(pair).edges)


def made_up_clues(rng, size, leads=None):
    closeness = np.triu(rng.uniform(0, 0.6, (size, size)), 1)
    around = Surroundings(
        rng.random((size, len(HABITS))), closeness + closeness.T, rng.normal(size=(size, 5)), 0.8
    )
    arcs = np.array(list(combinations(range(size), 2)))
    none = np.zeros(len(arcs))
    margins = Margins(1000, none, none + 50, none, none > 0, none > 0)
    return Clues(0.0, arcs, margins, around, leads)


@pytest.mark.parametrize("seed", range(5))
def test_turning_a_link_turns_its_odds(seed):
    rng = np.random.default_rng(seed)
    for clues in (made_up_clues(rng, 5), made_up_clues(rng, 2, rng.normal(0, 9, 3))):
        leads = None if clues.leads is None else -clues.leads
        turned = clues._replace(arcs=clues.arcs[:, ::-1], leads=leads)
        np.testing.assert_allclose(log_odds(turned, learnt()), -log_odds(clues, learnt()))


@pytest.mark.parametrize("leads", [None, np.zeros(3)])
def test_habits_alone_support_no_arrow(leads):
    clues = made_up_clues(np.random.default_rng(0), 2, leads)
    habits = np.outer([-9, 9], learnt().habits[: len(HABITS)])
    around = clues.surroundings._replace(habits=habits, standing=np.zeros((2, 5)))
    assert 0.7 < expit(log_odds(clues._replace(surroundings=around), learnt()))[0] < 0.9


def test_an_experiment_supports_an_arrow_even_where_the_margins_have_no_say():
    clues = made_up_clues(np.random.default_rng(0), 2)
    around = clues.surroundings._replace(habits=np.zeros((2, 6)), standing=np.zeros((2, 5)))
    for tested in (False, True):
        margins = clues.margins._replace(
            lead=np.array([30]), compelled=np.array([True]), tested=np.array([tested])
        )
        odds = log_odds(clues._replace(margins=margins, surroundings=around), learnt())
        assert (expit(odds)[0] >= 0.9) == tested


@pytest.mark.parametrize("seed", range(20))
def test_compelled_arcs_are_those_that_all_equivalent_graphs_share(seed):
    edges = np.argwhere(np.triu(np.random.default_rng(seed).random((5, 5)) < 0.55, 1)).tolist()
    links = set(map(frozenset, edges))

    def colliders(arcs):
        pairs = permutations(arcs, 2)
        return {(a, b, c) for (a, c), (b, d) in pairs if c == d and frozenset([a, b]) not in links}

    graphs = [
        {tuple(sorted(edge, key=order.index)) for edge in edges} for order in permutations(range(5))
    ]
    shared = set.intersection(*(each for each in graphs if colliders(each) == colliders(graphs[0])))
    parents = [frozenset(cause for cause, effect in edges if effect == at) for at in range(5)]
    assert compelled(parents, set()) == shared


@pytest.mark.parametrize("seed", range(10))
def test_leaning_keeps_the_knowledge_and_makes_no_cycle(seed):
    arcs = np.array(list(combinations(range(6), 2)))
    odds = np.random.default_rng(seed).normal(0, 2, len(arcs))
    leaning = lean(arcs, odds, Knowledge(tiers=[[1], [4]], first=[0]).resolve(range(6)))
    assert networkx.is_directed_acyclic_graph(networkx.DiGraph(list(leaning)))
    assert len(leaning) == len(arcs) and {(1, 4), (0, 5)} <= leaning.keys()
    for (cause, effect), odd in zip(arcs.tolist(), odds, strict=True):
        likelier = (cause, effect) if odd > 0 else (effect, cause)
        assert likelier in leaning or leaning[likelier[::-1]] in (0.5, 1)


def survey(seed, rows=1500):
    """Coarse columns that all share a little of something unmeasured, as real ones do."""
    rng = np.random.default_rng(seed)
    shared, *noise = rng.normal(size=(6, rows))
    sex, age = rng.random(rows) < 0.5, rng.integers(20, 70, rows)
    height = 165 + 12 * sex - 0.15 * age + 2 * shared + 5 * noise[0]
    weight = np.exp(0.012 * height + 0.004 * age + 0.04 * shared + 0.12 * noise[1] + 2)
    pressure = 90 + 0.5 * age + 0.2 * weight + 3 * shared + 10 * noise[2]
    income = np.exp(0.01 * age + 0.2 * sex + 0.2 * shared + 0.5 * noise[3] + 3)
    columns = {"height": height, "weight": weight, "pressure": pressure, "income": income}
    return pd.DataFrame({"sex": sex, "age": age} | columns).round()


@pytest.mark.parametrize("seed", range(3))
def test_nothing_is_a_supported_cause_of_age_or_sex(seed):
    result = discover(survey(seed))
    assert len(result.edges) >= 6 and not {effect for _, effect in supported(result)} & {
        "age",
        "sex",
    }
    edges = result.edges
    assert edges.confidence.between(0.5, 1).all()
    assert ((edges.confidence >= 0.9) == (edges.orientation == "supported")).all()


def test_names_change_nothing():
    table = survey(0, 400)
    named, plain = discover(table), discover(table.set_axis(list("uvwxyz"), axis=1))
    assert named.structure.edges == plain.structure.edges


def test_signs_follow_the_curve_given_the_other_causes():
    rng = np.random.default_rng(0)
    up, down, bowl, spread, noise = rng.normal(size=(5, 1500))
    kind = rng.choice(list("abc"), 1500)
    y = np.tanh(up) - down + bowl**2 + (kind == "b") + 0.4 * np.exp(np.tanh(spread)) * noise
    causes = {"up": up, "down": down, "bowl": bowl, "spread": spread, "kind": kind}
    edges = discover(causes | {"y": y}, knowledge=Knowledge(last=["y"])).edges
    signs = dict(zip(edges.cause, edges.sign, strict=True))
    assert signs == {"up": "+", "down": "-", "bowl": "~", "spread": "~", "kind": "~"}

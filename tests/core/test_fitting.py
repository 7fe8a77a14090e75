import attrs
import numpy as np
import pytest

from andrey_core import DataWarning, Knowledge, PluginError, Result, discover, observing, stage
from andrey_core.graph import Edge
from andrey_core.hooks import hookimpl

DATA = np.random.default_rng(0).normal(size=(120, 3))


@attrs.frozen
class Fixed:
    arcs: tuple = ((2, 0),)
    order: tuple = (2, 0, 1)

    def fit(self, table, knowledge, seed):
        with stage("work", 2) as advance:
            advance(2)
        return Result.of(table, [Edge(*arc, 0.5) for arc in self.arcs], self.order, {})


class Diary:
    def __init__(self):
        self.events = []

    @hookimpl
    def run_started(self, config):
        self.events.append(config["seed"])

    @hookimpl
    def stage_advanced(self, name, steps):
        self.events.append((name, steps))

    @hookimpl
    def run_ended(self, result):
        self.events.append(result)


class Clumsy:
    @hookimpl
    def stage_advanced(self):
        raise OSError("disk full")


def test_every_view_of_a_graph_points_from_cause_to_effect():
    result = discover(DATA, method=Fixed())
    assert result.structure.oriented_edges() == [(2, 0, "directed")]
    assert np.argwhere(result.structure.to_numpy()).tolist() == [[2, 0]]
    assert list(result.structure.to_networkx().edges) == [(2, 0)]
    assert result.edges.iloc[:, :4].to_numpy().tolist() == [[2, 0, 0.5, "assumed"]]


def test_an_observer_that_raises_is_reported_and_disturbs_nobody():
    diary = Diary()
    with observing(diary), observing(Clumsy()), pytest.warns(RuntimeWarning, match="disk full"):
        result = discover(DATA, method=Fixed(), seed=7)
    discover(DATA, method=Fixed())
    assert diary.events == [7, ("work", 2), result]


@pytest.mark.parametrize(
    ("estimator", "knowledge", "message"),
    [
        (Fixed(), Knowledge(forbidden=[(2, 0)]), "ruled-out edge 2 -> 0"),
        (Fixed(), Knowledge(required=[(0, 1)]), "lacks the required edge"),
        (Fixed(), Knowledge(tiers=[[1], [0]]), "order against the knowledge"),
        (Fixed(arcs=((0, 2),)), None, "against its own edge"),
        (Fixed(arcs=((2, 0), (0, 1), (1, 2))), None, "has a cycle"),
        (Fixed(order=(2, 0, 0)), None, "each column once"),
    ],
)
def test_a_faulty_result_never_reaches_the_user(estimator, knowledge, message):
    with pytest.raises(PluginError, match=message):
        discover(DATA, method=estimator, knowledge=knowledge)


@pytest.mark.parametrize(
    ("arguments", "error"),
    [({"seed": -1}, ValueError), ({"seed": 0.5}, TypeError), ({"knowledge": {}}, TypeError)],
)
def test_bad_arguments_are_named(arguments, error):
    with pytest.raises(error, match=f"for {next(iter(arguments))}"):
        discover(DATA, method=Fixed(), **arguments)


def test_too_few_rows_are_warned_of_at_the_callers_line():
    with pytest.warns(DataWarning, match="too few") as caught:
        discover(DATA[:30], method=Fixed())
    assert caught[0].filename == __file__

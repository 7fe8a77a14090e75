"""Stability of series, panels and experiments, and what it does to the whole fit's arrows."""

import attrs
import numpy as np
import pandas as pd
import pytest
from toy_estimators import frame

import andrey_core
from andrey_core import ConfigError, Result
from andrey_core.design import Design
from andrey_core.edge import Edge, HiddenCause
from andrey_core.errors import Interrupted
from andrey_core.pairs import pair_result
from andrey_core.protocols import Takes


@attrs.frozen
class Scripted:
    """Gives the edges ``whole`` at first, and then those of ``parts`` in turn, by label."""

    whole: tuple = ()
    parts: tuple = ((),)
    design: Design = attrs.field(factory=Design)
    hidden: str = ""
    seen: list = attrs.field(factory=list)
    takes = Takes(text=True, time=True, unit=True, condition=True)

    def fit(self, table, knowledge, seed):
        script = self.parts[(len(self.seen) - 1) % len(self.parts)] if self.seen else self.whole
        if script is KeyboardInterrupt:
            raise script
        self.seen.append(table)
        at = table.labels.index
        edges = [
            Edge(at(cause), at(effect), 0.5, orientation, confidence=0.95, lag=lag)
            for cause, effect, orientation, lag in script
        ]
        hidden = [HiddenCause(map(at, self.hidden), [0.5] * 3)] if self.hidden else []
        order = np.argsort(table.labels)
        return Result.of(table, edges, order, kind="series", hidden=hidden, design=self.design)


def stability(method, data=None, **roles):
    data = frame(400) if data is None else data
    return andrey_core.stability(data, method=method, n_subsamples=10, workers=1, **roles)


def test_a_series_is_drawn_in_blocks_under_the_design_that_the_fit_found():
    method = Scripted(design=Design(time=True, unit=False, max_lag=4))
    assert "blocks of 40 steps" in stability(method).stability.summary
    for part in method.seen[1:]:
        assert part.design.time is True
        assert np.bincount(part.positions // 40, minlength=10).tolist().count(40) == 5
    assert len({frozenset(part.positions) for part in method.seen}) > 5


@pytest.mark.parametrize("design", [Design(unit=4), Design(repeating=[4])])
def test_units_are_drawn_whole(design):
    method = Scripted(design=design)
    stability(method, frame(400) | {"who": np.arange(400) % 50})
    for part in method.seen[1:]:
        assert [*part.design.role_columns, *part.design.repeating] == [part.labels.index("who")]
        assert np.unique(part.positions % 50, return_counts=True)[1].tolist() == [8] * 25


@pytest.mark.parametrize("role", ["condition", "unit"])
def test_each_condition_and_each_of_a_few_units_keeps_its_share(role):
    method, arms = Scripted(), np.repeat([0, 1, 2], [380, 14, 6])
    stability(method, frame(400) | {"arm": arms}, **{role: "arm"})
    assert all(np.bincount(arms[t.positions]).tolist() == [190, 7, 3] for t in method.seen[1:])


def test_a_method_for_independent_rows_refuses_time_here_too():
    with pytest.raises(ConfigError, match="cannot use time"):
        andrey_core.stability(frame(), method="score_matching", time=True)


def test_lags_and_shared_causes_are_counted_apart():
    one, two, own = ("a", "b", "given", 1), ("a", "b", "given", 2), ("a", "a", "given", 1)
    result = stability(Scripted((one,), ((one, own), (one, two)), hidden="bcd"))
    assert [(f.lag, f.frequency) for f in result.stability.frequencies] == [(1, 1), (2, 0.5)]
    shared = {frozenset((f.cause, f.effect)): f.frequency for f in result.stability.shared_causes}
    assert shared == dict.fromkeys(map(frozenset, ["bc", "bd", "cd"]), 1)


SURE, LEANING = (("a", "b", "supported", 0),), (("a", "b", "undecided", 0),)
REVERSED, LEANING_BACK = (("b", "a", "supported", 0),), (("b", "a", "undecided", 0),)


@pytest.mark.parametrize(
    ("parts", "orientation", "confidence"),
    [
        ([SURE] * 9 + [REVERSED], "supported", 0.95),
        ([LEANING], "supported", 0.95),
        ([SURE] * 4 + [REVERSED] * 6, "undecided", 0.5),
        ([LEANING_BACK], "undecided", 0.5),
        ([SURE] + [()] * 9, "undecided", 0.6),
        ([()], "undecided", 0.5),
    ],
)
def test_an_arrow_that_subsamples_reverse_or_lack_is_not_supported(parts, orientation, confidence):
    result = stability(Scripted(SURE, tuple(parts)))
    (edge,) = result.structure.edges
    assert (edge.orientation, edge.confidence) == (orientation, pytest.approx(confidence))
    assert bool(result.notes) == (orientation == "undecided")


def test_a_pair_whose_arrow_falls_has_no_verdict():
    class Fickle:
        pair = True

        def fit(self, table, knowledge, seed):
            ahead = (table.labels[0] == "a") == (table.shape[0] == 120)
            way = {"leaning": "forward" if ahead else "backward", "margin": 1, "strength": 0.5}
            return pair_result(
                table, knowledge, verdict="directed", evidence="", metadata={}, **way
            )

    result = stability(Fickle(), pd.DataFrame(frame())[["a", "b"]])
    assert result.metadata["verdict"] == result.edges.orientation[0] == "undecided"


@pytest.mark.parametrize("finished", [0, 3])
def test_an_interruption_keeps_the_fit_and_the_subsamples_so_far(finished):
    with pytest.raises(Interrupted) as raised:
        stability(Scripted(SURE, (*[SURE] * finished, KeyboardInterrupt)))
    result = raised.value.result
    assert len(result.edges) == 1 and f"after {finished} of 10" in result.notes[0]
    assert getattr(result.stability, "n_subsamples", 0) == finished

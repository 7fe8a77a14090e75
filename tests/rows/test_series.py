"""The default method on series, panels and grouped rows."""

import numpy as np
import pandas as pd
import pytest
from made_up_rows import LINKS, panel, plain, series, visits

import andrey_core
from andrey_core import DataError, Knowledge, discover


def found(result):
    return {(e.cause, e.effect, e.lag) for e in result.edges.itertuples() if e.cause != e.effect}


def with_course(data, period=24):
    steps = np.arange(len(data))[:, None]
    season = 2 * np.sin(2 * np.pi * steps / period + np.arange(data.shape[1]))
    return data + season + 6 * steps / len(data) * [1, -1, 2, 1]


@pytest.mark.parametrize("seed", range(2))
def test_a_loop_through_time_is_found_with_nothing_said(seed):
    result = discover(series(seed))
    assert found(result) == LINKS
    assert (result.design.time, result.design.max_lag, result.design.drift) == (True, 3, 0)
    assert "as a series in their order" in result.notes[0] and "time=False" in result.notes[0]


def test_stamps_in_any_order_with_gaps_a_drift_and_a_daily_season():
    data = with_course(series(0, 700)).assign(when=pd.date_range("2024", periods=700, freq="h"))
    data = data.sample(frac=0.95, random_state=0)
    result = discover(data, time="when")
    assert found(result) == LINKS and "daily seasonality" in result.notes[0]
    assert "time=False" not in result.notes[0]
    assert discover(data.sort_values("a")).edges.equals(result.edges)
    assert not any(each["doubts"] for each in result.diagnose().diagnostics.columns)


def test_a_season_shows_without_stamps_and_a_column_that_tells_the_time_stays_out():
    result = discover(with_course(series(1), 7.3).assign(weekday=np.arange(500) % 7))
    assert found(result) == LINKS
    assert result.design.periods[0] == pytest.approx(7.3, abs=0.02)
    assert result.set_aside == {"weekday": "It only tells the time."}


@pytest.mark.parametrize(
    "make",
    [
        lambda rng: rng.normal(size=(400, 5)).cumsum(axis=0),
        lambda rng: rng.exponential(size=(400, 5)).cumsum(axis=0),
        lambda rng: rng.normal(size=(600, 4)) + np.repeat([[0], [9], [4]], [150, 250, 200], axis=0),
        lambda rng: rng.normal(size=(400, 4)) + np.linspace(0, 3, 400)[:, None] ** 2,
        lambda rng: rng.permutation(
            np.c_[np.repeat(rng.normal(size=(60, 4)), 8, axis=0), rng.normal(size=(480, 2))]
        ),
    ],
    ids=["walks", "totals", "stacked batches", "drift", "traits"],
)
def test_independent_columns_get_no_edges(make):
    assert sum(len(found(discover(make(np.random.default_rng(seed))))) for seed in range(3)) <= 1


def test_a_running_total_has_causes():
    rng = np.random.default_rng(0)
    rate, other, noise = rng.exponential(size=(3, 500))
    data = {"rate": rate, "total": np.cumsum(rate + noise), "other": other.cumsum()}
    assert found(discover(data)) == {("rate", "total", 0)}


@pytest.mark.parametrize("lag", [0, 2])
@pytest.mark.parametrize("link", ["increments", "levels"])
def test_links_between_wandering_columns(link, lag):
    steps, noise, other = np.random.default_rng(lag).uniform(-1, 1, (3, 600 + lag))
    x, earlier = steps.cumsum(), steps.cumsum()[: len(steps) - lag]
    y = earlier + (noise.cumsum() if link == "increments" else noise)[lag:]
    assert found(discover({"x": x[lag:], "y": y, "z": other.cumsum()[lag:]})) == {("x", "y", lag)}


def test_the_largest_lag_is_chosen_or_set():
    x, noise = np.random.default_rng(0).normal(size=(2, 600))
    data = {"x": x, "near": np.roll(x, 9) + noise, "far": np.roll(x, 15) + noise[::-1]}
    assert ("x", "near", 9) in found(discover(data, time=True))
    assert found(discover(data, time=True, max_lag=15)) == {("x", "near", 9), ("x", "far", 15)}
    assert found(discover(data, time=True, max_lag=0)) == set()
    with pytest.raises(DataError, match="smaller max_lag"):
        discover(data, time=True, max_lag=590)


def test_two_causes_that_act_only_together():
    x, y, z = np.random.default_rng(0).normal(size=(3, 500))
    data = {"x": x, "y": y, "z": np.roll(x * y, 1) + 0.5 * z}
    assert found(discover(data, time=True)) == {("x", "z", 1), ("y", "z", 1)}


def test_text_and_empty_cells():
    data = series(2, 700)
    data["alarm"] = np.where(
        data.d.shift(2) + np.random.default_rng(1).normal(size=700) > 0, "on", "off"
    )
    data = data.mask(np.random.default_rng(0).random(data.shape) < 0.03)
    assert found(discover(data)) == LINKS | {("d", "alarm", 2)}


def test_knowledge_holds_at_every_lag_but_tiers_do_not_bar_the_past():
    data = series(0)
    assert found(discover(data, knowledge=Knowledge(tiers=[["a", "b"], ["c", "d"]]))) == LINKS
    for known in Knowledge(forbidden=[("c", "a")]), Knowledge(first=["a"]):
        assert ("c", "a") not in {each[:2] for each in found(discover(data, knowledge=known))}
    required = Knowledge(required=[("a", "b"), ("d", "b")])
    assert found(discover(data, knowledge=required)) == LINKS | {("d", "b", 0)}


def test_a_panel_is_never_lagged_across_its_units():
    data = panel(0, 25, 40).sample(frac=1, random_state=0)
    result = discover(data)
    assert found(result) == LINKS
    assert "by 'step' in 40 units by 'site'" in result.notes[0]
    assert discover(data, time="step", unit="site").edges.equals(result.edges)


def test_two_visits_show_what_changed_together():
    data = visits(0, 300, 2)
    result = discover(data.assign(visit=data.groupby("person").cumcount()), time="visit")
    assert {frozenset(each[:2]) for each in found(result)} == {frozenset("xy")}
    assert result.design.max_lag == 0


def test_repeated_stamps_and_too_few_steps_are_refused():
    with pytest.raises(DataError, match=r"'step' repeats.*unit="):
        discover(panel(0).drop(columns="site"), time="step")
    with pytest.raises(DataError, match="too few steps"):
        discover(series(0, 20), time=True)


def test_invariants_count_once_a_unit_and_act_on_what_varies():
    rng, data = np.random.default_rng(0), visits(0, 150)
    height, noise, luck = rng.uniform(-1.7, 1.7, (3, 150))[:, data.person - 101]
    data = data.assign(height=height, weight=height + 0.5 * noise, luck=luck)
    data[["x", "y"]] += 2 * height[:, None]
    result = discover(data)
    assert found(result) == {("x", "y", 0), ("height", "x", 0), ("height", "weight", 0)}
    assert set(result.edges.query("effect == 'x'").orientation) == {"undecided"}
    known = discover(data, knowledge=Knowledge(first=["height"])).edges
    assert set(known.query("cause == 'height'").orientation) == {"given"}


def test_a_change_of_regime_is_not_put_down_to_the_clock():
    after = np.arange(500) >= 300
    data = series(0).assign(after=np.where(after, "yes", "no"))
    data["d"] = np.random.default_rng(0).normal(size=500) + 3 * after
    assert {each[:2] for each in found(discover(data)) - LINKS} == {("after", "d")}
    assert discover(data, condition="after").changes.column.tolist() == ["d"]


def test_a_condition_that_whole_units_are_under():
    data = visits(0, 100)
    data = data.assign(arm=data.person % 2, x=data.x + data.person % 2 * 4)
    result = discover(data.assign(y=data.y + data.arm * 4), condition="arm")
    assert result.changes.column.tolist() == ["x"] and found(result) == {("x", "y", 0)}


def test_the_ringing_of_a_loop_is_no_season():
    assert [discover(series(seed)).design.periods for seed in range(3)] == [()] * 3


def test_newest_first_is_never_read_backwards():
    data = series(0, 240).assign(year=2000 + np.arange(240) // 12, month=np.arange(240) % 12)
    assert found(discover(data)) == LINKS
    with pytest.raises(DataError, match="newest first"):
        discover(data[::-1])


def test_the_invariants_of_a_few_units_are_set_aside():
    data = visits(0, 6, 50)
    result = discover(data.assign(size=np.sin(data.person)), unit="person")
    assert "6 units are too few" in result.set_aside["size"]


@pytest.mark.parametrize("keys", [["x"], ["region", "count"]])
def test_a_sorted_table_gives_the_graph_of_the_shuffled_one(keys):
    pd.testing.assert_frame_equal(
        discover(plain(0).sort_values(keys)).edges, discover(plain(0)).edges
    )


def test_stability_of_a_series_counts_each_lag():
    result = andrey_core.stability(series(0, 800), n_subsamples=4, workers=1)
    steady = result.frequencies.query("frequency > 0.7")
    assert set(zip(steady.cause, steady.effect, steady.lag, strict=True)) == LINKS


def test_a_short_panel_has_few_false_lags():
    assert sum(len(found(discover(panel(seed, 8, 400))) ^ LINKS) for seed in range(2)) <= 1


def test_a_faint_echo_beside_a_strong_cause_is_dropped_unless_tolerance_is_small():
    x, noise = np.random.default_rng(0).normal(size=(2, 3000))
    data = {"x": x, "y": np.roll(x, 1) + 0.07 * np.roll(x, 2) + 0.5 * noise}
    assert found(discover(data, time=True)) == {("x", "y", 1)}
    assert ("x", "y", 2) in found(discover(data, time=True, tolerance=0.001))


@pytest.mark.parametrize("size", [1e20, -1e300])
def test_one_absurd_cell_does_not_flatten_its_column(size):
    data = series(0)
    data.iloc[77, 1] = size
    assert {edge[:2] for edge in LINKS} <= {edge[:2] for edge in found(discover(data, time=True))}

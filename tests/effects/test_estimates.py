"""The numbers: fast code against slow, intervals by how often they hold, each kind of column."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from andrey_effects.estimator import DoublyRobust
from andrey_effects.intervals import contrast, margin
from andrey_effects.ridge import Ridge
from andrey_effects.terms import Terms
from scipy.special import expit

from andrey_core import ConfigError, DataError, Table, effect
from andrey_core.effects import Study


def confounded(seed, rows=1500, size=1.0):
    """A curve and a product of ``a`` and ``b`` make a ``risk`` that drives ``x`` and ``y``."""
    rng = np.random.default_rng(seed)
    a, b, noise = rng.normal(size=(3, rows))
    risk = np.sin(2 * a) + 0.6 * a * b
    x = 1 * (rng.random(rows) < expit(risk))
    return pd.DataFrame({"a": a, "b": b, "x": x, "y": size * x + 2 * risk + noise}), risk, rng


def adjusted(frame, **options):
    return effect(frame, "x", "y", before=list(frame.columns.drop(["x", "y"])), **options)


def holds(found, truth):
    """Within one and a half margins, which a right interval misses once in 300 times."""
    return abs(found.estimate - truth) < 0.75 * (found.high - found.low)


@pytest.mark.parametrize("logistic", [False, True])
def test_held_out_fits_equal_fits_without_the_fold(logistic):
    rng = np.random.default_rng(0)
    terms, folds = rng.normal(size=(600, 5)), np.arange(600) % 6
    link = terms @ [1, -0.5, 0, 0, 0.2]
    response = 1.0 * (rng.random(600) < expit(link)) if logistic else link + rng.normal(size=600)
    model = Ridge.fit(np.ones((600, 1)), [terms[:, :2], terms[:, 2:]], response, folds, logistic)
    for fold in range(6):
        matrix, kept, slow = model.matrix[folds != fold], response[folds != fold], np.zeros(6)
        for _ in range(20):
            mean = expit(matrix @ slow) if logistic else matrix @ slow
            weights = mean * (1 - mean) if logistic else np.ones(len(mean))
            information = matrix.T * weights @ matrix + np.diag(model.penalties)
            slow += np.linalg.solve(information, matrix.T @ (kept - mean) - model.penalties * slow)
        assert model.held_out[fold] == pytest.approx(slow, abs=0.02 if logistic else 1e-9)


def test_levels_for_units_equal_a_column_for_each():
    rng = np.random.default_rng(0)
    units = rng.integers(15, size=200)
    x = units + rng.normal(size=200)
    y = 2 * x + units**2 + rng.normal(size=200)
    model = Ridge.fit(x[:, None], [], y, np.arange(200) % 5, units=units)
    slow = sm.OLS(y, np.column_stack([x, np.eye(15)[units]])).fit()
    assert model.coefficients[0] == pytest.approx(slow.params[0])


def test_the_margin_of_clusters_is_that_of_statsmodels():
    rng = np.random.default_rng(0)
    clusters = rng.integers(2000, size=9000)
    values = rng.normal(size=2000)[clusters] + rng.normal(size=9000)
    slow = sm.OLS(values, np.ones(9000)).fit(cov_type="cluster", cov_kwds={"groups": clusters})
    assert margin(values, clusters) == pytest.approx(1.96 * slow.bse[0], rel=0.005)


def test_a_confounder_as_strong_as_stated_does_undo_the_effect():
    unseen, x, y = np.random.default_rng(0).normal(size=(3, 100_000))
    # It explains a fifth of each, and there is no effect.
    x, y = unseen + 2 * x, unseen + 2 * y
    slope = x @ y / (x @ x)
    found = contrast(None, slope, 0.01, y - slope * x, x / np.mean(x**2))
    # Given the cause, it explains a sixth of the outcome; the one share lies between the two.
    assert 1 / 6 < found.robustness < 1 / 5
    assert found.interval_robustness < found.robustness


@pytest.mark.parametrize("levels", [(), ("no", "yes")])
def test_about_one_interval_in_twenty_leaves_out_a_true_zero(levels):
    missed = 0
    for seed in range(80):
        frame, risk, rng = confounded(seed, rows=400, size=0)
        study = Study(
            cause=frame.x.to_numpy(float) if levels else risk + rng.normal(size=400),
            outcome=frame.y.to_numpy(),
            covariates=Table.from_data(frame[["a", "b"]]),
            clusters=np.arange(400),
            levels=levels,
        )
        (found,) = DoublyRobust().estimate(study, 0).contrasts
        missed += not found.low < 0 < found.high
    assert 1 <= missed <= 9


def test_curved_confounding_is_removed():
    frame = confounded(0)[0]
    assert holds(adjusted(frame), 1)
    assert effect(frame, "x", "y", adjust_for=[]).low > 2


def test_a_curve_is_not_carried_out_to_a_far_row():
    errors = []
    for seed in range(10):
        a, noise = np.random.default_rng(seed).normal(size=(2, 1500))
        a[0] = 5.5
        terms = Terms.of(Table.from_data({"a": a})).additive
        model = Ridge.fit(
            np.ones((1500, 1)), terms, np.cos(2 * a) + noise / 3, np.arange(1500) % 20
        )
        errors.append(abs(model.predict()[0] - np.cos(11)))
    assert np.mean(errors) < 1.2


def test_units_of_measure_and_order_change_nothing():
    frame = confounded(1)[0]
    other = frame.assign(a=1e6 - 1e3 * frame.a, y=1e-4 * frame.y + 7).iloc[::-1, ::-1]
    assert 1e4 * adjusted(other).estimate == pytest.approx(adjusted(frame).estimate, rel=1e-4)


def test_each_level_is_compared_with_the_baseline():
    frame, risk, rng = confounded(2)
    level = np.digitize(risk + 2 * rng.normal(size=len(frame)), [-1, 1])
    names = np.array(["pill", "placebo", "shot"])[level]
    frame = frame.assign(x=names, y=frame.y - frame.x + np.array([1, 0, 3])[level])
    found = adjusted(frame)
    assert (found.baseline, found.estimate) == ("placebo", None)
    assert found.to_frame().level.tolist() == ["pill", "shot"]
    assert all(map(holds, found.contrasts, [1, 3]))
    assert all(map(holds, adjusted(frame, baseline="Shot").contrasts, [-2, -3]))
    with pytest.raises(ConfigError, match="Did you mean 'placebo'"):
        adjusted(frame, baseline="placbo")


def test_a_rare_level_gets_no_number_and_the_others_do():
    frame = confounded(3)[0]
    names = np.where(frame.index < 2, "rare", np.array(["no", "yes"])[frame.x])
    rare, common = adjusted(frame.assign(x=names)).contrasts
    assert rare.low is None and "units: 2," in rare.obstacle
    assert holds(common, 1)


def test_a_number_has_a_slope_and_a_curve_that_shows_a_hump():
    frame, risk, rng = confounded(4, size=0)
    dose = risk + rng.normal(size=len(frame))
    straight, humped = (adjusted(frame.assign(x=dose, y=frame.y + f)) for f in (dose, -(dose**2)))
    assert holds(straight, 1) and not straight.bent
    assert humped.bent and "trust the curve" in humped.sentence and "none" not in humped.sentence
    inside = [each.low < frame.y.mean() - each.at**2 < each.high for each in humped.curve]
    assert np.mean(inside) > 0.8


@pytest.mark.parametrize("number", [False, True])
def test_a_yes_or_no_outcome_changes_by_a_probability(number):
    frame, risk, rng = confounded(5)
    x = risk + rng.normal(size=len(frame)) if number else frame.x
    chance = expit(risk + x)
    frame = frame.assign(x=x, y=np.where(rng.random(len(frame)) < chance, "yes", "no"))
    truth = np.mean(chance * (1 - chance) if number else expit(risk + 1) - expit(risk))
    found = adjusted(frame)
    assert holds(found, truth) and holds(adjusted(frame, event="no"), -truth)
    assert "the chance that 'y' is 'yes'" in found.sentence and "points" in found.sentence
    assert all(0 <= each.low <= each.high <= 1 for each in found.curve)


def test_an_outcome_of_several_words_needs_its_event():
    frame, _, rng = confounded(6)
    frame = frame.assign(y=rng.choice(["home", "ward", "died"], len(frame)))
    with pytest.raises(ConfigError, match="event="):
        adjusted(frame)
    assert holds(adjusted(frame, event="died"), 0)


@pytest.mark.parametrize("rule", [lambda a: 1 * (a > 0), lambda a: a**2 + a])
def test_without_overlap_there_is_no_number(rule):
    frame = confounded(7)[0]
    found = adjusted(frame.assign(x=rule(frame.a)))
    assert (found.estimate, found.low, found.high) == (None, None, None)
    assert "do not overlap" in found.sentence and "'a'" in found.sentence


def test_too_few_events_give_no_number():
    frame = confounded(8)[0]
    assert "only 3 rows" in adjusted(frame.assign(y=1 * (frame.index < 3))).sentence


def test_none_is_told_from_too_few_rows():
    x, y = np.random.default_rng(0).normal(size=(2, 5000))
    frame = pd.DataFrame({"x": x, "y": y})
    assert "none, or slight" in adjusted(frame).sentence
    assert "too few rows" in adjusted(frame.tail(40)).sentence


@pytest.mark.parametrize("column", ["a", "x", "y"])
def test_empty_cells_and_their_codes_leave_no_confounding(column):
    frame, risk, rng = confounded(9)
    frame["x"] = risk + rng.normal(size=len(frame))
    frame["y"] = frame.x + 2 * risk + rng.normal(size=len(frame))
    gaps = rng.random(len(frame)) < 0.3
    for filler in np.nan, -999:
        found = adjusted(frame.assign(**{column: frame[column].mask(gaps, filler)}))
        assert found.rows == np.sum(~gaps) and holds(found, 1)


def test_a_column_that_is_mostly_empty_stays_only_if_it_matters():
    frame, _, rng = confounded(10)
    gaps = rng.random(len(frame)) < 0.7
    idle = adjusted(frame.assign(idle=np.where(gaps, np.nan, rng.normal(size=len(frame)))))
    assert idle.rows == len(frame) and idle.left_out[0].column == "idle"
    needed = adjusted(frame.assign(a=frame.a.mask(gaps)))
    assert "a" in needed.adjusted_for and holds(needed, 1)


def test_copied_rows_do_not_narrow_the_interval():
    frame = confounded(11, rows=400)[0]
    once, thrice = adjusted(frame), adjusted(pd.concat([frame] * 3, ignore_index=True))
    assert thrice.high - thrice.low > 0.8 * (once.high - once.low)


@pytest.mark.parametrize("cells", [1, [f"note {n}" for n in range(1500)]])
def test_a_cause_that_cannot_be_one_is_refused(cells):
    with pytest.raises(DataError, match="'x' can take no part"):
        adjusted(confounded(0)[0].assign(x=cells))


def test_a_very_long_table_is_thinned(monkeypatch):
    monkeypatch.setattr("andrey_effects.sample.MOST_STUDY_CELLS", 3000)
    found = adjusted(confounded(12)[0])
    assert 400 < found.rows < 600 and holds(found, 1) and "A random" in str(found)


@pytest.mark.parametrize("levels", [False, True])
def test_idle_columns_in_few_rows_make_no_effect(levels):
    def found(seed, columns):
        values = np.random.default_rng(seed).normal(size=(30, columns))
        values[:, 0] = values[:, 0] > 0 if levels else values[:, 0]
        return effect(values, 0, 1, adjust_for=list(range(2, columns)), time=False, unit=False)

    assert (
        sum(e.low is not None and e.low * e.high > 0 for e in (found(s, 10) for s in range(15)))
        <= 1
    )
    assert "30 rows are too few" in found(0, 30).sentence

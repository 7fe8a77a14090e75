import numpy as np
import pytest
from scipy import optimize

from andrey_core import DataWarning, build, direction
from andrey_core.scm import Esa2Scm, GradientNonGaussianScm, ScmSelector


def linear_pair(law, seed=0, slope=0.8, rows=1000):
    cause, noise = getattr(np.random.default_rng(seed), law)(size=(2, rows))
    return cause, slope * cause + noise


@pytest.fixture(scope="module")
def published():
    rng = np.random.RandomState(11)
    x2 = rng.gamma(shape=0.5, scale=0.5, size=10_000)
    return 1.8 * x2 + rng.random_sample(10_000), x2


def plain_nnsem(x, y):
    """All seven parameters at once, by a general optimiser."""
    x, y = x - x.mean(), y - y.mean()
    products = np.array([y ** (order - j) * x**j for order in (2, 3, 4) for j in range(order + 1)])
    whitener = np.linalg.inv(np.linalg.cholesky(np.cov(products)))

    def misfit(parameters):
        b, c2, c3, c4, e2, e3, e4 = parameters
        second = [b**2 * c2 + e2, b * c2, c2]
        third = [b**3 * c3 + e3, b**2 * c3, b * c3, c3]
        fourth = [b**4 * c4 + 6 * b**2 * c2 * e2 + e4, b**3 * c4 + 3 * b * c2 * e2]
        fourth += [b**2 * c4 + c2 * e2, b * c4, c4]
        return whitener @ (products.mean(axis=1) - (second + third + fourth))

    slope = x @ y / (x @ x)
    start = [slope, *(np.mean(each**power) for each in (x, y - slope * x) for power in (2, 3, 4))]
    best = optimize.least_squares(misfit, start, xtol=1e-14, ftol=1e-14, gtol=1e-14)
    return best.x[0], len(x) * 2 * best.cost / (1 + 2 * best.cost)


@pytest.mark.parametrize("law", ["gumbel", "laplace", "uniform", "normal"])
def test_nnsem_equals_the_plain_fit(law):
    x1, x2 = linear_pair(law)
    model = GradientNonGaussianScm(x1, x2).fit()
    assert (model.b21, model.T2_rev) == pytest.approx(plain_nnsem(x1, x2), rel=1e-5)
    assert model.score == pytest.approx(
        1 - np.var(x2 - model.b21 * x1) / np.var(x2)
        if model.leaning == "x1->x2"
        else 1 - np.var(x1 - model.b12 * x2) / np.var(x1)
    )


def test_nnsem_rejects_a_true_model_at_about_its_level():
    fits = [GradientNonGaussianScm(*linear_pair("uniform", i), "x1->x2").fit() for i in range(300)]
    assert 0.03 < np.mean([fit.p_value < 0.1 for fit in fits]) < 0.16


def test_nnsem_published_table(published):
    model = GradientNonGaussianScm(*published, prior_knowledge=None, unit_var=False).fit(alpha=0.1)
    found = [model.causal_coef, model.test_statistic, model.p_value, model.b21, model.T2_rev]
    assert found == pytest.approx([1.801053858, 3.470758818, 0.627816738, 0.357402006, 644.7408492])
    summary = model.summary()
    assert summary.columns.tolist() == ["x2->x1", "x1->x2"]
    assert summary.loc["Causal Direction"].tolist() == ["Decisive True", "Decisive False"]
    assert summary.loc["Reject H0"].tolist() == [False, True]
    assert summary.loc["Goodness of Fit"].tolist() == [pytest.approx(0.82038, abs=1e-5), "-"]
    assert summary.index[-2:].tolist() == ["Leaning", "Reason"]


def test_unit_var_keeps_standard_units(published):
    x1, x2 = published
    raw, standard = (GradientNonGaussianScm(x1, x2, unit_var=flag).fit() for flag in (False, True))
    assert standard.causal_coef == pytest.approx(raw.causal_coef * x2.std() / x1.std())
    assert np.allclose(standard.x1_preprocessed, raw.x1_preprocessed / x1.std())


def test_nnsem_says_when_it_does_not_converge(monkeypatch, published):
    monkeypatch.setattr("andrey_linear_pairs.moments.MOST_MOMENT_STEPS", 1)
    with pytest.warns(DataWarning, match="did not converge"):
        assert not GradientNonGaussianScm(*published).fit().converged


def test_esa_published_table(published):
    model = Esa2Scm(*published).fit(syniv_method="esa", M=3)
    summary = model.summary()
    assert summary.loc["Causal Direction"].tolist() == [True, False]
    expected = [[1.804851, 0.385192], [0.39664, 0.35318], [0.694676, 0.774985]]
    assert np.allclose(summary.iloc[1:4].to_numpy(float), expected, atol=5e-6)
    assert model.posthoc_score == pytest.approx(0.82038, abs=5e-6)
    first_stage = np.polyval(np.polyfit(model.z2, model.x2, 1), model.z2)
    assert np.allclose(model.x_hat, np.polyval(np.polyfit(first_stage, model.x1, 1), first_stage))


@pytest.mark.parametrize(
    ("spec", "column", "expected"),
    [
        ({"use": "esa", "M": 3}, [5, 1, 9, 3, 7, 5, 8], [1.5, 1, 3, 1, 2, 1.5, 3]),
        ("dense_rank", [5, 1, 9, 5], [2, 1, 3, 2]),
        ("m_split", [1, 2, 3, 40], [-1, -1, 1, 1]),
        ({"use": "m_split", "strategy": "mean"}, [1, 2, 3, 40], [-1, -1, -1, 1]),
        ("m_split", [1, 2, 7, 7, 7], [1, 2, 3, 3, 3]),
    ],
)
def test_instruments(spec, column, expected):
    assert build("instrument", spec).instrument(np.array(column, float)).tolist() == expected


def test_ties_lower_the_number_of_segments():
    with pytest.warns(DataWarning, match="dense_rank"):
        found = build("instrument", "esa").instrument(np.array([0.0, 0, 0, 4, 2]))
    assert found.tolist() == [1, 1, 1, 3, 2]


def test_a_constant_instrument_names_its_column():
    x1, x2 = linear_pair("normal")
    with pytest.raises(ValueError, match=r"'x2'.*constant"):
        Esa2Scm(x1, np.minimum(x2, -1)).fit("m_split", strategy="median")


def test_esa_names_no_direction_where_its_rule_is_wrong():
    fits = [Esa2Scm(*linear_pair("laplace", seed)).fit() for seed in range(20)]
    assert sum(fit.leaning == "x2->x1" for fit in fits) > 15
    assert all(fit.causal_direction != "x2->x1" for fit in fits)


@pytest.mark.parametrize(
    ("law", "slope", "answer"),
    [("normal", 0.8, "undetermined"), ("gumbel", 0, "undetermined"), ("gumbel", 0.8, "x1->x2")],
)
def test_verdicts_through_the_selector(law, slope, answer):
    selectors = [ScmSelector(*linear_pair(law, seed, slope)).fit() for seed in range(30)]
    assert sum(each.selected_scm.fit().causal_direction == answer for each in selectors) >= 27


def test_voting_strategies_count_votes():
    pairs = [linear_pair("normal", seed, rows=200) for seed in range(25)]
    for strategy, needed in [("strict", 1), ("moderate", 2), ("soft", 3)]:
        for pair in pairs:
            selector = ScmSelector(*pair, "x1->x2").fit(0.6, strategy)
            votes = [sum(p < 0.3 for p in tests.values()) for tests in selector.votes.values()]
            assert isinstance(selector.selected_scm, Esa2Scm) == (max(votes) < needed)
            assert selector.selected_scm.prior_knowledge == "x1->x2"


def test_long_columns_are_voted_on_by_anderson_darling(published):
    metadata = direction(np.column_stack(published), method="scm_selector").metadata
    assert (metadata["algorithm"], metadata["selected"]) == ("scm_selector", "nnsem")
    assert metadata["votes"]["backward"]["cause"]["anderson_darling"] < 1e-6


def test_an_uncorrelated_parabola_is_not_called_independent():
    x = np.linspace(-1, 1, 300)
    assert direction(np.c_[x, x**2], method="nnsem").metadata["verdict"] == "undecided"


def test_prior_knowledge(published):
    nnsem, esa = (model(*published, "x1->x2").fit() for model in (GradientNonGaussianScm, Esa2Scm))
    assert (nnsem.b, nnsem.T2) == pytest.approx((0.357402006, 644.7408492))
    assert nnsem.confidence is None
    assert esa.causal_coef == pytest.approx(np.polyfit(*published, 1)[0])
    for model, absent in [(nnsem, ["b12", "T2_rev"]), (esa, ["z1", "x_hat", "esa2scm_score"])]:
        assert model.leaning == model.causal_direction == "x1->x2"
        assert model.reason == "prior knowledge"
        assert model.summary().columns.tolist() == ["x1->x2 (Predetermined)"]
        for name in absent:
            with pytest.raises(AttributeError, match="prior knowledge"):
                getattr(model, name)


@pytest.mark.parametrize("model", [GradientNonGaussianScm, Esa2Scm])
def test_a_tie_has_no_coefficient(model):
    x = linear_pair("gumbel")[0]
    fit = model(x, 2 * x + 1).fit()
    assert fit.leaning == fit.causal_direction == "undetermined"
    assert np.isnan(fit.causal_coef)
    assert fit.summary().loc["Causal Coefficient"].tolist() == pytest.approx([0.5, 2])


@pytest.mark.parametrize(
    ("model", "name"),
    [(GradientNonGaussianScm, "b"), (Esa2Scm, "z1"), (ScmSelector, "selected_scm")],
)
def test_results_need_a_fit(model, name):
    with pytest.raises(AttributeError, match="Call fit"):
        getattr(model(*linear_pair("normal")), name)


@pytest.mark.parametrize(
    ("x1", "message"),
    [
        ([np.nan, *range(29)], "NaN"),
        ([np.inf, *range(29)], "infinity"),
        (list(map(str, range(30))), "only numbers"),
        ([None, *range(29)], "only numbers"),
        ([1] * 30, "constant"),
        (range(29), "one length"),
        (np.ones((30, 2)), "one-dimensional"),
    ],
)
def test_bad_columns(x1, message):
    with pytest.raises(ValueError, match=message):
        ScmSelector(x1, np.arange(30) ** 2)

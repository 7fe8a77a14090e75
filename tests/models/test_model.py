"""The model's pieces against slow, obvious versions."""

from collections import Counter

import numpy as np
import pytest
from andrey_models.algebra import centred_gram
from andrey_models.contingency import STRENGTHS, ContingencyTables
from andrey_models.design_matrix import MOST_EXTRA_OFFERS, DesignMatrix, predict
from andrey_models.entropy import noise_nll
from andrey_models.location_scale import LocationScale
from andrey_models.marginals import find_point_masses, spread_ties
from andrey_models.ordinal import fit_levels
from andrey_models.sample import Sample
from andrey_models.selection import select
from andrey_models.warps import Arcsinh, Logit, NormalScores
from andrey_search.rivals import CLOSE
from scipy import signal, stats
from statsmodels.miscmodels.ordinal_model import OrderedModel

from andrey_core import Constraints
from andrey_core.numerics.layout import standardize
from andrey_core.parts import Problem

ROWS = 600


def sample_of(*columns):
    values, size = standardize(np.column_stack(columns)), len(columns)
    return Sample(
        Problem(values=values, categories=np.zeros(size, bool), knowledge=Constraints.none(size))
    )


def design_of(*columns):
    encoded = sample_of(*columns).columns
    return DesignMatrix({at: each.features for at, each in enumerate(encoded)}, len(columns[0]))


def test_features_are_orthonormal_and_start_with_the_column():
    column = np.random.default_rng(0).gumbel(size=ROWS)
    features = sample_of(column).columns[0].features
    both = np.vstack([features.mean[0], features.detail[0]])
    np.testing.assert_allclose(both @ both.T / ROWS, np.eye(len(both)), atol=1e-6)
    np.testing.assert_allclose(both[0], standardize(column), atol=1e-9)


def test_selection_finds_the_terms_and_equals_ridge_regression_on_the_rows():
    rng = np.random.default_rng(1)
    causes = rng.normal(size=(4, ROWS))
    target = causes[0] + np.sin(2 * causes[2]) + 0.5 * rng.normal(size=ROWS)
    weights = rng.uniform(0.5, 2, ROWS)
    design = design_of(*causes)
    design.matrix[-1] = target
    gram = centred_gram(design.matrix, weights)
    chosen = select(gram, design.offers, dict.fromkeys(range(4), 3.0), ROWS)
    assert chosen.columns == {0, 2}
    assert len(chosen.terms[0].ridge) == 1 < len(chosen.terms[2].ridge)
    rows = np.vstack([np.ones(ROWS), design.matrix[chosen.features]])
    system = (rows * weights) @ rows.T + np.pad(chosen.ridge, (1, 0))
    expected = np.linalg.solve(system, rows @ (weights * target))
    np.testing.assert_allclose(chosen.coefficients, expected[1:], atol=1e-6)


def test_linear_gaussian_pairs_score_alike_both_ways():
    gaps = []
    for x, noise in np.random.default_rng(2).normal(size=(100, 2, ROWS)):
        fit = sample_of(x, x + noise).fit
        forward, backward = (fit(a, {}).score + fit(b, {a: 3.0}).score for a, b in ((0, 1), (1, 0)))
        gaps.append(abs(forward - backward))
    assert np.median(gaps) < 1e-4
    assert np.mean(np.array(gaps) >= CLOSE) <= 0.03


@pytest.mark.parametrize("law", [stats.norm, stats.uniform, stats.expon, stats.laplace, stats.t(3)])
def test_noise_nll_is_n_times_the_entropy(law):
    draws = law.rvs(size=20_000, random_state=0)
    assert noise_nll(draws) / len(draws) == pytest.approx(-law.logpdf(draws).mean(), abs=0.01)


@pytest.mark.parametrize("rows", [50, 1000, 20_000])
def test_gaussian_noise_seldom_passes_for_another_law(rows):
    samples = standardize(np.random.default_rng(rows).normal(size=(rows, 300))).T
    gaussian = 0.5 * rows * np.log(2 * np.pi * np.e)
    assert np.mean([noise_nll(each) < gaussian - 1e-6 for each in samples]) < 0.04


def test_ordered_levels_match_statsmodels():
    cause, noise = np.random.default_rng(3).normal(size=(2, ROWS))
    levels = np.digitize(1.5 * cause + noise, [-1, 0, 0.5, 2])
    fit = fit_levels(levels, design_of(cause), {0: 3.0})
    peer = OrderedModel(levels, standardize(cause), distr="probit").fit(method="bfgs", disp=False)
    assert fit.nll == pytest.approx(-peer.llf, abs=0.02)
    assert fit.centre.coefficients == pytest.approx(peer.params[:1], abs=0.02)


@pytest.mark.parametrize("warp", [Logit(0, np.inf), Logit(-np.inf, 1), Logit(0, 1), Arcsinh(1, 2)])
def test_a_warp_has_its_inverse_and_its_slope(warp):
    values = np.linspace(0.1, 0.9, 9)
    np.testing.assert_allclose(warp.inverse(warp(values)), values)
    slope = (warp(values + 1e-6) - warp(values - 1e-6)) / 2e-6
    np.testing.assert_allclose(warp.log_slope(values), np.log(slope), atol=1e-6)


def test_a_contingency_table_scores_as_a_polya_urn_and_finds_causes_that_act_only_together():
    rng = np.random.default_rng(6)
    causes = dict(enumerate(rng.integers(2, size=(3, 200))))
    effect = (causes[0] + causes[2] + (rng.random(200) < 0.1)) % 2

    def urn(parents, prior):
        seen, nll = Counter(), 0.0
        for level, *cell in zip(effect, *(causes[each] for each in parents), strict=True):
            nll -= np.log(
                (seen[level, *cell] + prior[level]) / (seen[0, *cell] + seen[1, *cell] + sum(prior))
            )
            seen[level, *cell] += 1
        return nll

    def best(parents):
        return min(urn(parents, size * np.ones(2)) for size in STRENGTHS)

    change, parents = ContingencyTables(causes | {3: effect}, 3).best(dict.fromkeys(causes, 3.0))
    assert parents == {0, 2}
    assert change == pytest.approx(best([0, 2]) + 6 - best([]), abs=1e-4)


def test_rounding_is_undone_and_only_a_point_mass_is_one():
    rng = np.random.default_rng(4)
    rounded = rng.normal(0, 5, ROWS).round()
    spread = spread_ties(rounded, rng)
    assert len(np.unique(spread)) == ROWS
    np.testing.assert_array_equal(spread.round(), rounded)
    assert find_point_masses(rounded).tolist() == []
    assert find_point_masses(np.maximum(spread, 1.25)).tolist() == [1.25]


def test_predictions_rebuild_the_fits_own_residual():
    first, second, noise = np.random.default_rng(5).normal(size=(3, ROWS))
    effect = first * second + np.sin(5 * first) + 0.1 * np.exp(0.4 * second) * noise
    sample = sample_of(first, second, effect)
    (part,) = sample.fit(2, {0: 3.0, 1: 3.0}).parts
    centre, log_scale = predict(part.fit, {at: sample.columns[at].features for at in (0, 1)}, ROWS)
    target = next(scale.target for scale in part.part.scales if scale.warp == part.warp)
    assert np.ptp(log_scale) > 0
    np.testing.assert_allclose((target - centre) / np.exp(log_scale), part.fit.residual, atol=1e-8)


def test_dependent_rows_cannot_ask_for_terms_without_end():
    steps = np.random.default_rng(7).normal(size=(16, ROWS))
    series = signal.lfilter([1], [1, -0.95], steps)
    (part,) = sample_of(*series).fit(15, dict.fromkeys(range(15), 2.0)).parts
    assert len(part.fit.centre.offers) == 15 + MOST_EXTRA_OFFERS


@pytest.mark.parametrize("levels", [3, 6])
def test_a_short_rating_scale_has_levels_and_no_density(levels):
    responses = sample_of(np.random.default_rng(0).integers(levels, size=ROWS)).columns[0].responses
    assert responses and not any(part.scales for response in responses for part in response)


def test_a_cause_of_the_spread_alone_pays_more_than_its_curve():
    cause, noise = np.random.default_rng(0).normal(size=(2, ROWS))
    design = DesignMatrix({0: sample_of(cause).columns[0].features}, ROWS)
    model = LocationScale(noise * np.exp(0.3 * cause), design, {0: 0.0}, 1.0)
    fit = model.refined()
    assert fit.parents == {0} and not len(fit.centre.features)
    assert fit.cost > model.mean.cost + model.spread.cost + 0.5


@pytest.mark.parametrize(
    ("record", "warp"),
    [(lambda z: np.sinh(2.5 * z), Arcsinh), (lambda z: z + 4 * np.tanh(3 * z), NormalScores)],
    ids=["heavy tails", "two modes"],
)
def test_an_effect_with_an_odd_law_is_fitted_on_the_scale_where_it_is_plain(record, warp):
    cause, noise = np.random.default_rng(0).normal(size=(2, ROWS)) / 2**0.5
    fit = sample_of(cause, record(cause + noise)).fit(1, {0: 3.0})
    assert isinstance(fit.parts[0].warp, warp)

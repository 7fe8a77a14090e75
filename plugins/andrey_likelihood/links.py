"""Which of the found parents are real, and the strength and the sign of each."""

import numpy as np

from andrey_core.numerics import Floats
from andrey_likelihood.scores.additive import AdditiveScore
from andrey_likelihood.scores.counts import CountScore
from andrey_likelihood.scores.family import Columns
from andrey_likelihood.scores.full import FullScore
from andrey_likelihood.scores.near_copies import leak_prices
from andrey_likelihood.search.graph import Found
from andrey_likelihood.workers import in_threads

# A curve has a sign if, over the cause's tenths, its net rise is this share of all its movement.
MONOTONE = 0.6
# A column of which one cause explains this share is a reading of it; chosen on the light tunnel.
READING = 0.99


def without_leaks(found: Found, tolerance: float) -> list[Columns]:
    """Each column's parents, less those that only patch the inexact fit of a strong link."""
    score, parents = found.score, [family.parents for family in found.state.families]
    if isinstance(score, CountScore):
        return parents
    leaks = leak_prices(score.sample, found.associated, tolerance)
    wary = type(score)(score.sample, score.prices.plus(leaks))

    def kept(column: int, own: Columns) -> Columns:
        if len(own) < 2 or leaks[list(own), column].max() < 1:
            return own
        exact = isinstance(score, FullScore) and score.is_linear(column, own)
        return own if exact else _originals(found, column, wary.fit(column, own).parents, tolerance)

    return in_threads(score.sample.threads, kept, range(len(parents)), parents)


def _originals(found: Found, effect: int, parents: Columns, tolerance: float) -> Columns:
    """The parents, with each that is a mere reading of another column replaced by that column.

    An inexact fit may favour either of the two by chance, and a reading seldom causes anything.
    """
    score, state = found.score, found.state
    for parent in sorted(
        parents & state.earlier[effect] - score.prices.required_among(parents, effect)
    ):
        for source in state.causes(parent):
            gain = score.gain(source, parent, state.families[parent].parents)
            if -np.expm1(-2 * gain / score.sample.rows) < READING:
                continue
            swapped = score.fit(effect, parents - {parent} | {source})
            allowed = score(effect, parents).score + tolerance * score.gain(parent, effect, parents)
            if found.problem.knowledge.permitted[source, effect] and swapped.score < allowed:
                parents = swapped.parents
                break
    return parents


def describe(found: Found, effect: int, parents: Columns) -> dict[int, tuple[float, str]]:
    """Each parent's strength, which for a linear Gaussian link is the partial R², and its sign."""
    score, sample, categories = found.score, found.score.sample, found.problem.categories
    rows, additive = sample.freedom * sample.count_of(effect), AdditiveScore(sample, score.prices)
    described = {}
    for cause, term in additive.terms(effect, parents).items():
        if (gain := score.gain(cause, effect, parents)) > 1e-6:
            gain += score.prices.matrix[cause, effect] + 0.5 * np.log(rows)
            strength = -np.expm1(-2 * gain / rows)
        else:
            # Too weak to pay its price, as a required edge may be.
            noise = additive.residual(effect, parents).var()
            strength = term.var() / (term.var() + noise + 1e-300)
        named = categories[cause] or categories[effect]
        sign = "~" if named else _sign(sample.columns[cause].summary, term)
        described[cause] = float(strength), sign
    return described


def _sign(cause: Floats, term: Floats) -> str:
    cuts = np.quantile(cause, np.linspace(0, 1, 11)[1:-1])
    # Counting from both sides keeps a heap apart from the values next to it.
    tenths = np.searchsorted(cuts, cause, "left") + np.searchsorted(cuts, cause, "right")
    counts = np.bincount(tenths)
    steps = np.diff(np.bincount(tenths, term)[counts > 0] / counts[counts > 0])
    if abs(steps.sum()) <= MONOTONE * np.abs(steps).sum():
        return "~"
    return "+" if steps.sum() > 0 else "-"

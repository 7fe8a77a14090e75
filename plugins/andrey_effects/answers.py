"""Estimates under the sets that undecided edges allow, and the one answer that they add up to."""

from collections.abc import Sequence
from functools import cached_property

import attrs
import numpy as np

from andrey_core.display import counted, listed
from andrey_core.effects import Contrast, Estimate, Study
from andrey_core.protocols import EffectEstimator
from andrey_effects.adjustment import Choice, Columns
from andrey_effects.ridge import is_yes_or_no
from andrey_effects.sample import Sample
from andrey_effects.screen import LEAST_WHOLE, Screen

# The range leaves out this share of the ways that the edges may point, at each end. It is below
# the doubt of any undecided edge, so each of them counts.
TAIL = 0.05
# Below these, a normal approximation gives no honest interval.
LEAST_STUDY_ROWS, LEAST_CLUSTERS, LEAST_EVENTS = 20, 5, 5
MOST_FITS = 7
MOST_ASKED = 3


@attrs.frozen
class Fit:
    """The ``estimate`` from ``rows`` rows, adjusted for the user's ``columns`` but ``dropped``.

    >>> Fit((0,), Estimate(contrasts=(Contrast(estimate=1),))).rows
    0
    """

    columns: Columns
    estimate: Estimate
    rows: int = 0
    dropped: Columns = ()


@attrs.frozen(eq=False)
class Fitter:
    """Runs the ``estimator`` on a ``sample``, under the sets of a ``choice`` that matter."""

    estimator: EffectEstimator
    sample: Sample
    choice: Choice
    seed: int

    @cached_property
    def _screen(self) -> Screen:
        return Screen.of(self.sample, self.sample.columns(self.choice.columns))

    def _slopes(self, columns: Sequence[int]) -> np.ndarray:
        return self._screen.slopes(self.sample.columns(columns))

    def fits(self) -> list[Fit]:
        """The fit for the likeliest set, then those for the sets at the ends of the range."""
        choice = self.choice
        if obstacle := _too_little(self.sample.study([])):
            return [Fit((), self._refusal(obstacle))]
        sets = [choice.likeliest]
        if choice.shares.get(None, 0) > TAIL:
            sets.append(None)
        if len(allowed := [each for each in choice.shares if each is not None]) > 1:
            shares = np.array([choice.shares[each] for each in allowed])
            slopes = np.array(list(map(self._slopes, allowed))).reshape(len(allowed), -1)
            for each in sorted(slopes.T, key=np.ptp, reverse=True):
                for order in np.argsort(each), np.argsort(-each):
                    sets.append(allowed[order[np.argmax(np.cumsum(shares[order]) > TAIL)]])
        return list(map(self._fit, list(dict.fromkeys(sets))[:MOST_FITS]))

    def _refusal(self, obstacle: str) -> Estimate:
        levels = self.sample.coding.levels[1:] or (None,)
        return Estimate(contrasts=tuple(Contrast(level=each, obstacle=obstacle) for each in levels))

    def _fit(self, chosen: Columns | None) -> Fit:
        if chosen is None:
            return Fit((), self._refusal(self.choice.obstacle))
        sample, dropped = self.sample, []
        columns = sample.columns(chosen)
        if sample.whole(columns).mean() < LEAST_WHOLE:
            dropped = self._screen.needless_gaps(columns)
            columns = [at for at in columns if at not in dropped]
        study, notes = sample.study(columns), []
        if lost := sample.table.shape[0] - study.rows:
            gappy = listed(
                repr(sample.table.labels[at]) for at in columns if not sample.whole([at]).all()
            )
            notes.append(
                f"Left out {counted(lost, 'row')} with an empty cell in {gappy}. That is safe "
                "unless the outcome itself bears on which cells are empty."
            )
        obstacle = _too_little(study)
        found = self._refusal(obstacle) if obstacle else self.estimator.estimate(study, self.seed)
        found = attrs.evolve(found, notes=(*found.notes, *notes))
        kept = tuple(at for at in chosen if at not in dropped)
        return Fit(kept, found, study.rows, tuple(at for at in chosen if at in dropped))

    def pivotal(self) -> list[int]:
        """The few columns whose place before or after the cause moves the answer most."""
        shares, start = self.choice.shares, self.choice.likeliest
        if start is None or shares.get(None, 0) > TAIL:
            return list(self.choice.undecided[:MOST_ASKED])
        slopes = self._slopes(start)
        moves = {
            at: np.abs(self._slopes(sorted({*start} ^ {at})) - slopes).max()
            for at in self.choice.undecided
        }
        ranked = sorted(moves, key=moves.__getitem__, reverse=True)[:MOST_ASKED]
        return [at for at in ranked if moves[at] >= moves[ranked[0]] / 5]


def _too_little(study: Study) -> str | None:
    if study.rows < LEAST_STUDY_ROWS:
        return f"Only {counted(study.rows, 'row')} can be used, and {LEAST_STUDY_ROWS} are needed."
    if (clusters := study.clusters.max() + 1) < LEAST_CLUSTERS:
        return (
            f"The rows come in only {clusters} independent units or stretches of time, and "
            f"{LEAST_CLUSTERS} are needed."
        )
    if not (np.ptp(study.cause) and np.ptp(study.outcome)):
        return "In the rows that can be used, the cause or the outcome does not vary."
    rarer = min(study.outcome.sum(), study.rows - study.outcome.sum())
    if is_yes_or_no(study.outcome) and rarer < LEAST_EVENTS:
        return (
            f"The outcome's rarer value occurs in only {counted(int(rarer), 'row')}, and "
            f"{LEAST_EVENTS} are needed."
        )
    return None


def _numbers(contrasts: Sequence[Contrast]) -> np.ndarray:
    return np.array([(each.estimate, each.low, each.high) for each in contrasts], float).T


def agree(contrasts: Sequence[Contrast]) -> bool:
    """Whether each of ``contrasts`` is as near the first as the wider of their margins.

    They also agree if none has a number.

    >>> agree([Contrast(estimate=1, low=0, high=2), Contrast(estimate=1.8, low=1.6, high=2)])
    True
    """
    estimates, lows, highs = _numbers(contrasts)
    near = np.abs(estimates - estimates[0]) <= np.maximum(highs - lows, highs[0] - lows[0]) / 2
    return bool(near.all() or np.isnan(estimates).all())


def combined(fits: Sequence[Fit]) -> tuple[tuple[Contrast, ...], bool]:
    """The contrasts that span all ``fits``, and whether undecided edges leave any of them open.

    >>> fits = [Fit((), Estimate(contrasts=(Contrast(estimate=x, low=x - 1, high=x + 1),)))
    ...         for x in (0, 5)]
    >>> (spanning,), still_open = combined(fits)
    >>> spanning.estimate, spanning.low, spanning.high, still_open
    (None, -1.0, 6.0, True)
    """
    groups = list(zip(*(each.estimate.contrasts for each in fits), strict=True))
    return tuple(map(_spanning, groups)), not all(map(agree, groups))


def _spanning(contrasts: Sequence[Contrast]) -> Contrast:
    first = contrasts[0]
    if obstacles := [each.obstacle for each in contrasts if each.obstacle]:
        doubt = "That is so for some of the ways in which undecided edges may point."
        sentences = [obstacles[0], *[doubt] * (len(obstacles) < len(contrasts))]
        return Contrast(level=first.level, obstacle=" ".join(sentences))
    _, lows, highs = _numbers(contrasts)
    span = Contrast(level=first.level, low=lows.min(), high=highs.max())
    if not agree(contrasts):
        return span
    shares = [
        each.interval_robustness for each in contrasts if each.interval_robustness is not None
    ]
    return attrs.evolve(
        first, low=span.low, high=span.high, interval_robustness=min(shares, default=None)
    )

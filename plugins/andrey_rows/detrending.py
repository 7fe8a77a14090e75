"""Drifts, shifts in level and seasons: what the clock alone does to the columns of a series.

A wave is kept only if some column needs it beside that column's own past, which by itself makes
slow waves too.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from andrey_models.arrays import centred, tamed, thinned
from scipy.linalg import orth

from andrey_core.numerics import Bools, Floats, Ints
from andrey_core.parts import Timeline
from andrey_rows.peaks import sharpest_peak
from andrey_rows.timeline import DAY
from andrey_rows.trends import drift_terms, seasonal_terms

CALENDAR = {"daily": DAY, "weekly": 7 * DAY, "yearly": 365.2425 * DAY}
# Enough for the two rush hours of a day, and for each month of a year.
HARMONICS = 6
# A drift's terms are offered in blocks between these bounds, and each needs a dozen rows.
DRIFT_BLOCKS = (0, 1, 2, 4, 8, 16, 32)
ROWS_PER_TERM = 12
MOST_PEAKS = MOST_SHIFTS = 6
SHIFT = "a shift in level"
# Shorter stretches are events, which may well be what links the columns.
LEAST_STRETCH = 20
MOST_TREND_ROWS = 20_000


class Clock(NamedTuple):
    """``controls`` has a column for each wave, and ``used[wave, column]`` says who needs it.

    ``names`` says in words what the waves are; the rest are the fields of a ``Design``.
    """

    controls: Floats
    used: Bools
    names: tuple[str, ...]
    drift: int
    periods: list[float]
    seasons: list[float]

    def course(self, values: Floats, units: Ints, regimes: Floats) -> Floats:
        """The part of each column of ``values`` that the waves which it needs account for."""
        course = np.zeros(values.shape)
        for column in np.flatnonzero(self.used.any(axis=0)):
            waves, seen = self.controls[:, self.used[:, column]], ~np.isnan(values[:, column])
            both = centred(np.column_stack([waves, regimes, values[:, column]])[seen], units[seen])
            weights = np.linalg.lstsq(both[:, :-1], both[:, -1], rcond=1e-6)[0]
            course[:, column] = waves @ weights[: waves.shape[1]]
        return course


def read_clock(values: Floats, line: Timeline, dates: Floats | None, regimes: Floats) -> Clock:
    """The waves that ``values`` need. Every row has a step; ``dates`` are its stamps, if dates.

    What the ``regimes`` can account for, such as a change of policy, is left to them.
    """
    scores = tamed(values)
    clock, choice = _read(scores, line, dates, regimes, [])
    shifts: list[int] = []
    while len(shifts) < MOST_SHIFTS and (step := choice.sharpest_shift(line.steps)):
        if not choice.offer_shift(line.steps, step):
            break
        shifts.append(step)
    # Many cosines that only traced a shift are no longer needed, but by those who lack the shifts.
    return (
        _read(scores, line, dates, regimes, shifts)[0]._replace(drift=clock.drift)
        if shifts
        else clock
    )


def _read(
    scores: Floats, line: Timeline, dates: Floats | None, regimes: Floats, shifts: list[int]
) -> tuple[Clock, "_Choice"]:
    choice = _Choice(scores, line, regimes)
    for step in shifts:
        choice.offer_shift(line.steps, step)
    # Many units that share their steps can pin down every one of them.
    most = min(DRIFT_BLOCKS[-1], len(scores) // ROWS_PER_TERM, int(np.ptp(line.steps)))
    terms, drift, periods, seasons = drift_terms(line.steps, most), 0, [], []
    for _ in range(2):  # a drift can hide a season, and a season a drift
        for name, period in CALENDAR.items():
            if dates is not None and 3 * line.step <= period <= np.ptp(dates) / 1.5:
                seasons += choice.offer_season(f"{name} seasonality", dates, period, line.step)
        for first, last in pairwise(DRIFT_BLOCKS):
            if first < most and choice.offer("a drift", terms[:, first:last]):
                drift = max(drift, min(last, most))
    for _ in range(MOST_PEAKS):
        if not (period := sharpest_peak(choice.left_over(), line.steps)):
            break
        if not (
            taken := choice.offer_season(
                f"seasonality of {period:.3g} steps", line.steps, period, 1
            )
        ):
            break
        periods += taken
    controls = np.column_stack([np.empty((len(scores), 0)), *choice.waves])
    used = np.vstack([np.empty((0, scores.shape[1]), bool), *choice.used])
    names = tuple(dict.fromkeys(choice.names))
    return Clock(controls, used, names, drift, periods, seasons), choice


class _Choice:
    """Each column's regression on its last two values and on the waves taken so far."""

    def __init__(self, scores: Floats, line: Timeline, regimes: Floats) -> None:
        last = line.earlier(1)
        before = np.where(line.earlier(2) < 0, last, line.earlier(2))
        self.units, self.scores = line.units, centred(scores, line.units)
        self.pasts = last, before
        self.rows = rows = thinned(np.flatnonzero(last >= 0), MOST_TREND_ROWS)
        self.left = self.scores[np.stack([rows, last[rows], before[rows]])]
        self.known = np.column_stack([np.ones(len(scores)), centred(regimes, line.units)])
        self.basis = orth(self.known[rows], rcond=1e-6)
        self.left -= self.basis @ (self.basis.T @ self.left)
        self.moments = np.einsum("irc,jrc->cij", self.left, self.left)
        self.waves: list[Floats] = []
        self.used: list[Bools] = []
        self.names: list[str] = []

    def offer(self, name: str, waves: Floats, price: float = 0) -> bool:
        """Takes ``waves`` if they gain some column more than BIC asks, and than choosing costs."""
        rows, columns = self.left.shape[1:]
        new = centred(waves, self.units)[self.rows]
        new, sizes, turn = np.linalg.svd(new - self.basis @ (self.basis.T @ new), False)
        fresh = sizes > 0.02 * rows**0.5
        new = new[:, fresh]
        shares = new.T @ self.left
        moments = self.moments - np.einsum("ikc,jkc->cij", shares, shares)
        before, after = _regress(self.moments)[1], _regress(moments)[1]
        gains = rows / 2 * np.log(before / after) * (before > 2e-6)
        gains -= fresh.sum() / 2 * np.log(rows)
        if not fresh.any() or gains.max() < np.log(columns) + 2 + price:
            return False
        self.moments, self.basis = moments, np.column_stack([self.basis, new])
        self.waves.append(waves @ turn[fresh].T)
        self.used.append(np.tile(gains > -fresh.sum(), (fresh.sum(), 1)))
        self.names.append(name)
        return True

    def offer_season(
        self, name: str, times: Floats | Ints, period: float, step: float
    ) -> list[float]:
        """Offers each harmonic that such a ``step`` can show, and gives the periods taken."""
        harmonics = range(1, min(HARMONICS, int(period / step / 1.95)) + 1)
        return [
            period / k for k in harmonics if self.offer(name, seasonal_terms(times, period / k))
        ]

    def sharpest_shift(self, steps: Ints) -> int:
        """The step from which some column's level differs most; 0 if the series is too short."""
        order = np.argsort(steps[self.rows], kind="stable")
        left = (self.left[0] - self.basis @ (self.basis.T @ self.left[0]))[order]
        ordered, counts = steps[self.rows][order], np.arange(1, len(order) + 1)
        room = counts - (np.cumsum(self.basis[order], axis=0) ** 2).sum(axis=1)
        places = np.flatnonzero(np.diff(ordered))
        places = places[(places >= LEAST_STRETCH) & (places < len(order) - LEAST_STRETCH)]
        sums = np.cumsum(left, axis=0)[places]
        squares = sums**2 / np.maximum(room[places, None], 1) / (left.var(axis=0) + 1e-12)
        return int(ordered[places[squares.max(axis=1).argmax()] + 1]) if squares.size else 0

    def offer_shift(self, steps: Ints, step: int) -> bool:
        """The jump itself is offered too, since no column's past foretells it."""
        waves = np.column_stack([steps >= step, steps == step]) * [1, len(steps) ** 0.5 / 10]
        return self.offer(SHIFT, waves, price=np.log(len(steps)))

    def left_over(self) -> Floats:
        """What each column's own past and the waves leave, in every row."""
        weights = _regress(self.moments)[0]
        last, before = self.pasts
        left = self.scores - weights[:, 0] * self.scores[last] - weights[:, 1] * self.scores[before]
        known = last >= 0
        waves = centred(np.column_stack([self.known[:, :0], *self.waves]), self.units)
        basis = np.hstack([self.known, waves])[known]
        mix = np.linalg.lstsq(basis.T @ basis, basis.T @ left[known], rcond=1e-9)[0]
        left[known] -= basis @ mix
        return left * known[:, None]


def _regress(moments: Floats) -> tuple[Floats, Floats]:
    """For each column, the weights of its last two values and the sum of squares that is left."""
    weights = np.linalg.solve(moments[:, 1:, 1:] + 1e-6 * np.eye(2), moments[:, 1:, :1])[..., 0]
    return weights, np.maximum(moments[:, 0, 0] - (weights * moments[:, 0, 1:]).sum(axis=1), 1e-6)

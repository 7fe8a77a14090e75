"""Chooses every term's smoothness at once, by Newton's method on generalized cross-validation.

With G = XᵀX and D the diagonal of penalties, term j's multiplied by exp ρⱼ: B = (G + D)⁻¹,
β = BXᵀy, C = D^½ B D^½, and the residual degrees of freedom are κ = n − 1 − P + tr C for P columns.
The score is log RSS − 2 log κ. Nothing here reads the rows.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from andrey_core.numerics import Bools, Floats, Ints

_START_FREEDOM = 0.4  # the share of its curved columns' degrees of freedom a term starts with
# With fewer curved degrees of freedom, and losing them, a term becomes a line.
_STRAIGHT_TOLERANCE = 0.02
_LOG_PENALTY_REACH = 25
_LONGEST_STEP = 5
_MOST_NEWTON_STEPS = 100
_MOST_HALVINGS = 15


class Problem(NamedTuple):
    """A centred response of variance 1. Term j has the columns from ``starts[j]`` to the next."""

    gram: Floats
    moments: Floats
    penalties: Floats
    starts: Ints
    rows: int

    @property
    def sizes(self) -> Ints:
        return np.diff(self.starts, append=len(self.penalties))

    def straightened(self, terms: Bools) -> "Problem":
        """Without the curved columns of those terms: the limit as their ρ grows."""
        kept = np.flatnonzero((self.penalties == 0) | ~terms.repeat(self.sizes))
        gram, starts = self.gram[kept][:, kept], np.searchsorted(kept, self.starts)
        return Problem(gram, self.moments[kept], self.penalties[kept], starts, self.rows)


class Fit:
    """The penalized least-squares fit at one ρ."""

    def __init__(self, problem: Problem, rho: Floats) -> None:
        self.problem, self.rho = problem, rho
        self.penalties = problem.penalties * np.exp(rho).repeat(problem.sizes)
        system = np.array(problem.gram, order="F")
        # The small ridge carries causes that are exact combinations of each other.
        system[np.diag_indices(len(system))] += self.penalties + 1e-10
        factor, _ = lapack.dpotrf(system, lower=True, overwrite_a=True)
        # B = RᵀR. A rejected step needs only B's diagonal, so B itself waits until it is used.
        self._root, _ = lapack.dtrtri(factor, lower=True, overwrite_c=True)
        projected = self._root @ problem.moments
        self.coefficients = projected @ self._root
        rss = problem.rows - projected @ projected - self.penalties @ self.coefficients**2
        self.rss = max(rss, 1e-12 * problem.rows)
        self.shrinkage = self.penalties * np.einsum("ij,ij->j", self._root, self._root)  # diag C
        self.freedom = problem.rows - 1 - len(system) + self.shrinkage.sum()
        self.score = np.log(self.rss) - 2 * np.log(self.freedom)

    @cached_property
    def inverse(self) -> Floats:
        lower, _ = lapack.dlauum(self._root, lower=True)
        inverse = lower + lower.T
        inverse[np.diag_indices(len(lower))] /= 2
        return inverse

    @cached_property
    def shrinker(self) -> Floats:
        """The matrix C."""
        roots = np.sqrt(self.penalties)
        return self.inverse * np.outer(roots, roots)

    def derivatives(self) -> tuple[Floats, Floats]:
        """The score's gradient and Hessian in ρ."""
        starts, shrinker = self.problem.starts, self.shrinker

        def by_term(values: Floats, axis: int = 0) -> Floats:
            return np.add.reduceat(values, starts, axis)

        slopes = shrinker - shrinker @ shrinker.T
        freedom_1 = by_term(slopes.diagonal())
        freedom_2 = np.diag(freedom_1) - 2 * by_term(by_term(shrinker * slopes, 1))

        pull = self.penalties * self.coefficients
        moves = by_term(self.inverse * pull, 1)  # column j is −∂β/∂ρⱼ
        rss_1 = 2 * pull @ moves
        cross = by_term((self.penalties * moves.sum(axis=1))[:, None] * moves)
        rss_2 = np.diag(rss_1) + 2 * (moves.T @ (self.problem.gram @ moves) - cross - cross.T)

        rss_1, freedom_1 = rss_1 / self.rss, freedom_1 / self.freedom
        hessian = rss_2 / self.rss - np.outer(rss_1, rss_1)
        hessian -= 2 * (freedom_2 / self.freedom - np.outer(freedom_1, freedom_1))
        return rss_1 - 2 * freedom_1, hessian


def starting_rho(penalties: Floats) -> float:
    """Where one term, alone, would use a set share of its freedom."""
    curved = penalties[penalties > 0]
    if not len(curved):
        return 0.0
    grid = np.linspace(5, -np.log(curved.max()) - 5, 200)
    freedom = (1 / (1 + np.outer(np.exp(grid), curved))).mean(axis=1)
    return float(np.interp(_START_FREEDOM, freedom, grid))


def minimize(problem: Problem, start: Floats) -> Fit:
    """A local minimum of the score; it can have several."""
    fit = Fit(problem, start)
    lowest, highest = start - _LOG_PENALTY_REACH, start + _LOG_PENALTY_REACH
    for _ in range(_MOST_NEWTON_STEPS):
        gradient, hessian = fit.derivatives()
        blocked = np.where(gradient < 0, fit.rho >= highest, fit.rho <= lowest)
        steepness = np.abs(gradient) * problem.rows * ~blocked
        if steepness.max() < 1e-3:
            break
        moving = steepness > 1e-4
        step = np.zeros(len(start))
        step[moving] = _newton_step(gradient[moving], hessian[np.ix_(moving, moving)])
        # A term that ends as a line creeps towards ρ = ∞ by one unit a step. Taking it there at
        # once saves those steps, and makes the matrices of all later ones smaller.
        curved = np.add.reduceat(1 - fit.shrinkage, fit.problem.starts) - 1
        problem = fit.problem.straightened(
            (curved < _STRAIGHT_TOLERANCE) & (step > 0.7) & (gradient < 0)
        )
        for halvings in range(_MOST_HALVINGS):
            trial = Fit(problem, np.clip(fit.rho + step / 2**halvings, lowest, highest))
            if trial.score < fit.score:
                fit = trial
                break
            problem = fit.problem
        else:
            break
    return fit


def _newton_step(gradient: Floats, hessian: Floats) -> Floats:
    """Downhill even where the score is concave."""
    curvatures, axes = np.linalg.eigh(hessian)
    curvatures = np.maximum(np.abs(curvatures), 1e-7 * np.abs(curvatures).max())
    step = -axes @ (gradient @ axes / curvatures)
    return step * min(1, _LONGEST_STEP / np.abs(step).max())

"""A hidden cause behind one group of columns, weighed against the edges that were found there."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from andrey_hidden.beliefs import CURVED, STRAIGHT, Loadings
from andrey_hidden.measured import Measured
from andrey_hidden.one_factor import Confounder, fit_confounder
from andrey_hidden.regression import FEATURE_COST, LeastSquares
from andrey_hidden.scales import SALIENT, is_scale
from andrey_hidden.shapes import shaped_gain

# The constants below, in nats, were set on simulated tables with and without hidden causes.
# An edge between members pays this much more, and this share of what a member has in common with
# the others, along curves or lines. Less would keep edges that only patch an inexact loading.
TOLL, TOLL_SHARE, STRAIGHT_TOLL_SHARE = 8.0, 0.15, 0.05
# By least squares a true hidden cause may lose this much, and this share of what the edges
# explain, and still win once the noise has its shape.
HOPE, HOPE_SHARE = 30.0, 0.25
# A hidden cause is claimed if it wins by this much.
LEAST_LEAD = 8.0
# It must win by this much more if it replaces a mere tree, as it would by copying one column.
TREE_LEAD = 50.0
# A loading with this share of the variance outside its line is not worth trying as straight.
WINDING = 0.15
# A member with this share may be the cause itself, measured with a little error. Along curves,
# or in a pair, nothing tells the two apart. Set on simulated gene networks, whose hubs are so.
NEAR_COPY_SHARE = 0.94
# Measures of one thing have about this share of it, or more.
STRONG_LOADING = 0.5
# A column counts as complete with this share of its cells.
WHOLE = 0.95
# Ten rows for each coefficient of a curve.
LEAST_MEMBER_ROWS = 50
# On fewer rows a pair's shapes are mostly chance, and a series' loops pass for a hidden cause, as
# they did in simulated brain scans of 200 steps.
AMPLE_ROWS = 400


class Trial:
    """The better of straight and curved loadings for ``families``, which are in causal order.

    ``gain`` is what the hidden cause saves by least squares, and ``shared`` what the found edges
    among the members explain. In a table that is not ``trusted`` to fit the model, curves and
    shapes would fit any oddity: loadings are straight, and must be strong.
    """

    def __init__(self, columns: Measured, families: Sequence[LeastSquares], trusted: bool) -> None:
        self._columns, self._trusted = columns, trusted
        self.group = group = frozenset(family.effect for family in families)
        families = [family.within(group) if trusted else family for family in families]
        self.shared = sum(
            each.nll(each.regress(each.parents - group).left) - each.nll(each.found.left)
            for each in families
        )
        self.gain, self.confounder = max(self._fits(families), key=lambda fit: fit[0])
        self._strengths = {each.family.effect: each.strength for each in self.confounder.members}
        self.inside = {
            (cause, family.effect)
            for family, fit, *_ in self.confounder.members
            for cause in (fit.parents & group) - family.fixed
        }
        self._saved = sum(
            len(each.family.parents - each.fit.parents) for each in self.confounder.members
        )

    def _fits(self, families: Sequence[LeastSquares]) -> Iterator[tuple[float, Confounder]]:
        if len(families) == 2:
            # Two columns cannot tell a curve from the noise, nor an edge beside a hidden cause.
            confounder = fit_confounder(STRAIGHT, families, dict.fromkeys(self.group, np.inf))
            yield confounder.gain(), confounder
            return
        # In a series the hidden cause may have a memory, which the members' past reflects.
        past = sorted(
            self._columns.problem.past & set().union(*(each.parents for each in families))
        )
        context = self._columns.targets[past] if past else None
        kinds: list[Loadings] = [CURVED, STRAIGHT] if self._trusted else [STRAIGHT]
        for loadings in kinds:
            share = TOLL_SHARE if loadings is CURVED else STRAIGHT_TOLL_SHARE
            tolls = dict.fromkeys(self.group, TOLL + share * self.shared / len(families))
            confounder = fit_confounder(
                loadings, families, tolls | dict.fromkeys(past, 0.0), context
            )
            yield confounder.gain() - FEATURE_COST * len(past), confounder
            if _winds(confounder):
                return

    @cached_property
    def worths(self) -> dict[int, float]:
        """For each member, what the hidden cause saves on it."""
        return {member.family.effect: member.worth for member in self.confounder.members}

    @cached_property
    def misfits(self) -> list[int]:
        """The members that cannot be claimed: too weak, or yes-or-no and more likely a cause."""
        if self._trusted:
            return []
        weak = {each for each, share in self._strengths.items() if share < SALIENT**2}
        # Among finer columns, it is often sex or a treatment.
        two = {each for each in self.group if self._columns.levels(each) == 2}
        return sorted(weak.union(two if 2 * len(two) < len(self.group) else ()))

    @property
    def hopeful(self) -> bool:
        """Whether it replaces most of the edges, and is not far behind them."""
        size = len(self.group)
        if min(member.family.rows for member in self.confounder.members) < LEAST_MEMBER_ROWS:
            return False
        if size == 2 and min(self.worths.values()) < TOLL:
            return False
        replaces = self._saved >= size - 1 and len(self.inside) <= (size // 2 if size > 3 else 0)
        return replaces and self.gain > -HOPE - HOPE_SHARE * self.shared

    @cached_property
    def verdict(self) -> float:
        """The nats by which the hidden cause is the better account."""
        if not self.hopeful or self.misfits:
            return -np.inf
        columns, group = self._columns, self.group
        # Where the model is in doubt, only strong measures get the benefit of it.
        strong = self._trusted or np.median([*self._strengths.values()]) >= STRONG_LOADING
        credible = self._trusted or is_scale(columns, self._strengths)
        if not credible or (self.inside and not strong):
            return -np.inf
        gain = self.gain
        fine = [each for each in self.confounder.members if columns.has_density(each.family.effect)]
        if len(group) <= 3 and not (self._trusted and all(map(self._is_plain, group))):
            fine = []
        if len(fine) > 2:
            part = self.confounder._replace(members=fine, prior=0.0)
            shaped = self.gain - part.gain() + shaped_gain(columns, fine, group)
            gain = max(gain, shaped) if strong else min(gain, shaped + TOLL)
        elif len(fine) == len(group):
            gain = shaped_gain(columns, fine, group)
        return gain - TOLL * len(self.inside)

    def _is_plain(self, column: int) -> bool:
        """Otherwise an arrow can misfit for reasons that a few columns cannot tell from a cause."""
        columns = self._columns
        return not columns.is_heavy_tailed(column) and columns.observed[column].mean() > WHOLE

    @property
    def bar(self) -> float:
        """The verdict above which the hidden cause is claimed."""
        size = len(self.group)
        copied = max(self._strengths.values()) > NEAR_COPY_SHARE
        if copied and (size == 2 or self.confounder.loadings is CURVED):
            return np.inf
        if self._columns.rows < AMPLE_ROWS and (size == 2 or self._columns.problem.past):
            return np.inf
        found = sum(len(member.family.parents & self.group) for member in self.confounder.members)
        tree = size > 2 and found - len(self.inside) < size
        # Three straight loadings fit any three correlations of the right signs.
        return LEAST_LEAD * (1 + (size == 3)) + TREE_LEAD * tree


def _winds(confounder: Confounder) -> bool:
    return any(
        each.curve[1:] @ each.curve[1:] > WINDING * (each.curve @ each.curve + each.noise)
        for each in confounder.members
    )

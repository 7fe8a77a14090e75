"""A found graph, in which groups of columns are tried as the effects of one hidden cause."""

from collections.abc import Iterator, Sequence

import numpy as np

from andrey_core.numerics import Floats
from andrey_hidden.measured import Measured
from andrey_hidden.one_factor import Confounder, load
from andrey_hidden.regression import LeastSquares
from andrey_hidden.seeds import Group
from andrey_hidden.trials import HOPE, HOPE_SHARE, TOLL, TOLL_SHARE, Trial

# Newcomers tried at each step of a group's growth.
OFFERS = 3


class Groups:
    """Each accepted hidden cause joins ``confounders``, and takes its edges out of ``parents``."""

    def __init__(
        self, columns: Measured, parents: Sequence[Group], order: Sequence[int], trusted: bool
    ) -> None:
        self.columns, self._trusted = columns, trusted
        self.parents = list(parents)
        self.confounders: list[Confounder] = []
        self._place = {column: place for place, column in enumerate(order)}
        self._families: dict[int, LeastSquares] = {}
        self._trials: dict[Group, Trial] = {}

    def family(self, column: int) -> LeastSquares:
        """The column, less its accepted hidden causes, on its present parents."""
        if column not in self._families:
            self._families[column] = self._least_squares(column)
        return self._families[column]

    def trial(self, group: Group) -> Trial:
        """A hidden cause behind ``group``, beside the accepted ones."""
        if group not in self._trials:
            self._trials[group] = self.new_trial(group, self._trusted)
        return self._trials[group]

    def new_trial(self, group: Group, trusted: bool) -> Trial:
        """As ``trial``, whatever the table's own trust."""
        members = sorted(group, key=self._place.__getitem__)
        return Trial(self.columns, list(map(self.family, members)), trusted)

    def improved(self, now: Trial) -> Trial:
        """Adds or drops one member at a time, while the verdict gains."""
        seen = {now.group}
        while True:
            moves = (self.trial(each) for each in self._moves(now) if each not in seen)
            if (better := next((each for each in moves if _beats(each, now)), None)) is None:
                return now
            now = better
            seen.add(now.group)

    def accept(self, confounder: Confounder) -> None:
        """Takes the hidden cause's share out of its members, and the edges that it explains."""
        self.confounders.append(confounder)
        for family, fit, *_ in confounder.members:
            self.parents[family.effect] = fit.parents
            self._families.pop(family.effect, None)
        self._trials = {
            group: trial for group, trial in self._trials.items() if not group & confounder.effects
        }

    def _least_squares(self, column: int) -> LeastSquares:
        shares: list[Floats] = [
            fit.rest - fit.left
            for confounder in self.confounders
            for family, fit, *_ in confounder.members
            if family.effect == column
        ]
        parents = self.parents[column]
        fixed = {each for each in parents if self.columns.problem.required[each, column]}
        if self.columns.nominal[column]:
            # Only the knowledge makes it a member, and its codes say nothing of its edges.
            fixed = set(parents)
        return LeastSquares(self.columns, column, parents, fixed, np.sum(shares, axis=0))

    def _moves(self, now: Trial) -> Iterator[Group]:
        group = now.group
        if len(group) > 3:
            weak = [each for each, worth in now.worths.items() if worth < TOLL]
            ends = sorted({end for edge in now.inside for end in edge})
            yield from (group - {each} for each in [*now.misfits, *weak, *ends])
        if len(group) > 2 or now.verdict > 0:
            promises = dict(self._promises(now.confounder))
            offers = sorted(promises, key=lambda column: -promises[column])
            yield from (group | {each} for each in offers[:OFFERS])
        if len(group) == 3 and now.verdict > 0:
            yield from (group - {each} for each in sorted(group))

    def _promises(self, confounder: Confounder) -> Iterator[tuple[int, float]]:
        """The columns that follow what the members say, and by how much that beats their edges."""
        group = confounder.effects
        evidence = [member.evidence(confounder.loadings) for member in confounder.members]
        for column in self._near(confounder):
            witnesses = [
                own
                for own, member in zip(evidence, confounder.members, strict=True)
                if column not in member.fit.parents
            ]
            if len(witnesses) < len(group) - 1:
                # It has been taken out of too many members for them to tell. Only a fit can.
                yield column, self.columns.rows * (len(group) - len(witnesses))
                continue
            family = self.family(column)
            outside = family.parents - group
            found = family.score(family.found)
            toll = 2 * TOLL + TOLL_SHARE * (family.score(family.regress(outside)) - found)
            tolls = dict.fromkeys(group, toll)
            member = load(confounder.loadings, family, outside, np.sum(witnesses, axis=0), tolls)
            promise = found - family.score(member.fit) - member.cost
            links = len(family.parents & group) + sum(column in self.parents[at] for at in group)
            if promise > -toll and member.worth > TOLL:
                yield column, promise
            elif not member.fit.parents & group and links > 1:
                # Its spread may follow the hidden cause, which least squares cannot see.
                yield column, -toll

    def _near(self, confounder: Confounder) -> list[int]:
        """The members' neighbours, and a few more columns that are like the hidden cause."""
        group = confounder.effects
        near = {each for each, parents in enumerate(self.parents) if parents & group}
        near = near.union(*(self.parents[each] for each in group))
        means = confounder.loadings.belief(confounder.evidence()).means[:3]
        likeness = np.square(self.columns.targets @ means.T).sum(axis=1)
        likeness[list(near | group)] = 0
        near.update(np.argsort(-likeness, kind="stable")[:OFFERS].tolist())
        return [each for each in sorted(near - group) if self.columns.drivable[each]]


def _beats(then: Trial, now: Trial) -> bool:
    """A member whose mean barely follows the hidden cause must add clearly to the verdict."""
    slack = HOPE + HOPE_SHARE * abs(then.shared - now.shared)
    if not then.hopeful or (then.gain < now.gain - slack and not now.misfits):
        return False
    if any(then.worths[each] < TOLL for each in then.group - now.group):
        return len(then.inside) <= len(now.inside) and then.verdict > now.verdict + 2 * TOLL
    weak = any(now.worths[each] < TOLL for each in now.group - then.group)
    return then.verdict > now.verdict - 2 * TOLL * weak

"""A search over causal orders, for any decomposable score. It knows nothing of the model."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from andrey_models.workers import in_threads

from andrey_core.knowledge import Constraints
from andrey_core.numerics import Bools
from andrey_core.parts import Arc, BoundScore, Columns, Family

# In nats: above rounding error, and far below any evidence.
LEAST_GAIN = 1e-3
# In smallest fits. Set by hand, to end a dense table of 20 columns within a minute.
ALLOWANCE, ALLOWANCE_A_NEIGHBOUR = 100, 2


class State(NamedTuple):
    """An order, and each column's best family among the neighbours that come before it."""

    order: list[int]
    earlier: list[Columns]
    families: list[Family]
    total: float

    @property
    def parents(self) -> list[Columns]:
        return [family.parents for family in self.families]

    def arcs(self) -> list[Arc]:
        return [
            (cause, effect) for effect in range(len(self.order)) for cause in self.causes(effect)
        ]

    def causes(self, effect: int) -> list[int]:
        """The parents that have a place in the order, as given columns do not."""
        return sorted(self.families[effect].parents & self.earlier[effect])

    def has(self, cause: int, effect: int) -> bool:
        return cause in self.families[effect].parents


class Climber:
    """``neighbours`` holds, for each column, those that it may be joined to.

    It is symmetric but for given columns, which are numbered after the rest and come before all.

    A column on the move goes no further once it has lost ``patience``. Where everything is tied
    to everything, near ties never end, so each column also has an allowance of effort.
    """

    def __init__(
        self,
        score: BoundScore,
        neighbours: Sequence[Columns],
        knowledge: Constraints,
        patience: float = np.inf,
    ) -> None:
        self.score, self.patience = score, patience
        ordered = frozenset(range(len(neighbours)))
        self.neighbours = [around & ordered for around in neighbours]
        self.given = [around - ordered for around in neighbours]
        self.permitted = [
            frozenset(each for each in around if knowledge.permitted[each, column])
            for column, around in enumerate(self.neighbours)
        ]
        self.must_follow = [frozenset(np.flatnonzero(row).tolist()) for row in knowledge.precedes.T]
        self.must_lead = [frozenset(np.flatnonzero(row).tolist()) for row in knowledge.precedes]
        self.limits = [
            score.effort[column] + ALLOWANCE + ALLOWANCE_A_NEIGHBOUR * len(around)
            for column, around in enumerate(neighbours)
        ]

    def spent(self, columns: Iterable[int], overdraft: float = 0) -> bool:
        return any(
            self.score.effort[column] > self.limits[column] + overdraft for column in columns
        )

    def family(self, column: int, earlier: Columns) -> Family:
        return self.score.best_parents(
            column, earlier & self.permitted[column] | self.given[column]
        )

    def start(self, order: Sequence[int], threads: int = 1) -> State:
        place = {column: index for index, column in enumerate(order)}
        earlier = [
            frozenset(each for each in around if place[each] < place[column])
            for column, around in enumerate(self.neighbours)
        ]
        families = in_threads(threads, self.family, range(len(earlier)), earlier)
        return State(list(order), earlier, families, sum(family.score for family in families))

    def _changed(self, state: State, order: list[int], changes: dict[int, Columns]) -> State:
        earlier, families, total = state.earlier.copy(), state.families.copy(), state.total
        for column, before in changes.items():
            family = self.family(column, before)
            total += family.score - families[column].score
            earlier[column], families[column] = before, family
        return State(order, earlier, families, total)

    def reversed(self, state: State, cause: int, effect: int) -> State | None:
        """Moves the effect, with its ancestors that lie between, in front of the cause."""
        start, stop = state.order.index(cause), state.order.index(effect)
        between = state.order[start : stop + 1]
        inside, moved, frontier = set(between[1:]), {effect}, [effect]
        while frontier:
            column = frontier.pop()
            if cause in self.must_follow[column]:
                return None
            found = ((state.families[column].parents | self.must_follow[column]) & inside) - moved
            moved |= found
            frontier += found
        passed = [column for column in between if column not in moved]
        front = [column for column in between if column in moved]
        behind = set(passed)
        changes = {column: state.earlier[column] - behind for column in front}
        for column in behind.intersection(set().union(*(self.neighbours[each] for each in front))):
            changes[column] = state.earlier[column] | (self.neighbours[column] & moved)
        order = state.order[:start] + front + passed + state.order[stop + 1 :]
        return self._changed(state, order, changes)

    def replaced(self, state: State, column: int, keep: Arc | None = None) -> State:
        """Puts a column in its best place among its neighbours, leaving ``keep`` in its order."""
        place = state.order.index(column)
        best: tuple[float, int, dict[int, Columns]] = (-LEAST_GAIN, place, {})
        around, own = self.neighbours[column], frozenset([column])
        for step, walls in ((-1, self.must_follow[column]), (1, self.must_lead[column])):
            stops = around | walls
            ahead = state.order[place + 1 :] if step > 0 else state.order[:place][::-1]
            changes, others = {column: state.earlier[column]}, 0.0
            for other in filter(stops.__contains__, ahead):
                if (
                    other in walls
                    or keep in ((column, other), (other, column))
                    or self.spent((column, other))
                ):
                    break
                changes[column] = changes[column] ^ {other}
                changes[other] = state.earlier[other] ^ own
                others += self.family(other, changes[other]).score - state.families[other].score
                loss = others + self.family(column, changes[column]).score
                if (loss := loss - state.families[column].score) < best[0]:
                    best = (loss - LEAST_GAIN, state.order.index(other), changes.copy())
                elif loss > self.patience:
                    break
        if not best[2]:
            return state
        order = state.order.copy()
        order.insert(best[1], order.pop(place))
        return self._changed(state, order, best[2])

    def climb(self, state: State, columns: Iterable[int], keep: Arc | None = None) -> State:
        """Takes every move that gains, at ``columns`` and then wherever a family has changed."""
        waiting = dict.fromkeys(columns)
        while waiting:
            column = next(iter(waiting))
            del waiting[column]
            before, state = state, self.replaced(state, column, keep)
            for cause in state.causes(column):
                if not state.has(cause, column) or self.spent((cause, column)):
                    continue
                turned = self.reversed(state, cause, column)
                if turned and turned.total < state.total - LEAST_GAIN and _keeps(turned, keep):
                    state = turned
            if state is not before:
                waiting |= dict.fromkeys(touched(before, state))
        return state


def first_order(precedes: Bools) -> list[int]:
    """The columns as they stand, each put off until all that must precede it have come.

    They stand from the least tied to the rest to the most, and causes tend to be the less tied.
    """
    waiting, order = precedes.sum(axis=0), []
    for _ in range(len(precedes)):
        order.append(int(np.argmax(waiting == 0)))
        waiting -= precedes[order[-1]]
        waiting[order[-1]] = -1
    return order


def _keeps(state: State, arc: Arc | None) -> bool:
    return arc is None or arc[0] in state.earlier[arc[1]]


def touched(before: State, after: State) -> list[int]:
    """The columns whose parents differ between two states, and those parents."""
    columns: set[int] = set()
    for column, (old, new) in enumerate(zip(before.families, after.families, strict=True)):
        if old is not new and old.parents != new.parents:
            columns |= {column} | old.parents | new.parents
    return sorted(column for column in columns if column < len(after.order))

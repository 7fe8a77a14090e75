"""How much worse the best graph is that has an edge the other way round.

One reversal overstates this, since a chain of free reversals may undo the edge. So rivals are
sought in two ways: by walking such chains, and by forcing the reversal and mending the graph around
it. A rival that turns out better takes over, which also frees the search from plateaus.
"""

import math
from collections.abc import Iterable, Iterator
from heapq import heappop, heappush
from itertools import chain

from andrey_core.parts import Arc
from andrey_search.orders import LEAST_GAIN, Climber, State, touched

# In nats. A rival this near is close: the odds against it are under about 50 to 1.
CLOSE = 4.0
# A reversal that costs more than this, several edges' worth, is not worth mending.
MENDABLE = 40.0
# From a rival this close, a few free reversals may lead on to a closer one.
WALKABLE = 25.0
# A reversal that loses less than the least price of an edge adds none, and so is nearly free.
NEARLY_FREE = 2.0
# A bound on the time of one walk; set by hand.
MOST_STEPS = 40
# The effort past a column's allowance for which single reversals are still tried.
OVERDRAFT = 200


def settle(climber: Climber, state: State, arcs: Iterable[Arc]) -> tuple[State, dict[Arc, float]]:
    """Challenges ``arcs``. Returns the best state found, and the margin of each of its arcs."""
    waiting = dict.fromkeys(arcs)
    # For each arc challenged: the arcs that its rivals run against, and by how much those lose.
    findings: dict[Arc, dict[Arc, float]] = {}
    while waiting:
        arc = next(iter(waiting))
        del waiting[arc]
        if not state.has(*arc):
            continue
        better, findings[arc] = _challenge(climber, state, arc)
        if better:
            before, state = state, climber.climb(better, touched(state, better))
            changed = set(touched(before, state))
            for each in state.arcs():
                if changed.intersection(chain(each, *findings.get(each, ()))):
                    waiting[each] = None
    margins = dict.fromkeys(state.arcs(), math.inf)
    for arc in margins:
        for each, loss in findings.get(arc, {}).items():
            if each in margins:
                margins[each] = min(margins[each], loss)
    return state, margins


def _challenge(climber: Climber, state: State, arc: Arc) -> tuple[State | None, dict[Arc, float]]:
    """A better state if one turns up, and otherwise each opposed arc's least loss."""
    losses: dict[Arc, float] = {}
    # An arc that cannot be looked into properly is not called supported.
    if climber.spent(arc, OVERDRAFT):
        return None, {arc: 0.0}
    for rival in _rivals(climber, state, arc):
        loss = rival.total - state.total
        if loss < -LEAST_GAIN:
            return rival, {}
        for each in _opposed(state, rival):
            losses[each] = min(max(loss, 0), losses.get(each, math.inf))
    if climber.spent(arc) and losses.get(arc, math.inf) < MENDABLE:
        losses[arc] = 0.0
    return None, losses


def _opposed(state: State, rival: State) -> list[Arc]:
    """The arcs that the rival's order runs against, whether it reverses them or does without."""
    return [
        (cause, effect)
        for effect in touched(state, rival)
        for cause in state.causes(effect)
        if effect in rival.earlier[cause]
    ]


def _rivals(climber: Climber, state: State, arc: Arc) -> Iterator[State]:
    turned = climber.reversed(state, *arc)
    if turned is None:
        return
    yield turned
    if turned.total < state.total + MENDABLE:
        mended = climber.climb(turned, touched(state, turned), keep=arc[::-1])
        yield mended
        if mended.total < state.total + WALKABLE:
            yield from _walk(climber, state, mended)


def _walk(climber: Climber, state: State, first: State) -> Iterator[State]:
    """Goes on from a rival, best first, reversing further arcs next to each change."""
    queue = [(0.0, 0, state, first)]
    seen = {frozenset(_opposed(state, first))}
    lowest = first.total
    for _ in range(MOST_STEPS):
        if not queue:
            return
        _, _, before, current = heappop(queue)
        for cause, effect in _arcs_at(climber, current, set(touched(before, current))):
            if state.has(effect, cause) or climber.spent((cause, effect)):
                continue
            rival = climber.reversed(current, cause, effect)
            if not rival or rival.total >= max(state.total + CLOSE, lowest + NEARLY_FREE):
                continue
            if (key := frozenset(_opposed(state, rival))) not in seen:
                seen.add(key)
                yield rival
                lowest = min(lowest, rival.total)
                heappush(queue, (round(rival.total - state.total, 2), len(seen), current, rival))


def _arcs_at(climber: Climber, state: State, columns: set[int]) -> list[Arc]:
    near = columns.union(*(climber.neighbours[column] for column in columns))
    arcs = ((cause, each) for each in sorted(near) for cause in state.causes(each))
    return [arc for arc in arcs if columns.intersection(arc)]

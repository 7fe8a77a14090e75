"""An effect in sentences."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from andrey_core.column import Label
from andrey_core.display import counted, listed, quoted
from andrey_core.effects import Contrast, Effect

# What was adjusted for is the core of an answer, so more is named than in a note.
MOST_COLUMNS_NAMED = 12
CURVE_POINTS_SHOWN = 5


def headlines(effect: Effect) -> list[str]:
    """A sentence for each contrast of ``effect``; one for all that share an obstacle.

    >>> headlines(Effect(cause="a", outcome="b", contrasts=[Contrast(obstacle="Too few rows.")]))
    ["No number can be given for the effect of 'a' on 'b'. Too few rows."]
    """
    obstacles = {each.obstacle for each in effect.contrasts}
    cause = _name(effect.cause)
    whole = f"No number can be given for the effect of {cause} on {_outcome(effect)}."
    if len(obstacles) == 1 and None not in obstacles:
        return [f"{whole} {obstacles.pop()}"]
    caveat = f" The effect differs along {cause}, so trust the curve more than this slope."
    return [_headline(effect, each) + caveat * effect.bent for each in effect.contrasts]


def details(effect: Effect) -> Iterator[str]:
    """Sentences on all of ``effect`` that its headlines do not say.

    >>> list(details(Effect(cause="a", outcome="b", rows=90, adjusted_for=["c"])))
    ["Adjusted for 'c', in 90 rows."]
    """
    warnings = [note for note in effect.notes if note.startswith("Warning:")]
    yield from warnings
    for answer in effect.answers:
        sizes = "; ".join(_briefly(effect, each) for each in answer.contrasts)
        yield f"Adjusted for {_names(answer.adjusted_for)}: {sizes}."
    if effect.question:
        yield effect.question
    if effect.curve:
        yield _curve(effect)
    if effect.rows and not effect.answers:
        yield f"Adjusted for {_names(effect.adjusted_for)}, in {counted(effect.rows, 'row')}."
    reasons = defaultdict(list)
    for left in effect.left_out:
        reasons[left.reason].append(left.column)
    for reason, columns in reasons.items():
        yield f"Left out {_names(columns)}: {reason}."
    for each in effect.contrasts:
        if each.robustness and each.interval_robustness:
            which = (
                f"the effect of {quoted(each.level)}"
                if len(effect.contrasts) > 1
                else "this effect"
            )
            yield (
                f"To undo {which}, an unseen confounder would have to explain "
                f"{_share(each.robustness)} of what is still unexplained in both "
                f"{_name(effect.cause)} and {_name(effect.outcome)}; "
                f"{_share(each.interval_robustness)} would bring the interval to 0."
            )
    yield from (note for note in effect.notes if note not in warnings)


def _name(label: Label) -> str:
    return repr(label) if isinstance(label, str) else f"column {label}"


def _names(labels: Iterable[Label]) -> str:
    return listed(map(repr, labels), MOST_COLUMNS_NAMED)


def _share(share: float) -> str:
    return f"{share:.0%}" if share >= 0.01 else "under 1%"


def _outcome(effect: Effect) -> str:
    name = _name(effect.outcome)
    if effect.event is not None:
        name = f"the chance that {name} is {quoted(effect.event)}"
    if effect.lag is None:
        return name
    return f"{name} {counted(effect.lag, 'step')} later" if effect.lag else f"{name} in that step"


def _rounding(width: float, scale: float = 1) -> Callable[[float], str]:
    """Writes numbers to the place of the second digit of ``width``; further digits are noise."""
    places = 1 - math.floor(math.log10(width * scale)) if width > 0 else 2

    def written(value: float) -> str:
        if not -12 < places < 8:
            return f"{value * scale:.3g}"
        return f"{round(value * scale, max(places, 0)) + 0.0:,.{max(places, 0)}f}"

    return written


def _in_units(effect: Effect, width: float) -> tuple[Callable[[float], str], str]:
    if effect.event is None:
        return _rounding(width, effect.step), ""
    return _rounding(width, 100 * effect.step), " percentage points"


def _briefly(effect: Effect, contrast: Contrast) -> str:
    level = f"{quoted(contrast.level)} " * (len(effect.contrasts) > 1)
    if contrast.estimate is None or contrast.low is None or contrast.high is None:
        return f"{level}no number"
    number, unit = _in_units(effect, contrast.high - contrast.low)
    span = f"{number(contrast.low)} to {number(contrast.high)}"
    return f"{level}{number(contrast.estimate)}{unit} ({span})"


def _headline(effect: Effect, contrast: Contrast) -> str:
    change = f"Each {effect.step:,.10g} more of {_name(effect.cause)}"
    if contrast.level is not None:
        values = f"{quoted(contrast.level)} rather than {quoted(effect.baseline)}"
        change = f"Setting {_name(effect.cause)} to {values}"
    estimate, low, high, outcome = contrast.estimate, contrast.low, contrast.high, _outcome(effect)
    if low is None or high is None:
        return f"{change}: no number can be given. {contrast.obstacle}"
    number, unit = _in_units(effect, high - low)
    span = f"{number(low)} to {number(high)}"
    if estimate is None:
        return (
            f"{change} changes {outcome} by anything from {span}{unit}: the answer depends on "
            "directions that the data leave undecided."
        )
    if low > 0 or high < 0:
        verb, ends = ("raises", (low, high)) if low > 0 else ("lowers", (-high, -low))
        return (
            f"{change} {verb} {outcome} by {number(abs(estimate))}{unit} on average "
            f"(95% interval {number(ends[0])} to {number(ends[1])})."
        )
    verdict = "There are too few rows to tell whether that is an effect or none."
    if effect.bent:
        verdict = ""
    elif max(-low, high) < effect.slight:
        verdict = "On average the effect is none, or slight."
    return (
        f"{change} changes {outcome} by {number(estimate)}{unit} on average "
        f"(95% interval {span}). {verdict}"
    ).rstrip()


def _curve(effect: Effect) -> str:
    stride = max(1, (len(effect.curve) - 1) // (CURVE_POINTS_SHOWN - 1))
    points = effect.curve[::stride]
    width = min(each.high - each.low for each in points)
    mean = _rounding(width, 1 if effect.event is None else 100)
    at, sign = _rounding((points[-1].at - points[0].at) / 10), "%" * (effect.event is not None)
    whole = all(each.at.is_integer() for each in points)
    steps = ", ".join(
        f"{mean(each.mean)}{sign} at {f'{each.at:,.0f}' if whole else at(each.at)}"
        for each in points
    )
    return f"Along {_name(effect.cause)}, {_outcome(effect)} would average {steps}."

"""Answers in words that have an order, such as "never" to "always"."""

import attrs
import numpy as np

from andrey_cleaning.draft import Draft

# The usual rating scales in English, from low to high. Words joined by "/" share a step.
SCALES = (
    "strongly disagree/completely disagree, disagree, somewhat disagree, slightly disagree, "
    "neutral/neither/undecided/neither agree nor disagree/neither disagree nor agree, "
    "slightly agree, somewhat agree, agree, strongly agree/completely agree",
    "never, almost never/very rarely, rarely/seldom, occasionally, sometimes, often/frequently, "
    "very often/very frequently, usually/most of the time, almost always, always",
    "very dissatisfied, dissatisfied, somewhat dissatisfied, "
    "neutral/neither satisfied nor dissatisfied, somewhat satisfied, satisfied, very satisfied",
    "very unlikely, unlikely, somewhat unlikely, neutral, somewhat likely, likely, very likely",
    "not at all, slightly/a little, somewhat, moderately, quite a bit, very/very much/a lot, "
    "extremely",
    "very poor/very bad, poor/bad, fair, average, good, very good, excellent",
    "none, very low, low/mild, medium/moderate/middle, high/severe, very high/very severe",
)
_STEPS = [
    {word: step for step, words in enumerate(scale.split(", ")) for word in words.split("/")}
    for scale in SCALES
]


def order_scales(draft: Draft) -> None:
    """Makes an ordered category of each whose three or more levels are all steps of one scale."""
    ordered = []
    for index in draft.active:
        column, values = draft.columns[index], draft.values[:, index]
        words = [" ".join(level.casefold().replace("_", " ").split()) for level in column.levels]
        scale = next((each for each in _STEPS if each.keys() >= set(words)), None)
        if column.kind == "category" and not column.ordered and len(words) > 2 and scale:
            order = np.argsort([scale[word] for word in words], kind="stable")
            places = np.argsort(order)[np.nan_to_num(values).astype(int)]
            levels = tuple(column.levels[each] for each in order)
            column = attrs.evolve(column, levels=levels, ordered=True)
            draft.replace(index, np.where(np.isnan(values), np.nan, places), column)
            ordered.append(index)
    if ordered:
        draft.notes.append(
            f"The answers in {draft.list_columns(ordered)} are taken as ordered, from low to high."
        )

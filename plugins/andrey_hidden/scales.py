"""Whether columns that go together are credible as measures of one thing.

Correlations alone cannot tell a weak hidden cause behind age, weight and pressure from age acting
on the other two. Questions with one set of answers are another matter, as are strong measures.
"""

from collections.abc import Iterable, Mapping

from andrey_hidden.measured import Measured

# The customary least loading of a column that belongs to a factor.
SALIENT = 0.3
# The customary least reliability of a scale.
RELIABLE = 0.7
# Answers from 0 to 10.
MOST_ANSWERS = 11


def are_answers(columns: Measured, group: Iterable[int]) -> bool:
    """Whether the columns are all yes-or-no, or all on short scales."""
    levels = [columns.levels(each) for each in group]
    return max(levels) == 2 or 2 < min(levels) <= max(levels) <= MOST_ANSWERS


def is_scale(columns: Measured, strengths: Mapping[int, float]) -> bool:
    """Whether all are answers of one kind, or reliable without the strongest, the likely cause."""
    if are_answers(columns, strengths):
        return True
    signal = sum(each / (1 - each + 1e-9) for each in sorted(strengths.values())[:-1])
    return signal / (1 + signal) >= RELIABLE

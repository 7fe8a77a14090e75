"""The values that the parts of the default method pass to each other."""

from andrey_core.parts.problem import Problem, Settings, Solution
from andrey_core.parts.rows import RowIndex, Timeline
from andrey_core.parts.scoring import BoundScore, Columns, Family
from andrey_core.parts.skeleton import Arc, Skeleton

__all__ = [
    "Arc",
    "BoundScore",
    "Columns",
    "Family",
    "Problem",
    "RowIndex",
    "Settings",
    "Skeleton",
    "Solution",
    "Timeline",
]

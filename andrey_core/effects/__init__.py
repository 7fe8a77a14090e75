"""The size of an effect: the answer, and what the components that work it out take and give."""

from andrey_core.effects.effect import Answer, Contrast, Effect, LeftOut, Point
from andrey_core.effects.study import Estimate, Query, Study

__all__ = ["Answer", "Contrast", "Effect", "Estimate", "LeftOut", "Point", "Query", "Study"]

"""A study, from its data to its outputs, stated once. Every fit of the command is one."""

from andrey_core.pipeline.comparison import Comparison
from andrey_core.pipeline.execution import execute, run
from andrey_core.pipeline.plan import Pipeline

__all__ = ["Comparison", "Pipeline", "execute", "run"]

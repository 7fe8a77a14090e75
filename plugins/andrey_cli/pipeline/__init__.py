"""A study, from its data to its outputs, stated once. Every fit of the command is one."""

from andrey_cli.pipeline.comparison import Comparison
from andrey_cli.pipeline.execution import execute, run
from andrey_cli.pipeline.plan import Pipeline

__all__ = ["Comparison", "Pipeline", "execute", "run"]

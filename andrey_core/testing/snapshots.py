"""Copies of what components take and give, in a form that can be compared."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import attrs
import click
import numpy as np
import pandas as pd

from andrey_core.parts import BoundScore


def snapshot(value: Any) -> Any:
    """Nested lists of arrays and plain values, sharing nothing with ``value``."""
    if attrs.has(type(value)):
        value = attrs.asdict(value, recurse=False)
    elif isinstance(value, pd.DataFrame):
        value = value.to_csv()
    elif isinstance(value, click.Command):
        value = [value.name, value.help, [each.name for each in value.params]]
    elif isinstance(value, BoundScore):
        columns = frozenset(range(value.problem.size))
        value = [value.fit(column, columns - {column})[:2] for column in columns]
    elif isinstance(value, Path):
        value = value.read_bytes()
    elif hasattr(value, "savefig"):
        value = _pixels(value)
    if isinstance(value, Mapping):
        value = list(value.items())
    if isinstance(value, list | tuple):
        return [snapshot(each) for each in value]
    return np.array(value) if isinstance(value, np.ndarray | float) else value


def _pixels(figure: Any) -> bytes:
    from matplotlib.backends.backend_agg import FigureCanvasAgg

    return FigureCanvasAgg(figure).print_to_buffer()[0]


def same(first: Any, second: Any) -> bool:
    """Whether two snapshots agree, but for the last digits of a number."""
    if isinstance(first, list) and isinstance(second, list):
        return len(first) == len(second) and all(map(same, first, second))
    if isinstance(first, np.ndarray) and isinstance(second, np.ndarray):
        if first.shape == second.shape and first.dtype.kind == "f":
            return np.allclose(first, second, rtol=1e-9, atol=1e-12, equal_nan=True)
        return np.array_equal(first, second)
    return type(first) is type(second) and bool(first == second)

"""The one type that every estimator returns."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import attrs
import numpy as np

from andrey_core.graph import Edge, Graph
from andrey_core.protocols import as_indices
from andrey_core.table import Table

if TYPE_CHECKING:
    import pandas as pd


def plain(value: Any) -> Any:
    """The same value in the types JSON has, so that a saved result equals the one in memory."""
    if isinstance(value, Mapping):
        return {str(key): plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [plain(each) for each in value]
    if isinstance(value, np.ndarray | np.generic):
        return plain(value.tolist())
    if isinstance(value, float) and not np.isfinite(value):
        return None
    return value if isinstance(value, str | int | float | None) else str(value)


@attrs.frozen(kw_only=True)
class Result:
    """``ordering`` holds column indices, causes first. ``table`` is never saved or compared."""

    structure: Graph
    ordering: tuple[int, ...] = attrs.field(converter=as_indices)
    metadata: dict[str, Any] = attrs.field(factory=dict, converter=plain)
    config: dict[str, Any] = attrs.field(factory=dict, converter=plain)
    table: Table | None = attrs.field(default=None, eq=False, repr=False)

    @classmethod
    def of(
        cls, table: Table, edges: Iterable[Edge], ordering: Iterable[int], metadata: dict[str, Any]
    ) -> Result:
        return cls(structure=Graph(table.labels, edges), ordering=ordering, metadata=metadata)

    @property
    def edges(self) -> pd.DataFrame:
        import pandas as pd

        labels = self.structure.labels
        rows = [
            (labels[edge.cause], labels[edge.effect], edge.strength, edge.orientation)
            for edge in self.structure.edges
        ]
        return pd.DataFrame(rows, columns=["cause", "effect", "strength", "orientation"])

"""The one type that every estimator returns."""

from __future__ import annotations

import html
from base64 import b64encode
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import attrs
import numpy as np

from andrey_core.config import build
from andrey_core.errors import ConfigError, DataError
from andrey_core.files.outputs import save
from andrey_core.graph import Edge, Graph, Label, as_indices
from andrey_core.registry import builtin
from andrey_core.table import Table

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

DEFAULT_DIAGNOSTIC = builtin("residuals")
DEFAULT_PLOTTER = builtin("layered")
MOST_EDGES_ECHOED = 60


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


@attrs.frozen(kw_only=True, repr=False)
class Result:
    """``ordering`` holds column indices, causes first. ``table`` is never saved or compared."""

    structure: Graph
    ordering: tuple[int, ...] = attrs.field(converter=as_indices)
    metadata: dict[str, Any] = attrs.field(factory=dict, converter=plain)
    config: dict[str, Any] = attrs.field(factory=dict, converter=plain)
    table: Table | None = attrs.field(default=None, eq=False)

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

    @property
    def frequencies(self) -> pd.DataFrame:
        """Every arrow seen in a subsample, with the share of subsamples that have it."""
        import pandas as pd

        if "stability" not in self.metadata:
            raise AttributeError(
                "This result has no frequencies. Get one that has from andrey_core.stability(data)."
            )
        arrows = self.metadata["stability"]["frequencies"]
        return pd.DataFrame(arrows, columns=["cause", "effect", "frequency"])

    def arrow_shares(self) -> dict[tuple[Label, Label], float] | None:
        """``frequencies`` keyed by (cause, effect), or None if stability was not measured."""
        if "stability" not in self.metadata:
            return None
        arrows = self.metadata["stability"]["frequencies"]
        return {(each["cause"], each["effect"]): each["frequency"] for each in arrows}

    def diagnose(self, data: Any = None, *, diagnostic: Any = DEFAULT_DIAGNOSTIC) -> Result:
        """This result with ``metadata["diagnostics"]``. A loaded result needs its ``data``."""
        table = self.table if data is None else Table.from_data(data)
        if table is None:
            raise ConfigError("A saved result holds no rows. Give them: result.diagnose(data).")
        if table.labels != self.structure.labels:
            raise DataError(
                f"The result is of the columns {list(self.structure.labels)}, but the data have "
                f"{list(table.labels)}. Give the same columns in the same order."
            )
        findings = build("diagnostic", diagnostic).diagnose(table, self)
        return attrs.evolve(self, metadata=self.metadata | {"diagnostics": findings}, table=table)

    def plot(self, plotter: Any = DEFAULT_PLOTTER) -> Figure:
        """A Matplotlib figure of the graph; for a pair, of both fits and their residuals."""
        return build("plotter", plotter).plot(self)

    def save(self, path: str | Path) -> None:
        """Writes the format that the extension names: json, html, png, svg, csv, dot, ..."""
        save(self, Path(path))

    def __str__(self) -> str:
        return build("exporter", builtin("txt")).export(self).decode().rstrip()

    def __repr__(self) -> str:
        echo = build("exporter", builtin("txt"), most_edges=MOST_EDGES_ECHOED)
        return echo.export(self).decode().rstrip()

    def _repr_html_(self) -> str:
        """What a notebook shows."""
        picture = b64encode(build("exporter", builtin("svg")).export(self)).decode()
        # The class keeps a notebook from reading dollar signs in names as mathematics.
        return (
            f'<img alt="The result, drawn" src="data:image/svg+xml;base64,{picture}">'
            f'<pre class="tex2jax_ignore mathjax_ignore">{html.escape(repr(self))}</pre>'
        )

"""A graph from a file, through a graph reader."""

from pathlib import Path
from typing import Any

from andrey_core.config import build
from andrey_core.defaults import DEFAULTS
from andrey_core.errors import PluginError
from andrey_core.files import PathLike, named_by_extension
from andrey_core.files.inputs import reading
from andrey_core.formats.results import load
from andrey_core.named_graph import NamedGraph


def read_named_graph(path: PathLike, *, reader: Any = None) -> NamedGraph:
    """Reads a saved result, a table of edges, or a graph in Tetrad's text form.

    Args:
        path: The file. A table needs the columns ``cause`` and ``effect``, and may have the others
            of a result saved as CSV.
        reader: The spec of a ``graph_reader``. By default a ``.json`` file is a saved result, and
            any other goes to the plugin named after its extension, or else to the built-in one.

    Returns:
        The graph, for ``compare``.

    >>> _ = Path("true.csv").write_text("cause,effect,lag\\nrain,crop,2")
    >>> read_named_graph("true.csv").links
    (Link(cause='rain', effect='crop', lag=2, direction='settled'),)
    """
    if reader is None and Path(path).suffix.lower() == ".json":
        return NamedGraph.of(load(path))
    reader = reader or named_by_extension("graph_reader", path) or DEFAULTS["graph_reader"]
    component = build("graph_reader", reader)
    with reading(path):
        graph = component.read_graph(path)
    if not isinstance(graph, NamedGraph):
        raise PluginError(f"The graph reader {reader!r} did not return a NamedGraph.")
    return graph

"""Causal discovery from a table. Names load on first use, so importing this costs nothing."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from andrey_core.api.discovery import direction as direction
    from andrey_core.api.discovery import discover as discover
    from andrey_core.api.discovery import loci as loci
    from andrey_core.api.discovery import score_matching as score_matching
    from andrey_core.api.discovery import stability as stability
    from andrey_core.api.estimation import effect as effect
    from andrey_core.api.pipelines import run as run
    from andrey_core.config import build as build
    from andrey_core.effects import Effect as Effect
    from andrey_core.errors import ConfigError as ConfigError
    from andrey_core.errors import DataError as DataError
    from andrey_core.errors import DataTypeWarning as DataTypeWarning
    from andrey_core.errors import DataWarning as DataWarning
    from andrey_core.errors import Interrupted as Interrupted
    from andrey_core.errors import KnowledgeError as KnowledgeError
    from andrey_core.errors import PluginError as PluginError
    from andrey_core.formats.knowledge import read_knowledge as read_knowledge
    from andrey_core.formats.results import load as load
    from andrey_core.formats.tables import read_table as read_table
    from andrey_core.hooks import observing as observing
    from andrey_core.hooks import stage as stage
    from andrey_core.knowledge import Constraints as Constraints
    from andrey_core.knowledge import Knowledge as Knowledge
    from andrey_core.protocols import IndependenceResult as IndependenceResult
    from andrey_core.result import Result as Result
    from andrey_core.table import Table as Table

_EXPORTS = {
    "api.discovery": ["direction", "discover", "loci", "score_matching", "stability"],
    "api.estimation": ["effect"],
    "api.pipelines": ["run"],
    "config": ["build"],
    "effects": ["Effect"],
    "errors": [
        "ConfigError",
        "DataError",
        "DataTypeWarning",
        "DataWarning",
        "Interrupted",
        "KnowledgeError",
        "PluginError",
    ],
    "formats.knowledge": ["read_knowledge"],
    "formats.results": ["load"],
    "formats.tables": ["read_table"],
    "hooks": ["observing", "stage"],
    "knowledge": ["Constraints", "Knowledge"],
    "protocols": ["IndependenceResult"],
    "result": ["Result"],
    "table": ["Table"],
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name == "scm":
        return import_module("andrey_core.scm")
    if name == "__version__":
        return import_module("importlib_metadata").version("andrey-kit")
    if name not in _HOMES:
        raise AttributeError(f"module 'andrey_core' has no attribute {name!r}")
    return getattr(import_module(f"andrey_core.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "scm"]

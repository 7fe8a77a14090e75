"""The keys of a pipeline, each checked as it is set."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import attrs

from andrey_cli.parts import PARTS
from andrey_cli.pipeline.comparison import OWN_COLUMNS
from andrey_cli.pipeline.overrides import overridden
from andrey_cli.pipeline.wrappers import Wrapper, wrappers_among
from andrey_core import read_knowledge
from andrey_core.api.request import Request
from andrey_core.config import build, name_of, under
from andrey_core.defaults import DEFAULTS
from andrey_core.errors import ConfigError, ConfigTypeError, DataError, KnowledgeError
from andrey_core.files import PathLike
from andrey_core.files.documents import read_toml
from andrey_core.files.inputs import reading
from andrey_core.fitting import check_roles
from andrey_core.formats.graphs import read_named_graph
from andrey_core.graph import Label
from andrey_core.knowledge import Knowledge
from andrey_core.named_graph import NamedGraph
from andrey_core.parameters import flag, integer, text
from andrey_core.protocols import Estimator, Example, Parser, Reader, Wording
from andrey_core.roles import Roles


def _key(check: Callable[[Any], Any], default: Any = None) -> Any:
    def convert(value: Any, field: attrs.Attribute) -> Any:
        with under(field.name):
            return default if value is None else check(value)

    return attrs.field(default=None, converter=attrs.Converter(convert, takes_field=True))


def _path(value: Any) -> str:
    if not isinstance(value, str | os.PathLike) or not value or "\0" in str(value):
        raise ConfigTypeError(f"Give a path as text; got {value!r}.")
    return os.fspath(value)


def _data(value: Any) -> Any:
    is_table = hasattr(value, "shape") or isinstance(value, Mapping)
    return value if is_table else _path(value)


def _list_of(check: Callable[[Any], Any]) -> Callable[[Any], tuple[Any, ...]]:
    """A single item may stand without its brackets."""
    return lambda items: tuple(map(check, items if isinstance(items, list | tuple) else [items]))


def _column(value: Any) -> Label:
    if type(value) not in (str, int):
        raise ConfigTypeError(f"Give each column by name or index; got {value!r}.")
    return value


@attrs.frozen
class Known:
    """Knowledge, and the file that it came from."""

    statements: Knowledge | None = None
    path: str | None = None


def _knowledge(value: Any) -> Known:
    if isinstance(value, Knowledge):
        return Known(value)
    if isinstance(value, Mapping) and "path" not in value:
        try:
            return Known(Knowledge.of(value))
        except KnowledgeError as error:
            raise ConfigError(str(error)) from error
    path, source = _path_and_spec(value)
    return Known(read_knowledge(path, source=source), path)


def _path_and_spec(value: Any) -> tuple[str, dict[str, Any] | None]:
    """Of a path, or of a table with ``path`` and the spec of what reads that file."""
    spec = dict(value) if isinstance(value, Mapping) else {"path": value}
    return _path(spec.pop("path", value)), spec or None


@attrs.frozen
class Truth:
    """The file of the true graph, and the spec of its reader."""

    path: str
    reader: dict[str, Any] | None

    def read(self) -> NamedGraph:
        return read_named_graph(self.path, reader=self.reader)


def _estimator(spec: Any) -> Estimator:
    if isinstance(spec, list):
        raise ConfigTypeError("This key takes one estimator. List several under 'estimators'.")
    return build("estimator", spec)


def _estimators(specs: Any) -> dict[str, Estimator]:
    """A table gives each its own name; in a list, they are named after their methods."""
    if not isinstance(specs, Mapping | list | tuple) or len(specs) < 2:
        raise ConfigError("Give a list or a table of at least two. One goes under 'estimator'.")
    named: dict[str, Estimator] = {}
    for key, spec in specs.items() if isinstance(specs, Mapping) else enumerate(specs):
        with under(str(key)):
            estimator = _estimator(spec)
            name = key if isinstance(key, str) else name_of(estimator)
            name += f"_{key}" * (name in named)
            if name in OWN_COLUMNS or not re.fullmatch(r"[\w-]+", name):
                raise ConfigError(
                    f"A name is letters, digits, _ and -, and none of {', '.join(OWN_COLUMNS)}."
                )
        named[name] = estimator
    return named


def _reading(value: Any) -> dict[str, Any]:
    if not isinstance(value, Mapping):
        raise ConfigTypeError(f"Give a table of the reader's parameters; got {value!r}.")
    return dict(value)


def _groups(value: Any) -> tuple[tuple[Label, ...], ...]:
    return _list_of(_list_of(_column))(value)


@attrs.frozen(kw_only=True, eq=False)
class Pipeline:
    """Paths are as the process opens them. ``docs/pipelines.md`` describes each key."""

    data: Any = _key(_data)
    example: Example | None = _key(lambda spec: build("example", spec))
    sheet: str | None = text(None, "The sheet of an Excel file.")
    reader: Reader | None = _key(lambda spec: build("reader", spec))
    reading: dict[str, Any] | None = _key(_reading)
    parser: Parser | None = _key(lambda spec: build("parser", spec))
    columns: tuple[Label, ...] | None = _key(_list_of(_column))
    drop: tuple[Label, ...] = _key(_list_of(_column), ())
    time: Any = None
    unit: Any = None
    condition: Any = None
    control: Any = None
    targets: Any = None
    knowledge: Known = _key(_knowledge, Known())
    first: tuple[Label, ...] = _key(_list_of(_column), ())
    last: tuple[Label, ...] = _key(_list_of(_column), ())
    before: tuple[tuple[Label, ...], ...] = _key(_groups, ())
    hidden: tuple[tuple[Label, ...], ...] | None = _key(_groups)
    estimator: Estimator | None = _key(_estimator)
    estimators: dict[str, Estimator] | None = _key(_estimators)
    wrappers: tuple[Wrapper, ...] = ()
    truth: Truth | None = _key(lambda value: Truth(*_path_and_spec(value)))
    workers: int | None = integer(None, "Processes on this machine.", least=1, most=1024)
    scheduler: str | None = text(None, "The address of a Dask scheduler.")
    diagnostics: bool = flag(False, "Whether each result holds its diagnostics.")
    effects: tuple[Request, ...] = _key(_list_of(Request.of), ())
    focus: Label | None = _key(_column)
    leaning: bool = flag(False, "Whether undecided edges become arrows, as they lean.")
    wording: Wording | None = _key(lambda spec: build("wording", spec))
    seed: int = integer(0, "The seed of every random choice.")
    outputs: tuple[str, ...] = _key(_list_of(_path), ())
    overwrite: bool = flag(False, "Whether a file that is no earlier output may be replaced.")

    def __attrs_post_init__(self) -> None:
        if (self.data is None) == (self.example is None):
            raise ConfigError("Give either the path of a table, or an 'example'.", ("data",))
        if (self.estimator is None) == (self.estimators is None):
            raise ConfigError("Give either 'estimator' or 'estimators'.", ("estimators",))
        for key in ("sheet", "reader", "reading"):
            if getattr(self, key) is not None and not isinstance(self.data, str):
                raise ConfigError("This applies only to data that are read from a file.", (key,))
        for estimator in self._named.values():
            check_roles(estimator, self.roles)

    @classmethod
    def of(cls, document: Mapping[str, Any], overrides: Mapping[str, Any]) -> Pipeline:
        """An override of the data or the estimator displaces the key that it could not join."""
        document = dict(document)
        if "estimators" not in document | dict(overrides):
            spec = document.get("estimator", {})
            if isinstance(spec, Mapping):
                document["estimator"] = {"use": DEFAULTS["discover"], **spec}
        elif "estimator" not in document | dict(overrides):
            for kind in (kind for kind in PARTS if f"estimator.{kind}" in overrides):
                message = f"Say whose {kind} this is: --set estimators.NAME.{kind}=..."
                raise ConfigError(message, ("estimators",))
        for key, displaced in ("data", "example"), ("estimator", "estimators"):
            if key in overrides:
                document.pop(displaced, None)
        document = overridden(document, overrides)
        own = attrs.fields_dict(cls).keys() - {"wrappers"}
        wrappers = wrappers_among({key: document[key] for key in document if key not in own}, own)
        return cls(wrappers=wrappers, **{key: document[key] for key in document if key in own})

    @property
    def roles(self) -> Roles:
        return Roles.saved_in(attrs.asdict(self, recurse=False))

    @property
    def inputs(self) -> list[str]:
        paths = self.data, self.knowledge.path, self.truth and self.truth.path
        return [path for path in paths if isinstance(path, str)]

    @property
    def _named(self) -> dict[str, Any]:
        return self.estimators or {name_of(self.estimator): self.estimator}

    def methods(self) -> dict[str, Estimator]:
        """Each estimator by name, inside the wrappers, and with the means that it can use."""
        return {name: self._equipped(estimator) for name, estimator in self._named.items()}

    def _equipped(self, estimator: Any) -> Estimator:
        for wrapper in self.wrappers:
            estimator = wrapper.around(estimator)
        if self.scheduler is not None and not hasattr(estimator, "scheduler"):
            raise ConfigError(
                f"{name_of(estimator)} does not run on a cluster. Ask for subsamples too.",
                ("scheduler",),
            )
        means = {"workers": self.workers, "scheduler": self.scheduler}
        given = {key: each for key, each in means.items() if each and hasattr(estimator, key)}
        return build("estimator", estimator, **given)


def read_document(path: PathLike) -> dict[str, Any]:
    """A pipeline file's keys. Its paths are relative to the file, and come back ready to open."""
    try:
        with reading(path):
            document = read_toml(path)
    except DataError as error:
        raise ConfigError(str(error)) from error
    if "overwrite" in document:
        # A pipeline may come from anyone, so only whoever runs it can give up a file.
        raise ConfigError(
            "A file cannot ask for this. Give --overwrite when you run it.", ("overwrite",)
        )
    folder = Path(path).parent

    def anchor(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(anchor, value))
        if isinstance(value, dict) and "path" in value:
            return value | {"path": anchor(value["path"])}
        if not isinstance(value, str) or value in ("", "-"):
            return value
        return str(Path(value).expanduser() if value.startswith("~/") else folder / value)

    paths = {"data", "knowledge", "truth", "outputs"}
    return {key: anchor(value) if key in paths else value for key, value in document.items()}

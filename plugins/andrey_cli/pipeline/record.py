"""What a result keeps of its pipeline so that it can run again, and nothing of the machine."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import attrs

from andrey_cli.pipeline.plan import Pipeline
from andrey_core.config import spec_of
from andrey_core.errors import ConfigError, DataWarning
from andrey_core.registry import DISTRIBUTION
from andrey_core.result import Result

# A saved result may come from anyone, so it never chooses what is written or connected to.
RECALLED = (
    "data",
    "example",
    "sheet",
    "reader",
    "reading",
    "parser",
    "columns",
    "drop",
    "time",
    "unit",
    "condition",
    "control",
    "targets",
    "knowledge",
    "estimator",
    "diagnostics",
    "effects",
    "focus",
    "leaning",
    "wording",
    "seed",
)
# Overrides that make another table.
OF_THE_TABLE = {"example", "sheet", "reader", "reading", "parser", "columns", "drop", "condition"}
# Overrides that leave the edges as they were.
HARMLESS = {
    "data",
    "outputs",
    "overwrite",
    "workers",
    "scheduler",
    "diagnostics",
    "effects",
    "truth",
    "wording",
}


def recorded(result: Result, pipeline: Pipeline) -> Result:
    """The path of the data is relative to the first JSON output, or else the working folder."""
    saved = [Path(path) for path in pipeline.outputs if Path(path).suffix.lower() == ".json"]
    from_file = isinstance(pipeline.data, str) and pipeline.data != "-"
    folders = [*(path.parent for path in saved[:1]), Path()]
    choices = {
        "data": from_file and _shareable(Path(pipeline.data), *folders),
        "example": pipeline.example and spec_of(pipeline.example),
        "sheet": pipeline.sheet,
        "reader": pipeline.reader and spec_of(pipeline.reader),
        "reading": pipeline.reading,
        "parser": pipeline.parser and spec_of(pipeline.parser),
        "columns": pipeline.columns,
        "drop": pipeline.drop,
        "diagnostics": pipeline.diagnostics,
        "effects": [request.spec() for request in pipeline.effects],
        "wording": pipeline.wording and spec_of(pipeline.wording),
    }
    given = {key: value for key, value in choices.items() if value}
    config = given | _without_scheduler(result.config)
    return attrs.evolve(result, config=config, wording=pipeline.wording)


def _shareable(data: Path, *folders: Path) -> str:
    """The way from the first folder for which it does not spell out the whole path, or the name."""
    data = data.parent.resolve() / data.name
    for folder in map(Path.resolve, folders):
        shared = next((each for each in (folder, *folder.parents) if each in data.parents), None)
        if shared and shared != shared.parent and shared not in Path.home().resolve().parents:
            return Path(os.path.relpath(data, folder)).as_posix()
    return data.name


def _without_scheduler(value: Any) -> Any:
    if not isinstance(value, Mapping):
        return value
    return {key: None if key == "scheduler" else _without_scheduler(value[key]) for key in value}


def recalled(result: Result, folder: Path, data_given: bool) -> dict[str, Any]:
    """The pipeline of a result that lies in ``folder``."""
    document = {key: _without_scheduler(result.config.get(key)) for key in RECALLED}
    if not document["estimator"]:
        raise ConfigError("The saved result does not say which estimator made it.")
    if not isinstance(document["knowledge"], dict | None) or "path" in (
        document["knowledge"] or ()
    ):
        raise ConfigError("The saved result is damaged: its knowledge is not spelt out.")
    if not data_given and not document["example"]:
        name = document["data"]
        places = [folder / name, Path(name)] if isinstance(name, str) else []
        if not (found := [place for place in places if place.is_file()]):
            fault = f"used {name!r}, which is not there" if name else "names no file of data"
            raise ConfigError(
                f"The saved result {fault}. Give it with --set data=PATH, or data= in Python."
            )
        document["data"] = str(found[0])
    return {key: value for key, value in document.items() if value is not None}


def warn_of_changes(earlier: Result, result: Result, overrides: Iterable[str]) -> None:
    """Says why a repeat may differ from the saved result, unless the user asked for a change."""
    before, now = earlier.config, result.config
    changed = {key.partition(".")[0] for key in overrides} - HARMLESS
    if changed & OF_THE_TABLE:
        return
    releases = before.get("versions"), now["versions"]
    if before.get("data_hash") != now["data_hash"]:
        message = "The data have changed since the result was saved"
        same = (
            isinstance(releases[0], dict)
            and releases[0].get(DISTRIBUTION) == releases[1][DISTRIBUTION]
        )
        message += "." if same else ", or this release reads them differently."
    elif not changed and earlier.structure.oriented_edges() != result.structure.oriented_edges():
        message = (
            "The edges differ from the saved ones, though the data and the config do not. They "
            f"were found with {releases[0]}, and these with {releases[1]}."
        )
    else:
        return
    warnings.warn(message, DataWarning, stacklevel=4)

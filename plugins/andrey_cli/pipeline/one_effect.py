"""One effect from a file, with the keys of a pipeline. A graph is found only if it is needed."""

import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import attrs

from andrey_cli.pipeline import record, selection
from andrey_cli.pipeline.comparison import Comparison
from andrey_cli.pipeline.plan import Pipeline
from andrey_cli.pipeline.preparation import prepared
from andrey_cli.pipeline.writing import Outputs
from andrey_core import load
from andrey_core.api.estimation import with_table
from andrey_core.api.request import Request
from andrey_core.column import Label
from andrey_core.description import Description
from andrey_core.effects import Effect
from andrey_core.errors import ConfigError, DataWarning
from andrey_core.fitting import fit
from andrey_core.hooks import stage
from andrey_core.result import Result
from andrey_core.roles import Roles


def one_effect(
    file: str | None, asked: Mapping[str, Any], keys: Mapping[str, Any]
) -> tuple[Effect, Description, list[Exception]]:
    """The effect that is ``asked`` of ``file``, its words, and what went wrong in any outputs.

    ``file`` is a table or a saved result, ``asked`` has the keys of a ``Request``, and ``keys``
    those of a pipeline. Outputs hold the graph as well as the effect.

    >>> asked = {"cause": "watering", "outcome": "harvest", "adjust_for": ["none"]}
    >>> one_effect(None, asked, {"example": "greenhouse"})[0].adjusted_for
    ()
    """
    saved, pipeline = _source(file, keys)
    outputs = Outputs(pipeline, [file] if file else [])
    table, knowledge, _ = prepared(pipeline)
    request = _request(asked, table.labels)
    request.query(table)
    ((name, estimator),) = pipeline.methods().items()
    if saved is None and not pipeline.outputs:
        found = request.in_table(table, knowledge, estimator, pipeline.seed)
        return found, found.describe(pipeline.wording), []
    if saved is None:
        with stage(name):
            result = fit(estimator, table, knowledge, pipeline.seed)
    else:
        result = with_table(saved, table, Roles.of(table))
        if saved.config.get("data_hash") != table.digest():
            message = "The data differ from those in which the saved graph was found."
            warnings.warn(message, DataWarning, stacklevel=2)
    found = request.in_result(result, knowledge, pipeline.seed)
    # The saved path of the data is relative to the saved file, and so is worked out anew.
    config = {key: value for key, value in result.config.items() if key != "data"}
    config["effects"] = [*config.get("effects", ()), request.spec()]
    result = attrs.evolve(result, effects=[*result.effects, found], config=config)
    failures = outputs.write(Comparison({name: record.recorded(result, pipeline)}, None))
    return found, found.describe(pipeline.wording), failures


def _source(file: str | None, keys: Mapping[str, Any]) -> tuple[Result | None, Pipeline]:
    if file is None or Path(file).suffix.lower() != ".json":
        if "data" in keys:
            raise ConfigError("--data goes with a saved result. Give the table once, as FILE.")
        return None, Pipeline.of({"data": file}, keys)
    if any(key.partition(".")[0] == "estimator" for key in keys):
        raise ConfigError("A saved result has its graph. To find another, give the table as FILE.")
    saved = load(file)
    try:
        document = record.recalled(saved, Path(file).parent, "data" in keys)
    except ConfigError as error:
        error.message = error.message.replace("--set data=PATH, or data= in Python", "--data PATH")
        raise
    document.pop("effects", None)
    return saved, Pipeline.of(document, keys)


def _request(asked: Mapping[str, Any], labels: Sequence[Label]) -> Request:
    """Columns are named as on the command line: by number too, and with commas between."""
    keys = dict(asked)
    keys |= {key: selection.one(labels, asked[key], key) for key in ("cause", "outcome")}
    chosen = list(keys.pop("adjust_for", ()))
    if chosen:
        nothing = chosen == ["none"] and "none" not in labels
        keys["adjust_for"] = [] if nothing else selection.named(labels, chosen, "adjust_for")
    return Request.of(keys)

"""``run``: a whole study, from a file or a mapping of its keys."""

from collections.abc import Mapping
from typing import Any

from andrey_core.files import PathLike
from andrey_core.registry import offered


def run(pipeline: PathLike | Mapping[str, Any], /, **overrides: Any) -> Any:
    """Runs a study: reads its data, fits its estimators, and writes its outputs.

    If one part fails, the others are still finished and written. The error that is then raised
    holds them as its ``result``.

    Args:
        pipeline: A TOML file, a mapping of its keys, or a saved result (``.json``) to repeat.
        overrides: Keys to replace, which may be dotted, as in ``estimator.alpha``.

    Returns:
        The ``Result``; for several estimators, their ``Comparison``.

    >>> result = run({"example": "greenhouse", "columns": ["humidity", "mildew"]}, first="humidity")
    >>> result.structure.oriented_edges()
    [('humidity', 'mildew', 'directed')]
    """
    return offered("pipeline")["run"].load()(pipeline, overrides)

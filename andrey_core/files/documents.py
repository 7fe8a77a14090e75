"""TOML and JSON, refused before their depth or their numbers can overwhelm what reads them."""

import json
import tomllib
from collections.abc import Mapping
from typing import Any

from andrey_core.errors import DataError
from andrey_core.files import PathLike
from andrey_core.files.inputs import read_text
from andrey_core.parameters import LARGEST_NUMBER

# A saved result with nested components is under ten deep; Python's own limit is near a thousand.
MOST_DEPTH = 50


def excess(document: Any) -> str | None:
    """How a ``document`` is past the limits of depth and of numbers; None if it is not.

    >>> excess({"seed": 2**128})
    'holds a whole number larger than 2**128 - 1'
    """
    level = [document]
    for _ in range(MOST_DEPTH + 1):
        if any(isinstance(each, int) and abs(each) > LARGEST_NUMBER for each in level):
            return "holds a whole number larger than 2**128 - 1"
        level = [
            child
            for each in level
            if isinstance(each, Mapping | list | tuple)
            for child in (each.values() if isinstance(each, Mapping) else each)
        ]
    return f"is nested more than {MOST_DEPTH} deep" if level else None


def read_toml(path: PathLike) -> dict[str, Any]:
    """The keys of the TOML file at ``path``. One that is malformed or past the limits is refused.

    >>> from pathlib import Path
    >>> _ = Path("study.toml").write_text("seed = 7")
    >>> read_toml("study.toml")
    {'seed': 7}
    """
    return _parsed(tomllib, read_text(path), "This is not valid TOML")


def read_json(path: PathLike) -> Any:
    return _parsed(json, read_text(path), "This is not JSON, or it is cut short")


def _parsed(parser: Any, text: str, refusal: str) -> Any:
    try:
        document = parser.loads(text)
    except RecursionError as error:
        raise DataError(f"The file is nested more than {MOST_DEPTH} deep.") from error
    except ValueError as error:  # also for a number of thousands of digits
        raise DataError(f"{refusal}: {str(error).partition('; use sys.')[0]}.") from error
    if fault := excess(document):
        raise DataError(f"The file {fault}.")
    return document

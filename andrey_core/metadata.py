"""A result's sections as keys of its metadata, where methods may give them and files keep them."""

from collections.abc import Mapping, MutableMapping
from typing import Any

import attrs

from andrey_core.sections import Diagnostics, Stability, Verdict, record

# The keys under which each section is shown.
SECTION_KEYS = {
    "verdict": tuple(attrs.fields_dict(Verdict)),
    "set_aside": ("set_aside",),
    "stability": ("stability",),
    "diagnostics": ("diagnostics",),
}


def sections_in(metadata: Mapping[str, Any], pair: bool) -> dict[str, Any]:
    """The sections that ``metadata`` gives, by name. Only a ``pair`` can have a verdict."""
    found: dict[str, Any] = {}
    if pair and metadata.keys() >= set(SECTION_KEYS["verdict"]):
        found["verdict"] = Verdict(**{key: metadata[key] for key in SECTION_KEYS["verdict"]})
    if "set_aside" in metadata:
        found["set_aside"] = {each["column"]: each["reason"] for each in metadata["set_aside"]}
    if "stability" in metadata:
        found["stability"] = record(Stability)(metadata["stability"])
    if "diagnostics" in metadata:
        found["diagnostics"] = Diagnostics(metadata["diagnostics"])
    return found


def as_keys(
    verdict: Verdict | None,
    set_aside: Mapping[Any, str],
    stability: Stability | None,
    diagnostics: Diagnostics | None,
) -> dict[str, Any]:
    """The reverse of ``sections_in``."""
    keys = attrs.asdict(verdict) if verdict else {}
    if set_aside:
        keys["set_aside"] = [{"column": c, "reason": why} for c, why in set_aside.items()]
    if stability:
        keys["stability"] = stability
    if diagnostics:
        keys["diagnostics"] = diagnostics.findings
    return keys


class Metadata(dict[str, Any]):
    """The method's ``own`` keys, and then those of the ``sections``. Writing reaches the former.

    >>> own = {"rows": 9}
    >>> Metadata(own, {"verdict": "directed"}).update(mine=1)
    >>> own
    {'rows': 9, 'mine': 1}
    """

    def __init__(self, own: dict[str, Any], sections: Mapping[str, Any]) -> None:
        super().__init__(own, **sections)
        self._own = own

    def __setitem__(self, key: str, value: Any) -> None:
        super().__setitem__(key, value)
        self._own[key] = value

    def __delitem__(self, key: str) -> None:
        super().__delitem__(key)
        self._own.pop(key, None)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy is a plain dict, tied to no result."""
        return dict, (dict(self),)

    # Those of dict would bypass the two methods above.
    update: Any = MutableMapping.update
    setdefault: Any = MutableMapping.setdefault
    popitem: Any = MutableMapping.popitem
    clear: Any = MutableMapping.clear

    def pop(self, key: str, *default: Any) -> Any:
        self._own.pop(key, None)
        return super().pop(key, *default)

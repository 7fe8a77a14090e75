"""Whether a column's name is that of an identifier."""

import re

_SURE = re.compile(r"(?i:^(index|key)$|(^|[\W_])u?id($|[\W_])|[\W_]n[or]\.?$)|[a-z]I[dD]$")
# These may also name a measurement: NO is a gas, and a room has a temperature.
_LIKELY = re.compile(
    r"(?i)(^|[\W_])(no|nr|code|key|patient|subject|participant|sample|plot|room)\.?$"
)


def names_an_identifier(name: object, *, loosely: bool = False) -> bool:
    """Whether a ``name`` says that its column only tells rows or units apart.

    ``loosely`` also takes the name of what is told apart, for cells that suggest as much already.

    >>> [names_an_identifier(name) for name in ("patient_id", "userID", "patient", "acid")]
    [True, True, False, False]
    >>> names_an_identifier("patient", loosely=True)
    True
    """
    return bool(_SURE.search(str(name)) or (loosely and _LIKELY.search(str(name))))

"""What a table knows of one of its columns."""

import attrs

Label = str | int


@attrs.frozen
class Column:
    """``kind`` is ``number``, ``category``, ``date``, ``identifier`` or ``free text``.

    A category's values are indices into its sorted ``levels``. Only numbers and categories can
    take part in a fit.
    """

    label: Label
    kind: str = "number"
    levels: tuple[str, ...] = ()

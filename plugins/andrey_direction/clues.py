"""What bears on the direction of each link, before it is weighed."""

from typing import NamedTuple

from andrey_core.numerics import Bools, Floats, Ints

# In the order of ``Surroundings.standing``.
STANDING = ("shape", "tied partners", "links", "relatives", "link strength")
# In the order of ``Clues.leads``.
LEADS = ("close fit", "full model", "additive model")


class Margins(NamedTuple):
    """For each arc, in nats: its ``lead`` over its closest rival, its own ``gain``, and how much of
    a lead its ends' recording could ``fake``. Independences alone fix a ``compelled`` arc, and an
    experiment changed just one end of a ``tested`` one."""

    rows: float
    lead: Floats
    gain: Floats
    fake: Floats
    compelled: Bools
    tested: Bools


class Surroundings(NamedTuple):
    """For each column: its ``habits``, the size of its correlation with each other column, and its
    ``standing`` among them. ``tied`` is the share of all cells that repeat an earlier value."""

    habits: Floats
    closeness: Floats
    standing: Floats
    tied: float


class Clues(NamedTuple):
    """``arcs`` has a row for each cause and effect, as the search left them.

    A table of just two columns also has the ``leads`` of its link, in nats.
    """

    trust: float
    arcs: Ints
    margins: Margins
    surroundings: Surroundings | None
    leads: Floats | None

"""What was taken for time and unit, in words."""

from collections.abc import Sequence

from andrey_core.design import Design
from andrey_core.display import counted, listed
from andrey_core.protocols import Cleaned
from andrey_core.table import Table
from andrey_rows.arrange import Arrangement
from andrey_rows.timeline import unit_codes
from andrey_rows.units import LEAST_UNITS


def account(table: Table, declared: Design, arranged: Arrangement) -> list[str]:
    """One line on the design and how to say otherwise; none if the rows are independent."""
    design, labels = arranged.design, table.labels
    parts, otherwise = [], []
    if design.is_series:
        time = design.time_column
        parts.append(
            "as a series " + ("in their order" if time is None else f"by {labels[time]!r}")
        )
        otherwise += ["time"] * (declared.time is None)
    if (units := unit_codes(table, design)) is not None:
        if design.unit_column is not None:
            told = f"by {labels[design.unit_column]!r}"
        else:
            names = [
                repr(labels[each]) for each in sorted({*design.repeating, *arranged.invariants})
            ]
            told = f"({listed(names)} {'repeats' if len(names) == 1 else 'repeat together'})"
        parts.append(f"in {counted(int(units.max()) + 1, 'unit')} {told}")
        otherwise += ["unit"] * (declared.unit is None)
    if not parts:
        return []
    line = f"The rows were taken {' '.join(parts)}"
    if design.is_series:
        line += f", with lags up to {design.max_lag:,}"
    if arranged.control_names:
        line += f", allowing for {listed(arranged.control_names)}"
    if otherwise:
        line += f"; if not so, say {listed([f'{role}=False' for role in otherwise])}"
        line += f" ({' '.join(f'--{role} false' for role in otherwise)})"
        line += " or name the column" * (len(labels) > 2)
    if arranged.assigned and arranged.units < LEAST_UNITS:
        few = f"Each unit is under one condition: to tell its changes takes {LEAST_UNITS} units."
        return [f"{line}.", few]
    return [f"{line}."]


def reasons(arranged: Arrangement) -> dict[int, str]:
    """Why each column of the design is not in the graph."""
    found = dict.fromkeys(arranged.clocks, "It only tells the time.")
    if len(arranged.invariants) and arranged.groups is not None and arranged.units < LEAST_UNITS:
        few = f"It is the same in all rows of a unit, and {arranged.units} units are too few."
        found |= dict.fromkeys(arranged.invariants.tolist(), few)
    if (time := arranged.design.time_column) is not None:
        found[time] = "It holds the time."
    if (unit := arranged.design.unit_column) is not None:
        found[unit] = "It tells the units apart."
    return found


def copies_note(cleaned: Cleaned) -> str:
    count, first = cleaned.copies.sum(), cleaned.table.positions[cleaned.copies.argmax()] + 1
    return (
        f"Rows that copy an earlier row count once ({count:,} left out, the first in data row "
        f"{first:,})."
    )


def effort_notes(table: Table, unfinished: Sequence[int]) -> list[str]:
    if not unfinished:
        return []
    names = listed(repr(table.labels[each]) for each in sorted(unfinished))
    return [
        f"The search ran out of effort around {names}, where many graphs fit about as well. A "
        "better one may exist; knowledge or fewer columns would narrow the choice."
    ]

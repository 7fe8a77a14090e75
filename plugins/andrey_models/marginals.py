"""What a column's own values say about how to model it: point masses and rounding."""

import numpy as np

from andrey_core.numerics import Bools, Floats

# A floor, a cap and one more.
MOST_POINT_MASSES = 3


def find_point_masses(values: Floats) -> Floats:
    """Values far more common than their neighbours, such as zeros or a detection limit."""
    distinct, counts = np.unique(values, return_counts=True)
    around = np.pad(counts, 2)
    neighbours = np.max([around[:-4], around[1:-3], around[3:-1], around[4:]], axis=0)
    massed = np.flatnonzero((counts >= max(10, 0.02 * len(values))) & (counts > 5 * neighbours))
    return distinct[massed[np.argsort(-counts[massed], kind="stable")][:MOST_POINT_MASSES]]


def evenly_spread(values: Floats) -> Floats:
    """The values in order, with equal ones spaced evenly over their rounding interval."""
    ordered = np.sort(values)
    first, last = (np.searchsorted(ordered, ordered, side) for side in ("left", "right"))
    places = (np.arange(len(ordered)) - first + 0.5) / (last - first) - 0.5
    return ordered + rounding_widths(ordered)[0] * places


def spread_ties(values: Floats, rng: np.random.Generator) -> Floats:
    """Scatters equal values at random over the interval they were rounded from."""
    widths, tied = rounding_widths(values)
    return values + widths * tied * rng.uniform(-0.5, 0.5, len(values)) if tied.any() else values


def rounding_widths(values: Floats) -> tuple[Floats, Bools]:
    """For each row, the gap to the nearest other value, and whether its value repeats."""
    distinct, inverse, counts = np.unique(values, return_inverse=True, return_counts=True)
    gaps = np.pad(np.diff(distinct), 1, constant_values=np.ptp(values))
    return np.minimum(gaps[:-1], gaps[1:])[inverse], counts[inverse] > 1

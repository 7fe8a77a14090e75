"""Which pairs of columns the search may join: a lenient screen, widened as it goes."""

from collections.abc import Sequence

import numpy as np
from andrey_models.additive import AdditiveModel
from andrey_models.sample import Sample
from andrey_models.screening import SHORTLIST, strongest, symmetric

from andrey_core.numerics import Bools, Floats
from andrey_core.numerics.blocks import row_blocks
from andrey_core.parts import Columns
from andrey_scores.prices import Prices

# In nats. A screen sees less of a link than a fit does, so it asks this much less than the price.
LENIENCE = 3.0
# These bound the neighbourhoods, whose size sets the cost of a fit. Chosen on simulated tables.
STRONGEST, MOST_ADDED, MOST_JOINED = 2, 3, 6


def screen(sample: Sample, joinable: Bools, prices: Prices) -> list[Columns]:
    """Each column's strongest partners in mean and in spread, and those a regression keeps."""
    in_mean = np.where(joinable, sample.associations, -np.inf)
    in_spread = np.where(joinable, sample.gains_on(np.abs(sample.summaries)), -np.inf)
    lenient, least = prices.plus(np.array(1 - LENIENCE)), prices.usual - LENIENCE
    chosen = []
    for column in range(sample.size):
        required = np.flatnonzero(prices.required[:, column]).tolist()
        shortlist = frozenset(required + strongest(in_mean[:, column], least - 1, SHORTLIST))
        found = {*required, *AdditiveModel(sample).best(column, lenient.of(shortlist, column))[1]}
        found.update(strongest(in_mean[:, column], least, STRONGEST))
        found.update(strongest(in_spread[:, column], prices.usual, STRONGEST))
        chosen.append(found)
    return symmetric(chosen)


def widen(
    sample: Sample,
    neighbours: Sequence[Columns],
    families: Sequence[Columns],
    residuals: Floats,
    joinable: Bools,
    price: float,
) -> list[Columns]:
    """Adds the columns that a residual still depends on, and joins the parents of each family.

    Reversing an edge may call for an edge between parents, however independent they look.
    """
    gains = np.where(joinable, _residual_gains(sample, families, _tamed(residuals)), -np.inf)
    chosen = []
    for column, around in enumerate(neighbours):
        gains[list(around), column] = -np.inf
        chosen.append(set(around).union(strongest(gains[:, column], price - LENIENCE, MOST_ADDED)))
    for parents in families:
        for parent in parents if len(parents) <= MOST_JOINED else ():
            if parent < sample.size:
                chosen[parent].update(other for other in parents if joinable[other, parent])
    return symmetric(chosen)


def _tamed(values: Floats) -> Floats:
    centred = values - np.median(values, axis=1, keepdims=True)
    return np.tanh(centred / (3 * np.abs(centred).mean(axis=1, keepdims=True) + 1e-300))


def _residual_gains(sample: Sample, families: Sequence[Columns], residuals: Floats) -> Floats:
    gains = np.maximum(sample.gains_on(residuals), sample.gains_on(np.abs(residuals)))
    unit = residuals - residuals.mean(axis=1, keepdims=True)
    unit /= np.linalg.norm(unit, axis=1, keepdims=True) + 1e-300
    between = 0.5 * (sample.free_rows * (unit @ unit.T) ** 2 - np.log(sample.rows))
    gains[: sample.size] = np.maximum(gains[: sample.size], between.round(6))
    # A cause that acts only together with a parent shows in the residual times that parent.
    arcs = [(cause, effect) for effect, family in enumerate(families) for cause in sorted(family)]
    for block in row_blocks(len(arcs), 1000):
        products = [residuals[end] * sample.columns[start].summary for start, end in arcs[block]]
        together = sample.gains_on(np.array(products)) + 1 - LENIENCE
        np.maximum.at(gains.T, [effect for _, effect in arcs[block]], together.T)
    return gains

"""Answers to items that only hidden traits tie together."""

import numpy as np
from numpy.random import Generator

from andrey_core.numerics import Ints

# Typical of personality scales: five-point answers, loadings near 0.65, some items worded the
# other way round, and traits that correlate by up to 0.35.
CUTS = np.array([-1.3, -0.5, 0.3, 1.2])
LOADING = (0.5, 0.8)
SHARE_REVERSED = 0.25
MOST_IN_COMMON = 0.6


def answers(rows: int, items: int, traits: int, rng: Generator) -> tuple[Ints, Ints]:
    """Answers from 1 to 5, a column an item; and the trait behind each item."""
    common = rng.uniform(0, MOST_IN_COMMON, traits)
    scores = common * rng.standard_normal((rows, 1))
    scores += np.sqrt(1 - common**2) * rng.standard_normal((rows, traits))
    trait_of = rng.permutation(items) % traits
    loadings = rng.uniform(*LOADING, items) * np.where(rng.random(items) < SHARE_REVERSED, -1, 1)
    felt = loadings * scores[:, trait_of] + rng.uniform(-0.5, 0.5, items)
    felt += np.sqrt(1 - loadings**2) * rng.standard_normal((rows, items))
    return 1 + np.searchsorted(CUTS, felt), trait_of

"""A column as a cause: blocks of orthonormal features, ordered from smooth to rough."""

from functools import cached_property
from itertools import islice

import attrs
import numpy as np

from andrey_core.numerics import Floats, Ints
from andrey_core.numerics.ranks import mid_ranks
from andrey_models.algebra import gram_schmidt

# Twelve features follow about five turns of a curve, and six follow two.
WIDTH, PLAIN_WIDTH = 12, 6
# Enough spline intervals for the waves of ``mean`` and ``detail`` together.
INTERVALS = 2 * WIDTH + 4
_DIFFERENCES = np.diff(np.eye(INTERVALS + 3), 2, axis=0)
_ROUGHNESS = _DIFFERENCES.T @ _DIFFERENCES


@attrs.frozen(eq=False, slots=False)
class Features:
    """Arrays of (block, feature, row). Features have mean 0 and variance 1; unused ones are 0.

    ``mean`` starts with the column itself. ``spread`` is bounded, so no outlier leads it.
    ``detail`` goes on from ``mean``, with powers and rougher waves that few links need.
    ``plain`` serves the cheap scores: it is ``spread`` for a number, and all of a category.
    A category has a block for every ``WIDTH`` levels, and no order among its features.
    """

    mean: Floats
    spread: Floats
    detail: Floats
    plain: Floats
    sizes: tuple[int, ...]
    smooth: bool

    @cached_property
    def plain_sizes(self) -> list[int]:
        return _sizes(min(sum(self.sizes), PLAIN_WIDTH * len(self.plain)), PLAIN_WIDTH)

    def take(self, rows: Ints) -> "Features":
        mean, spread, detail = (
            each.take(rows, axis=-1) for each in (self.mean, self.spread, self.detail)
        )
        plain = spread if self.plain is self.spread else self.plain.take(rows, axis=-1)
        return attrs.evolve(self, mean=mean, spread=spread, detail=detail, plain=plain)


def _sizes(count: int, width: int) -> list[int]:
    return [min(width, count - start) for start in range(0, count or 1, width)]


def orthonormal(candidates: Floats, most: int | None = None) -> Floats:
    """In order, passing over candidates that add nothing."""
    candidates = candidates - candidates.mean(axis=1, keepdims=True)
    gram = candidates @ candidates.T / candidates.shape[1]
    steps = gram_schmidt(gram, 1e-6 * gram.diagonal() + 1e-20)
    mixing = islice((weights for weights, independent in steps if independent), most)
    return np.reshape(list(mixing), (-1, len(gram))) @ candidates


def padded(features: Floats, width: int) -> Floats:
    blocks = np.zeros((max(1, -(-len(features) // width)) * width, features.shape[1]))
    blocks[: len(features)] = features
    return blocks.reshape(-1, width, features.shape[1])


def _waves(position: Floats) -> Floats:
    """The Demmler-Reinsch basis of cubic P-splines, without its constant and its line."""
    scaled = (position - position.min()) / np.ptp(position) * INTERVALS
    interval = np.minimum(scaled.astype(int), INTERVALS - 1)
    after = scaled - interval
    before = 1 - after
    splines, rows = np.zeros((INTERVALS + 3, len(position))), np.arange(len(position))
    splines[interval, rows] = before * before * before
    splines[interval + 1, rows] = 4 - after * after * (6 - 3 * after)
    splines[interval + 2, rows] = 4 - before * before * (6 - 3 * before)
    splines[interval + 3, rows] = after * after * after
    gram = splines @ splines.T / len(position)
    whitener = np.linalg.inv(np.linalg.cholesky(gram + _ROUGHNESS))
    shares, vectors = np.linalg.eigh(whitener @ gram @ whitener.T)
    waves = vectors[:, shares > 1e-9][:, -3::-1][:, : 2 * WIDTH]
    return (waves.T @ whitener) @ splines


def number_features(values: Floats, tamed: Floats, masses: Floats) -> Features:
    """``tamed`` is the column on the scale where it is most nearly Gaussian."""
    tamed = (tamed - tamed.mean()) / tamed.std()
    ranks = mid_ranks(values)
    # Half rank and half value: knots follow the data, yet the tails keep some.
    position = (ranks - ranks.mean()) / ranks.std() + 4 * np.arcsinh(tamed / 4)
    waves = _waves(position)
    on_mass = values == masses[:, None]
    smooth = [values, tamed, on_mass, waves[:2], position, waves[2 : WIDTH - 2]]
    powers = [values * values, values * values * values]
    both = orthonormal(np.vstack([*smooth, *powers, waves[WIDTH - 2 :]]), 2 * WIDTH)
    mean, detail = both[:WIDTH], both[WIDTH:]
    spread = orthonormal(np.vstack([position, on_mass, waves[:PLAIN_WIDTH]]), PLAIN_WIDTH)
    blocks = padded(mean, WIDTH), padded(spread, PLAIN_WIDTH), padded(detail, WIDTH)
    return Features(*blocks, blocks[1], (len(mean),), True)


def category_features(codes: Ints) -> Features:
    commonest = np.argsort(-np.bincount(codes), kind="stable")
    contrasts = orthonormal((codes == commonest[:, None]).astype(float), len(commonest) - 1)
    sizes = tuple(_sizes(len(contrasts), WIDTH))
    spread = padded(contrasts[:PLAIN_WIDTH], PLAIN_WIDTH)
    return Features(
        padded(contrasts, WIDTH),
        spread,
        np.zeros((0, WIDTH, len(codes))),
        padded(contrasts, PLAIN_WIDTH),
        sizes,
        len(contrasts) == 1,
    )

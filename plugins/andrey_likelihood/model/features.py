"""A column as a cause: blocks of orthonormal features, ordered from smooth to rough."""

import attrs
import numpy as np

from andrey_core.numerics import Floats, Ints

WIDTH = 12
SPREAD_WIDTH = 6
INTERVALS = 20
_DIFFERENCES = np.diff(np.eye(INTERVALS + 3), 2, axis=0)
_ROUGHNESS = _DIFFERENCES.T @ _DIFFERENCES


@attrs.frozen(eq=False)
class Features:
    """Arrays of (block, feature, row). Features have mean 0 and variance 1; unused ones are 0.

    ``mean`` starts with the column itself. ``spread`` is bounded, so no outlier leads it.
    A category has a block for every ``WIDTH`` levels, and no order among its features.
    """

    mean: Floats
    spread: Floats
    sizes: tuple[int, ...]
    smooth: bool

    def take(self, rows: Ints) -> "Features":
        return attrs.evolve(self, mean=self.mean[..., rows], spread=self.spread[..., rows])


def _orthonormal(candidates: Floats, most: int) -> Floats:
    """Gram-Schmidt in order, passing over candidates that add nothing."""
    candidates = candidates - candidates.mean(axis=1, keepdims=True)
    gram = candidates @ candidates.T / candidates.shape[1]
    mixing = np.zeros((0, len(gram)))
    for index, unit in enumerate(np.eye(len(gram))):
        remainder = unit - (mixing @ gram[index]) @ mixing
        if (variance := remainder @ gram @ remainder) > 1e-6 * gram[index, index] + 1e-20:
            mixing = np.vstack([mixing, remainder / np.sqrt(variance)])
        if len(mixing) == most:
            break
    return mixing @ candidates


def _padded(features: Floats, width: int) -> Floats:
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
    waves = vectors[:, shares > 1e-9][:, -3::-1][:, : WIDTH + 1]
    return (waves.T @ whitener) @ splines


def _ranks(values: Floats) -> Floats:
    _, inverse, counts = np.unique(values, return_inverse=True, return_counts=True)
    ranks = (np.cumsum(counts) - counts / 2)[inverse]
    return (ranks - ranks.mean()) / ranks.std()


def number_features(values: Floats, tamed: Floats, heaps: Floats) -> Features:
    """``tamed`` is the column on the scale where it is most nearly Gaussian."""
    tamed = (tamed - tamed.mean()) / tamed.std()
    # Half rank and half value: knots follow the data, yet the tails keep some.
    position = _ranks(values) + 4 * np.arcsinh(tamed / 4)
    waves = _waves(position)
    on_heap = values == heaps[:, None]
    mean = _orthonormal(np.vstack([values, tamed, on_heap, waves[:2], position, waves[2:]]), WIDTH)
    spread = _orthonormal(np.vstack([position, on_heap, waves]), SPREAD_WIDTH)
    return Features(_padded(mean, WIDTH), _padded(spread, SPREAD_WIDTH), (len(mean),), True)


def category_features(codes: Ints) -> Features:
    commonest = np.argsort(-np.bincount(codes), kind="stable")
    contrasts = _orthonormal((codes == commonest[:, None]).astype(float), len(commonest) - 1)
    sizes = tuple(
        min(WIDTH, len(contrasts) - start) for start in range(0, len(contrasts) or 1, WIDTH)
    )
    spread = _padded(contrasts[:SPREAD_WIDTH], SPREAD_WIDTH)
    return Features(_padded(contrasts, WIDTH), spread, sizes, len(contrasts) == 1)

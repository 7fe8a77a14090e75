"""How far back the past of a series matters."""

from collections import defaultdict
from itertools import combinations
from typing import NamedTuple

import numpy as np
from andrey_models.algebra import centred_gram
from andrey_models.arrays import centred, codes_of, rank_scores, tamed, thinned
from andrey_models.selection import select_slopes

from andrey_core.numerics import Bools, Floats, Ints
from andrey_core.parts import Timeline
from andrey_rows.timeline import LEAST_STEPS

# A year of monthly figures. Longer delays are asked for with max_lag.
HORIZON = 12
USUAL_LAGS = 3
MOST_LAG_ROWS = 4000
MOST_TERMS = 12
FEATURES = 4
# Up to this many columns, their pairs are fewer than the other candidates.
MOST_MULTIPLIED = 2 * FEATURES * HORIZON
# Of what is left of a column.
LEAST_PRODUCT = 0.05


class Reach(NamedTuple):
    """The largest lag at which each column is to be tried as a cause of others, and of itself.

    ``products`` holds, for two columns whose last values act together, the columns they act on.
    """

    across: Ints
    own: Ints
    products: dict[tuple[int, int], list[int]]


def rows_with_past(line: Timeline, lags: int) -> Bools:
    """Marks the rows that have all their last ``lags`` steps. The rows of ``line`` are in order."""
    if lags >= len(line.steps):
        return np.zeros(len(line.steps), bool)
    earlier = line.earlier(lags)
    return (earlier >= 0) & (earlier == np.arange(len(earlier)) - lags)


def find_reach(
    values: Floats, text: Bools, wandering: Bools, line: Timeline, controls: Floats
) -> Reach:
    """Picks each column's predictors from the past one by one, and notes the oldest that pay.

    ``text`` marks the columns of unordered codes, and ``wandering`` those whose increments count
    too. ``controls`` are accounted for first.
    """
    horizon, whole = _horizon(line)
    rows, columns = thinned(np.flatnonzero(whole), MOST_LAG_ROWS), values.shape[1]
    features = _features(values, text)
    if wandering.any():
        changes = tamed(values[:, wandering] - line.past(values[:, wandering], 1))
        features[:, (FEATURES - 1) * columns + np.flatnonzero(wandering)] = changes
    groups = codes_of(line.units[rows])
    basis, sizes, _ = np.linalg.svd(centred(controls[rows], groups), full_matrices=False)
    basis = basis[:, sizes > 1e-6]

    def cleared(block: Floats) -> Floats:
        block = centred(block, groups)
        return (block - basis @ (basis.T @ block)).astype(np.float32)

    pasts = [cleared(features[line.earlier(lag)[rows]]) for lag in range(1, horizon + 1)]
    pairs = list(combinations(np.flatnonzero(~text).tolist() * (columns <= MOST_MULTIPLIED), 2))
    last = features[line.earlier(1)[rows], :columns]
    past = np.hstack([*pasts, cleared(last[:, np.array(pairs, int).reshape(-1, 2)].prod(axis=2))])
    present, products = cleared(features[rows, :columns]), defaultdict(list)
    if wandering.any():
        present[:, wandering] = cleared(changes[rows])
    free = len(rows) - groups.max() - basis.shape[1]
    # Half of BIC's price for the slope, and the price of picking it from all the candidates.
    price = np.log(max(free, 2)) / 4 + np.log(past.shape[1] * columns)
    least = -np.expm1(-2 * price / max(free, 1))
    across, own = np.ones((2, columns), int)
    for column, picked in enumerate(_shortlists(past, present, least)):
        for term, share in _shares(past, present[:, column], picked, least).items():
            lag = term // (FEATURES * columns) + 1
            if lag > horizon:
                if share > LEAST_PRODUCT:
                    products[pairs[term - horizon * FEATURES * columns]].append(column)
                continue
            # Long delays are rare, and each one makes every pair of columns a candidate again.
            if share < least * max(1, lag / USUAL_LAGS) ** 0.5:
                continue
            if term % columns == column:
                own[column] = max(own[column], lag)
            else:
                across[term % columns] = max(across[term % columns], lag)
    # This search is rougher than the fit, so the usual lags that it sees anywhere are open to all.
    return Reach(np.maximum(across, min(across.max(), USUAL_LAGS)), own, dict(products))


def _horizon(line: Timeline) -> tuple[int, Bools]:
    """The most lags that leave half of the rows, or a quarter for the usual lags, and plenty."""
    horizon, whole = 1, line.earlier(1) >= 0
    rows = whole.sum()
    # Taking out a unit's mean makes a false memory at every lag, which shows in short units.
    most = np.clip(len(line.steps) // (line.units.max() + 1) // 6, USUAL_LAGS, HORIZON)
    while horizon < most:
        deeper = whole & (line.earlier(horizon + 1) >= 0)
        needed = rows / (4 if horizon < USUAL_LAGS else 2)
        if deeper.sum() < max(needed, LEAST_STEPS * (horizon + 1) / 2):
            break
        horizon, whole = horizon + 1, deeper
    return horizon, whole


def _features(values: Floats, text: Bools) -> Floats:
    """Every column itself, then every column's waves in rank; for text, its commonest levels."""
    angles = np.pi * (rank_scores(values) / 12**0.5 + 0.5)
    waves = [np.cos(turns * angles) * ~np.isnan(values) for turns in range(1, FEATURES)]
    features = np.stack([tamed(values), *waves], axis=1)
    for column in np.flatnonzero(text):
        codes = codes_of(values[:, column])
        commonest = np.resize(np.argsort(-np.bincount(codes), kind="stable"), FEATURES)
        features[:, :, column] = codes[:, None] == commonest
    return features.reshape(len(values), -1)


def _shortlists(past: Floats, present: Floats, least: float) -> list[list[int]]:
    """The terms to offer each column: its last value, and then whichever adds most to those before.

    The past has too many terms for a Gram matrix, so this screens them for all columns at once.
    """
    columns = np.arange(present.shape[1])
    left, gains = present.copy(), past.T @ present
    norms = np.einsum("ij,ij->j", past, past)[:, None]
    room = np.repeat(norms, len(columns), axis=1)
    picked: list[list[int]] = [[] for _ in columns]
    terms, basis = columns, np.zeros((0, *left.shape), np.float32)
    while len(columns) and len(basis) < MOST_TERMS:
        for column, term in zip(columns, terms, strict=True):
            picked[column].append(int(term))
        new = past[:, terms]
        for earlier in basis:
            new -= earlier * np.einsum("ij,ij->j", earlier, new)
        new /= np.maximum(np.linalg.norm(new, axis=0), 1e-6)
        shares, overlaps = np.einsum("ij,ij->j", new, left), past.T @ new
        left -= new * shares
        gains -= overlaps * shares
        room -= overlaps**2
        scores = gains**2 / np.where(room > 1e-4 * norms + 1e-6, room, np.inf)
        # Half the price, since a term may pay in full only beside the next.
        going = scores.max(axis=0) > least / 2 * np.einsum("ij,ij->j", left, left) + 1e-6
        terms, columns = scores.argmax(axis=0)[going], columns[going]
        basis = np.concatenate([basis, new[None]])[..., going]
        left, gains, room = left[:, going], gains[:, going], room[:, going]
    return picked


def _shares(past: Floats, target: Floats, terms: list[int], least: float) -> dict[int, float]:
    """Those of the ``terms`` whose partial R² is at least ``least``, with that share."""
    gram = centred_gram(np.vstack([past.T[terms], target]).astype(float))
    places = {at: [at] for at in range(len(terms))}
    prices = dict.fromkeys(places, -0.5 * len(past) * np.log1p(-least))
    kept = sorted(select_slopes(gram, places, prices, len(past), places))
    precision = np.linalg.inv(gram[np.ix_([*kept, -1], [*kept, -1])])
    shares = precision[-1, :-1] ** 2 / precision[-1, -1] / precision.diagonal()[:-1]
    return {terms[at]: share for at, share in zip(kept, shares, strict=True)}

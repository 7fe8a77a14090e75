"""Rows that were copied, as a join or a double export leaves them, and not tied by chance."""

import numpy as np
from numpy.typing import NDArray

from andrey_cleaning.draft import Draft
from andrey_core.numerics import Bools, Floats, Ints

# Chance gives this many patterns a common divisor once in a million tables.
LEAST_PATTERNS = 20
# A row is too plain to be told from a tie if independent columns would repeat it this often.
MOST_CHANCE = 0.01
# Ties come with rows that differ in one cell only; copies outnumber those by far.
COPIES_PER_NEAR_TIE = 3

Hashes = NDArray[np.uint64]


def mark_copies(draft: Draft) -> None:
    """Compares the columns that take part, and those that the design names."""
    rows, columns = len(draft.values), [*draft.active, *draft.roles]
    if len(columns) < 2 or any(draft.size(index) == rows for index in columns):
        return
    hashes = np.zeros(rows, np.uint64)
    for index in columns:
        hashes += _hashed(draft.values[:, index], index)
    order = np.argsort(hashes, kind="stable")
    starts = np.flatnonzero(np.append(True, np.diff(hashes[order]) != 0))
    firsts, counts = order[starts], np.diff(starts, append=rows)
    if not LEAST_PATTERNS <= len(firsts) < rows:
        return
    # A balanced design repeats every row equally often; a copied table multiplies uneven counts.
    kept = counts // np.gcd.reduce(counts) if np.ptp(counts) else counts.copy()
    telling = np.flatnonzero(counts > 1)
    telling = telling[_are_rare(draft, columns, firsts[telling], counts[telling], len(firsts))]
    if len(telling):
        surplus = (counts[telling] - 1).sum()
        if surplus > COPIES_PER_NEAR_TIE * _near_ties(draft, columns, hashes, firsts, surplus):
            # Where nearly every repeat is telling, the few others are copies too.
            kept[slice(None) if len(telling) > 0.9 * (counts > 1).sum() else telling] = 1
    draft.copies[order] = np.arange(rows) - np.repeat(starts, counts) >= np.repeat(kept, counts)


def _hashed(values: Floats, salt: int) -> Hashes:
    """By the finalizer of SplitMix64 (Steele, Lea and Flood 2014)."""
    bits = np.where(np.isnan(values), np.inf, values + 0.0).view(np.uint64)
    bits += np.uint64(0x9E3779B97F4A7C15 * (int(salt) + 1) % 2**64)
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1):
        bits ^= bits >> np.uint64(shift)
        bits *= np.uint64(factor)
    return bits


def _are_rare(draft: Draft, columns: list[int], rows: Ints, counts: Ints, patterns: int) -> Bools:
    """A row at the floor or ceiling of every column is a point mass, and never rare."""
    total = len(draft.values)
    log_chance, at_limits = np.full(len(rows), np.log(patterns)), np.ones(len(rows), bool)
    for index in columns:
        values, profile = draft.values[rows, index], draft.profiles[index]
        places = np.searchsorted(profile.distinct, values)
        alike = np.append(profile.counts, total - profile.filled)[places]
        log_chance += np.log((alike - counts + 1) / (total - counts + 1))
        at_limits &= (places == 0) | (places >= len(profile.distinct) - 1) | (values == 0)
    return (log_chance < np.log(MOST_CHANCE)) & ~at_limits


def _near_ties(draft: Draft, columns: list[int], hashes: Hashes, rows: Ints, enough: int) -> int:
    """How many of the distinct ``rows`` merge when one column is ignored, summed over columns."""
    count = 0
    for index in columns:
        others = np.sort(hashes[rows] - _hashed(draft.values[rows, index], index))
        count += int((others[1:] == others[:-1]).sum())
        if count > enough:
            break
    return count

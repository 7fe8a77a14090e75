"""Finds the rows that sum up others, by their labels and by their numbers."""

import re

import numpy as np
import pandas as pd

from andrey_core.numerics import Bools, Floats

_TOTALS = "(?:grand |sub-? ?)?totals?|sums?|summe|gesamt|totaal|totale|somme"
_MEANS = "means?|averages?|avg|mittelwert|moyenne"
# These never name a sample. The others may: Max is a person, SD a state, "Total Recall" a film.
CERTAIN = re.compile(
    rf"(?:{_TOTALS}|{_MEANS}|median|st(?:andar)?d?\.? ?dev\w*)\.?:?", re.IGNORECASE
)
POSSIBLE = re.compile(
    rf"(?:.* )?(?P<word>{_TOTALS}|{_MEANS})\b.*|(?:median|min|max)(?:imum)?:?|"
    r"(?:st(?:andar)?d?\.? ?(?:dev|err)\w*|std|s\.?d|sem?|var|variance|count|n|all|overall)\.?:?|"
    r"[257][05]%|q[13]|range|mode|iqr|cv ?%?|%? ?rsd|skew(?:ness)?|kurt(?:osis)?|"
    r".*(?:percentile|quartile)|(?:(?:lower|upper) )?9\d ?% ci.*|(?:n )?(?:missing|valid)",
    re.IGNORECASE,
)
MOST_UNLABELLED = 3
# Fewer terms than this add up to a later row by chance.
LEAST_TERMS = 3


def summary_rows(frame: pd.DataFrame) -> Bools:
    numbers = frame.select_dtypes("number").to_numpy(float, na_value=np.nan)
    found = np.zeros(len(frame), bool)
    if len(frame) < LEAST_TERMS:
        return found
    with np.errstate(all="ignore"):
        for _, column in frame.select_dtypes(exclude=["number", "bool"]).items():
            labels = [each for each in column.unique() if POSSIBLE.fullmatch(str(each))]
            if labels and (~(labelled := column.isin(labels).to_numpy())).sum() > 1:
                found |= _labelled(column.to_numpy(), labelled, numbers)
        for end in (1, -1):
            rest = np.flatnonzero(~found)[::end]
            found[rest[len(rest) - _unlabelled_at_end(numbers[rest]) :]] = True
    return found


def _labelled(texts: np.ndarray, labelled: Bools, numbers: Floats) -> Bools:
    """Above or below the data a label may be enough; among them the numbers must agree."""
    body = np.flatnonzero(~labelled)
    inside = np.zeros(len(texts), bool)
    inside[body[0] : body[-1]] = True
    found = _subtotals(texts, labelled, numbers) if (labelled & inside).any() else inside & False
    # A label that also stands among the data is a value, like "average" between poor and good.
    values = set(texts[labelled & inside & ~found])
    edges = [row for row in np.flatnonzero(labelled & ~inside & ~found) if texts[row] not in values]
    statistics = _statistics(numbers[body]) if edges else numbers[:0]
    for row in edges:
        found[row] = bool(CERTAIN.fullmatch(texts[row])) or _agree(numbers[row], statistics).any()
    # Further from the data than a summary, any statistic's name is one, whatever its formula.
    above, below = ([row for row in edges if (row < body[0]) == side] for side in (True, False))
    for outwards in above[::-1], below:
        found[outwards] = np.logical_or.accumulate(found[outwards])
    return found


def _subtotals(texts: np.ndarray, labelled: Bools, numbers: Floats) -> Bools:
    """Rows that give the sum or the mean of the block of rows above them, or of the one below."""
    rows = np.flatnonzero(labelled)
    starts = ~labelled & np.append(True, labelled[:-1])
    block = np.cumsum(starts) - 1
    blocks = pd.DataFrame(numbers[~labelled]).groupby(block[~labelled])
    long = np.where(blocks.size() > 1, 1, np.nan)[:, None]
    agree = np.zeros(len(rows), bool)
    for summary in blocks.sum(), blocks.mean():
        for near in block[rows], block[rows] + 1:
            expected = (summary.to_numpy() * long)[near.clip(0, len(long) - 1)]
            agree |= _agree(numbers[rows], expected)
    words = [(POSSIBLE.fullmatch(text)["word"] or "").lower() for text in texts[rows]]  # type: ignore[index]
    # One row can agree by chance, so most of those with its word must.
    usual = pd.Series(agree).groupby(words).transform("mean").to_numpy() > 0.6
    found = np.zeros(len(texts), bool)
    found[rows] = usual & (np.array(words) != "")
    return found


def _statistics(body: Floats) -> Floats:
    frame = pd.DataFrame(body)
    simple = frame.agg(["sum", "mean", "count", "min", "max", "std", "var", "sem"])
    return np.vstack([simple, frame.std(ddof=0), frame.quantile([0.25, 0.5, 0.75])])


def _agree(stated: Floats, expected: Floats) -> Bools:
    """For each row, whether most stated numbers are the expected ones, rounded or not."""
    close = np.abs(stated - expected) <= 1e-4 * np.abs(expected)
    for digits in range(5):
        # With hardly any digits left, anything would agree.
        close |= (stated == expected.round(digits)) & (np.abs(stated) * 10**digits >= 10)
    return 2 * close.sum(axis=-1) > np.isfinite(stated).sum(axis=-1)


def _unlabelled_at_end(numbers: Floats) -> int:
    """How many of the last rows are sums or means of all before them.

    One must be a sum, or a mean to more digits than chance would give.
    """
    for count in range(min(MOST_UNLABELLED, len(numbers) - LEAST_TERMS), 0, -1):
        body, tail = numbers[:-count], numbers[-count:]
        filled = ~np.isnan(body)
        sums = body.sum(axis=0, where=filled)
        expected = np.array([sums, sums / filled.sum(axis=0)])
        if not all(_agree(row, expected).any() for row in tail):
            continue
        varied = (filled & (body != 0)).sum(axis=0) >= LEAST_TERMS
        varied &= np.fmin.reduce(body) < np.fmax.reduce(body)
        for row in tail:
            exact = np.isclose(row, expected, rtol=1e-4, atol=0) & varied
            exact[1] &= (body != row).all(axis=0)
            if 2 * exact.sum(axis=1).max() > max(np.isfinite(row).sum(), 2):
                return count
    return 0

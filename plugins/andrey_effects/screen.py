"""Rough estimates for many sets of columns from one Gram matrix, to pick the sets worth a fit."""

from collections.abc import Sequence

import attrs
import numpy as np

from andrey_core.numerics import Floats
from andrey_effects.sample import Sample
from andrey_effects.terms import rough_terms, scaled

# With fewer whole rows than this, a column with empty cells must earn its place.
LEAST_WHOLE = 0.5
# Standard errors. A bias of half of one takes a 95% interval to 92%.
HARMLESS_SHIFT = 0.5


@attrs.frozen(eq=False)
class Screen:
    """The ``gram`` matrix of a ``sample``: the outcome, the ``causes`` terms, then covariates.

    >>> from andrey_core import Table
    >>> from andrey_effects.coding import Coding
    >>> z, x, y = np.random.default_rng(0).normal(size=(3, 2000))
    >>> sample = Sample(Table.from_data({"z": z}), Coding(z + x, (), z + y, None), np.arange(2000))
    >>> screen = Screen.of(sample, [0])
    >>> bool(screen.slopes([])[0] > 0.4), bool(abs(screen.slopes([0])[0]) < 0.1)
    (True, True)
    """

    sample: Sample
    gram: Floats
    causes: int
    places: dict[int, range]

    @classmethod
    def of(cls, sample: Sample, columns: Sequence[int]) -> "Screen":
        """The screen of ``sample`` for any sets among ``columns``."""
        coding = sample.coding
        codes = np.arange(1, len(coding.levels))
        cause = coding.cause[:, None] == codes if coding.levels else coding.cause[:, None]
        terms = rough_terms(sample.table, columns)
        matrix = np.hstack([scaled(coding.outcome[:, None]), scaled(cause), *terms.values()])
        ends = np.cumsum([1 + cause.shape[1], *(each.shape[1] for each in terms.values())]).tolist()
        places = dict(zip(terms, map(range, ends, ends[1:]), strict=True))
        return cls(sample, matrix.T @ matrix, cause.shape[1], places)

    def slopes(self, columns: Sequence[int]) -> Floats:
        """For each contrast, the estimate adjusted for ``columns``, in units of the screen."""
        return self._fit(columns)[0]

    def _fit(self, columns: Sequence[int]) -> tuple[Floats, Floats]:
        own = [
            *range(1, 1 + self.causes),
            *(each for at in columns for each in self.places.get(at, ())),
        ]
        # One row's worth of shrinkage keeps copies apart.
        gram, moments = self.gram[np.ix_(own, own)] + np.eye(len(own)), self.gram[own, 0]
        solved = np.linalg.solve(gram, np.column_stack([moments, np.eye(len(own), self.causes)]))
        variance = max(self.gram[0, 0] - moments @ solved[:, 0], 0) / self.sample.table.shape[0]
        return solved[: self.causes, 0], np.sqrt(variance * np.diag(solved[:, 1:]))

    def needless_gaps(self, columns: Sequence[int]) -> list[int]:
        """Those of ``columns`` whose empty cells would cost most rows, and that change nothing."""
        kept = list(columns)
        filled = {at: self.sample.whole([at]).mean() for at in columns}
        slopes, errors = self._fit(columns)
        for at in sorted((at for at in columns if filled[at] < 1), key=filled.__getitem__):
            if self.sample.whole(kept).mean() >= LEAST_WHOLE:
                break
            rest = [each for each in kept if each != at]
            # Only the filled cells of a column show what it does.
            if (np.abs(self.slopes(rest) - slopes) <= HARMLESS_SHIFT * errors * filled[at]).all():
                kept = rest
        return [at for at in columns if at not in kept]

"""Linear and logistic regression that learns how far to shrink each group of terms."""

from collections.abc import Sequence

import attrs
import numpy as np
from andrey_models.arrays import group_means
from scipy.special import expit, logit

from andrey_core.numerics import Floats, Ints

# Each fold's model loses a twentieth of the rows, which hardly widens an interval.
FOLDS = 20
# On the benchmark's tables, estimates settle to a hundredth of their error within this many.
ROUNDS = 8
UPDATES_PER_ROUND = 3
# The penalty that predicts best leaves some confounding in. On the benchmark's studies of 200 rows,
# a quarter of it halves that bias, and adds no error.
UNDERSMOOTHING = 4
# A normal prior with a standard deviation of 10 on the log odds keeps separated rows finite.
LEAST_LOGISTIC_PENALTY = 0.01
# Shares of the number of rows: a penalty that only keeps copies apart, and one that removes a term.
LEAST_PENALTY, MOST_PENALTY = 1e-9, 1e4


def is_yes_or_no(response: Floats) -> bool:
    """Whether ``response`` holds only 0 and 1, and so calls for a logistic model.

    >>> is_yes_or_no(np.array([0.0, 1, 1]))
    True
    """
    return bool(np.isin(response, (0, 1)).all())


def deal(clusters: Ints, cause: Floats, outcome: Floats) -> Ints:
    """A fold for each row. ``clusters`` stay whole, and are dealt out by ``cause`` and ``outcome``.

    Each fold so gets its share of a rare level, and the order of the rows plays no part.

    >>> deal(np.array([0, 0, 1, 2]), np.array([5.0, 5, 1, 3]), np.zeros(4)).tolist()
    [2, 2, 0, 1]
    """
    order = np.lexsort([group_means(each, clusters) for each in (outcome, cause)])
    return (np.argsort(order) % FOLDS)[clusters]


@attrs.frozen(eq=False)
class Ridge:
    """A fitted model. ``held_out[k]`` are its ``coefficients`` without the rows of fold k.

    ``inverse`` is that of the penalised information, and ``dispersion`` the residual variance. The
    terms in ``matrix`` are less their ``centre``, and the response less its ``level``.

    >>> x = np.linspace(-1, 1, 40)[:, None]
    >>> model = Ridge.fit(np.ones((40, 1)), [x], 3 * x[:, 0], np.arange(40) % 4)
    >>> model.coefficients.round(2)[1].item()
    3.0
    """

    matrix: Floats
    centre: Floats
    level: Floats
    folds: Ints
    logistic: bool
    coefficients: Floats
    held_out: Floats
    inverse: Floats
    penalties: Floats
    dispersion: float

    @classmethod
    def fit(
        cls,
        free: Floats,
        groups: Sequence[Floats],
        response: Floats,
        folds: Ints,
        logistic: bool = False,
        units: Ints | None = None,
    ) -> "Ridge":
        """Fits ``response`` on the ``free`` terms, which are not shrunk, and then the ``groups``.

        Each group's penalty maximises the marginal likelihood, by MacKay's (1992) update. Each of
        the ``units`` has a level of its own, which only a linear model can remove exactly.
        """
        matrix, rows = np.hstack([free, *groups]), len(response)
        centre, level = (
            np.zeros(1) if units is None else group_means(each, units)[units]
            for each in (matrix, response)
        )
        matrix, response, logistic = matrix - centre, response - level, logistic and units is None
        sizes = [each.shape[1] for each in (free, *groups)]
        owner = np.repeat(np.arange(len(sizes)), sizes)
        least = LEAST_LOGISTIC_PENALTY if logistic else LEAST_PENALTY * rows
        penalties = np.where(owner == 0, least, 1.0)
        weights, working, dispersion = np.ones(rows), response, 1.0
        link = logit((response + 0.5) / 2) if logistic else response
        for turn in range(ROUNDS):
            if logistic:
                chance = expit(link)
                weights = np.maximum(chance * (1 - chance), 1e-9)
                working = link + (response - chance) / weights
            if logistic or not turn:
                rooted = matrix * np.sqrt(weights)[:, None]
                gram, moments = rooted.T @ rooted, matrix.T @ (weights * working)
            for _ in range(UPDATES_PER_ROUND):
                inverse = np.linalg.inv(gram + np.diag(penalties))
                coefficients = inverse @ moments
                used = np.maximum(np.bincount(owner, 1 - penalties * np.diag(inverse)), 1e-9)
                if not logistic:
                    squares = np.sum((response - matrix @ coefficients) ** 2)
                    dispersion = squares / max(rows - used.sum(), 1)
                wanted = dispersion * used / (np.bincount(owner, coefficients**2) + 1e-100)
                penalties = np.where(
                    owner == 0, least, wanted.clip(least, MOST_PENALTY * rows)[owner]
                )
            link = matrix @ coefficients

        penalties = np.maximum(penalties / UNDERSMOOTHING, least)
        information = gram + np.diag(penalties)
        inverse = np.linalg.inv(information)
        # Exact for a line; for log odds, one step of Newton's method from the fit to all rows.
        held_out = []
        for fold in range(folds.max() + 1):
            own = folds == fold
            rest = moments - matrix[own].T @ (weights * working)[own]
            held_out.append(np.linalg.solve(information - rooted[own].T @ rooted[own], rest))
        fitted = inverse @ moments, np.array(held_out), inverse, penalties, float(dispersion)
        return cls(matrix, centre, level, folds, logistic, *fitted)

    def mean(self, link: Floats) -> Floats:
        """The mean response at each value of the linear predictor ``link``."""
        return expit(link) if self.logistic else link + self.level

    def predict(self, matrix: Floats | None = None) -> Floats:
        """Each row's mean by the model that did not see it, from its own terms or ``matrix``'s."""
        matrix = self.matrix if matrix is None else matrix - self.centre
        return self.mean((matrix @ self.held_out.T)[np.arange(len(matrix)), self.folds])

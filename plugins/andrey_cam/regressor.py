"""Additive models of several columns of one table, fitted from shared Gram matrices."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import attrs
import numpy as np
from scipy.linalg import blas

from andrey_cam.basis import MOST_FUNCTIONS, Basis
from andrey_cam.gcv import Problem, minimize, starting_rho
from andrey_cam.significance import term_tests
from andrey_core.errors import DataError
from andrey_core.hooks import stage
from andrey_core.numerics import Floats
from andrey_core.numerics.blocks import row_blocks
from andrey_core.numerics.layout import standardize
from andrey_core.numerics.threads import one_blas_thread
from andrey_core.parameters import integer
from andrey_core.protocols import TermTests
from andrey_core.requirements import require_memory, require_rows

REGRESSOR_NAME = "thin_plate_gam"
_LEAST_FUNCTIONS = 3
_BLOCK_ROWS = 4096

Family = tuple[int, Sequence[int]]


@attrs.frozen(kw_only=True)
class ThinPlateGam:
    """An additive model of thin-plate splines, smoothed by GCV, with a p-value for each term."""

    functions: int = integer(
        MOST_FUNCTIONS,
        "Basis functions for each cause; fewer when there are under 3 rows for each.",
        least=_LEAST_FUNCTIONS,
        most=MOST_FUNCTIONS,
    )

    def test_terms(self, values: Floats, families: Sequence[Family]) -> list[TermTests]:
        rows = len(values)
        groups: dict[int, dict[int, Family]] = defaultdict(dict)
        for number, (effect, causes) in enumerate(families):
            if len(causes):
                require_rows(rows, 2 * len(causes) + 2, REGRESSOR_NAME)
                affordable = max(_LEAST_FUNCTIONS, math.ceil(rows / (3 * len(causes))))
                groups[min(self.functions, affordable)][number] = effect, causes
        widths = [functions * len(_causes(group)) for functions, group in groups.items()]
        cells = 10 * max(widths, default=0) ** 2 + rows * (2 * values.shape[1] + 40)
        require_memory(8 * cells, f"{REGRESSOR_NAME} on {rows:,} x {values.shape[1]:,}")
        _require_variation(values, [each for group in groups.values() for each in group.values()])

        tests = [TermTests(p_values=np.empty(0), strengths=np.empty(0))] * len(families)
        with one_blas_thread(), stage("Pruning", sum(map(len, groups.values()))) as advance:
            values = standardize(values)
            used = {cause for group in groups.values() for cause in _causes(group)}
            bases = {cause: Basis(values[:, cause]) for cause in used}
            for functions, group in groups.items():
                for number, problem, start in _problems(values, bases, functions, group):
                    tests[number] = term_tests(minimize(problem, start))
                    advance()
        return tests


def _causes(group: Mapping[int, Family]) -> list[int]:
    return list(dict.fromkeys(cause for _, causes in group.values() for cause in causes))


def _require_variation(values: Floats, families: Sequence[Family]) -> None:
    for column in {each for effect, causes in families for each in (effect, *causes)}:
        if not 0 < np.ptp(values[:, column]) < np.inf:
            raise DataError(
                f"{REGRESSOR_NAME} needs finite values that vary; column {column} has not."
            )


def _problems(
    values: Floats, bases: Mapping[int, Basis], functions: int, group: Mapping[int, Family]
) -> Iterator[tuple[int, Problem, Floats]]:
    """Each family's number, problem and starting ρ, from one pass over the rows."""
    terms = {cause: bases[cause].term(functions) for cause in _causes(group)}
    start = {cause: starting_rho(term.penalties) for cause, term in terms.items()}
    penalties = np.concatenate([term.penalties for term in terms.values()])
    ends = np.cumsum([len(term.penalties) for term in terms.values()])
    places = dict(zip(terms, np.split(np.arange(len(penalties)), ends[:-1]), strict=True))
    effects = [effect for effect, _ in group.values()]

    gram = np.zeros((len(penalties),) * 2, order="F")
    moments = np.zeros((len(effects), len(penalties)))
    for block in row_blocks(len(values), _BLOCK_ROWS):
        design = np.hstack([bases[each].features(block) @ terms[each].mixing for each in terms])
        gram = blas.dsyrk(1.0, design.T, 1.0, gram, overwrite_c=True)
        moments += values[block, effects].T @ design
    gram += np.triu(gram, 1).T

    for moment, (number, (_, causes)) in zip(moments, group.items(), strict=True):
        columns = np.concatenate([places[cause] for cause in causes])
        starts = np.cumsum([0, *(len(places[cause]) for cause in causes[:-1])])
        own_gram = gram[np.ix_(columns, columns)]
        problem = Problem(own_gram, moment[columns], penalties[columns], starts, len(values))
        yield number, problem, np.array([start[cause] for cause in causes])

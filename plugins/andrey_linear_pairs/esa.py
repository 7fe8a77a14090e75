"""ESA-2SCM: two-stage least squares on synthetic instruments, both ways (Lee 2024)."""

import attrs

from andrey_core.config import name_of
from andrey_core.errors import DataError
from andrey_core.knowledge import Constraints
from andrey_core.numerics.layout import standardize
from andrey_core.pairs import ENDS, lean, required_way
from andrey_core.parameters import part
from andrey_core.protocols import Instrument
from andrey_core.registry import builtin
from andrey_core.result import Result
from andrey_core.table import Table
from andrey_linear_pairs.verdict import LinearMethod, LinearPair

TIE = 1e-12


@attrs.frozen(kw_only=True)
class Esa2ScmEstimator(LinearMethod):
    """Two columns with a linear link; leans the way whose second stage fits better."""

    instrument: Instrument = part("instrument", builtin("esa"), "Makes each column's instrument.")

    def fit(self, table: Table, knowledge: Constraints, seed: int) -> Result:
        pair = LinearPair(table, "esa_2scm")
        leaning: str | None
        if given := required_way(knowledge):
            fits = {given: pair.coefficients(given, pair.correlation)}
            fits[given]["score"] = pair.correlation**2
            leaning, margin = given, 0.0
        else:
            fits = {way: self._two_stages(pair, way) for way in ENDS}
            leaning, margin = lean({way: fit["score"] for way, fit in fits.items()}, TIE)
        return self.conclude(
            pair, knowledge, leaning=leaning, margin=margin, metadata={"fits": fits}
        )

    def _two_stages(self, pair: LinearPair, way: str) -> dict[str, float]:
        cause = ENDS[way][0]
        label = pair.table.labels[cause]
        try:
            instrument = standardize(self.instrument.instrument(pair.table.values[:, cause]))
        except DataError as error:
            raise DataError(f"Column {label!r}: {error} Choose another instrument.") from error
        with_cause = float(instrument @ pair.cause(way)) / pair.rows
        with_effect = float(instrument @ pair.effect(way)) / pair.rows
        if not abs(with_cause) > TIE:
            raise DataError(
                f"The instrument {name_of(self.instrument)} is constant or unrelated to the column "
                f"{label!r}. Choose another instrument."
            )
        return pair.coefficients(way, with_effect / with_cause) | {
            "score": with_effect**2,
            "instrument_correlation": abs(with_cause),
        }

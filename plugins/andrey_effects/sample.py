"""The rows that bear on an effect, with the columns that their design obliges one to adjust for."""

from collections.abc import Iterable, Sequence

import attrs
import numpy as np
from andrey_models.arrays import codes_of, group_means
from andrey_models.families import with_past

from andrey_core.column import Column
from andrey_core.display import counted, listed
from andrey_core.effects import Query, Study
from andrey_core.numerics import Bools, Floats, Ints
from andrey_core.parts import RowIndex, Timeline
from andrey_core.protocols import Cleaned
from andrey_core.result import Result
from andrey_core.table import Table
from andrey_effects.coding import Coding, unfit
from andrey_effects.series import calendar, recalled

# From this many units on, their spread gives the interval (Cameron and Miller 2015 ask for 20 to
# 50). Fewer units that are this long on average are fixed sites, and their rows give the interval.
MANY_UNITS = LONG_UNIT = 20
# If the cause changes within fewer units than this, and not within all, units are compared.
LEAST_CHANGING_UNITS = 5
# The rows that a unit must keep after its past is recalled. In fewer, the unit's own level and the
# last step all but fix the cause.
LEAST_WAVES = 4
# Cells of the table. A column has up to 15 terms, so this keeps a fit within about 1 GiB.
MOST_STUDY_CELLS = 1_400_000


@attrs.define(eq=False)
class Sample:
    """A ``table`` of the rows in use, with further columns after the user's own.

    ``always`` lists the columns that any estimate adjusts for. The other fields are as in a
    ``Study``.

    >>> table = Table.from_data({"x": [1, 2, 4, 8], "y": [1, None, 3, 2], "z": [0, 1, 1, 5]})
    >>> query, found = Query(cause=0, outcome=1), Result.of(table, [], range(3))
    >>> cleaned = Cleaned(table, {}, np.zeros(4, bool), [])
    >>> Sample.of(cleaned, Coding.of(table, query), query, found, RowIndex(), None).study([2]).rows
    3
    """

    table: Table
    coding: Coding
    clusters: Ints
    serial: bool = False
    always: list[int] = attrs.Factory(list)
    units: Ints | None = None
    notes: list[str] = attrs.Factory(list)

    @classmethod
    def of(
        cls,
        cleaned: Cleaned,
        coding: Coding,
        query: Query,
        found: Result,
        index: RowIndex,
        lag: int | None,
    ) -> "Sample":
        """The sample of ``cleaned`` for ``query`` at ``lag``, as ``found`` took its rows."""
        table, design = cleaned.table, found.design
        rows: Ints = np.arange(table.shape[0])
        units = index.units
        sample = cls(table, coding, rows, notes=list(cleaned.notes))
        if design.condition not in (None, query.cause):
            sample._add_condition(query, design.condition)
        if index.timeline:
            rows = sample._add_time(query, found, index.timeline, index.trends, lag or 0)
        elif units is None and (copies := int(cleaned.copies.sum())):
            rows = rows[~cleaned.copies]
            sample.notes.append(f"Left out {counted(copies, 'row')} that copy an earlier one.")
        complete = ~np.isnan(sample.coding.cause + sample.coding.outcome)[rows]
        if lacking := int(np.sum(~complete)):
            sample.notes.append(f"Left out {counted(lacking, 'row')} with no cause or no outcome.")
        sample._keep(rows[complete])
        if units is not None and complete.any():
            sample._add_units(units[rows[complete]])
        taken = {"time": design.is_series, "unit": units is not None}
        if inferred := [role for role in taken if taken[role] and role not in table.design.roles]:
            remedy = " and ".join(f"{role}=False (--{role} false)" for role in inferred)
            what = " ".join({"time": "as a series", "unit": "in units"}[role] for role in inferred)
            sample.notes.append(f"The rows were taken {what}; if not so, give {remedy}.")
        return sample

    def columns(self, chosen: Iterable[int]) -> list[int]:
        """All that is adjusted for along with the ``chosen`` columns."""
        return [*chosen, *self.always]

    def whole(self, columns: Sequence[int]) -> Bools:
        """The rows with no empty cell in ``columns``."""
        return np.isnan(self.table.values[:, columns]).sum(axis=1) == 0

    def study(self, columns: Sequence[int]) -> Study:
        """The study that adjusts for ``columns``, of the rows that have them all."""
        rows = np.flatnonzero(self.whole(columns))
        covariates = self.table.take_columns(columns).take_rows(rows)
        varied = [at for at in range(len(columns)) if not unfit(covariates, at)]
        return Study(
            cause=self.coding.cause[rows],
            outcome=self.coding.outcome[rows],
            covariates=covariates.take_columns(varied),
            clusters=codes_of(self.clusters[rows]),
            levels=self.coding.levels,
            serial=self.serial,
            units=None if self.units is None else codes_of(self.units[rows]),
        )

    def _keep(self, rows: Ints) -> None:
        self.table, self.clusters = self.table.take_rows(rows), self.clusters[rows]
        self.units = None if self.units is None else self.units[rows]
        cause, outcome = self.coding.cause[rows], self.coding.outcome[rows]
        self.coding = attrs.evolve(self.coding, cause=cause, outcome=outcome)

    def _append(self, more: Sequence[tuple[Column, Floats]]) -> list[int]:
        start = self.table.shape[1]
        values = np.column_stack([self.table.values, *(cells for _, cells in more)])
        columns = (*self.table.columns, *(column for column, _ in more))
        self.table = attrs.evolve(self.table, values=values, columns=columns)
        return list(range(start, len(columns)))

    def _add_condition(self, query: Query, condition: int) -> None:
        self.always.append(condition)
        column, targets = self.table.columns[condition], self.table.design.targets
        self.notes.append(f"Rows are compared within each condition of {column.label!r}.")
        # An experiment that sets the outcome cuts it off from its causes.
        if setting := [level for level, hit in targets.items() if query.outcome in hit]:
            cut_off = np.isin(self.table.values[:, condition], setting)
            outcome = np.where(cut_off, np.nan, self.coding.outcome)
            self.coding = attrs.evolve(self.coding, outcome=outcome)
            names = listed(repr(column.levels[level]) for level in setting)
            self.notes.append(f"Outcomes under {names} are not used: the experiment acts on them.")

    def _add_time(
        self, query: Query, found: Result, line: Timeline, trends: Floats | None, lag: int
    ) -> Ints:
        """Returns the rows with a past and a future, in order."""
        table, design = self.table, found.design
        size = table.shape[1]
        barred = {*design.role_columns, *map(table.labels.index, found.set_aside)}
        barred -= {query.cause, query.outcome}
        usable = [at for at in range(size) if at not in barred and not unfit(table, at)]
        pairs = recalled(found.structure, query, lag, usable)
        waves = np.bincount(line.units)[line.units]
        pairs = [each for each in pairs if each[1] <= np.median(waves) - lag - LEAST_WAVES]
        self.table = with_past(table, line, pairs)
        cycles = calendar(line, trends)
        self.always += [*range(size, size + len(pairs)), *self._append(cycles)]

        later, earlier = np.full(table.shape[0], -1), line.earlier(lag)
        later[earlier[earlier >= 0]] = np.flatnonzero(earlier >= 0)
        self.coding = attrs.evolve(self.coding, outcome=self.coding.outcome[later])
        has_both = (later >= 0) & (line.earlier(max((step for _, step in pairs), default=0)) >= 0)
        # Errors overlap for as many steps as the lag; the cube root is the usual length of a block.
        length = max(4 * (lag + 1), round((line.steps.max() + 1) ** (1 / 3)))
        self.clusters, self.serial = line.steps // length, True
        recall = listed(dict.fromkeys(repr(table.labels[at]) for at, _ in pairs))
        pasts = (
            f"and for the past of {recall}" if pairs else "but the steps are too few for the past"
        )
        self.notes.append(
            "The rows are a series, and the cause is changed for one step. Also adjusted for time, "
            f"{pasts}. For another delay, give lag= (--lag)."
        )
        return line.order[has_both[line.order]]

    def _add_units(self, units: Ints) -> None:
        _, first, units = np.unique(units, return_index=True, return_inverse=True)
        changes = np.bincount(units, self.coding.cause != self.coding.cause[first][units]) > 0
        if (count := int(changes.sum())) < min(LEAST_CHANGING_UNITS, len(changes)):
            self.clusters = units
            self.notes.append(
                f"The cause hardly changes within a unit, so the {len(changes):,} units are "
                "compared with each other, and each counts once."
            )
            return
        self.units = units
        self._keep(np.flatnonzero(changes[units]))
        self.units = units = codes_of(self.units)
        which = f", in the {count:,} of {len(changes):,} where the cause changes"
        self.notes.append(
            f"Each unit is compared with itself{which * (count < len(changes))}. That also adjusts "
            "for all that is constant within a unit."
        )
        if count >= MANY_UNITS or len(units) < LONG_UNIT * count:
            self.clusters = units
        # Given its mean in the unit, a row's cause says nothing more of which unit it is in
        # (Arkhangelsky and Imbens 2024).
        cause, codes = self.coding.cause, range(1, len(self.coding.levels))
        parts = [cause == code for code in codes] or [cause]
        means = (group_means(part.astype(float), units)[units] for part in parts)
        self.always += self._append([(Column("the unit"), each) for each in means])

    def thin(self, columns: int, seed: int) -> None:
        """Keeps a random part, by ``seed``, of rows too many to fit with that many ``columns``."""
        rows, most = self.table.shape[0], MOST_STUDY_CELLS // (columns + 4)
        if rows <= most:
            return
        rng, codes = np.random.default_rng(seed), codes_of(self.clusters)
        # A few long clusters are thinned within, so that none is lost.
        codes = codes if codes.max() * most > MANY_UNITS * rows else np.arange(rows)
        self._keep(np.flatnonzero(rng.random(codes.max() + 1)[codes] < most / rows))
        self.notes.append(f"A random {self.table.shape[0]:,} of the {rows:,} rows were used.")

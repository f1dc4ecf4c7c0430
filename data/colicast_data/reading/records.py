"""The table of records that every door builds, and the one check of its ranges and units."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from colicast_data.arrays import Floats, Mask
from colicast_data.codebook.codebook import POSITIONAL, Codebook
from colicast_data.codebook.findings import Field, Graded, Measured
from colicast_data.problems import shown


class Records(NamedTuple):
    """Checked horses, a row for each. A value that was refused stands as not examined."""

    values: Floats
    """A column for each finding: main units, codes, NaN if not examined."""
    converted: Mask
    """Which of those values were given in the finding's second unit."""
    entries: Floats
    """What was entered, with a column for each of the codebook's fields."""
    refused: Mask
    """Which entries are unreadable or out of range."""
    faulty: Mask
    """Which horses cannot be scored."""


class RangeCheck:
    """Checks ranges, converts units and turns measurements into levels, a whole table at a time.

    Its arrays have a row for each field, not each horse: numpy is quickest along long rows.
    """

    def __init__(self, codebook: Codebook, idle: Collection[str]) -> None:
        """A bad value of an `idle` finding, which has no effect, does not make a horse faulty."""
        self._codebook, fields = codebook, codebook.fields.values()
        bounds = np.array([_bounds(field) for field in fields]).T[:, :, None].copy()
        self._low, self._high, self._second_low, self._second_high, self._zero, self._per = bounds
        self._is_measured = np.array([[isinstance(f, Measured)] for f in codebook.findings])
        self.matters = np.array([field.name not in idle for field in fields])
        self._is_evidence = np.array([name not in codebook.treatments for name in codebook.names])
        graded = [
            (i, f) for i, f in enumerate(codebook.findings[:POSITIONAL]) if isinstance(f, Graded)
        ]
        self._graded = np.array([column for column, _ in graded])
        self._codes = np.array([[[len(f.coded)], [len(f.levels)]] for _, f in graded]).swapaxes(
            0, 1
        )

    def blank(self, horses: int) -> Floats:
        return np.full((len(self._low), horses), np.nan)

    def enter_positional(self, entries: Floats, values: Floats) -> None:
        """Enter the 21-value form, where levels are whole codes and 0 means not examined."""
        entered = entries[:POSITIONAL]
        entered[:] = values.T
        np.putmask(entered, entered == 0, np.nan)
        codes, (last_code, last_level) = entered[self._graded], self._codes
        is_no_code = (np.floor(codes) < codes) | ((codes > last_code) & (codes <= last_level))
        if is_no_code.any():
            entered[self._graded] = np.where(is_no_code, np.inf, codes)

    def __call__(self, entries: Floats) -> Records:
        width = len(self._is_evidence)
        values, converted = entries.copy(), np.zeros(entries.shape, dtype=bool)
        refused = (entries < self._low) | (entries > self._high)
        faulty = np.zeros(entries.shape[1], dtype=bool)
        if refused.any():
            cells = np.flatnonzero(refused)
            fields, given = cells // entries.shape[1], entries.take(cells)
            fits = (given >= self._second_low.take(fields)) & (
                given <= self._second_high.take(fields)
            )
            in_main_unit = (given - self._zero.take(fields)) / self._per.take(fields)
            values.put(cells, np.where(fits, in_main_unit, np.nan).round(6))
            converted.put(cells, fits)
            if not fits.all():
                faulty = self.matters @ (refused ^ converted)
            refused ^= converted
        given = values == values
        if given[width:].any():
            faulty |= self._fill_levels(values)
            given = values == values
        faulty |= ~given[:width][self._is_evidence].any(axis=0)
        converted = converted[:width] & self._is_measured
        return Records(values[:width].T, converted.T, entries.T, refused.T, faulty)

    def disagreements(self, records: Records, row: int) -> Iterator[tuple[str, str]]:
        """Name each measurement of a row that does not fit the level given beside it, and why."""
        column = self._codebook.column
        for finding, measure in self._codebook.measures.items():
            amount = records.entries[row, column[measure.field.name]]
            code = records.values[row, column[finding.name]]
            if not np.isnan(amount) and measure.to_code(amount) != code:
                level = f"{finding.name} {finding.labels[int(code) - 1]}"
                cause = (
                    f"{shown(amount)} disagrees with {level} ({measure.rule}). Give one of them."
                )
                yield measure.field.name, cause

    def _fill_levels(self, values: Floats) -> Mask:
        """Set each level that was given as a measurement. Return the horses where they disagree."""
        disagree, column = np.zeros(values.shape[1], dtype=bool), self._codebook.column
        for finding, measure in self._codebook.measures.items():
            amounts, codes = values[column[measure.field.name]], values[column[finding.name]]
            measured, implied = ~np.isnan(amounts), measure.to_code(amounts)
            np.copyto(codes, implied, where=measured & np.isnan(codes))
            disagree |= measured & (codes != implied)
        return disagree


def _bounds(field: Field) -> tuple[float, float, float, float, float, float]:
    """Return a field's range, its second range, and the `zero` and `per` that convert that one."""
    if isinstance(field, Measured):
        if unit := field.second_unit:
            low, high = unit.from_main(field.low), unit.from_main(field.high)
            return field.low, field.high, low, high, unit.zero, unit.per
        return field.low, field.high, np.inf, -np.inf, 0, 1
    last = field.other if field.is_own else len(field.levels)
    for code, level in enumerate(field.levels, 1):
        if other := level.other_code:
            return 1, last, other, other, other - code, 1
    return 1, last, np.inf, -np.inf, 0, 1

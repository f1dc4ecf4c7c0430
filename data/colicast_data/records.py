"""The table of records that every door builds, and the one check of its ranges and units."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from colicast_data.arrays import Floats, Mask
from colicast_data.findings import (
    COLUMN,
    FIELDS,
    FINDINGS,
    MEASURES,
    POSITIONAL,
    SURGERY,
    Field,
    Measured,
)
from colicast_data.problems import shown

_WIDTH = len(FINDINGS)
_IS_EVIDENCE = np.array([finding is not SURGERY for finding in FINDINGS])
_IS_MEASURED = np.array([isinstance(field, Measured) for field in FIELDS])


def _bounds(field: Field) -> tuple[float, float, float, float, float, float]:
    """Return a field's range, its second range, and the `zero` and `per` that convert that one."""
    if isinstance(field, Measured):
        if unit := field.second_unit:
            low, high = unit.from_main(field.low), unit.from_main(field.high)
            return field.low, field.high, low, high, unit.zero, unit.per
        return field.low, field.high, np.inf, -np.inf, 0, 1
    for code, level in enumerate(field.levels, 1):
        if other := level.other_code:
            return 1, len(field.levels), other, other, other - code, 1
    return 1, len(field.levels), np.inf, -np.inf, 0, 1


_LOW, _HIGH, _SECOND_LOW, _SECOND_HIGH, _ZERO, _PER = np.array(
    [_bounds(field) for field in FIELDS]
).T.copy()


@dataclass(frozen=True, slots=True)
class Records:
    """Checked horses. A value that was refused stands as not examined."""

    values: Floats
    """A row for each horse, a column for each finding: main units, codes, NaN if not examined."""
    converted: Mask
    """Which of those values were given in the finding's second unit."""
    entries: Floats
    """What was entered, with a column for each of `FIELDS`."""
    refused: Mask
    """Which entries are unreadable or out of range."""
    faulty: Mask
    """Which horses cannot be scored."""

    def faults(self, row: int, why: Callable[[Field], str]) -> Iterator[tuple[Field | None, str]]:
        """Word a faulty row's faults. The door that read a refused cell says `why`."""
        if self.refused[row].any():
            for column in np.flatnonzero(self.refused[row]):
                yield FIELDS[column], why(FIELDS[column])
        elif not _has_evidence(self.values[row]):
            yield None, "no finding was given (surgery is a treatment). Give at least one."
        else:
            yield from self._disagreements(row)

    def _disagreements(self, row: int) -> Iterator[tuple[Field, str]]:
        for finding, measure in MEASURES.items():
            amount = self.entries[row, COLUMN[measure.field.name]]
            code = self.values[row, COLUMN[finding.name]]
            if not np.isnan(amount) and measure.to_code(amount) != code:
                level = f"{finding.name} {finding.labels[int(code) - 1]}"
                yield (
                    measure.field,
                    (f"{shown(amount)} disagrees with {level} ({measure.rule}). Give one of them."),
                )


def blank_entries(horses: int) -> Floats:
    return np.full((horses, len(FIELDS)), np.nan)


def positional_entries(values: Floats) -> Floats:
    """Make entries of the 21-value form, where 0 means not examined."""
    entries = blank_entries(len(values))
    entries[:, :POSITIONAL] = values
    np.putmask(entries, entries == 0, np.nan)
    return entries


def check(entries: Floats) -> Records:
    """Check ranges, convert units and turn measurements into levels, a whole table at a time."""
    given = entries == entries
    in_range = (entries >= _LOW) & (entries <= _HIGH)
    in_range &= _IS_MEASURED | (entries == np.rint(entries))
    in_second = (entries >= _SECOND_LOW) & (entries <= _SECOND_HIGH)
    refused = given ^ (in_range | in_second)

    values = np.where(in_range, entries, np.nan)
    if in_second.any():
        cells = np.flatnonzero(in_second)
        columns = cells % len(FIELDS)
        values.put(cells, ((entries.take(cells) - _ZERO[columns]) / _PER[columns]).round(6))

    faulty = refused.any(axis=1) if refused.any() else np.zeros(len(entries), dtype=bool)
    if in_range[:, _WIDTH:].any():
        faulty |= _fill_levels(values)
    values = values[:, :_WIDTH]
    faulty |= ~_has_evidence(values)
    return Records(values, (in_second & _IS_MEASURED)[:, :_WIDTH], entries, refused, faulty)


def _has_evidence(values: Floats) -> Mask:
    return np.asarray(np.vecdot(values == values, _IS_EVIDENCE))


def _fill_levels(values: Floats) -> Mask:
    """Set each level that was given as a measurement. Return the rows where the two disagree."""
    disagree = np.zeros(len(values), dtype=bool)
    for finding, measure in MEASURES.items():
        amounts, codes = values[:, COLUMN[measure.field.name]], values[:, COLUMN[finding.name]]
        measured, implied = ~np.isnan(amounts), measure.to_code(amounts)
        np.copyto(codes, implied, where=measured & np.isnan(codes))
        disagree |= measured & (codes != implied)
    return disagree

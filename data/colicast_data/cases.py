"""Labelled cases: records together with what became of each horse."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from colicast_data.arrays import Floats, Integers, Mask
from colicast_data.cells import Cell, bare_number, is_missing, key
from colicast_data.findings import POSITIONAL

_FINDINGS_THAT_IDENTIFY = 10


@dataclass(frozen=True)
class Cases:
    values: Floats
    lived: Floats
    """1 or 0."""
    surgical_lesion: Floats
    """1, 0 or NaN."""
    patient: NDArray[np.object_]
    """The hospital number, or an empty string."""
    skipped: int = 0
    """How many rows had no outcome."""

    @classmethod
    def labelled(
        cls, values: Floats, lived: Floats, surgical_lesion: Floats, patient: Sequence[str]
    ) -> Self:
        """Keep the rows whose outcome is known, and count the rest."""
        known = ~np.isnan(lived)
        patients = np.array(patient, dtype=object)[known]
        return cls(
            values[known], lived[known], surgical_lesion[known], patients, int((~known).sum())
        )

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(
            np.concatenate([part.values for part in parts]),
            np.concatenate([part.lived for part in parts]),
            np.concatenate([part.surgical_lesion for part in parts]),
            np.concatenate([part.patient for part in parts]),
            sum(part.skipped for part in parts),
        )

    def __len__(self) -> int:
        return len(self.lived)

    def __getitem__(self, rows: Mask | Integers) -> Self:
        return type(self)(
            self.values[rows], self.lived[rows], self.surgical_lesion[rows], self.patient[rows]
        )

    def fingerprints(self) -> NDArray[np.uint64]:
        """Return a number for each row that is equal for rows with the same findings."""
        fingerprints = np.zeros(len(self), dtype=np.uint64)
        for column in self.values.T[:POSITIONAL]:
            millionths = np.rint(np.nan_to_num(column) * 1e6).astype(np.uint64)
            fingerprints = (fingerprints ^ millionths) * np.uint64(0x9E3779B97F4A7C15)
            fingerprints ^= fingerprints >> np.uint64(32)
        return fingerprints

    def digest(self) -> str:
        """Hash the findings and outcomes, whatever the order of the rows or the file's format."""
        rows = np.sort(self.fingerprints() + self.lived.astype(np.uint64))
        return hashlib.sha256(rows.astype("<u8").tobytes()).hexdigest()

    def horses(self) -> Integers:
        """Number the horses. Rows share one if they share a hospital number or a full record."""
        rows = np.arange(len(self))
        full = (~np.isnan(self.values)).sum(axis=1) >= _FINDINGS_THAT_IDENTIFY
        horse_of = list(range(len(self)))

        def root(row: int) -> int:
            while horse_of[row] != row:
                horse_of[row] = horse_of[horse_of[row]]
                row = horse_of[row]
            return row

        for marks, counts in [(self.patient, self.patient != ""), (self.fingerprints(), full)]:
            first_row: dict[object, int] = {}
            for row, mark in zip(rows[counts].tolist(), marks[counts].tolist(), strict=True):
                horse_of[root(row)] = root(first_row.setdefault(mark, row))
        return np.unique([root(row) for row in range(len(self))], return_inverse=True)[1]


def patient_mark(cell: Cell) -> str:
    """Return a hospital number in a form that is the same for `530101` and `530101.0`."""
    if is_missing(cell):
        return ""
    number = bare_number(cell)
    return key(str(cell)) if number is None else str(float(number))

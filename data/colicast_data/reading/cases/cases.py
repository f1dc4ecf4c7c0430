"""Labelled cases: records together with what became of each horse."""

import hashlib
import zlib
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from colicast_data.arrays import Floats, Integers, Mask
from colicast_data.codebook.codebook import POSITIONAL, Codebook
from colicast_data.codebook.findings import Graded, Measured
from colicast_data.codebook.spelling import key

Hashes = NDArray[np.uint64]


@dataclass(frozen=True)
class Cases:
    codebook: Codebook
    values: Floats
    """A column for each of the codebook's findings."""
    lived: Floats
    """1 or 0."""
    surgical_lesion: Floats
    """1, 0 or NaN."""
    horses: Integers
    """Equal for the rows of one horse."""
    days: Floats
    """Each case's earliest and latest possible day, as an ordinal. NaN if it has no date."""
    groups: dict[str, NDArray[np.object_]] = field(default_factory=dict)
    """For each `by`, each case's value."""

    def __len__(self) -> int:
        return len(self.lived)

    def __getitem__(self, rows: Mask | Integers | slice) -> Self:
        return replace(
            self,
            values=self.values[rows],
            lived=self.lived[rows],
            surgical_lesion=self.surgical_lesion[rows],
            horses=self.horses[rows],
            days=self.days[rows],
            groups={by: group[rows] for by, group in self.groups.items()},
        )

    def under(self, codebook: Codebook) -> Self:
        """Return the same cases as another version would have read them."""
        values = np.full((len(self), len(codebook.findings)), np.nan)
        for column, theirs in enumerate(codebook.findings):
            ours = self.codebook.fields.get(theirs.name)
            if type(ours) is not type(theirs):
                continue
            given = self.values[:, self.codebook.column[theirs.name]]
            if isinstance(ours, Graded) and isinstance(theirs, Graded) and ours.is_own:
                codes = [theirs.code_of(label) or theirs.other for label in ours.labels]
                given = np.take([np.nan, *codes, theirs.other], np.nan_to_num(given).astype(int))
            if (
                isinstance(ours, Measured)
                and isinstance(theirs, Measured)
                and ours.unit != theirs.unit
            ):
                unit = theirs.unit_spelled.get(key(ours.unit.symbol))
                given = given / (unit.per if unit else np.nan)
            values[:, column] = given
        return replace(self, codebook=codebook, values=values)

    def digest(self) -> str:
        """Hash the findings and outcomes, whatever the order of the rows or the file's format."""
        rows = np.sort(fingerprints(self.values, self.codebook) + self.lived.astype(np.uint64))
        return hashlib.sha256(rows.astype("<u8").tobytes()).hexdigest()


def mixed(hashes: Hashes) -> Hashes:
    """Scramble the bits (Fibonacci hashing), so that sums of hashes do not collide."""
    hashes = hashes * np.uint64(0x9E3779B97F4A7C15)
    return hashes ^ (hashes >> np.uint64(32))


def public_fingerprints(values: Floats) -> Hashes:
    """Return a number for each row that is equal for rows with the same 21 public findings."""
    hashes = np.zeros(len(values), dtype=np.uint64)
    for column in values.T[:POSITIONAL]:
        hashes = mixed(hashes ^ np.rint(np.nan_to_num(column) * 1e6).astype(np.uint64))
    return hashes


def fingerprints(values: Floats, codebook: Codebook) -> Hashes:
    """The same over every finding. One that a row lacks adds nothing, in whatever codebook."""
    hashes = public_fingerprints(values)
    for name, column in zip(codebook.names[POSITIONAL:], values.T[POSITIONAL:], strict=True):
        # Adding 0.0 turns -0.0 into 0.0.
        bits = (column + 0.0).view(np.uint64) ^ np.uint64(zlib.crc32(name.encode()))
        hashes += mixed(mixed(bits)) * ~np.isnan(column)
    return hashes

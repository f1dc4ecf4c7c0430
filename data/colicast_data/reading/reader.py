"""The one reader: named columns in, checked records out, and the faults of any bad row."""

from collections.abc import Collection, Iterator
from typing import Any

import numpy as np

from colicast_data.codebook.codebook import POSITIONAL, Codebook
from colicast_data.formats.columns import cell_at
from colicast_data.reading.cells import CellReader, out_of_range
from colicast_data.reading.records import RangeCheck, Records
from colicast_data.reading.table import FEATURES, Fault, Key, Rows


class Reader:
    def __init__(
        self, codebook: Codebook, columns: dict[Key, tuple[str, CellReader]], idle: Collection[str]
    ) -> None:
        """`columns` has what each column holds, and the reader of its cells."""
        self.codebook, self.columns = codebook, columns
        self._check = RangeCheck(codebook, idle)
        self._findings = {
            key: (codebook.column[name], cells)
            for key, (name, cells) in columns.items()
            if name in codebook.fields
        }

    def read(self, rows: Rows) -> Records:
        entries = self._check.blank(len(rows))
        listed = rows.columns.get(FEATURES)
        if listed is not None:
            self._check.enter_positional(entries, np.asarray(listed))
        for key, column in rows.columns.items():
            if key in self._findings:
                field, cells = self._findings[key]
                values = cells.column(column)
                entries[field] = values if listed is None else np.fmax(entries[field], values)
        records = self._check(entries)
        if rows.misshapen:
            records.faulty[list(rows.misshapen)] = True
        return records

    def faults(self, rows: Rows, records: Records, row: int) -> Iterator[Fault]:
        """Word the faults of one faulty row."""
        if row in rows.misshapen:
            yield from rows.misshapen[row]
        elif refused := np.flatnonzero(records.refused[row] & self._check.matters).tolist():
            yield from (self._refusal(rows, row, field) for field in refused)
        elif disagreements := list(self._check.disagreements(records, row)):
            for name, cause in disagreements:
                yield Fault((self._key_of(self.codebook.column[name]),), cause)
        else:
            yield Fault((), "no finding was given (surgery is a treatment). Give at least one.")

    def _refusal(self, rows: Rows, row: int, field: int) -> Fault:
        listed: Any = rows.columns.get(FEATURES)
        if listed is not None and field < POSITIONAL and not np.isnan(listed[row, field]):
            finding = self.codebook.findings[field]
            cause = out_of_range(finding, float(listed[row, field]))
            return Fault((FEATURES, field), f"{finding.name} {cause}")
        key = self._key_of(field)
        return Fault((key,), self._findings[key][1].why_refused(cell_at(rows.columns[key], row)))

    def _key_of(self, field: int) -> Key:
        return next(key for key, (its_field, _) in self._findings.items() if its_field == field)

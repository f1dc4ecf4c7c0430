"""The one reader of table files: open a file, and stream its rows as checked records."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from math import nan
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from colicast_data import cells
from colicast_data.arrays import Floats, Mask
from colicast_data.files.ambiguities import doubts
from colicast_data.files.header import other_heading
from colicast_data.files.headings import FIELD_NAMED, Meaning, meaning_of
from colicast_data.files.layout import Layout
from colicast_data.files.nones import find_nones
from colicast_data.files.survey import NoTableError, find_layout
from colicast_data.findings import COLUMN, MEASURES, Field, Measured, Unit
from colicast_data.formats.grid import Block, Grid, bytes_of, fitted, used_width
from colicast_data.formats.opening import grids_of
from colicast_data.limits import UNLIMITED, Limits
from colicast_data.problems import BadInputError, Problem, shown
from colicast_data.reading_options import Columns, ReadingOptions
from colicast_data.records import Records, blank_entries, check

_PLAIN_NUMBER = r"^[0-9]{1,9}(\.[0-9]{1,30})?$"
_SUMMARIES = pa.array(
    [
        "total",
        "totals",
        "subtotal",
        "grand total",
        "sum",
        "average",
        "averages",
        "avg",
        "mean",
        "median",
    ]
)


@dataclass(frozen=True)
class Rows:
    """A block of the user's rows beside the records that were read from them."""

    block: Block
    records: Records
    misshapen: dict[int, str]
    """By position in the block, why a whole row cannot be read."""

    @property
    def faulty(self) -> Mask:
        faulty = self.records.faulty.copy()
        faulty[list(self.misshapen)] = True
        return faulty


class Table:
    def __init__(
        self,
        file: BinaryIO,
        options: ReadingOptions,
        limits: Limits = UNLIMITED,
        *,
        labelled: bool = False,
    ) -> None:
        self._grid, layout = _choose_sheet(grids_of(file, limits, meaning_of), options)
        self._layout, self._limits = layout, limits
        self._codes = options.codes or not layout.named
        self.headings = layout.headings

        rows = [fitted(row, len(self.headings)) for row in self._grid.head[layout.start :]]
        columns = [[row[i] for row in rows] for i in range(len(self.headings))]
        nones = find_nones(layout, columns)
        if problems := list(doubts(layout, columns, nones, options, labelled)):
            raise BadInputError(problems)
        self._none_is_missing = nones.are_missing
        self.position = {m.target: i for i, m in reversed(layout.meanings.items())}

    @property
    def columns(self) -> Columns:
        meanings = self._layout.meanings
        return Columns(
            read={self.headings[i].strip(): meaning.target for i, meaning in meanings.items()},
            not_read=[
                h.strip() for i, h in enumerate(self.headings) if i not in meanings and h.strip()
            ],
        )

    def can_hold(self, name: str) -> bool:
        """Say whether a column gives this finding, as itself or as its measurement."""
        stand_ins = [m.field.name for finding, m in MEASURES.items() if finding.name == name]
        return not self.position.keys().isdisjoint([name, *stand_ins])

    def __iter__(self) -> Iterator[Rows]:
        first, count, size = self._grid.first_number + self._layout.start, 0, 0
        for block in self._grid.blocks(len(self.headings)):
            block = block.where((block.numbers >= first) & _has_text(block))
            count += len(block.numbers)
            size += sum(len(bytes_of(column)) for column in block.columns)
            self._limits.check(horses=count, size=size)
            if len(block.numbers):
                records = check(self._entries(block))
                self._refuse_another_header(block, records)
                yield Rows(block, records, self._misshapen(block))
        if not count:
            raise BadInputError(
                "The table has a header but no horses. With curl, send a file with --data-binary: "
                "-d removes its line ends."
            )

    def problems(self, rows: Rows, row: int) -> Iterator[Problem]:
        """Word the faults of one row of a block."""
        if row in rows.misshapen:
            yield self.problem(rows, row, None, rows.misshapen[row])
            return

        def why(field: Field) -> str:
            i = self.position[field.name]
            cell, unit = rows.block.columns[i][row].as_py(), self._layout.meanings[i].unit
            return cells.why_refused(field, cell, self._codes, unit)

        for field, cause in rows.records.faults(row, why):
            yield self.problem(rows, row, field.name if field else None, cause)

    def problem(self, rows: Rows, row: int, target: str | None, cause: str) -> Problem:
        number = int(rows.block.numbers[row])
        if target is None:
            return Problem(("body", number), f"row {number}: {cause}")
        name = shown(self.headings[self.position[target]].strip())
        return Problem(("body", number, name.strip('"')), f"row {number}, column {name}: {cause}")

    def read_column(self, column: pa.StringArray, read: Callable[[str], float]) -> Floats:
        """Read each distinct text once."""
        encoded = column.dictionary_encode()
        texts = encoded.dictionary.to_pylist()
        values = [nan if self._none_is_missing and t.strip() == "None" else read(t) for t in texts]
        return np.array(values, dtype=np.float64).take(np.asarray(encoded.indices))

    def _entries(self, block: Block) -> Floats:
        entries = blank_entries(len(block.numbers))
        for i, meaning in self._layout.meanings.items():
            if field := FIELD_NAMED.get(meaning.target):
                entries[:, COLUMN[field.name]] = self._read_finding(
                    block.columns[i], field, meaning
                )
        if self._layout.zero_is_missing:
            entries[entries == 0] = nan
        return entries

    def _read_finding(self, column: pa.StringArray, field: Field, meaning: Meaning) -> Floats:
        read = partial(_read_cell, field, self._codes, meaning.unit)
        if not isinstance(field, Measured) or meaning.unit or _repeats_itself(column):
            return self.read_column(column, read)
        # Where numbers hardly repeat, Arrow casts the plain ones and only the rest are read.
        plain = pc.match_substring_regex(column, _PLAIN_NUMBER)
        numbers = pc.if_else(plain, column, None).cast(pa.float64()).to_numpy(zero_copy_only=False)
        others = self.read_column(pc.if_else(plain, "", column), read)
        return np.where(np.isnan(numbers), others, numbers)

    def _refuse_another_header(self, block: Block, records: Records) -> None:
        """The rows below it would be read under the wrong headings."""
        if not records.refused.any():
            return
        is_unread = np.logical_and(
            records.refused.any(axis=1), np.isnan(records.values).all(axis=1)
        )
        unread = block.where(is_unread)
        columns = (column.to_pylist() for column in unread.columns)
        for number, *row in zip(unread.numbers, *columns, strict=True):
            if (i := other_heading(self._layout, row)) is not None:
                raise BadInputError(
                    f"row {number} is another header: it has {shown(row[i])} under "
                    f"{shown(self.headings[i])}. A table needs one header and a row for each horse."
                )

    def _misshapen(self, block: Block) -> dict[int, str]:
        needed, causes = used_width(self.headings), {}
        if block.ragged:
            for row, number in enumerate(block.numbers.tolist()):
                if not needed <= (count := block.ragged.get(number, needed)) <= len(self.headings):
                    causes[row] = f"it has {count} cells, and the table has {needed} columns."
        is_summary = pc.is_in(pc.utf8_trim(pc.ascii_lower(_first_filled(block)), " :"), _SUMMARIES)
        for row in pc.indices_nonzero(is_summary).to_pylist():
            causes[row] = "it sums up other rows, and is not a horse. Remove it."
        return causes


@lru_cache(maxsize=2**15)
def _read_cell(field: Field, codes: bool, unit: Unit | None, text: str) -> float:
    return cells.read_or_flag(field, text, codes, unit)


def _repeats_itself(column: pa.StringArray) -> bool:
    return len(column[:1000].unique()) < 500


def _first_filled(block: Block) -> pa.StringArray:
    first = block.columns[0]
    for column in block.columns[1:]:
        if not pc.any(is_empty := pc.equal(first, "")).as_py():
            break
        first = pc.if_else(is_empty, column, first)
    return first


def _has_text(block: Block) -> Mask:
    """Mark the rows that are more than separators and spaces, or the fence of a pasted snippet."""
    has_text = np.zeros(len(block.numbers), dtype=bool)
    for column in block.columns:
        has_text |= pc.match_substring_regex(column, r"^\s*(```\w*\s*)?$").to_numpy(False) == 0
        if has_text.all():
            break
    return has_text


def _choose_sheet(grids: list[Grid], options: ReadingOptions) -> tuple[Grid, Layout]:
    if options.sheet is not None:
        names = ", ".join(shown(grid.name) for grid in grids if grid.name) or "none"
        grids = [grid for grid in grids if cells.key(grid.name) == cells.key(options.sheet)]
        if not grids:
            raise BadInputError(f"No sheet is named {shown(options.sheet)}. The sheets: {names}.")
    tables, refusals = [], []
    for grid in grids:
        try:
            tables.append((grid, find_layout(grid.head, options)))
        except NoTableError as refusal:
            refusals.append(refusal)
    if not tables:
        raise refusals[0] if refusals else BadInputError("The workbook has no visible sheet.")
    with_rows = [(g, lay) for g, lay in tables if any(map(used_width, g.head[lay.start :]))]
    if len(with_rows) > 1:
        names = ", ".join(shown(grid.name) for grid, _ in with_rows[:10])
        raise BadInputError(
            f"Several sheets hold cases: {names}. Choose one with --sheet (?sheet=)."
        )
    return (with_rows or tables)[0]

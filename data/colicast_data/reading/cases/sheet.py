"""One table, held whole: each row's record, outcomes, identifiers, time and groups."""

from collections.abc import Callable
from datetime import date
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from colicast_data.arrays import Floats
from colicast_data.codebook.codebook import Codebook
from colicast_data.codebook.outcomes import SURVIVAL
from colicast_data.codebook.spelling import is_missing, key, word_key
from colicast_data.formats.columns import Cell, Column, distinct, text_of
from colicast_data.problems import bad_option
from colicast_data.reading.cases.cases import Hashes
from colicast_data.reading.cases.dates import DateColumns, Moments, date_columns, read_moments
from colicast_data.reading.cases.horses import marks_of, numbered, row_marks
from colicast_data.reading.cells import CellReader
from colicast_data.reading.meaning.by_name import reader_by_name
from colicast_data.reading.meaning.interpretation import Interpretation
from colicast_data.reading.options import CaseOptions, Columns
from colicast_data.reading.sources.requests import Request
from colicast_data.reading.table import FEATURES, Key, Rows, Table

Texts = NDArray[np.object_]


class Sheet:
    def __init__(
        self,
        table: Table,
        rows: Rows,
        codebook: Codebook,
        options: CaseOptions,
        idle: frozenset[str],
    ) -> None:
        self.table, self.rows = table, rows
        self.interpretation: Interpretation | None = None
        self.unread: list[Key] = []
        if isinstance(table, Request):
            self.reader = reader_by_name(codebook, options.codes, idle)
            self.position: dict[str, Key] = {name: name for name in rows.columns}
        else:
            self.interpretation = found = Interpretation(table, codebook, options, idle)
            self.reader, self.position, self.unread = found.reader, found.position, found.unread
        self.records = (self.interpretation or self.reader).read(rows)
        self.outcomes = {name: self._labels(name) for name in SURVIVAL if name in self.position}
        self.lived: Floats = np.fmax.reduce([np.full(len(rows), np.nan), *self.outcomes.values()])
        self.surgical_lesion = self._labels("surgical_lesion")

    @cached_property
    def identifiers(self) -> dict[str, Hashes]:
        """Whatever says which horse a row is. Its name counts only where nothing else does."""
        numbers = {name: self._marks(name) for name in ("hospital_number", "id", "case")}
        return numbers | {"name": self._marks("name") * ~np.any(list(numbers.values()), axis=0)}

    @cached_property
    def copy_marks(self) -> Hashes:
        """Equal for rows with the same identifier and the same cells. 0 with no identifier."""
        is_identified = np.any(list(self.identifiers.values()), axis=0)
        if not is_identified.any():
            return np.zeros(len(self.rows), dtype=np.uint64)
        return np.asarray(self._cell_marks * is_identified)

    @property
    def likenesses(self) -> Hashes:
        """Equal for a row with no identifier and its like in another file."""
        return np.asarray(numbered(self._cell_marks) * (self.copy_marks == 0))

    @cached_property
    def date_columns(self) -> DateColumns:
        return date_columns(self.table, self.position, self.unread)

    @cached_property
    def moments(self) -> Moments:
        day, clock, order, _ = self.date_columns
        nothing: Column = np.full(len(self.rows), np.nan)
        dated = read_moments(nothing if day is None else self.rows.columns[day], order)
        if clock is None or clock == day:
            return dated
        return Moments(dated.days, read_moments(self.rows.columns[clock], is_a_clock=True).seconds)

    def cell_reader(self, i: Key) -> CellReader:
        return self.reader.columns[i][1]

    def texts(self, name: str) -> Texts:
        """Return what each row says under a finding, or None."""
        if (i := self.position.get(name)) is None:
            return np.full(len(self.rows), None)
        return _each(self.rows.columns[i], self.cell_reader(i).text)

    def group(self, by: str) -> Texts:
        """Return each row's value of a heading, or its year. It is empty where not known."""
        named = {key(name): i for name, i in self.position.items()}
        named |= {key(heading): i for i, heading in reversed(self.table.headings.items())}
        spelling: dict[str, str] = {}

        def value(cell: Cell) -> str:
            text = "" if is_missing(cell) else text_of(cell).strip()
            return spelling.setdefault(word_key(text), text)

        def year(day: Cell) -> str:
            return "" if is_missing(day) else str(date.fromordinal(int(day or 0)).year)

        if key(by) in named:
            return _each(self.rows.columns[named[key(by)]], value)
        if key(by) != "year":
            raise bad_option("by", by, "is neither a heading of the table nor year.")
        if np.isnan(self.moments.days).all():
            cause = 'needs a column of dates. Name yours with the option column, as in "Seen=date".'
            raise bad_option("by", by, cause)
        return _each(self.moments.days[:, 0], year)

    def columns(self) -> Columns | None:
        day, clock, _, _ = self.date_columns
        dates = {i: name for name, i in [("time", clock), ("date", day)] if i is not None}
        return self.interpretation.columns(dates) if self.interpretation else None

    def _marks(self, name: str) -> Hashes:
        if name not in self.position:
            return np.zeros(len(self.rows), dtype=np.uint64)
        return marks_of(self.rows.columns[self.position[name]], name)

    def _labels(self, name: str) -> Floats:
        if (i := self.position.get(name)) is None:
            return np.full(len(self.rows), np.nan)
        return np.asarray(self.cell_reader(i).column(self.rows.columns[i]))

    @cached_property
    def _cell_marks(self) -> Hashes:
        columns: list[tuple[str, Column]] = []
        for i, column in self.rows.columns.items():
            if i == FEATURES:
                columns += [(f"{i} {at}", values) for at, values in enumerate(np.transpose(column))]
            else:
                columns.append((self.table.headings.get(i, str(i)), column))
        return row_marks(columns, len(self.rows))


def _each(column: Column, read: Callable[[Cell], str | None]) -> Texts:
    cells, places = distinct(column)
    return np.array(list(map(read, cells)), dtype=object)[places]

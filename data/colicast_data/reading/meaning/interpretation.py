"""How one table with a header is read: a reader for each column, and what stays in doubt."""

from math import isinf

import numpy as np

from colicast_data.codebook.codebook import Codebook
from colicast_data.codebook.outcomes import OUTCOMES, SURVIVAL
from colicast_data.codebook.spelling import key, quantity
from colicast_data.formats.columns import cell_at, text_of
from colicast_data.problems import BadInputError, Problem, shown
from colicast_data.reading.cells import CellReader, Habits
from colicast_data.reading.meaning import doubts, habits
from colicast_data.reading.meaning.headings import Headings, Meaning
from colicast_data.reading.meaning.meanings import first_of_each, meanings_in
from colicast_data.reading.meaning.resemblance import resembled
from colicast_data.reading.meaning.unknown_words import UnknownWords
from colicast_data.reading.options import CaseOptions, Columns, ReadingOptions
from colicast_data.reading.reader import Reader
from colicast_data.reading.records import Records
from colicast_data.reading.table import Key, Rows, Table

_ECHOED = ("id", "case", "name")
"""The first of these that a table has is its `id`."""
_MOST_WORDS_ASKED_AHEAD = 10


class Interpretation:
    """`position` has the column read for each target, and `words` each column's unknown words.

    No doubt is raised about an `idle` finding, nor about an outcome unless cases are being read.
    """

    def __init__(
        self, table: Table, codebook: Codebook, options: ReadingOptions, idle: frozenset[str]
    ) -> None:
        self._table, self._codebook, self._options = table, codebook, options
        self._headings = Headings(codebook, options)
        is_labelled = isinstance(options, CaseOptions)
        self._matters = {*codebook.fields, *(OUTCOMES if is_labelled else ())} - idle
        settled = self._headings.ignored | set(map(key, codebook.additions.ignored))
        self._ignored = {i for i, heading in table.headings.items() if key(heading) in settled}
        self.doubts: list[Problem] = []
        self.words: dict[Key, UnknownWords] = {}

        self._meanings = self._one_for_each(dict(meanings_in(table, self._headings, options.codes)))
        self.position = {meaning.target: i for i, meaning in self._meanings.items()}
        self.id = next((self.position[name] for name in _ECHOED if name in self.position), None)
        self.unread = [i for i in table.headings if i not in self._meanings]
        read = [self._sampled(i, name) for name, i in self.position.items()]
        fields = [column for column in read if column.target in codebook.fields]
        self.findings = {codebook.finding_of(column.target).name for column in fields}
        self._nones = habits.Nones.among(fields, codebook)
        self._cells = {
            i: self._cell_reader(i, meaning)
            for i, meaning in self._meanings.items()
            if meaning.target in codebook.fields or meaning.target in OUTCOMES
        }
        columns = {i: (self._meanings[i].target, cells) for i, cells in self._cells.items()}
        self.reader = Reader(codebook, columns, idle)

        if table.layout is None:
            self._question_what_is_read(fields)
            self._question_what_is_not(self.findings | idle)
        if is_labelled and self.position.keys().isdisjoint(SURVIVAL):
            self._question_the_outcome()

    def read(self, rows: Rows) -> Records:
        records = self.reader.read(rows)
        if self._table.grid and records.refused.any():
            is_unread = records.refused.any(axis=1) & np.isnan(records.values).all(axis=1)
            for row in np.flatnonzero(is_unread).tolist():
                self._refuse_another_header(rows, row)
        return records

    def count_unknown_words(self, rows: Rows) -> None:
        for i, words in self.words.items():
            words.count(rows.columns[i])

    def word_doubts(self) -> list[Problem]:
        return [found for words in self.words.values() for found in words.doubts()]

    def has_a_scale_of_its_own(self) -> bool:
        return any(words.are_most_of(self._table.sample[i]) for i, words in self.words.items())

    def unmet_options(self) -> set[tuple[str, str]]:
        """Return the `column` and `word` options that are about no column of this table."""
        headings, options = self._table.headings, self._options
        targets = {i: name for name, i in self.position.items()}
        met = {
            option
            for i, heading in headings.items()
            for option, _ in habits.named_words(heading, targets.get(i, ""), options)
        }
        present = set(map(key, headings.values()))
        met |= {option for option in options.column if key(option.rpartition("=")[0]) in present}
        given = {"word": options.word, "column": options.column}
        return {(name, value) for name in given for value in given[name] if value not in met}

    def columns(self, also_read: dict[Key, str] | None = None) -> Columns:
        headings = {i: heading.strip() for i, heading in self._table.headings.items()}
        read = {i: "id" if i == self.id else name for name, i in self.position.items()}
        read |= also_read or {}
        met = {word for cells in self._cells.values() for word in cells.words_met}
        words = sorted(met, key=str)
        recalled = self._headings.remembered.keys() - self._headings.given.keys()
        remembered = [headings[i] for i in self._meanings if key(headings[i]) in recalled]
        remembered += [str(word) for word in words if word in self._codebook.additions.words]
        return Columns(
            read={heading: read[i] for i, heading in headings.items() if i in read},
            not_read=[heading for i, heading in headings.items() if i not in read and heading],
            words=list(map(str, words)),
            remembered=remembered,
        )

    def _sampled(self, i: Key, target: str = "") -> habits.Sampled:
        return habits.Sampled(self._table.headings[i], target, self._table.sample[i])

    def _one_for_each(self, meanings: dict[Key, Meaning]) -> dict[Key, Meaning]:
        """Keep one column for each target, and raise a doubt about any second."""
        headings, chosen = self._table.headings, first_of_each(meanings, self._ignored)
        has_a_number = any(meaning.target in ("id", "case") for meaning in meanings.values())
        kept = {}
        for i, meaning in meanings.items():
            if chosen[i] == i and not (meaning.target == "name" and has_a_number):
                kept[i] = meaning
            elif i not in self._ignored and meaning.target in self._matters:
                first = headings[chosen[i]]
                self.doubts.append(doubts.about_a_second(headings[i], first, meaning.target))
        return kept

    def _cell_reader(self, i: Key, meaning: Meaning) -> CellReader:
        table, codebook, options = self._table, self._codebook, self._options
        column, is_public = self._sampled(i, meaning.target), table.layout is not None
        words = habits.words_for(column.heading, column.target, codebook, options, is_public)
        named = [word.text for word in words.values()]
        # Only in text was every number typed by the same hand. Elsewhere a program formats most.
        typed = (
            table.sample.values() if table.grid and table.grid.ending in (".csv", ".tsv") else ()
        )
        written = Habits(
            unit=meaning.unit,
            codes=options.codes or is_public,
            words=words,
            none_is_missing=self._nones.are_missing or column in self._nones.measured,
            zero_is_missing=table.zero_is_missing,
            dash_is_a_word=habits.has_plus_signs(column.cells + named),
            thousands=habits.thousands_mark(column.cells, typed),
            only_labels_count=meaning.is_loose,
        )
        return habits.cell_reader(meaning.target, codebook, written)

    def _question_what_is_read(self, fields: list[habits.Sampled]) -> None:
        for i, cells in self._cells.items():
            meaning = self._meanings[i]
            if meaning.target not in self._matters:
                continue
            column = self._sampled(i, meaning.target)
            self.doubts += doubts.about_the_unit(column, cells, meaning.unknown_unit, fields)
            self.doubts += doubts.about_none(column, cells, self._nones)
            about_a_key = list(doubts.about_a_key(column, cells))
            if about_numbers := about_a_key or list(doubts.about_numbers(column, cells)):
                self.doubts += about_numbers
            else:
                self.words[i] = UnknownWords(column.heading, cells)

    def _question_what_is_not(self, unwanted: set[str]) -> None:
        for i in self.unread:
            heading, _, cells = self._sampled(i)
            is_open = i not in self._ignored and not self._headings.meaning(heading)
            if is_open and (name := resembled(heading, cells, self._codebook, unwanted)):
                self.doubts.append(doubts.about_unread(heading, name, self._codebook))
                self._count_words_ahead(i, name)

    def _question_the_outcome(self) -> None:
        likely = {i: doubts.about_an_outcome(self._sampled(i)) for i in self.unread}
        if not any(likely.values()):
            self.doubts.append(doubts.about_no_outcome(map(self._sampled, self.unread)))
        for i, doubt in likely.items():
            if doubt:
                self.doubts.append(doubt)
                likeliest_target = doubt["choices"][0]["value"].rpartition("=")[2]
                self._count_words_ahead(i, likeliest_target)

    def _count_words_ahead(self, i: Key, target: str) -> None:
        """Count the words that would be unknown once a heading is settled, to ask all at once."""
        cells, texts = self._cell_reader(i, Meaning(target)), set(self._table.sample[i])
        may_be_measured = cells.levels and cells.levels.measure and any(map(quantity, texts))
        unknown = sum(isinf(cells[text]) for text in texts)
        if not may_be_measured and unknown <= _MOST_WORDS_ASKED_AHEAD:
            self.words[i] = UnknownWords(self._table.headings[i], cells)

    def _refuse_another_header(self, rows: Rows, row: int) -> None:
        """The rows below it would be read under the wrong headings."""
        cells = [text_of(cell_at(column, row)) for column in rows.columns.values()]
        named = self._headings.fields_in(cells)
        repeated = set(map(key, cells)) & set(map(key, self._table.headings.values())) - {""}
        if named.keys().isdisjoint(self._cells) and len(repeated) < 2:
            return
        for i in named:
            if self._headings.meaning(cells[i]) != self._headings.meaning(self._table.headings[i]):
                raise BadInputError(
                    f"row {rows.numbers[row]} is another header: it has {shown(cells[i])} under "
                    f"{shown(self._table.headings[i])}. "
                    "A table needs one header and a row for each horse."
                )

"""One table, held whole and read with its outcomes: which of its rows are cases, and its doubts."""

from collections.abc import Iterator
from datetime import date
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from colicast_data.arrays import Floats, Mask
from colicast_data.codebook.codebook import Codebook
from colicast_data.codebook.outcomes import SURVIVAL
from colicast_data.codebook.spelling import bare_number, is_missing, key, word_key
from colicast_data.formats.columns import Column, cell_at, distinct, text_of
from colicast_data.problems import Problem, bad_option, choice, counted, doubt, printable, shown
from colicast_data.reading.cases import exams
from colicast_data.reading.cases.cases import Hashes
from colicast_data.reading.cases.dates import (
    DateColumns,
    Moments,
    date_columns,
    read_moments,
    shares,
)
from colicast_data.reading.cases.horses import marks_of, numbered, repeats, row_marks
from colicast_data.reading.meaning.by_name import reader_by_name
from colicast_data.reading.meaning.doubts import meanings_of_word
from colicast_data.reading.meaning.interpretation import Interpretation
from colicast_data.reading.options import CaseOptions, Columns
from colicast_data.reading.sources.requests import Request
from colicast_data.reading.table import FEATURES, Fault, Key, Rows, Table

_EVERY_ROW = choice("Count every row as a case", "exams", "all")


class Sheet:
    def __init__(
        self,
        table: Table,
        rows: Rows,
        codebook: Codebook,
        options: CaseOptions,
        idle: frozenset[str],
    ) -> None:
        self.table, self.rows, self._options = table, rows, options
        self.interpretation: Interpretation | None = None
        if isinstance(table, Request):
            self.reader = reader_by_name(codebook, options.codes, idle)
            self.position: dict[str, Key] = {str(name): name for name in rows.columns}
            self.records = self.reader.read(rows)
        else:
            self.interpretation = Interpretation(table, codebook, options, idle)
            self.reader, self.position = self.interpretation.reader, self.interpretation.position
            self.records = self.interpretation.read(rows)
        self.doubts = list(self.interpretation.doubts) if self.interpretation else []

        self._outcomes = {name: self._labels(name) for name in SURVIVAL if name in self.position}
        self._own_lived = np.fmax.reduce([self._labels(""), *self._outcomes.values()])
        self._own_lesion = self._labels("surgical_lesion")
        self._case_marks = self._marks("case")
        self._cases = exams.number_cases(self._case_marks)

        self.hidden = self._hidden()
        self.copies = repeats(self.copy_marks * ~self.hidden)
        present = ~(self.hidden | self.copies)
        self.lived, self._has_both = exams.shared_within(
            self._cases, np.where(present, self._own_lived, np.nan)
        )
        self.surgical_lesion, _ = exams.shared_within(
            self._cases, np.where(present, self._own_lesion, np.nan)
        )
        self._labelled = present & (~np.isnan(self.lived) | self._has_both)
        self.skipped = present & np.isnan(self.lived)
        self.in_sheet_order = 0
        self.used = present & ~self.skipped
        if options.exams != "all" and repeats(self._case_marks * self._labelled).any():
            self.used = self._one_exam_of_each_case()
        self.other_exams = present & ~self.skipped & ~self.used
        self.doubts += self._about_outcomes_from_zero()

    @cached_property
    def identifiers(self) -> list[Hashes]:
        """Whatever says which horse a row is. Its name counts only where nothing else does."""
        marks = [self._marks("hospital_number"), self._marks("id"), self._case_marks]
        return [*marks, self._marks("name") * ~np.any(marks, axis=0)]

    @cached_property
    def copy_marks(self) -> Hashes:
        """Equal for rows with the same identifier and the same cells. 0 with no identifier."""
        return np.asarray(self._cell_marks * np.any(self.identifiers, axis=0))

    @property
    def likenesses(self) -> Hashes:
        """Equal for a row with no identifier and its like in another file."""
        return np.asarray(numbered(self._cell_marks) * (self.copy_marks == 0))

    @cached_property
    def moments(self) -> Moments:
        day, clock, order, _ = self._date_columns
        nothing: Column = [None] * len(self.rows)
        dated = read_moments(nothing if day is None else self.rows.columns[day], order)
        if clock is None or clock == day:
            return dated
        return Moments(dated.days, read_moments(self.rows.columns[clock], is_a_clock=True).seconds)

    def group(self, by: str) -> NDArray[np.object_]:
        """Return each row's value of a heading, or its year. It is empty where not known."""
        named = {key(name): i for name, i in self.position.items()}
        named |= {key(heading): i for i, heading in reversed(self.table.headings.items())}
        if key(by) in named:
            cells, index = distinct(self.rows.columns[named[key(by)]])
            spelling: dict[str, str] = {}
            texts = ("" if is_missing(text) else text.strip() for text in map(text_of, cells))
            return np.array([spelling.setdefault(word_key(t), t) for t in texts], dtype=object)[
                index
            ]
        if key(by) != "year":
            raise bad_option("by", by, "is neither a heading of the table nor year.")
        days, index = np.unique(self.moments.days[:, 0], return_inverse=True)
        if np.isnan(days).all():
            cause = 'needs a column of dates. Name yours with the option column, as in "Seen=date".'
            raise bad_option("by", by, cause)
        years = ["" if np.isnan(day) else str(date.fromordinal(int(day)).year) for day in days]
        return np.array(years, dtype=object)[index]

    def columns(self) -> Columns | None:
        day, clock, _, _ = self._date_columns
        dates = {i: name for name, i in [("time", clock), ("date", day)] if i is not None}
        return self.interpretation.columns(dates) if self.interpretation else None

    def problems(self) -> tuple[list[Problem], Iterator[Problem]]:
        """Return every doubt, and the faults of single cells that no doubt is about."""
        in_doubt: dict[Key, Mask] = {}
        doubts = list(self.doubts)
        if interpretation := self.interpretation:
            matters = self._labelled if self._outcomes else ~self.hidden
            for i, words in interpretation.words.items():
                in_doubt[i] = words.count(self.rows.columns[i], matters)
            doubts += interpretation.word_doubts()
            for i in interpretation.reader.columns.keys() - interpretation.words.keys():
                in_doubt[i] = np.full(len(self.rows), self.table.layout is None)
        return doubts, (
            self._problem(row, fault)
            for row, fault in self._faults()
            if not (fault.steps and fault.steps[0] in in_doubt and in_doubt[fault.steps[0]][row])
            and not (doubts and not fault.steps and row not in self.rows.misshapen)
        )

    def _problem(self, row: int, fault: Fault) -> Problem:
        problem = self.table.problem(int(self.rows.numbers[row]), fault)
        if self.interpretation and (i := self.interpretation.id) is not None:
            problem["id"] = printable(text_of(cell_at(self.rows.columns[i], row))[:100])
        return problem

    @property
    def bad_rows(self) -> Mask:
        return np.asarray(np.any(self._kinds_of_fault, axis=0))

    @cached_property
    def _kinds_of_fault(self) -> tuple[Mask, Mask, Mask]:
        """Mark the rows with a bad finding, an unreadable outcome, and two that disagree."""
        least = np.fmin.reduce([self._labels(""), *self._outcomes.values()])
        is_contradicted = (least == 0) & (self._own_lived == 1)
        is_faulty = self.records.faulty & self.used
        is_faulty[[row for row in self.rows.misshapen if not self.hidden[row]]] = True
        is_unread = np.isinf([*self._outcomes.values(), self._own_lesion]).any(axis=0)
        return is_faulty, is_unread & self._labelled, is_contradicted

    def _faults(self) -> Iterator[tuple[int, Fault]]:
        labels = {**self._outcomes, "surgical_lesion": self._own_lesion}
        is_faulty, _, is_contradicted = self._kinds_of_fault
        for row in np.flatnonzero(self.bad_rows).tolist():
            if is_faulty[row]:
                yield from (
                    (row, fault) for fault in self.reader.faults(self.rows, self.records, row)
                )
            for name in labels if row not in self.rows.misshapen else ():
                if np.isinf(labels[name][row]):
                    i = self.position[name]
                    cause = self.reader.columns[i][1].why_refused(
                        cell_at(self.rows.columns[i], row)
                    )
                    yield row, Fault((i,), cause)
            if is_contradicted[row]:
                cause = "this disagrees with the horse's own outcome. Give one of them."
                yield row, Fault((self.position["labels"],), cause)

    def _labels(self, name: str) -> Floats:
        if name not in self.position:
            return np.full(len(self.rows), np.nan)
        i = self.position[name]
        return np.asarray(self.reader.columns[i][1].column(self.rows.columns[i]))

    def _marks(self, name: str) -> Hashes:
        if name not in self.position:
            return np.zeros(len(self.rows), dtype=np.uint64)
        return marks_of(
            self.rows.columns[self.position[name]], "name" if name == "name" else "number"
        )

    @cached_property
    def _cell_marks(self) -> Hashes:
        columns = {i: column for i, column in self.rows.columns.items() if i != FEATURES}
        cells = [(self.table.headings.get(i, str(i)), column) for i, column in columns.items()]
        if FEATURES in self.rows.columns:
            cells += zip(
                self.reader.codebook.names, np.transpose(self.rows.columns[FEATURES]), strict=False
            )
        return row_marks(cells, len(self.rows))

    @cached_property
    def _date_columns(self) -> DateColumns:
        unread = self.interpretation.unread if self.interpretation else []
        return date_columns(self.table, self.position, unread)

    def _hidden(self) -> Mask:
        hidden = self.rows.hidden
        if hidden is None or self._options.hidden == "read":
            return np.zeros(len(self.rows), dtype=bool)
        if self._options.hidden is None and (count := int(hidden.sum())):
            cause = (
                f"The sheet hides or filters out {count:,} of its {counted(len(hidden), 'row')}."
            )
            choices = [choice("Only the rows that it shows", "hidden", "skip")]
            choices.append(choice("The hidden rows too", "hidden", "read"))
            self.doubts.append(doubt(None, f"{cause} Which count?", choices, count))
            return np.zeros(len(self.rows), dtype=bool)
        return hidden

    def _one_exam_of_each_case(self) -> Mask:
        # A row with no findings, such as the one that records the outcome, is no examination.
        is_exam = self._labelled & ~np.isnan(self.records.entries).all(axis=1)
        rows = np.flatnonzero(
            is_exam | (self._labelled & (np.bincount(self._cases, is_exam)[self._cases] == 0))
        )
        moments = Moments(self.moments.days[rows], self.moments.seconds[rows])
        chosen, unordered = exams.choose(
            self._cases[rows],
            moments,
            self._date_columns.may_pass_midnight,
            self._options.exams == "last",
        )
        self.in_sheet_order = int((chosen & unordered).sum())
        if self.in_sheet_order and self._options.exams is None:
            self.doubts.append(self._about_order(rows[unordered]))
        if (both := np.flatnonzero(self._has_both)).size:
            cause = (
                f"the rows of {self._some_cases(both)} hold both outcomes. Are they one case each?"
            )
            self.doubts.append(
                doubt(self.table.headings[self.position["case"]], cause, [_EVERY_ROW], len(both))
            )
        return np.isin(np.arange(len(self.rows)), rows[chosen])

    def _some_cases(self, rows: NDArray[np.intp]) -> str:
        example = cell_at(self.rows.columns[self.position["case"]], int(rows[0]))
        return f"{counted(len(set(self._cases[rows])), 'case')}, such as {shown(example)},"

    def _about_order(self, rows: NDArray[np.intp]) -> Problem:
        choices, headings, columns = [], self.table.headings, self._date_columns
        if columns.day is not None and (np.ptp(self.moments.days[rows], axis=1) > 0).any():
            for order in ("day", "month"):
                option = f"{headings[columns.day].strip()}=date_{order}_first"
                choices.append(choice(f"The dates put the {order} first", "column", option))
        for i in self.interpretation.unread if self.interpretation else ():
            days, clocks = shares(self.table.sample[i])
            if i not in columns[:2] and max(days, clocks) > 0.5:
                option = f"{headings[i].strip()}={'date' if days > 0.5 else 'time'}"
                choices.append(choice(f"{headings[i].strip()} says when", "column", option))
        choices += [choice("Take each case's top row", "exams", "first"), _EVERY_ROW]
        cause = f"{self._some_cases(rows)} have several rows, and no date shows which came first."
        return doubt(headings[self.position["case"]], cause, choices, len(rows))

    def _about_outcomes_from_zero(self) -> Iterator[Problem]:
        numbers: dict[float | None, tuple[Key, str]] = {}
        for i in map(self.position.__getitem__, self._outcomes):
            cells = self.reader.columns[i][1]
            texts = filter(None, map(cells.text, distinct(self.rows.columns[i]).cells))
            numbers |= {bare_number(text): (i, text) for text in texts if not np.isinf(cells[text])}
        if 0 in numbers and not numbers.keys().isdisjoint([2, 3]):
            for i, text in (numbers[n] for n in range(4) if n in numbers):
                heading = self.table.headings.get(i, str(i))
                cause = f"it holds both 0 and 2 or 3, so it may be counted from 0. What is {text}?"
                yield doubt(
                    heading, cause, meanings_of_word(heading, text, self.reader.columns[i][1])
                )

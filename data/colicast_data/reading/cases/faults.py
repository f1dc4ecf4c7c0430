"""What keeps a sheet from being read as cases: every doubt, and the faults of single rows."""

from collections.abc import Iterator

import numpy as np

from colicast_data.arrays import Mask
from colicast_data.codebook.spelling import LONGEST, bare_number
from colicast_data.formats.columns import cell_at, distinct, text_of
from colicast_data.problems import Problem, doubt, printable
from colicast_data.reading.cases.selection import Selection
from colicast_data.reading.meaning.doubts import meanings_of_word
from colicast_data.reading.table import Fault, Key


class Faults:
    def __init__(self, selection: Selection) -> None:
        sheet = self._sheet = selection.sheet
        self._labels = {**sheet.outcomes, "surgical_lesion": sheet.surgical_lesion}
        self._is_faulty = sheet.records.faulty & selection.used
        self._is_faulty[[row for row in sheet.rows.misshapen if not selection.hidden[row]]] = True
        least = np.fmin.reduce([sheet.lived, *sheet.outcomes.values()])
        self._is_contradicted = (least == 0) & (sheet.lived == 1)
        is_unread = np.isinf(list(self._labels.values())).any(axis=0) & selection.labelled
        self.bad_rows: Mask = self._is_faulty | is_unread | self._is_contradicted

        # By column, the rows whose faults wait for a doubt to be settled.
        self._in_doubt: dict[Key, Mask] = {}
        self.doubts = [*selection.doubts, *self._about_outcomes_from_zero()]
        if found := sheet.interpretation:
            matters = selection.labelled if sheet.outcomes else ~selection.hidden
            if sheet.table.layout is None:
                self._in_doubt = dict.fromkeys(sheet.reader.columns, np.ones_like(matters))
            for i, words in found.words.items():
                self._in_doubt[i] = words.count(sheet.rows.columns[i], matters)
            self.doubts = [*found.doubts, *self.doubts, *found.word_doubts()]

    def of_rows(self) -> Iterator[Problem]:
        """Word the faults that settling the doubts would not mend."""
        for row in np.flatnonzero(self.bad_rows).tolist():
            for fault in self._of_row(row):
                if not self._is_in_doubt(row, fault):
                    yield self._problem(row, fault)

    def _is_in_doubt(self, row: int, fault: Fault) -> bool:
        if not fault.steps:
            return bool(self.doubts) and row not in self._sheet.rows.misshapen
        rows = self._in_doubt.get(fault.steps[0])
        return rows is not None and bool(rows[row])

    def _problem(self, row: int, fault: Fault) -> Problem:
        sheet = self._sheet
        problem = sheet.table.problem(int(sheet.rows.numbers[row]), fault)
        if sheet.interpretation and (i := sheet.interpretation.id) is not None:
            problem["id"] = printable(text_of(cell_at(sheet.rows.columns[i], row))[:LONGEST])
        return problem

    def _of_row(self, row: int) -> Iterator[Fault]:
        sheet = self._sheet
        if self._is_faulty[row]:
            yield from sheet.reader.faults(sheet.rows, sheet.records, row)
        for name, labels in self._labels.items():
            if np.isinf(labels[row]) and row not in sheet.rows.misshapen:
                i = sheet.position[name]
                cell = cell_at(sheet.rows.columns[i], row)
                yield Fault((i,), sheet.cell_reader(i).why_refused(cell))
        if self._is_contradicted[row]:
            cause = "this disagrees with the horse's own outcome. Give one of them."
            yield Fault((sheet.position["labels"],), cause)

    def _about_outcomes_from_zero(self) -> Iterator[Problem]:
        sheet, numbers = self._sheet, dict[float | None, tuple[Key, str]]()
        for i in (sheet.position[name] for name in sheet.outcomes):
            cells = sheet.cell_reader(i)
            texts = filter(None, map(cells.text, distinct(sheet.rows.columns[i]).cells))
            numbers |= {bare_number(text): (i, text) for text in texts if not np.isinf(cells[text])}
        if 0 in numbers and not numbers.keys().isdisjoint([2, 3]):
            for i, text in (numbers[n] for n in range(4) if n in numbers):
                heading, cells = sheet.table.headings.get(i, i), sheet.cell_reader(i)
                cause = f"it holds both 0 and 2 or 3, so it may be counted from 0. What is {text}?"
                yield doubt(heading, cause, meanings_of_word(heading, text, cells))

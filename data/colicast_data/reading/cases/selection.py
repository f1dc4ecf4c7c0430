"""Which of a sheet's rows count as cases, and what leaves that in doubt."""

from collections.abc import Iterable, Iterator

import numpy as np

from colicast_data.arrays import Integers, Mask
from colicast_data.codebook.spelling import key
from colicast_data.formats.columns import cell_at
from colicast_data.problems import Choice, Problem, choice, counted, doubt, shown
from colicast_data.reading.cases import exams
from colicast_data.reading.cases.dates import Moments, mostly_holds
from colicast_data.reading.cases.horses import marks_of, repeats
from colicast_data.reading.cases.sheet import Sheet
from colicast_data.reading.meaning.doubts import holding, leaving_out
from colicast_data.reading.meaning.headings import OTHER_COLUMNS
from colicast_data.reading.options import CaseOptions
from colicast_data.reading.table import Key

_EVERY_ROW = choice("Count every row as a case", "exams", "all")
_LONGEST_STAY_IN_DAYS = 90
_FEWEST_SKIPPED, _LEAST_SHARE_SKIPPED, _LEAST_SHARE_LINKED = 5, 0.1, 0.8
"""When rows with no outcome suggest a case number that was not recognised."""
_NAMES = set(map(key, ("name", *OTHER_COLUMNS["name"])))


class Selection:
    """Each row is one of `hidden`, `copies`, `skipped`, `other_exams` and `used`."""

    def __init__(self, sheet: Sheet, options: CaseOptions) -> None:
        self.sheet, self._options = sheet, options
        self.doubts: list[Problem] = []
        self.hidden = self._hidden()
        self.copies = repeats(sheet.copy_marks * ~self.hidden)
        present = ~(self.hidden | self.copies)

        self._cases = exams.number_cases(sheet.identifiers["case"])
        lived = np.where(present, sheet.lived, np.nan)
        lesion = np.where(present, sheet.surgical_lesion, np.nan)
        self.lived, has_both = exams.shared_within(self._cases, lived)
        self.surgical_lesion, _ = exams.shared_within(self._cases, lesion)
        self.skipped = present & np.isnan(self.lived)
        self.used = self.labelled = present & ~self.skipped
        self.in_sheet_order = 0
        if "case" not in sheet.position:
            self.doubts += self._about_an_unknown_case_number()
        elif repeats(sheet.identifiers["case"] * self.labelled).any():
            self.doubts += self._about_reused_numbers(has_both)
            if options.exams != "all":
                self.used = self._one_exam_of_each_case()
        self.other_exams = self.labelled & ~self.used

    def _hidden(self) -> Mask:
        hidden, nothing = self.sheet.rows.hidden, np.zeros(len(self.sheet.rows), dtype=bool)
        if hidden is None or not hidden.any() or self._options.hidden == "read":
            return nothing
        if self._options.hidden == "skip":
            return hidden
        count = int(hidden.sum())
        cause = f"The sheet hides or filters out {count:,} of its {counted(len(hidden), 'row')}."
        choices = [choice("Only the rows that it shows", "hidden", "skip")]
        choices.append(choice("The hidden rows too", "hidden", "read"))
        self.doubts.append(doubt(None, f"{cause} Which count?", choices, count))
        return nothing

    def _one_exam_of_each_case(self) -> Mask:
        sheet, cases = self.sheet, self._cases
        # A row with no findings, such as the one that records the outcome, is no examination.
        is_exam = self.labelled & ~np.isnan(sheet.records.entries).all(axis=1)
        rows = np.flatnonzero(is_exam | (self.labelled & ~exams.anywhere_in(cases, is_exam)))
        moments = Moments(sheet.moments.days[rows], sheet.moments.seconds[rows])
        overnight, last = sheet.date_columns.may_pass_midnight, self._options.exams == "last"
        chosen, unordered = exams.choose(cases[rows], moments, overnight, last)
        self.in_sheet_order = int((chosen & unordered).sum())
        if self.in_sheet_order and self._options.exams is None and not self.doubts:
            cause = "have several rows, and no date shows which came first."
            choices = self._ways_to_order(rows[unordered])
            self.doubts.append(self._about_cases(rows[unordered], cause, choices))
        return np.isin(np.arange(len(cases)), rows[chosen])

    def _ways_to_order(self, rows: Integers) -> Iterator[Choice]:
        table, (day, clock, _, _) = self.sheet.table, self.sheet.date_columns
        if day is not None and (np.ptp(self.sheet.moments.days[rows], axis=1) > 0).any():
            for part in ("day", "month"):
                title = f"The dates put the {part} first"
                yield holding(table.headings[day], f"date_{part}_first", title)
        for i in self.sheet.unread:
            if i not in (day, clock) and (kinds := mostly_holds(table.sample[i])):
                yield holding(table.headings[i], kinds[0], f"{table.headings[i].strip()} says when")
        yield choice("Take each case's top row", "exams", "first")
        yield _EVERY_ROW

    def _about_reused_numbers(self, has_both: Mask) -> Iterator[Problem]:
        """A number may start again each year, or stand for a horse through several admissions."""
        heading = self.sheet.table.headings[self.sheet.position["case"]]
        apart = holding(heading, "hospital_number", "It does not number the cases: count each row")
        either = [apart, choice("They are one case each", "exams", "first")]
        if len(rows := np.flatnonzero(has_both)) and self._options.exams != "all":
            yield self._about_cases(rows, "hold both outcomes.", [apart, _EVERY_ROW])
        elif self._options.exams is None:
            if len(rows := self._rows_of_mixed_cases()):
                yield self._about_cases(rows, "name different horses.", either)
            elif len(rows := self._rows_of_long_cases()):
                yield self._about_cases(rows, "have rows that are months apart.", either)

    def _rows_of_mixed_cases(self) -> Integers:
        sheet = self.sheet
        names = [i for i in sheet.unread if key(sheet.table.headings[i]) in _NAMES]
        horses = [marks_of(sheet.rows.columns[i]) for i in names]
        horses.append(sheet.identifiers["hospital_number"])
        return np.flatnonzero(np.any([exams.varies_in(self._cases, h) for h in horses], axis=0))

    def _rows_of_long_cases(self) -> Integers:
        spans = [exams.span_in(self._cases, days) for days in self.sheet.moments.days.T]
        return np.flatnonzero(np.min(spans, axis=0) > _LONGEST_STAY_IN_DAYS)

    def _about_an_unknown_case_number(self) -> Iterator[Problem]:
        """With the outcome on each case's last row, only those flattering rows would count."""
        sheet, skipped = self.sheet, int(self.skipped.sum())
        are_few = skipped < max(_FEWEST_SKIPPED, _LEAST_SHARE_SKIPPED * len(self.skipped))
        if are_few or self._options.exams == "all":
            return
        ignored = set(map(key, sheet.reader.codebook.additions.ignored + self._options.ignore))
        for i in sheet.unread:
            heading = sheet.table.headings[i]
            if key(heading) not in ignored and self._links_skipped_rows(i):
                cause = "Rows with no outcome share it with one that has it."
                choices = [holding(heading, "case", "It numbers the cases"), leaving_out(heading)]
                yield doubt(heading, f"is this the case number? {cause}", choices, skipped)
                return

    def _links_skipped_rows(self, i: Key) -> bool:
        """Say whether most rows with no outcome share this column's value with one that has it."""
        sheet, marks = self.sheet, marks_of(self.sheet.rows.columns[i])
        values, counts = np.unique(marks[self.labelled & (marks != 0)], return_counts=True)
        if np.isin(marks[self.skipped], values[counts == 1]).mean() <= _LEAST_SHARE_LINKED:
            return False
        is_a_date = i in (sheet.date_columns.day, sheet.date_columns.clock)
        return not (is_a_date or mostly_holds(sheet.table.sample[i]))

    def _about_cases(self, rows: Integers, cause: str, choices: Iterable[Choice]) -> Problem:
        i = self.sheet.position["case"]
        example = shown(cell_at(self.sheet.rows.columns[i], int(rows[0])))
        some = f"some cases ({len(set(self._cases[rows])):,}), such as {example},"
        return doubt(self.sheet.table.headings[i], f"{some} {cause}", choices, len(rows))

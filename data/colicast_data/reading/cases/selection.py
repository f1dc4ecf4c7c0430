"""Which of a sheet's rows count as cases, and what leaves that in doubt."""

from collections.abc import Iterable, Iterator

import numpy as np

from colicast_data.arrays import Integers, Mask
from colicast_data.codebook.spelling import key
from colicast_data.formats.columns import cell_at
from colicast_data.problems import Choice, Problem, choice, counted, doubt, shown
from colicast_data.reading.cases import exams
from colicast_data.reading.cases.dates import Moments, shares
from colicast_data.reading.cases.horses import marks_of, repeats
from colicast_data.reading.cases.sheet import Sheet
from colicast_data.reading.meaning.doubts import leaving_out
from colicast_data.reading.meaning.headings import OTHER_COLUMNS
from colicast_data.reading.options import CaseOptions

_EVERY_ROW = choice("Count every row as a case", "exams", "all")
_LONGEST_STAY = 90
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
        lived, lesion = (
            np.where(present, labels, np.nan) for labels in (sheet.lived, sheet.surgical_lesion)
        )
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
        last = self._options.exams == "last"
        chosen, unordered = exams.choose(
            cases[rows], moments, sheet.date_columns.may_pass_midnight, last
        )
        self.in_sheet_order = int((chosen & unordered).sum())
        if self.in_sheet_order and self._options.exams is None and not self.doubts:
            cause = "have several rows, and no date shows which came first."
            self.doubts.append(
                self._about_cases(rows[unordered], cause, self._ways_to_order(rows[unordered]))
            )
        return np.isin(np.arange(len(cases)), rows[chosen])

    def _ways_to_order(self, rows: Integers) -> Iterator[Choice]:
        table, (day, clock, _, _) = self.sheet.table, self.sheet.date_columns
        if day is not None and (np.ptp(self.sheet.moments.days[rows], axis=1) > 0).any():
            for order in ("day", "month"):
                option = f"{table.headings[day].strip()}=date_{order}_first"
                yield choice(f"The dates put the {order} first", "column", option)
        for i in self.sheet.unread:
            heading, (days, clocks) = table.headings[i].strip(), shares(table.sample[i])
            if i not in (day, clock) and max(days, clocks) > 0.5:
                yield choice(
                    f"{heading} says when",
                    "column",
                    f"{heading}={'date' if days > 0.5 else 'time'}",
                )
        yield from (choice("Take each case's top row", "exams", "first"), _EVERY_ROW)

    def _about_reused_numbers(self, has_both: Mask) -> Iterator[Problem]:
        """A number may start again each year, or stand for a horse through several admissions."""
        sheet, cases, days = self.sheet, self._cases, self.sheet.moments.days
        names = [i for i in sheet.unread if key(sheet.table.headings[i]) in _NAMES]
        horses = [
            sheet.identifiers["hospital_number"],
            *(marks_of(sheet.rows.columns[i], "") for i in names),
        ]
        is_long = np.all([exams.span_in(cases, day) > _LONGEST_STAY for day in days.T], axis=0)
        is_mixed = np.any([exams.varies_in(cases, marks) for marks in horses], axis=0)
        heading = sheet.table.headings[sheet.position["case"]].strip()
        apart = choice(
            "It does not number the cases: count each row", "column", f"{heading}=hospital_number"
        )
        if has_both.any() and self._options.exams != "all":
            yield self._about_cases(
                has_both.nonzero()[0], "hold both outcomes.", [apart, _EVERY_ROW]
            )
        elif self._options.exams is None and (is_long | is_mixed).any():
            cause = (
                "name different horses." if is_mixed.any() else "have rows that are months apart."
            )
            together = choice("They are one case each", "exams", "first")
            yield self._about_cases(
                (is_mixed if is_mixed.any() else is_long).nonzero()[0], cause, [apart, together]
            )

    def _about_an_unknown_case_number(self) -> Iterator[Problem]:
        """With the outcome on each case's last row, only those flattering rows would count."""
        sheet, known = self.sheet, self.sheet.reader.codebook.additions.ignored
        if self.skipped.sum() < max(5, len(self.skipped) / 10) or self._options.exams == "all":
            return
        for i in sheet.unread:
            heading, marks = sheet.table.headings[i], marks_of(sheet.rows.columns[i], "")
            values, counts = np.unique(marks[self.labelled & (marks != 0)], return_counts=True)
            shares_one = np.isin(marks[self.skipped], values[counts == 1]).mean()
            is_open = i not in sheet.date_columns[:2] and key(heading) not in map(
                key, known + self._options.ignore
            )
            if is_open and shares_one > 0.8 and max(shares(sheet.table.sample[i])) <= 0.5:
                cause = (
                    "is this the case number? Rows with no outcome share it with one that has it."
                )
                choices = [
                    choice("It numbers the cases", "column", f"{heading.strip()}=case"),
                    leaving_out(heading),
                ]
                yield doubt(heading, cause, choices, int(self.skipped.sum()))
                return

    def _about_cases(self, rows: Integers, cause: str, choices: Iterable[Choice]) -> Problem:
        i = self.sheet.position["case"]
        example = shown(cell_at(self.sheet.rows.columns[i], int(rows[0])))
        some = f"some cases ({len(set(self._cases[rows])):,}), such as {example},"
        return doubt(self.sheet.table.headings[i], f"{some} {cause}", choices, len(rows))

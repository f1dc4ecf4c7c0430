"""Read one or more inputs as labelled cases. Here any doubt or bad cell refuses them all."""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from operator import or_
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from colicast_data.arrays import Mask
from colicast_data.codebook.additions import OwnFinding, Word
from colicast_data.codebook.codebook import Codebook
from colicast_data.codebook.spelling import key
from colicast_data.limits import Limits
from colicast_data.problems import (
    BadInputError,
    Problem,
    about_the_whole,
    bad_option,
    counted,
    printable,
)
from colicast_data.reading.cases import learning
from colicast_data.reading.cases.cases import Cases
from colicast_data.reading.cases.faults import Faults
from colicast_data.reading.cases.horses import full_records, horses_of, repeats
from colicast_data.reading.cases.selection import Selection
from colicast_data.reading.cases.sheet import Sheet
from colicast_data.reading.meaning.doubts import about_unmet
from colicast_data.reading.meaning.habits import named_words
from colicast_data.reading.options import CaseOptions, Columns, LearningOptions
from colicast_data.reading.sources.opening import File, Source, table_of
from colicast_data.reading.table import Rows, Table


class Labelled(NamedTuple):
    cases: Cases
    rows: int
    skipped: int
    """Rows that had no outcome."""
    other_exams: int = 0
    notes: tuple[str, ...] = ()
    """What else was left out, and why."""
    columns: Columns | None = None


def read_cases(
    sources: Sequence[Source],
    codebook: Codebook,
    options: CaseOptions,
    limits: Limits,
    idle: frozenset[str] = frozenset(),
) -> Labelled:
    """Read cases for a version, in which the `idle` findings have no effect."""
    return _Sheets(_held(sources, codebook, options, limits), codebook, options, idle).labelled()


def read_cases_to_learn(
    sources: Sequence[Source],
    codebook: Codebook,
    options: LearningOptions,
    limits: Limits,
    kept: Container[str],
) -> Labelled:
    """Read cases with the codebook of a new version, in which `kept` findings stay as they are."""
    before = {own.name: own for own in codebook.additions.findings}
    codebook = learning.with_columns_to_learn(codebook, options, kept)
    held = _held(sources, codebook, options, limits)
    sheets, refusals = _Sheets(held, codebook, options), list[Problem]()
    if any(own.levels == learning.UNDECIDED for own in codebook.additions.findings):
        codebook, refusals = _with_findings_decided(sheets, before)
        sheets = _Sheets(held, codebook, options)
    labelled = sheets.labelled(refusals)
    additions = learning.remembering(codebook.additions, options, sheets.named_words())
    if columns := labelled.columns:
        new = {key(own.heading) for own in additions.findings if own.name not in before}
        columns.remembered = [said for said in columns.remembered if key(said) not in new]
    cases = replace(labelled.cases, codebook=codebook.with_additions(additions))
    return labelled._replace(cases=cases)


def _with_findings_decided(
    sheets: "_Sheets", before: dict[str, OwnFinding]
) -> tuple[Codebook, list[Problem]]:
    """Also return why any new column cannot be learned."""
    additions, findings, refusals = sheets.codebook.additions, [], list[Problem]()
    for own in additions.findings:
        try:
            findings.append(sheets.decided(own) if own.levels == learning.UNDECIDED else own)
        except BadInputError as refusal:
            # One that was learned before may be missing or thin here. It then stays as it was.
            findings.append(before.get(own.name, own))
            if own.name not in before:
                refusals += refusal.problems
    return sheets.codebook.with_additions(replace(additions, findings=tuple(findings))), refusals


def _held(
    sources: Sequence[Source], codebook: Codebook, options: CaseOptions, limits: Limits
) -> list[tuple[Source, Table, Rows]]:
    """Read each source whole."""
    held = []
    for source in sources:
        try:
            table = table_of(source, codebook, options, limits)
            held.append((source, table, next(table.blocks(True))))
        except BadInputError as error:
            error.problems = list(_named(error.problems, source))
            raise
    return held


def _named(problems: Iterable[Problem], source: Source) -> Iterator[Problem]:
    for problem in problems:
        if isinstance(source, File) and source.name:
            problem["msg"] = f"{printable(source.name)}: {problem['msg']}"
        yield problem


class _Sheets:
    """The rows that count in several sheets, joined."""

    def __init__(
        self,
        held: list[tuple[Source, Table, Rows]],
        codebook: Codebook,
        options: CaseOptions,
        idle: frozenset[str] = frozenset(),
    ) -> None:
        self.codebook, self._options = codebook, options
        self._sources = [source for source, _, _ in held]
        self._each = each = [Sheet(table, rows, codebook, options, idle) for _, table, rows in held]
        self._selections = [Selection(sheet, options) for sheet in each]
        used = np.concatenate([selection.used for selection in self._selections])
        self._copies = repeats(np.concatenate([sheet.copy_marks for sheet in each]) * used)
        self._used = used & ~self._copies
        self._values = self._joined(sheet.records.values for sheet in each)
        marks = [self._joined(s.identifiers[name] for s in each) for name in each[0].identifiers]
        if len(each) > 1:
            marks.append(self._joined(sheet.likenesses for sheet in each))
        self._horses = horses_of([*marks, full_records(self._values, self.codebook)])

    def decided(self, own: OwnFinding) -> OwnFinding:
        if not any(own.name in sheet.position for sheet in self._each):
            raise bad_option("learn", own.heading, "is not a heading of the table.")
        if not len(self._horses):
            return own  # The outcomes are in doubt, and that is what the refusal will say.
        texts = self._joined(sheet.texts(own.name) for sheet in self._each)
        pairs = zip(texts.tolist(), self._horses.tolist(), strict=True)
        return learning.decided(own, [(text, horse) for text, horse in pairs if text is not None])

    def named_words(self) -> Iterator[Word]:
        for sheet in self._each:
            for target, i in sheet.position.items():
                named = named_words(sheet.table.headings.get(i, ""), target, self._options)
                yield from (word for _, word in named)

    def labelled(self, refusals: Sequence[Problem] = ()) -> Labelled:
        self._refuse_any_problem(refusals)
        rows = sum(len(sheet.rows) for sheet in self._each)
        if not len(self._horses):
            cause = f"None of the {rows:,} rows has an outcome. Give each one, as lived or died."
            raise BadInputError([about_the_whole(cause, "no_outcomes")])
        cases = Cases(
            self.codebook,
            self._values,
            self._joined(selection.lived for selection in self._selections),
            self._joined(selection.surgical_lesion for selection in self._selections),
            self._horses,
            np.sort(self._joined(sheet.moments.days for sheet in self._each), axis=1),
            {by: self._joined(sheet.group(by) for sheet in self._each) for by in self._options.by},
        )
        skipped = _total(selection.skipped for selection in self._selections)
        others = _total(selection.other_exams for selection in self._selections)
        notes = tuple(self._notes(len(cases), others))
        return Labelled(cases, rows, skipped, others, notes, self._columns())

    def _columns(self) -> Columns | None:
        columns = [found for sheet in self._each if (found := sheet.columns())]
        return reduce(or_, columns) if columns else None

    def _joined(self, parts: Iterable[NDArray[Any]]) -> NDArray[Any]:
        return np.concatenate(list(parts))[self._used]

    def _refuse_any_problem(self, refusals: Sequence[Problem]) -> None:
        tables = [sheet.interpretation for sheet in self._each if sheet.interpretation]
        unmet = set.intersection(*(table.unmet_options() for table in tables)) if tables else set()
        found = list(zip(map(Faults, self._selections), self._sources, strict=True))
        doubts = [*about_unmet(unmet), *refusals]
        doubts += (problem for faults, source in found for problem in _named(faults.doubts, source))
        rows = (problem for faults, source in found for problem in _named(faults.of_rows(), source))
        if (error := BadInputError(rows, doubts)).problems:
            error.columns = self._columns()
            error.bad_rows = None if doubts else _total(faults.bad_rows for faults, _ in found)
            raise error

    def _notes(self, cases: int, others: int) -> Iterator[str]:
        if others:
            which = self._options.exams or "first"
            unordered = sum(selection.in_sheet_order for selection in self._selections)
            how = f" (by the sheet's order in {counted(unordered, 'case')})" if unordered else ""
            yield (
                f"Each of the {cases:,} cases counts once, as its {which} examination by date and "
                f"time{how}. That leaves out {counted(others, 'row')}."
            )
        if copies := _total([self._copies, *(selection.copies for selection in self._selections)]):
            yield f"Left out as exact copies of a horse's other rows: {counted(copies, 'row')}."
        if hidden := _total(selection.hidden for selection in self._selections):
            yield f"Left out as hidden or filtered in the sheet: {counted(hidden, 'row')}."


def _total(masks: Iterable[Mask]) -> int:
    return sum(int(mask.sum()) for mask in masks)

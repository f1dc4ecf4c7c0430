"""Read one or more inputs as labelled cases. Here any doubt or bad cell refuses them all."""

from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import chain
from operator import or_
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from colicast_data.arrays import Mask
from colicast_data.codebook.additions import OwnFinding
from colicast_data.codebook.codebook import Codebook
from colicast_data.formats.columns import distinct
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
from colicast_data.reading.cases.horses import full_records, horses_of, repeats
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
    idle: frozenset[str],
) -> Labelled:
    """Read cases for a version, in which the `idle` findings have no effect."""
    held = _held(sources, codebook, options, limits)
    return _Sheets(
        [Sheet(*whole, codebook, options, idle) for whole in held], sources, options
    ).labelled()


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

    def read() -> _Sheets:
        return _Sheets(
            [Sheet(*whole, codebook, options, frozenset()) for whole in held], sources, options
        )

    sheets, refusals = read(), list[Problem]()
    if any(own.levels == learning.UNDECIDED for own in codebook.additions.findings):
        findings = []
        for own in codebook.additions.findings:
            try:
                findings.append(sheets.decided(own) if own.levels == learning.UNDECIDED else own)
            except BadInputError as refusal:
                # A column that was learned before may be missing from this sheet, or thin.
                refusals += refusal.problems if own.name not in before else []
                findings.append(before.get(own.name, own))
        codebook = codebook.with_additions(replace(codebook.additions, findings=tuple(findings)))
        sheets = read()
    labelled = sheets.labelled(refusals)
    words = (
        word
        for sheet in sheets.each
        for target, i in sheet.position.items()
        for _, word in named_words(sheet.table.headings.get(i, ""), target, options)
    )
    codebook = codebook.with_additions(learning.remembering(codebook.additions, options, words))
    return labelled._replace(cases=replace(labelled.cases, codebook=codebook))


def _held(
    sources: Sequence[Source], codebook: Codebook, options: CaseOptions, limits: Limits
) -> list[tuple[Table, Rows]]:
    held = []
    for source in sources:
        try:
            table = table_of(source, codebook, options, limits)
            held.append((table, next(table.blocks(True))))
        except BadInputError as error:
            error.problems = list(_named(error.problems, source))
            raise
    return held


def _named(problems: Iterator[Problem] | list[Problem], source: Source) -> Iterator[Problem]:
    for problem in problems:
        if isinstance(source, File) and source.name:
            problem["msg"] = f"{printable(source.name)}: {problem['msg']}"
        yield problem


class _Sheets:
    """The rows that count in several sheets, joined."""

    def __init__(self, each: list[Sheet], sources: Sequence[Source], options: CaseOptions) -> None:
        self.each, self._sources, self._options = each, sources, options
        self._codebook = each[0].reader.codebook
        used = np.concatenate([sheet.used for sheet in each])
        self._copies: Mask = repeats(np.concatenate([sheet.copy_marks for sheet in each]) * used)
        self._used = used & ~self._copies
        self._values = self._joined(lambda sheet: sheet.records.values)
        marks = list(self._joined(lambda sheet: np.transpose(sheet.identifiers)).T)
        if len(each) > 1:
            marks.append(self._joined(lambda sheet: sheet.likenesses))
        self._horses = horses_of([*marks, full_records(self._values, self._codebook)])

    def decided(self, own: OwnFinding) -> OwnFinding:
        if not any(own.name in sheet.position for sheet in self.each):
            raise bad_option("learn", own.heading, "is not a heading of the table.")

        def texts(sheet: Sheet) -> NDArray[np.object_]:
            if (i := sheet.position.get(own.name)) is None:
                return np.full(len(sheet.rows), None)
            cells, index = distinct(sheet.rows.columns[i])
            return np.array([sheet.reader.columns[i][1].text(c) for c in cells], dtype=object)[
                index
            ]

        if not len(self._horses):
            return own  # The outcomes are in doubt, and that is what the refusal will say.
        pairs = zip(self._joined(texts).tolist(), self._horses.tolist(), strict=True)
        return learning.decided(own, [(text, horse) for text, horse in pairs if text is not None])

    def labelled(self, refusals: Sequence[Problem] = ()) -> Labelled:
        self._refuse_any_problem(refusals)
        rows, skipped = sum(len(sheet.rows) for sheet in self.each), self._count("skipped")
        if not len(self._horses):
            cause = (
                f"None of the {rows:,} rows has an outcome. Give each horse one, as lived or died."
            )
            raise BadInputError([about_the_whole(cause, "no_outcomes")])
        cases = Cases(
            self._codebook,
            self._values,
            self._joined(lambda sheet: sheet.lived),
            self._joined(lambda sheet: sheet.surgical_lesion),
            self._horses,
            np.sort(self._joined(lambda sheet: sheet.moments.days), axis=1),
            {by: self._joined(lambda sheet, by=by: sheet.group(by)) for by in self._options.by},  # type: ignore[misc]
        )
        notes = tuple(self._notes(len(cases)))
        return Labelled(cases, rows, skipped, self._count("other_exams"), notes, self._columns())

    def _columns(self) -> Columns | None:
        columns = [found for sheet in self.each if (found := sheet.columns())]
        return reduce(or_, columns) if columns else None

    def _joined(self, of: Callable[[Sheet], NDArray[Any]]) -> NDArray[Any]:
        return np.concatenate([of(sheet) for sheet in self.each])[self._used]

    def _count(self, rows: str) -> int:
        return sum(int(np.sum(getattr(sheet, rows))) for sheet in self.each)

    def _refuse_any_problem(self, refusals: Sequence[Problem]) -> None:
        tables = [sheet.interpretation for sheet in self.each if sheet.interpretation]
        unmet = set.intersection(*(table.unmet_options() for table in tables)) if tables else set()
        doubts, faults = [*about_unmet(unmet), *refusals], []
        for sheet, source in zip(self.each, self._sources, strict=True):
            its_doubts, its_faults = sheet.problems()
            doubts += _named(its_doubts, source)
            faults.append(_named(its_faults, source))
        if (error := BadInputError(chain.from_iterable(faults), doubts)).problems:
            error.columns = self._columns()
            error.bad_rows = None if doubts else self._count("bad_rows")
            raise error

    def _notes(self, cases: int) -> Iterator[str]:
        if others := self._count("other_exams"):
            which = self._options.exams or "first"
            unordered = self._count("in_sheet_order")
            how = f" (by the sheet's order in {counted(unordered, 'case')})" if unordered else ""
            yield (
                f"Each of the {cases:,} cases counts once, as its {which} examination by date and "
                f"time{how}. That leaves out {counted(others, 'row')}."
            )
        if copies := self._count("copies") + int(self._copies.sum()):
            yield f"Left out as exact copies of a horse's other rows: {counted(copies, 'row')}."
        if hidden := self._count("hidden"):
            yield f"Left out as hidden or filtered in the sheet: {counted(hidden, 'row')}."

"""How a table's columns are written: what its first rows show, and the words that were named."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from colicast_data.codebook.additions import Word
from colicast_data.codebook.codebook import Codebook
from colicast_data.codebook.findings import Graded
from colicast_data.codebook.outcomes import OUTCOMES
from colicast_data.codebook.spelling import LONGEST, bare_number, key, tidy, word_key
from colicast_data.problems import bad_option
from colicast_data.reading.cells import GROUPED, CellError, CellReader, Habits
from colicast_data.reading.options import ReadingOptions

_LONGEST_OPTION = 3 * LONGEST
_DATE = re.compile(r"\d+\.\d+\.\d+")
# A number whose last mark must be a decimal one: three digits do not follow it, or 0 precedes it.
_DECIMAL = re.compile(r"-?(?:[\d.,]*\d([.,])(?:\d{1,2}|\d{4,})|0([.,])\d+)")


class Sampled(NamedTuple):
    """A column that is read, with its first cells."""

    heading: str
    target: str
    cells: list[str]


def cell_reader(target: str, codebook: Codebook, habits: Habits) -> CellReader:
    if target in OUTCOMES:
        return CellReader(OUTCOMES[target], replace(habits, zero_is_missing=False), None)
    finding = codebook.finding_of(target)
    levels = finding if isinstance(finding, Graded) else None
    return CellReader(codebook.fields[target], habits, levels)


def named_words(heading: str, target: str, options: ReadingOptions) -> Iterator[tuple[str, Word]]:
    """Yield each `word` option that is about this column. A heading may itself hold a colon."""
    for option in options.word:
        said, equals, label = option.rpartition("=")
        splits = [(said[: found.start()], said[found.end() :]) for found in re.finditer(":", said)]
        if not (equals and splits) or len(option) > _LONGEST_OPTION:
            cause = f'is not "Heading:text=label", in up to {_LONGEST_OPTION} characters.'
            raise bad_option("word", option, cause)
        for name, text in splits:
            if key(name) in (key(heading), key(target)) and text.strip():
                yield option, Word(heading.strip(), text.strip(), label.strip())
                break


def words_for(
    heading: str, target: str, codebook: Codebook, options: ReadingOptions, is_public: bool = False
) -> dict[str, Word]:
    """Return the words that were named or remembered. Codes override a remembered number."""
    are_codes = is_public or (options.codes and target in codebook.fields)
    words = {
        word_key(word.text): word
        for word in codebook.additions.words
        if key(word.heading) == key(heading)
        and not (are_codes and bare_number(word.text) is not None)
    }
    for option, word in named_words(heading, target, options):
        try:
            cell_reader(target, codebook, Habits()).read(word.label)
        except CellError as error:
            raise bad_option("word", option, f"cannot be used: {error}") from None
        words[word_key(word.text)] = word
    return words


def has_plus_signs(cells: list[str]) -> bool:
    """On such a scale a dash is the lowest level, and not a finding that was not examined."""
    return any(re.fullmatch(r"[ (/-]*\+[ ()/+-]*", cell) for cell in set(cells))


def thousands_mark(cells: list[str], other_columns: Iterable[list[str]]) -> str | None:
    """Return a column's thousands mark, "" if it has none, or None if 3,650 could be either."""
    texts = {tidy(cell).lstrip("<>") for cell in set(cells)}
    marks = {found[1] for text in texts if (found := GROUPED.match(text))}
    decimals = _decimal_marks(texts)
    for mark in sorted(marks - decimals):
        if any(text.count(mark) > 1 or re.fullmatch(r"\d{3,}", text) for text in texts):
            return mark
        if decimals := decimals or _decimal_marks({c for column in other_columns for c in column}):
            return "" if mark in decimals else mark
    return "" if marks & decimals else None


def _decimal_marks(texts: set[str]) -> set[str]:
    found = (_DECIMAL.fullmatch(text.strip()) for text in texts if not _DATE.fullmatch(text))
    return {number[1] or number[2] for number in found if number}


class Nones(NamedTuple):
    """Tells a program's `None`, which means missing, from a person's, which is a level."""

    measured: list[Sampled]
    """The columns that hold a `None` and have no levels."""
    graded: list[Sampled]
    """Those that hold one and have levels."""
    are_missing: bool

    @classmethod
    def among(cls, columns: list[Sampled], codebook: Codebook) -> "Nones":
        findings = {c.heading: codebook.finding_of(c.target) for c in columns}
        levels = {heading: f for heading, f in findings.items() if isinstance(f, Graded)}
        with_none = [column for column in columns if "None" in map(str.strip, column.cells)]
        measured = [column for column in with_none if column.heading not in levels]
        graded = [column for column in with_none if column.heading in levels]
        if not measured and all(has_a_level_none(levels[c.heading]) for c in graded):
            return cls(measured, graded, False)
        # A program's export has lower-case labels, and also `none` or lower-case headings.
        labels = {
            cell.strip()
            for column in columns
            for cell in set(column.cells)
            if column.heading in levels and levels[column.heading].code_of(cell)
        }
        is_lower = labels <= {"None"} or any(label.islower() for label in labels)
        is_an_export = is_lower and ("none" in labels or "".join(findings).islower())
        return cls(measured, graded, is_an_export or not graded)


def has_a_level_none(field: Graded) -> bool:
    return field.is_own or "none" in field.labels

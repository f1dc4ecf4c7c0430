"""What one cell means: a number, a level's code, an outcome, or not examined."""

import re
from dataclasses import dataclass, field
from math import inf, isinf, nan

import numpy as np

from colicast_data.arrays import Floats
from colicast_data.codebook.additions import Word
from colicast_data.codebook.findings import Field, Graded, Measured, Unit
from colicast_data.codebook.outcomes import Outcome
from colicast_data.codebook.spelling import is_missing, key, quantity, tidy, word_key
from colicast_data.formats.columns import Cell, Column, as_cells, distinct, split_numbers, text_of
from colicast_data.problems import shown

UNREADABLE = inf
"""Stands for a cell that could not be read. It is outside every range, so the check flags it."""

GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*(?!\d|\1)")
"""A number whose mark may part thousands."""

_MOST_REMEMBERED = 4096


class CellError(ValueError):
    """Says what is wrong with a value. The caller adds where it stands."""


class UnknownWordError(CellError):
    """The `word` option could settle it."""


@dataclass(frozen=True)
class Habits:
    """How one column is written."""

    unit: Unit | None = None
    codes: bool = False
    words: dict[str, Word] = field(default_factory=dict)
    """By the `word_key` of their text."""
    none_is_missing: bool = False
    zero_is_missing: bool = False
    dash_is_a_word: bool = False
    """As on a scale of plus signs."""
    thousands: str | None = None
    """The mark that parts thousands, or "" for none. None where the column does not show it."""
    only_labels_count: bool = False


class CellReader(dict[Cell, float]):
    """Reads the cells of one column, each different one once."""

    def __init__(self, target: Field | Outcome, habits: Habits, levels: Graded | None) -> None:
        """`levels` are those that the column may hold: the target's, or those it stands for."""
        self.target, self.habits, self.levels = target, habits, levels
        self.words_met: set[Word] = set()
        self._takes_numbers_as_they_are = isinstance(target, Measured) and not (
            habits.unit or habits.words or habits.zero_is_missing or habits.thousands == "."
        )

    def column(self, column: Column) -> Floats:
        """Return each row's value, NaN if it was not examined, or UNREADABLE."""
        numbers, rest = split_numbers(column) if self._takes_numbers_as_they_are else (None, column)
        if rest is None:
            assert numbers is not None
            return numbers
        if isinstance(rest, list):
            return self._values_of(as_cells(rest))
        cells, index = distinct(rest)
        values = self._values_of(cells).take(index)
        return values if numbers is None else np.where(np.isnan(numbers), values, numbers)

    def _values_of(self, cells: list[Cell]) -> Floats:
        return np.fromiter(map(self.__getitem__, cells), np.float64, len(cells))

    def __missing__(self, cell: Cell) -> float:
        try:
            value = self.read(cell)
        except CellError:
            value = nan if self.habits.only_labels_count else UNREADABLE
        if len(self) >= _MOST_REMEMBERED:
            self.clear()
        self[cell] = value
        return value

    def text(self, cell: Cell) -> str | None:
        """Return what the cell says once its word is settled, or None if it says nothing."""
        text, habits = text_of(cell), self.habits
        if habits.words and (word := habits.words.get(word_key(text))):
            self.words_met.add(word)
            return word.label or None
        if habits.none_is_missing and text.strip() == "None":
            return None
        if habits.zero_is_missing and word_key(text) == "0.0":
            return None
        if tidy(text) == "-" and (
            habits.dash_is_a_word or (self.levels and self.levels.code_of("-"))
        ):
            return text
        return None if is_missing(text) else text

    def read(self, cell: Cell) -> float:
        if (text := self.text(cell)) is None:
            return nan
        if isinstance(self.target, Graded):
            return self._level(self.target, text)
        if isinstance(self.target, Measured):
            return self._amount(self.target, text, self.habits.unit)
        if (is_yes := self.target.read(text)) is None:
            raise UnknownWordError(f"{shown(text)} is not {self.target.advice}.")
        return float(is_yes)

    def why_refused(self, cell: Cell) -> str:
        """Word the fault of a cell that could not be read, or that the check found out of range."""
        try:
            value = cell if isinstance(cell, float) and isinf(cell) else self.read(cell)
        except CellError as error:
            return str(error)
        if isinstance(self.target, Outcome):
            return f"{shown(cell)} is not {self.target.advice}."
        return out_of_range(self.target, value)

    def _amount(self, field: Measured, text: str, unit: Unit | None) -> float:
        found = quantity(self._without_thousands(field, text, unit))
        if found is None or found.unit:
            levels = self.levels
            if levels and levels.measure and (code := levels.code_of(text)):
                return levels.measure.to_amount(code)
            unit = field.unit_spelled.get(key(found.unit)) if found else None
            if found is None or unit is None:
                raise _unknown(text, f"is not a number in {field.ranges}.")
        if unit is None:
            return found.number
        if not field.low <= unit.to_main(found.number) <= field.high:
            raise CellError(f"{shown(found.number)} is outside {field.range_in(unit)}.")
        # The check converts the second unit, and notes it, wherever the value alone tells it.
        is_told = unit is field.second_unit and not field.low <= found.number <= field.high
        return found.number if is_told else unit.to_main(found.number)

    def _without_thousands(self, field: Measured, text: str, unit: Unit | None) -> str:
        grouped, mark = GROUPED.match(text.strip().lstrip("<>")), self.habits.thousands
        if grouped is None or (unit or field.unit).from_main(field.high) < 1000:
            return text
        if grouped[1] == mark:
            return text.replace(grouped[1], "")
        # Three decimals after a point are common enough, but not in a count of days or millilitres.
        if mark is None and (grouped[1] == "," or not field.is_own):
            raise CellError(
                f"{shown(text)} may have a thousands mark or a decimal mark. "
                f"Write {grouped[0].replace(grouped[1], '')}, or other than three decimals."
            )
        return text

    def _level(self, field: Graded, text: str) -> float:
        if code := field.code_of(text):
            return code
        if field.is_own:
            return field.other
        if field.asides:
            rest = re.sub(rf"\b({'|'.join(field.asides)})\b", "", tidy(text))
            if rest != tidy(text) and not (code := field.code_of(rest)) and not key(rest):
                return nan
            if code:
                return code
        found, measure = quantity(text), field.measure
        if (
            found
            and measure
            and (found.unit or (found.is_rough and not measure.field.stated_units))
        ):
            unit = measure.field.unit
            return float(measure.to_code(np.array(self._amount(measure.field, text, unit))))
        if found is None or found.unit or found.is_rough:
            labels = ", ".join(level.label for level in field.in_order)
            raise _unknown(text, f"is not a level of {field.name}. Use one of: {labels}.")
        if not self.habits.codes:
            raise UnknownWordError(
                f"{shown(found.number)} is a number, and could mean several things. "
                + ways_out(field)
            )
        for code, level in enumerate(field.coded, 1):
            if found.number in (code, level.other_code):
                return code
        raise CellError(out_of_range(field, found.number))


def out_of_range(field: Field, value: float) -> str:
    if isinstance(field, Graded):
        return f"{shown(value)} is not a code of {field.name}. The codes are {field.codes}."
    limits = field.range_in(field.unit) if field.is_own else field.ranges
    return f"{shown(value)} is outside {limits}. Leave it empty if it was not measured."


def ways_out(field: Graded) -> str:
    """Say what to give in place of a bare number."""
    measure = f" For the measurement, use {field.measure.field.name}." if field.measure else ""
    return (
        f"Use a label: {', '.join(level.label for level in field.in_order)}.{measure} "
        f"If the numbers are the codebook's ({field.codes}), set codes=true."
    )


def _unknown(text: str, cause: str) -> CellError:
    """A spreadsheet's error, or a formula with no result, is no word to settle."""
    if text.startswith("="):
        return CellError(f"{shown(text)} is a formula with no result. Recalculate, and save again.")
    return (CellError if text.startswith("#") else UnknownWordError)(f"{shown(text)} {cause}")

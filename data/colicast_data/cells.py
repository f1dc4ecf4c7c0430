"""What one typed value means: a number, a level's code, an outcome, or not examined."""

import re
import unicodedata
from functools import cache
from math import inf, isnan, nan

import numpy as np

from colicast_data.findings import LEVELS_OF, MEASURES, Field, Graded, Measured, Unit
from colicast_data.problems import shown

Cell = str | float | None

UNREADABLE = inf
"""Stands for a cell that could not be read. It is outside every range, so the check flags it."""

_MISSING = frozenset({"", "?", "na", "n/a", "nan", "null", "-", "not examined"})
_NUMBER = re.compile(r"([+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?)\s*([^\d.,]*)", re.ASCII)
_LONGEST = 100
# Signs that change what a label says, as in "normal ↓", and so must not be dropped as punctuation.
_SIGNS = str.maketrans({"≥": ">", "↑": "up", "↓": "down", "+": "plus"})


class CellError(ValueError):
    """Says what is wrong with a value. The caller adds where it stands."""


def tidy(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("\u2212", "-").strip(' \t\r\n\0"').casefold()


def key(text: str) -> str:
    """Reduce a name or a label to what counts: not case, spacing or punctuation."""
    return re.sub(r"[^\w<>%]|_", "", tidy(text.replace("º", "")))


def is_missing(cell: Cell) -> bool:
    return tidy(cell) in _MISSING if isinstance(cell, str) else cell is None or isnan(cell)


def quantity(cell: Cell) -> tuple[float, str] | None:
    """Split `38,5 °C` into its number and its unit.

    A comma is always a decimal mark: no finding reaches a thousand.
    """
    if not isinstance(cell, str):
        return None if cell is None else (cell, "")
    match = _NUMBER.fullmatch(tidy(cell)) if len(cell) <= _LONGEST else None
    if match is None or (match[2] and not key(match[2])):
        return None
    return float(match[1].replace(",", ".")), match[2]


def bare_number(cell: Cell) -> float | None:
    found = quantity(cell)
    return found[0] if found and not found[1] else None


def read(field: Field, cell: Cell, *, codes: bool = False, unit: Unit | None = None) -> float:
    """Return the cell's number or code, or NaN if the finding was not examined."""
    if is_missing(cell):
        return nan
    if isinstance(field, Graded):
        return _read_graded(field, cell, codes)
    if field in LEVELS_OF and isinstance(cell, str) and bare_number(cell) is None:
        graded = LEVELS_OF[field]
        if code := label_code(graded, cell):
            return MEASURES[graded].examples[code - 1]
    return _read_measured(field, cell, unit)


def read_or_flag(field: Field, cell: Cell, codes: bool, unit: Unit | None = None) -> float:
    try:
        return read(field, cell, codes=codes, unit=unit)
    except CellError:
        return UNREADABLE


def why_refused(field: Field, cell: Cell, codes: bool, unit: Unit | None = None) -> str:
    """Word the fault of a cell that the table's check flagged."""
    try:
        value = read(field, cell, codes=codes, unit=unit)
    except CellError as error:
        return str(error)
    if isinstance(field, Measured):
        return f"{shown(value)} is outside {ranges(field)}. Leave it empty if it was not measured."
    return f"{shown(value)} is not a code of {field.name}. The codes are {codebook(field)}."


def ranges(field: Measured) -> str:
    units = filter(None, [field.unit, field.second_unit])
    return " or ".join(_range_in(field, unit) for unit in units)


def codebook(field: Graded) -> str:
    return ", ".join(f"{code} {label}" for code, label in enumerate(field.labels, 1))


def ways_out(field: Graded) -> str:
    """Say what to give in place of a bare number."""
    measure = f" For the measurement, use {field.measure.field.name}." if field.measure else ""
    return (
        f"Use a label: {', '.join(field.labels)}.{measure} If the numbers are the codebook's "
        f"({codebook(field)}), add ?codes=true or --codes."
    )


@cache
def units_of(field: Measured) -> dict[str, Unit]:
    units = filter(None, [field.unit, field.second_unit, *field.stated_units])
    return {key(name): unit for unit in units for name in (unit.symbol, *unit.spellings)}


@cache
def codes_of(field: Graded) -> dict[str, int]:
    return {
        _label_key(name): code
        for code, level in enumerate(field.levels, 1)
        for name in (level.label, level.title, *level.spellings)
    }


def label_code(field: Graded, text: str) -> int | None:
    return codes_of(field).get(_label_key(text))


def _label_key(text: str) -> str:
    # Punctuation counts beside digits: "-3" and "0.3" are not the label "3", nor "<.3" "<3".
    number = bare_number(text)
    spelled = re.sub(r"[.,](?=\d)", "point", text).translate(_SIGNS)
    return key(spelled) if number is None else str(number)


def _range_in(field: Measured, unit: Unit) -> str:
    return f"{unit.from_main(field.low):g}-{unit.from_main(field.high):g} {unit.symbol}"


def _read_measured(field: Measured, cell: Cell, unit: Unit | None) -> float:
    number, typed_unit = quantity(cell) or (None, "")
    if typed_unit:
        unit = units_of(field).get(key(typed_unit))
    if number is None or (typed_unit and unit is None):
        raise CellError(f"{shown(cell)} is not a number in {ranges(field)}.")
    if unit is None:
        return number
    if not field.low <= unit.to_main(number) <= field.high:
        raise CellError(f"{shown(number)} is outside {_range_in(field, unit)}.")
    # The table's check converts the second unit, and notes it, for every door alike.
    return number if unit is field.second_unit else unit.to_main(number)


def _read_graded(field: Graded, cell: Cell, codes: bool) -> float:
    if isinstance(cell, str) and (code := label_code(field, cell)):
        return code
    number, typed_unit = quantity(cell) or (None, "")
    if typed_unit and (measure := field.measure):
        return float(measure.to_code(np.array(_read_measured(measure.field, cell, None))))
    if number is None or typed_unit:
        raise CellError(
            f"{shown(cell)} is not a level of {field.name}. Use one of: {', '.join(field.labels)}."
        )
    if not codes:
        raise CellError(
            f"{shown(number)} is a number, and could mean several things. {ways_out(field)}"
        )
    return number

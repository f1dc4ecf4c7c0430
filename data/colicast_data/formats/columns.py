"""A column of cells, as each source holds it best, and the views of it that a reader needs.

Arrow is loaded only for a column that is already Arrow's, so a JSON request never loads it.
"""

import json
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np

from colicast_data.arrays import Floats, Integers

if TYPE_CHECKING:
    import pyarrow as pa

Cell = str | float | None
Column: TypeAlias = "list[Any] | Floats | pa.Array"

_NUMBERS = {float, int, type(None)}
_CELLS = _NUMBERS | {str}
_PLAIN_NUMBER = r"^[0-9]{1,9}(\.[0-9]{1,30})?$"
_SAMPLE = 1000


class Distinct(NamedTuple):
    """Each different cell once. `cells[places[row]]` is a row's."""

    cells: list[Cell]
    places: Integers


def text_of(value: object) -> str:
    """Write a typed cell as a person would have typed it."""
    if isinstance(value, bool | list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return "" if value is None else str(value)


def as_cells(values: list[Any]) -> list[Cell]:
    """Turn whatever else JSON can hold into text, so that `true` is never the number 1."""
    if _CELLS.issuperset(map(type, values)):
        return values
    return [value if type(value) in _CELLS else text_of(value) for value in values]


def cells_of(column: Column) -> list[Cell]:
    return as_cells(column if isinstance(column, list) else column.tolist())


def cell_at(column: Column, row: int) -> Cell:
    return cells_of(column[row : row + 1])[0]


def distinct(column: Column) -> Distinct:
    if isinstance(column, np.ndarray):
        numbers, index = np.unique(column, return_inverse=True)
        return Distinct(numbers.tolist(), index)
    if isinstance(column, list):
        seen: dict[Cell, int] = {}
        places = [seen.setdefault(cell, len(seen)) for cell in as_cells(column)]
        return Distinct(list(seen), np.array(places, dtype=np.intp))
    encoded = column.dictionary_encode()
    cells = as_cells(encoded.dictionary.to_pylist())
    if not encoded.null_count:
        return Distinct(cells, np.asarray(encoded.indices))
    return Distinct([*cells, None], np.asarray(encoded.indices.fill_null(len(cells))))


def numbers_of(values: list[Any]) -> Floats | None:
    """Return a list of numbers and nulls as an array, or None if it holds anything else."""
    if not _NUMBERS.issuperset(map(type, values)):
        return None
    try:
        return np.fromiter(values, np.float64, len(values))
    except OverflowError:
        return None


def split_numbers(column: Column) -> tuple[Floats | None, "Column | None"]:
    """Return the plain numbers, if it pays to take them all at once, and the other cells."""
    if isinstance(column, np.ndarray):
        return column, None
    if isinstance(column, list):
        numbers = numbers_of(column)
        return numbers, column if numbers is None else None
    sample = column[:_SAMPLE]
    if len(sample) < _SAMPLE or 2 * len(sample.unique()) < _SAMPLE:
        return None, column
    import pyarrow.compute as pc

    plain = pc.match_substring_regex(column, _PLAIN_NUMBER)
    numbers = pc.if_else(plain, column, None).cast("float64").to_numpy(zero_copy_only=False)
    return numbers, pc.if_else(plain, "", column)

"""Recognise the two layouts of the public files, whose columns are known by position."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from colicast_data.codebook.codebook import POSITIONAL
from colicast_data.codebook.spelling import bare_number, is_missing
from colicast_data.colic.findings import COLIC
from colicast_data.formats.grid import Row, check_width, fitted, used_width

_TEXTBOOK = COLIC.names[:POSITIONAL]
UCI = (
    *_TEXTBOOK[:2],
    "hospital_number",
    *_TEXTBOOK[2:],
    *("outcome", "surgical_lesion", "lesion_1", "lesion_2", "lesion_3", "cp_data"),
)
ROWS_ABOVE_A_TABLE = 50
_ROWS_THAT_SHOW_A_LAYOUT = 100


@dataclass(frozen=True)
class Layout:
    """Where a grid's table starts, and what its columns are called."""

    headings: Row
    start: int
    """The index, in the grid's head, of the first row of horses."""
    units: dict[int, str] = field(default_factory=dict)
    names: dict[int, str] | None = None
    """What each column holds, if that is known by position."""
    zero_is_missing: bool = False


def public_layout(head: list[Row], filled: list[int], has_header: bool) -> Layout | None:
    """Recognise the UCI layout, whatever its header says, or the textbook's, which has none."""
    start = next((at for at in filled[:ROWS_ABOVE_A_TABLE] if _is_numbers(head[at])), None)
    if start is None:
        return None
    rows = [head[at] for at in filled if at >= start][:_ROWS_THAT_SHOW_A_LAYOUT]
    width = Counter(map(len, rows)).most_common(1)[0][0]
    check_width(width)
    # Titles are short. A full row above the numbers is a header, or a horse that cannot be read.
    above = [at for at in filled if at < start and used_width(head[at]) > width / 2]
    header = next((at for at in above if not _has_numbers(head[at])), None)
    start = next((at for at in above if header is None or at > header), start)
    if not _mostly(rows, _is_numbers):
        return None
    rows = [fitted(row, width) for row in rows if _is_numbers(row)]

    is_unnamed = not has_header and (header is None or _counts_columns(head[header]))
    for columns in _candidate_columns(rows):
        if len(columns) == len(UCI) and _looks_like_uci(rows, columns):
            names, zero_is_missing = UCI, False
        elif len(columns) in (POSITIONAL, POSITIONAL + 1) and is_unnamed:
            names, zero_is_missing = (*_TEXTBOOK, "outcome"), True
        else:
            continue
        name_of = dict(zip(columns, names, strict=False))
        headings = [name_of.get(i, "") for i in range(width)]
        if header is not None:
            lacks_the_index = len(head[header]) == width - 1 and columns[0] == 1
            headings = fitted(["", *head[header]] if lacks_the_index else head[header], width)
            if any(headings[i] in UCI and headings[i] != name for i, name in name_of.items()):
                return None  # The findings' names in another order: a named table.
        return Layout(headings, start, names=name_of, zero_is_missing=zero_is_missing)
    return None


def _candidate_columns(rows: list[Row]) -> list[list[int]]:
    """List the sets of columns that may be the table, leaving out an index and empty edges."""
    filled = [i for i, cells in enumerate(zip(*rows, strict=True)) if "".join(cells).strip()]
    if filled and _is_an_index([row[filled[0]] for row in rows], len(filled)):
        filled = filled[1:]
    if not filled:
        return []
    return [list(range(filled[0], filled[-1] + 1)), filled, list(range(len(rows[0])))]


def _is_an_index(cells: Row, width: int) -> bool:
    """Say whether a first column names the rows: it is one too many, or no codes of surgery."""
    if width in (POSITIONAL + 2, len(UCI) + 1):
        return len(set(cells)) == len(cells)
    numbers = {bare_number(cell) for cell in cells}
    return None not in numbers and len(numbers) == len(cells) and not numbers <= {0, 1, 2}


def _looks_like_uci(rows: list[Row], columns: list[int]) -> bool:
    """Its second column holds the codes of age, and its third a long hospital number."""

    def fits(row: Row) -> bool:
        age, hospital_number = (row[i] for i in columns[1:3])
        digits = re.sub(r"[.,]0+$|\D", "", hospital_number.strip())
        return bare_number(age) in (None, 1, 2, 9) and len(digits.lstrip("0")) >= 4

    return _mostly(rows, fits)


def _mostly(rows: list[Row], test: Callable[[Row], bool]) -> bool:
    return 2 * sum(map(test, rows)) >= len(rows)


def _is_numbers(row: Row) -> bool:
    """Say whether a row is a horse in numbers, allowing it a bad cell or two."""
    if len(row) < POSITIONAL or len(row) > 2 * len(UCI):
        return False
    numbers = [bare_number(cell) for cell in row if not is_missing(cell)]
    return numbers.count(None) <= min(2, len(numbers) / 2 - 1) and not _counts_columns(row)


def _counts_columns(row: Row) -> bool:
    """pandas heads columns that have no names 0, 1, 2 and so on."""
    numbers = [bare_number(cell) for cell in row if cell.strip()]
    return len(numbers) >= POSITIONAL and numbers == list(range(len(numbers)))


def _has_numbers(row: Row) -> bool:
    """A horse has several different numbers. A header has none, or a different one in each cell."""
    return 3 <= len({bare_number(cell) for cell in row[1:]}) < POSITIONAL

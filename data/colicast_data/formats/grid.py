"""A file's cells as text, before anything is known of what they mean."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np
import pyarrow as pa

from colicast_data.arrays import Integers, Mask
from colicast_data.problems import BadInputError

Row = list[str]

HEAD_ROWS = 1000
"""The layout is decided from this many rows, so that the rest of a file can stream."""
MOST_COLUMNS = 1000
ROWS_IN_A_BLOCK = 8192


@dataclass(frozen=True)
class Block:
    """Some rows of a table, a column at a time."""

    columns: list[pa.StringArray]
    numbers: Integers
    """Each row's number, as the user's editor shows it."""
    ragged: dict[int, int] = field(default_factory=dict)
    """By row number, how many cells a row had if that did not fit the table."""
    hidden_numbers: Sequence[int] = ()

    @property
    def hidden(self) -> Mask:
        """Mark the rows that a workbook hides or filters out."""
        return np.isin(self.numbers, self.hidden_numbers)

    def where(self, keep: np.ndarray) -> "Block":
        if keep.all():
            return self
        mask = pa.array(keep)
        columns = [column.filter(mask) for column in self.columns]
        return replace(self, columns=columns, numbers=self.numbers[keep])


@dataclass(frozen=True)
class Grid:
    head: list[Row]
    blocks: Callable[[int], Iterator[Block]]
    """Streams every row from the top, made to fit the given width."""
    first_number: int = 1
    """0 where the header is not a row of the file, so that the first record is row 1."""
    name: str = ""
    """A sheet's name."""
    ending: str = ".json"
    """The key in WRITERS that writes this kind of file back."""
    delimiter: str = ","
    """What stood between the cells, if the file was delimited text."""


def bytes_of(column: pa.StringArray) -> memoryview:
    """Return a column's texts end to end, without a copy."""
    _, offsets, content = column.buffers()
    ends = np.frombuffer(offsets, np.int32, len(column) + 1, 4 * column.offset)
    return memoryview(content or b"")[ends[0] : ends[-1]]


def used_width(row: Row) -> int:
    return next((end for end in range(len(row), 0, -1) if row[end - 1].strip()), 0)


def fitted(row: Row, width: int) -> Row:
    """Pad a short row. A long one keeps its extra text in the last cell, so that none is lost."""
    if (used := used_width(row)) > width:
        return [*row[: width - 1], " | ".join(filter(None, row[width - 1 : used]))]
    return row[:width] + [""] * (width - len(row))


def block_of(rows: Sequence[Row], numbers: Sequence[int], width: int, pads: bool = False) -> Block:
    """Unless the format `pads`, a short row may have lost any of its cells, and is ragged too."""
    ragged = {
        number: len(row)
        for number, row in zip(numbers, rows, strict=True)
        if (len(row) < width and not pads) or (len(row) > width and used_width(row) > width)
    }
    even = [row if len(row) == width else fitted(row, width) for row in rows]
    columns = [pa.array(column, pa.string()) for column in zip(*even, strict=True)]
    return Block(columns, np.array(numbers), ragged)


def grid_of(
    rows: Callable[[], Iterable[Row]], first_number: int = 1, name: str = "", pads: bool = False
) -> Grid:
    """Make a grid of a format that is read a row at a time. `rows` starts from the top.

    A format `pads` if its rows stop at their last filled cell, as a workbook's do.
    """

    def blocks(width: int) -> Iterator[Block]:
        every = first if len(first) < HEAD_ROWS else rows()
        numbered = ((number, row) for number, row in enumerate(every, first_number) if row)
        while some := list(islice(numbered, ROWS_IN_A_BLOCK)):
            yield block_of([row for _, row in some], [number for number, _ in some], width, pads)

    head = first = list(islice(rows(), HEAD_ROWS))
    if pads:
        width = max([1, *(used for used in map(used_width, head) if used <= MOST_COLUMNS)])
        head = [fitted(row, width) for row in head]
    return Grid(head, blocks, first_number, name)


def check_width(columns: int) -> None:
    if columns > MOST_COLUMNS:
        raise BadInputError(
            f"The table has {columns:,} columns. At most {MOST_COLUMNS:,} are read."
        )

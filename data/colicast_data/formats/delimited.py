"""Text with commas, semicolons, tabs or spaces between the cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from itertools import islice
from typing import BinaryIO, TextIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from colicast_data.formats.grid import HEAD_ROWS, Block, Grid, Row, block_of, grid_of, used_width
from colicast_data.formats.text import opened_as_text
from colicast_data.limits import Limits
from colicast_data.problems import BadInputError

Meaning = Callable[[str], Hashable | None]
"""Says what a text stands for as a heading, or None if it is no known heading."""

_MANY_CELLS = 20  # More than a title has words.
_DELIMITERS = "\t;,| "
_BLOCK_CHARACTERS = 2**21
_LINES_FOR_A_ROW = 6  # Room for the million empty rows that a spreadsheet may save.
_LONGEST_ROW = 100_000
_WHOLE_ROWS = r'^(?:(?:"(?:[^"]|"")*" *|[^"{0}\r\n][^{0}\r\n]*|)(?:[{0}\r\n]|$))*$'


def delimited_grid(file: BinaryIO, limits: Limits, meaning: Meaning) -> Grid:
    with opened_as_text(file) as text:
        lines = list(islice(iter(lambda: _line(text), ""), HEAD_ROWS))
        delimiter = _delimiter(lines, meaning)
        head = _whole_rows("".join(lines), text, delimiter, 1).decode()

    def blocks(width: int) -> Iterator[Block]:
        """Arrow parses each block on another thread, while the caller works on the one before."""
        with opened_as_text(file) as text, ThreadPoolExecutor(1) as thread:

            def start_at(first: int) -> Future[Block] | None:
                # Short rows are padded, so a wide table is read in smaller pieces.
                if not (chunk := text.read(_BLOCK_CHARACTERS // (1 + width // 32))):
                    return None
                content = _whole_rows(chunk + _line(text), text, delimiter, first)
                limits.check(horses=(first + content.count(b"\n")) // _LINES_FOR_A_ROW)
                return thread.submit(_parse, content, delimiter, width, first)

            parsing = start_at(1)
            while parsing:
                block = parsing.result()
                parsing = start_at(int(block.numbers[-1]) + 1)
                yield block

    ending = ".tsv" if delimiter == "\t" else ".csv"
    return Grid(_split(head, delimiter), blocks, ending=ending, delimiter=delimiter)


def unpacked(grid: Grid) -> Grid:
    """A spreadsheet opens a file with spaces as a single column, and saves it so. Split that."""
    filled = [row for row in grid.head if used_width(row)]
    if not filled or any(used_width(row) > 1 or row[0].count(" ") < _MANY_CELLS for row in filled):
        return grid

    def rows() -> Iterator[Row]:
        for block in grid.blocks(1):
            yield from (line.split() for line in block.columns[0].to_pylist())

    split = grid_of(rows)
    return replace(grid, head=split.head, blocks=split.blocks)


def _line(text: TextIO) -> str:
    if len(line := text.readline(_LONGEST_ROW)) == _LONGEST_ROW:
        raise BadInputError(
            f"This is not a table: a line is over {_LONGEST_ROW:,} characters long."
        )
    return line


def _split(text: str, delimiter: str) -> list[Row]:
    if delimiter == " ":
        text = re.sub(r"(?<![ ,])[ ,]++(?=[\r\n]|$)", "", text)
    try:
        lines = io.StringIO(text, newline="")
        return list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise BadInputError(f"The table cannot be read: {error}. Is a quote left open?") from None


def _delimiter(lines: list[str], meaning: Meaning) -> str:
    """Choose the delimiter that finds the most headings, and then that cuts the most lines alike.

    On a tie the rarer character wins, and spaces count only where little else does.
    """
    if lines and not re.search(r"[\t;,|]", lines[0]) and meaning(lines[0]) is not None:
        return "\t"
    sample = "".join(lines[:100])[:_LONGEST_ROW]

    def merit(delimiter: str) -> tuple[int, float]:
        rows = [row for row in _split(sample, delimiter) if len(row) > 1 and used_width(row)]
        # A row with another delimiter in it is no header, though a note in it may hold headings.
        headers = (row for row in rows[:10] if not re.search(r"[\t;,|]", "".join(row)))
        headings = max((len(set(map(meaning, row)) - {None}) for row in headers), default=0)
        alike = max(Counter(map(len, rows)).values(), default=0)
        if delimiter != " ":
            return headings, alike
        # One line with spaces is a title or a heading, unless it is long enough to be a row.
        is_table = alike > 1 or any(len(row) > _MANY_CELLS for row in rows)
        return max(headings - 1, 0), alike * 0.6 * is_table

    return max(_DELIMITERS, key=merit)


def _whole_rows(chunk: str, text: TextIO, delimiter: str, first: int) -> bytes:
    """Extend a chunk of lines to the end of any quoted cell that it stops in."""
    if '"' in chunk and not _is_closed(chunk, delimiter):
        # Read on to each next quote, in the hope that it closes a cell with line breaks in it.
        more = ""
        while len(more) < _LONGEST_ROW and (line := _line(text)):
            more += line
            if line.count('"') % 2 and _is_closed(chunk + more, delimiter):
                return (chunk + more).encode()
            if more.count('"') > 200:
                break
        raise BadInputError(
            f"row {first + _rows_before_bad_quote(chunk + more, delimiter)}: a quote is not "
            'closed, or text follows it. Close it, or write a quote inside a cell as "".'
        )
    return chunk.encode()


def _is_closed(chunk: str, delimiter: str) -> bool:
    return bool(pc.match_substring_regex(chunk, _WHOLE_ROWS.format(delimiter)).as_py())


def _rows_before_bad_quote(chunk: str, delimiter: str) -> int:
    rows = csv.reader(io.StringIO(chunk, newline=""), delimiter=delimiter, strict=True)
    count = 0
    try:
        for _ in rows:
            count += 1
    except csv.Error:
        pass
    return count


def _parse(content: bytes, delimiter: str, width: int, first: int) -> Block:
    """Parse with Arrow, which hands back the rows of another width. Those are made to fit."""
    odd: dict[int, str] = {}

    def set_aside(row: pa.csv.InvalidRow) -> str:
        odd[first + row.number - 1] = row.text
        return "skip"

    names = [str(column) for column in range(width)]
    table = pa.csv.read_csv(
        pa.py_buffer(content),
        pa.csv.ReadOptions(use_threads=False, block_size=len(content) + 1, column_names=names),
        pa.csv.ParseOptions(
            delimiter=delimiter,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        pa.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
    )
    columns = [column.combine_chunks() for column in table.columns]
    numbers = np.arange(first, first + len(table) + len(odd))
    if not odd:
        return Block(columns, numbers)

    rows = [_split(text + "\n", delimiter)[0] for text in odd.values()]
    mended = block_of(rows, list(odd), width)
    order = np.argsort(np.concatenate([np.setdiff1d(numbers, mended.numbers), mended.numbers]))
    merged = [
        pa.concat_arrays(pair).take(order) for pair in zip(columns, mended.columns, strict=True)
    ]
    return Block(merged, numbers, mended.ragged)

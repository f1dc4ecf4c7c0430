"""Write a table, a block at a time, as CSV, TSV, .xlsx, Parquet, JSON or JSON Lines."""

from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain
from typing import Any, BinaryIO

import orjson
import pyarrow as pa
import pyarrow.compute as pc

from colicast_data.formats.grid import Grid, bytes_of

Blocks = Iterable[list[pa.Array]]
Writer = Callable[[BinaryIO, list[str], Blocks], None]

# What a spreadsheet would run. A signed number and a lone dash are harmless.
_FORMULA = r"^\s*[=@]|^\s*[+-].*[^0-9.,\s]|^\s*[+-].*\d.*[+-]|^[\t\r]"
_SIGNED_NUMBER = r"^\s*[+-][0-9.,]+[eE][+-]?\d+\s*$"


def unique_names(headings: list[str]) -> list[str]:
    """Name blank and repeated columns, for the formats that find a column by its name."""
    names: dict[str, None] = {}
    for position, heading in enumerate(headings, 1):
        name = heading or f"column {position}"
        while name in names:
            name += f" ({position})"
        names[name] = None
    return list(names)


def write_delimited(
    file: BinaryIO, headings: list[str], blocks: Blocks, delimiter: str = ","
) -> None:
    """Between semicolons, a column of numbers gets decimal commas. Text stays as it is."""
    # Arrow joins each block's lines on another thread, while the caller makes the next block.
    with ThreadPoolExecutor(1) as thread:
        joining = thread.submit(_lines, [pa.array([heading]) for heading in headings], delimiter)
        for columns in blocks:
            joined, joining = joining, thread.submit(_lines, columns, delimiter)
            file.write(joined.result())
        file.write(joining.result())


def _lines(columns: list[pa.Array], delimiter: str) -> memoryview:
    """Arrow's own CSV writer would quote every text, or refuse one that needs quotes."""
    cells = [_as_cells(column, delimiter) for column in columns]
    cells[-1] = pc.binary_join_element_wise(cells[-1], "", "\n")
    return bytes_of(pc.binary_join_element_wise(*cells, delimiter))


def _as_cells(column: pa.Array, delimiter: str) -> pa.StringArray:
    if pa.types.is_dictionary(column.type):
        return _as_cells(column.dictionary, delimiter).take(column.indices).fill_null("")
    if not pa.types.is_string(column.type):
        text = column.cast(pa.string()).fill_null("")
        return pc.replace_substring(text, ".", ",") if delimiter == ";" else text
    # Most columns have none of these characters, which one look at their bytes shows.
    column = column.fill_null("")
    content = bytes(bytes_of(column))
    if any(character in content for character in b"=@+-\t\r"):
        runs = pc.and_not(
            pc.match_substring_regex(column, f"(?s){_FORMULA}"),
            pc.match_substring_regex(column, _SIGNED_NUMBER),
        )
        column = pc.if_else(runs, pc.binary_join_element_wise("'", column, ""), column)
    # A semicolon or a tab is quoted too: some spreadsheets would start a new cell there.
    if any(character in content for character in b'"\r\n\t;' + delimiter.encode()):
        quoted = pc.binary_join_element_wise('"', pc.replace_substring(column, '"', '""'), '"', "")
        column = pc.if_else(
            pc.match_substring_regex(column, f'["\r\n\t;{delimiter}]'), quoted, column
        )
    return column


def _rows(blocks: Blocks) -> Iterator[tuple[Any, ...]]:
    for columns in blocks:
        yield from zip(*(_decoded(column).to_pylist() for column in columns), strict=True)


def _decoded(column: pa.Array) -> pa.Array:
    return column.dictionary_decode() if pa.types.is_dictionary(column.type) else column


def write_json_lines(file: BinaryIO, headings: list[str], blocks: Blocks) -> None:
    names = unique_names(headings)
    for row in _rows(blocks):
        file.write(orjson.dumps(dict(zip(names, row, strict=True))) + b"\n")


def write_json(file: BinaryIO, headings: list[str], blocks: Blocks) -> None:
    names = unique_names(headings)
    file.write(b"[")
    for count, row in enumerate(_rows(blocks)):
        file.write((b",\n" if count else b"\n") + orjson.dumps(dict(zip(names, row, strict=True))))
    file.write(b"\n]\n")


def write_parquet(file: BinaryIO, headings: list[str], blocks: Blocks) -> None:
    import pyarrow.parquet as pq

    names = unique_names(headings)
    batches = (pa.record_batch(list(map(_decoded, columns)), names) for columns in blocks)
    first = next(batches)
    with pq.ParquetWriter(file, first.schema) as writer:
        for batch in chain([first], batches):
            writer.write_batch(batch)


def write_workbook(file: BinaryIO, headings: list[str], blocks: Blocks) -> None:
    from colicast_data.formats.workbooks.writing import write_sheet

    write_sheet(file, headings, _rows(blocks))


WRITERS: dict[str, Writer] = {
    ".csv": write_delimited,
    ".tsv": partial(write_delimited, delimiter="\t"),
    ".xlsx": write_workbook,
    ".parquet": write_parquet,
    ".json": write_json,
    ".jsonl": write_json_lines,
}


def writer_like(grid: Grid) -> Writer:
    """Write the kind of file that `grid` came from, for a person to open in a spreadsheet."""
    if grid.ending not in (".csv", ".tsv"):
        return WRITERS[grid.ending]

    def write(file: BinaryIO, headings: list[str], blocks: Blocks) -> None:
        file.write(BOM_UTF8)  # Without it, Excel shows Zoë as ZoÃ«.
        rounded = (list(map(_rounded, columns)) for columns in blocks)
        # Spaces cannot mark an empty cell.
        write_delimited(file, headings, rounded, grid.delimiter.replace(" ", ","))

    return write


def _rounded(column: pa.Array) -> pa.Array:
    """Keep the three decimals that a scored workbook shows."""
    return pc.round(column, 3) if pa.types.is_floating(column.type) else column

"""Parquet files."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from colicast_data.formats.columns import text_of
from colicast_data.formats.grid import (
    HEAD_ROWS,
    ROWS_IN_A_BLOCK,
    Block,
    Grid,
    bytes_of,
    check_width,
)
from colicast_data.limits import Limits
from colicast_data.problems import BadInputError, printable


def parquet_grid(file: BinaryIO, limits: Limits) -> Grid:
    with _reading():
        parquet = pq.ParquetFile(file, pre_buffer=False, buffer_size=2**16)
        footer, names = parquet.metadata, parquet.schema_arrow.names
        groups = [footer.row_group(i) for i in range(footer.num_row_groups)]
    limits.check(horses=footer.num_rows, size=sum(group.total_byte_size for group in groups))
    check_width(len(names))

    def batches(rows: int) -> Iterator[list[pa.StringArray]]:
        with _reading():
            for batch in parquet.iter_batches(rows, use_threads=False):
                yield [_as_text(column) for column in batch.columns]

    def blocks(width: int) -> Iterator[Block]:
        first = 1
        for columns in batches(ROWS_IN_A_BLOCK):
            yield Block(columns[:width], np.arange(first, first + len(columns[0])))
            first += len(columns[0])

    with _reading():
        head = [column.to_pylist() for column in next(batches(HEAD_ROWS), [])]
    return Grid(
        [names, *map(list, zip(*head, strict=True))], blocks, first_number=0, ending=".parquet"
    )


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError, OSError, UnicodeError) as error:
        cause = printable(str(error)[:100])
        raise BadInputError(f"This Parquet file is cut short or damaged ({cause}).") from None


def _as_text(column: pa.Array) -> pa.StringArray:
    """Give any column some text, since one that is never used must not refuse the file."""
    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    try:
        text = _cast(column)
        text.validate(full=True)
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        text = pa.array(map(_cell_text, column), pa.string())
    return text.fill_null("")


def _cast(column: pa.Array) -> pa.StringArray:
    if isinstance(column.type, pa.BaseExtensionType):
        raise pa.ArrowNotImplementedError  # Arrow would cast a UUID's bytes, and not its digits.
    text = column.cast(pa.string())
    if pa.types.is_timestamp(column.type) or pa.types.is_time(column.type):
        return pc.replace_substring_regex(text, r"\.0+($|[Z+-])", r"\1")
    if pa.types.is_float64(column.type) and b"e" in bytes(bytes_of(text)):
        # pandas stores case numbers as floats if one is missing, and Arrow writes 1.2e+15.
        is_whole = pc.and_(pc.equal(pc.floor(column), column), pc.less(pc.abs(column), 2.0**63))
        whole = pc.if_else(is_whole, column, None).cast(pa.int64(), safe=False)
        return pc.coalesce(whole.cast(pa.string()), text)
    return text


def _cell_text(cell: pa.Scalar) -> str:
    try:
        value = cell.as_py()
    except (ValueError, OverflowError, LookupError):  # A year past 9999, or text that is not UTF-8
        return "#VALUE!"
    return value.hex() if isinstance(value, bytes) else text_of(value)

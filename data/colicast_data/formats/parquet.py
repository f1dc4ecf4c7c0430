"""Parquet files."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from colicast_data.formats.grid import (
    HEAD_ROWS,
    ROWS_IN_A_BLOCK,
    Block,
    Grid,
    check_width,
)
from colicast_data.formats.typed import as_text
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
                yield [as_text(column) for column in batch.columns]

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

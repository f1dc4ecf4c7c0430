"""A pandas or polars data frame as named columns. Neither library is imported."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from colicast_data.formats.columns import Column, cells_of, text_of
from colicast_data.formats.grid import HEAD_ROWS, ROWS_IN_A_BLOCK
from colicast_data.formats.typed import as_text
from colicast_data.problems import BadInputError
from colicast_data.reading.meaning.headings import Headings
from colicast_data.reading.sources.header import no_findings
from colicast_data.reading.table import Key, Rows, Table


def frame_table(frame: Any, headings: Headings) -> Table:
    names = [str(name) for name in frame.columns]
    if not headings.fields_in(names):
        raise BadInputError(no_findings(names))
    is_pandas = hasattr(frame, "iloc")
    columns: dict[Key, Column] = {}
    for i in range(len(names)):
        series = frame.iloc[:, i] if is_pandas else frame.to_series(i)
        columns[i] = _column(series)
    sample = {i: list(map(text_of, cells_of(column[:HEAD_ROWS]))) for i, column in columns.items()}

    def blocks(whole: bool) -> Iterator[Rows]:
        numbers = frame.index if is_pandas else range(len(frame))
        for start in range(0, max(len(frame), 1), ROWS_IN_A_BLOCK):
            part = slice(start, start + ROWS_IN_A_BLOCK)
            yield Rows({i: column[part] for i, column in columns.items()}, numbers[part])

    return Table(dict(enumerate(names)), sample, blocks)


def _column(series: Any) -> Column:
    try:
        column = pa.chunked_array(series).combine_chunks()
        if pa.types.is_integer(column.type) or pa.types.is_float64(column.type):
            return np.asarray(column.to_numpy(zero_copy_only=False), dtype=np.float64)
        # As text, a 32-bit 89.6 is 89.6, and not the 89.599998 that is out of range.
        return as_text(column)
    except (pa.ArrowException, OverflowError):
        return [text_of(value).replace("<NA>", "") for value in series.to_list()]

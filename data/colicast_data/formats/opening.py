"""Open a file of any format."""

from typing import BinaryIO

from colicast_data.formats.delimited import Meaning, delimited_grid, unpacked
from colicast_data.formats.grid import Grid
from colicast_data.formats.sniffing import START_BYTES, format_of
from colicast_data.limits import Limits


def grids_of(file: BinaryIO, limits: Limits, meaning: Meaning) -> list[Grid] | None:
    """Return the file's one grid, or one for each sheet. None for JSON, which holds records."""
    file.seek(0)
    match format_of(file.read(START_BYTES)):
        case "json":
            return None
        case "delimited":
            return [unpacked(delimited_grid(file, limits, meaning))]
        case "workbook":
            from colicast_data.formats.workbooks import workbook_grids

            return [unpacked(grid) for grid in workbook_grids(file, limits)]
        case "parquet":
            from colicast_data.formats.parquet import parquet_grid

            return [parquet_grid(file, limits)]

"""Tell a file's format from its content."""

import re
from typing import BinaryIO

from colicast_data.files.json_tables import json_grid
from colicast_data.formats.delimited import delimited_grid, unpacked
from colicast_data.formats.grid import Grid
from colicast_data.formats.text import opened_as_text
from colicast_data.limits import Limits
from colicast_data.problems import BadInputError

# A comment or a snippet's fence may come first. It is then named as the fault of a JSON file.
_JSON = re.compile(r'(?:(?:```|#|//).*\n)?\s*(\{|\[\s*([\[\]{"\d-]|null|NaN))')
_NOT_TABLES: dict[bytes | tuple[bytes, ...], str] = {
    b"\xd0\xcf\x11\xe0": "an old .xls workbook, or one with a password. Save it as .xlsx or CSV",
    b"\x1f\x8b": "compressed with gzip. Unpack it first",
    b"%PDF": "a PDF, not a table. Export the cases as .xlsx or CSV",
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF8"): "a picture, not a table. Send .xlsx or CSV",
}


def grids_of(file: BinaryIO, limits: Limits) -> list[Grid]:
    """Return the file's one grid, or one for each sheet of a workbook."""
    return [unpacked(grid) for grid in _grids(file, limits)]


def _grids(file: BinaryIO, limits: Limits) -> list[Grid]:
    start = file.read(4)
    if start.startswith(b"PK\x03\x04"):
        from colicast_data.formats.workbook import workbook_grids

        return workbook_grids(file, limits)
    if start == b"PAR1":
        from colicast_data.formats.parquet import parquet_grid

        return [parquet_grid(file, limits)]
    for signature, what in _NOT_TABLES.items():
        if start.startswith(signature):
            raise BadInputError(f"This file is {what}.")
    with opened_as_text(file) as text:
        is_json = _JSON.match(text.read(1000))
    return [json_grid(file, limits) if is_json else delimited_grid(file, limits)]

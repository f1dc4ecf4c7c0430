"""The .xls workbooks of Excel 97 to 2003, which hold at most 65,536 rows."""

import io
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from functools import partial
from itertools import pairwise
from typing import Any, BinaryIO

import olefile
import xlrd

from colicast_data.formats.grid import Row
from colicast_data.formats.workbooks.sheet import SUBSCRIPT, SUPERSCRIPT, Area, Sheet
from colicast_data.formats.workbooks.values import value_text
from colicast_data.limits import Limits
from colicast_data.problems import BadInputError

_ESCAPEMENTS = {1: SUPERSCRIPT, 2: SUBSCRIPT}


def xls_sheets(file: BinaryIO, limits: Limits) -> list[Sheet]:
    # xlrd can unpack the file too, but never ends on some damaged ones.
    parts = olefile.OleFileIO(file)
    if parts.exists("EncryptedPackage"):
        raise BadInputError("This workbook has a password. Save a copy without one.")
    name = "Workbook" if parts.exists("Workbook") else "Book"
    limits.check(size=parts.get_size(name))
    content = parts.openstream(name).read()
    book = xlrd.open_workbook(
        file_contents=content, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
    )
    return [
        Sheet(
            sheet.name,
            partial(_rows, sheet),
            [Area(left + 1, top + 1, right, end) for top, end, left, right in sheet.merged_cells],
            [at + 1 for at, row in sheet.rowinfo_map.items() if row.hidden or not row.height],
        )
        for sheet in book.sheets()
        if not sheet.visibility
    ]


def _rows(sheet: Any) -> Iterator[Row]:
    for row in range(sheet.nrows):
        yield [_text(sheet, row, column) for column in range(sheet.row_len(row))]


def _text(sheet: Any, row: int, column: int) -> str:
    book, cell = sheet.book, sheet.cell(row, column)
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return str(xlrd.error_text_from_code[cell.value])
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return value_text(bool(cell.value))
    number_format = book.format_map[book.xf_list[cell.xf_index].format_key].format_str
    if cell.ctype == xlrd.XL_CELL_DATE:
        with suppress(OverflowError, ValueError):
            if number_format.lower().startswith(("[h", "[m]", "[mm]", "[s")):
                return value_text(timedelta(days=cell.value))
            moment = xlrd.xldate_as_datetime(cell.value, book.datemode)
            return value_text(moment.time() if 0 <= cell.value < 1 else moment, number_format)
        return "#VALUE!"
    if runs := sheet.rich_text_runlist_map.get((row, column)):
        return "".join(
            cell.value[start:end].translate(_ESCAPEMENTS.get(book.font_list[font].escapement, {}))
            for (start, font), (end, _) in pairwise([(0, 0), *runs, (len(cell.value), 0)])
        )
    return value_text(cell.value, number_format or "General")

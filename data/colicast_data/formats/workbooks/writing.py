"""Write rows as an .xlsx workbook that a person can read."""

import io
import re
from collections.abc import Iterator
from itertools import chain, islice
from tempfile import TemporaryDirectory
from traceback import clear_frames
from typing import Any, BinaryIO

import xlsxwriter

from colicast_data.formats.workbooks.sheet import MOST_ROWS
from colicast_data.problems import BadInputError, shown

Values = tuple[str | float | None, ...]

# What a spreadsheet shows unchanged as a number: no leading zero, and too short for an exponent.
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,10})(\.[0-9]{0,3}[1-9])?")
_LONGEST_CELL = 32_767
_ROWS_MEASURED, _NARROWEST, _WIDEST = 200, 6, 50


def write_sheet(file: BinaryIO, headings: list[str], rows: Iterator[Values]) -> None:
    # XlsxWriter keeps the rows in temporary files, and removes them only if all goes well.
    with TemporaryDirectory() as scratch:
        options = {"constant_memory": True, "tmpdir": scratch, "nan_inf_to_errors": True}
        try:
            with xlsxwriter.Workbook(packed := io.BytesIO(), options) as book:
                _fill(book, headings, rows)
        except xlsxwriter.exceptions.FileCreateError as error:
            # Let go of its open zip file, which would complain if it outlived `packed`.
            clear_frames(error.args[0].__traceback__)
            raise error.args[0] from None
        except xlsxwriter.exceptions.FileSizeError:
            raise BadInputError("This is too much for a workbook. Write .csv.") from None
    file.write(packed.getbuffer())


def _fill(book: Any, headings: list[str], rows: Iterator[Values]) -> None:
    sheet, first = book.add_worksheet("Scored"), list(islice(rows, _ROWS_MEASURED))
    rounded = book.add_format({"num_format": "0.000", "align": "left"})
    sheet.freeze_panes(1, 0)
    sheet.set_row(0, None, book.add_format({"bold": True}))
    for column, values in enumerate(zip(headings, *first, strict=True)):
        longest = max(len(value) for value in values if isinstance(value, str))
        sheet.set_column(column, column, min(max(longest, _NARROWEST), _WIDEST) + 2)

    for row, values in enumerate(chain([tuple(headings)], first, rows)):
        if row == MOST_ROWS:
            raise BadInputError(f"A workbook holds {MOST_ROWS:,} rows. Write .csv or .parquet.")
        for column, value in enumerate(values):
            if value is None or value == "":
                continue
            if not isinstance(value, str):
                sheet.write(row, column, value, rounded if isinstance(value, float) else None)
            elif _PLAIN_NUMBER.fullmatch(value):
                sheet.write_number(row, column, float(value))
            elif len(value) > _LONGEST_CELL:
                raise BadInputError(
                    f"row {row + 1}, column {shown(headings[column])}: a workbook's cell holds "
                    f"{_LONGEST_CELL:,} characters, and this has {len(value):,}. "
                    "Write .csv or .parquet."
                )
            elif value.startswith("<r>"):
                # XlsxWriter would take this for its own markup, but not when it comes in pieces.
                sheet.write_rich_string(row, column, "<", "r", value[2:])
            else:
                # Typed as a string, text is never run, so it needs no mark.
                sheet.write_string(row, column, value)

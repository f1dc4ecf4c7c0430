"""Excel workbooks. openpyxl keeps error cells such as #DIV/0!, which faster readers drop."""

import re
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime, time
from functools import cache, lru_cache, partial
from typing import Any, BinaryIO

import openpyxl

from colicast_data.formats.grid import Grid, Row, grid_of, text_of
from colicast_data.limits import Limits
from colicast_data.problems import BadInputError, printable

# openpyxl warns of each feature that it would drop on saving. We only read.
warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")


def workbook_grids(file: BinaryIO, limits: Limits) -> list[Grid]:
    """Return a grid for each sheet that is not hidden."""
    with _reading(), zipfile.ZipFile(file) as archive:
        unpacked = sum(entry.file_size for entry in archive.infolist())
    limits.check(size=unpacked)
    with _reading():
        book = openpyxl.load_workbook(file, read_only=True, keep_links=False)
    results = cache(partial(openpyxl.load_workbook, file, read_only=True, data_only=True))
    return [
        replace(
            grid_of(partial(_rows, sheet, results), name=sheet.title, pads=True), ending=".xlsx"
        )
        for sheet in book.worksheets
        if sheet.sheet_state == "visible"
    ]


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        cause = printable(str(error)[:100])
        raise BadInputError(
            f"This zip file is not an .xlsx workbook, or is damaged ({cause})."
        ) from None


def _cells(sheet: Any) -> Iterator[tuple[Any, ...]]:
    # The size that a sheet declares may be wrong, and one far cell would pad every row to it.
    sheet.reset_dimensions()
    yield from sheet.iter_rows()


def _rows(sheet: Any, results: Callable[[], Any]) -> Iterator[Row]:
    """Yield what each cell shows. A formula with no saved result stays a formula, not a blank."""
    calculated = None
    with _reading():
        for number, cells in enumerate(_cells(sheet)):
            if any(cell.data_type == "f" for cell in cells):
                calculated = calculated or enumerate(_cells(results()[sheet.title]))
                shown = next(row for at, row in calculated if at == number)
                cells = tuple(
                    cell if result.value is None and result.data_type != "str" else result
                    for cell, result in zip(cells, shown, strict=True)
                )
            yield [_text(cell) for cell in cells]


@lru_cache
def _style(number_format: str) -> tuple[int, int, str]:
    """Return what a format multiplies a number by, its least digits, and what it shows after it."""
    style = re.sub(r"[_*].", "", number_format.partition(";")[0]).strip()
    if style.endswith("%") and not style.endswith("\\%"):
        return 100, 1, "%"
    # An age may be shown as 3 months, and a case number as 00731, and both are stored bare.
    unit = re.search(r'"([^"]*)"$', style)
    return 1, len(style) if set(style) == {"0"} else 1, unit[1] if unit else ""


def _text(cell: Any) -> str:
    value = cell.value
    if type(value) in (int, float):
        scale, digits, suffix = _style(cell.number_format)
        return f"{value * scale:0{digits}.15g}{suffix}"
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return text_of(value)

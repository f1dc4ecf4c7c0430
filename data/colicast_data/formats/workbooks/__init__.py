"""Spreadsheets' own files. A cell is read as what it shows, but with all of its digits."""

import zipfile
from typing import BinaryIO

from colicast_data.formats.grid import Grid
from colicast_data.formats.sniffing import ZIP
from colicast_data.formats.workbooks.sheet import Sheet, reading
from colicast_data.limits import Limits
from colicast_data.problems import BadInputError


def workbook_grids(file: BinaryIO, limits: Limits) -> list[Grid]:
    """Return a grid for each sheet that is not hidden."""
    with reading():
        return [sheet.grid() for sheet in _sheets(file, limits)]


def _sheets(file: BinaryIO, limits: Limits) -> list[Sheet]:
    file.seek(0)
    if file.read(len(ZIP)) != ZIP:
        from colicast_data.formats.workbooks.xls import xls_sheets

        return xls_sheets(file, limits)
    archive = zipfile.ZipFile(file)
    limits.check(size=sum(entry.file_size for entry in archive.infolist()))
    if "xl/workbook.bin" in archive.namelist():
        raise BadInputError("This is a binary .xlsb workbook. Save it as .xlsx or CSV.")
    if "content.xml" in archive.namelist():
        from colicast_data.formats.workbooks.ods import ods_sheets

        return ods_sheets(archive, limits)
    from colicast_data.formats.workbooks.xlsx import xlsx_sheets

    return xlsx_sheets(file, archive)

"""Excel's .xlsx. openpyxl streams the values, and what it leaves out is taken from the XML."""

import io
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import IO, Any, BinaryIO
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils import coordinate_to_tuple, range_boundaries
from openpyxl.xml.constants import SHEET_MAIN_NS

from colicast_data.formats.grid import Row
from colicast_data.formats.workbooks.sheet import MOST_ROWS, SUBSCRIPT, SUPERSCRIPT, Area, Sheet
from colicast_data.formats.workbooks.values import value_text

# openpyxl warns of each feature that it would drop on saving. We only read.
warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")

_ROW, _MERGE, _FORMULA, _VALUE, _INLINE, _RAISED, _CALCULATION = (
    f"{{{SHEET_MAIN_NS}}}{tag}"
    for tag in ("row", "mergeCell", "f", "v", "is", "vertAlign", "calcPr")
)
# The zero is UTF-16's, in which the others would not be found.
_MARKS = (b"hidden", b'ht="0', b"mergeCell", b"vertAlign", b"<f>", b"<f ", b":f>", b":f ", b"\0")
_TRUE = ("1", "true")
_STRICT_NAMESPACE = re.compile(rb"purl\.oclc\.org/ooxml/(\w+)/")
_ESCAPED_CONTROL = re.compile(r"_x(00[01][0-9A-Fa-f])_")
_ALIGNMENTS = {"superscript": SUPERSCRIPT, "subscript": SUBSCRIPT}

Corrections = dict[int, dict[int, str]]
"""By row and column, the text of the cells whose stored value would mislead."""


def xlsx_sheets(file: BinaryIO, archive: ZipFile) -> list[Sheet]:
    if _STRICT_NAMESPACE.search(archive.read("_rels/.rels")):
        file = _as_transitional(archive)
    reader: Any = ExcelReader(
        file, read_only=True, data_only=True, keep_links=False, rich_text=True
    )
    reader.read()
    # openpyxl's own record of this setting is true where the file does not state it.
    settings = fromstring(reader.archive.read(reader.parser.workbook_part_name)).find(_CALCULATION)
    is_uncalculated = settings is not None and settings.get("fullCalcOnLoad") in _TRUE
    parts = {sheet.name: relation.target for sheet, relation in reader.parser.find_sheets()}
    return [
        _sheet(sheet, reader.archive.open(parts[sheet.title]), is_uncalculated)
        for sheet in reader.wb.worksheets
        if sheet.sheet_state == "visible"
    ]


def _as_transitional(archive: ZipFile) -> BinaryIO:
    """As far as cells go, Strict Open XML differs from the usual kind in its namespaces alone."""
    with ZipFile(file := io.BytesIO(), "w") as copy:
        for name in set(archive.namelist()):
            usual = rb"schemas.openxmlformats.org/\1/2006/"
            copy.writestr(name, _STRICT_NAMESPACE.sub(usual, archive.read(name)))
    return file


def _sheet(worksheet: Any, xml: IO[bytes], is_uncalculated: bool) -> Sheet:
    corrections: Corrections = defaultdict(dict)
    sheet = Sheet(worksheet.title, partial(_rows, worksheet, corrections), merged=[], hidden=[])
    if not _has_more_than_values(xml):
        return sheet
    xml.seek(0)
    number = 0
    for _, element in iterparse(xml):
        if element.tag == _ROW:
            number = int(float(element.get("r", number + 1)))
            if element.get("hidden") in _TRUE or not float(element.get("ht") or 1):
                sheet.hidden.append(number)
            if any(next(element.iter(tag), None) is not None for tag in (_FORMULA, _RAISED)):
                for column, text, spill in _misleading_cells(element, is_uncalculated):
                    corrections[number][column] = text
                    sheet.merged.extend(spill)
            element.clear()
        elif element.tag == _MERGE:
            sheet.merged.append(_area(element))
    return sheet


def _has_more_than_values(xml: IO[bytes]) -> bool:
    """Most sheets have none of what `_sheet` looks for, and searching is quicker than parsing."""
    part = b""
    while more := xml.read(2**20):
        part = part[-20:] + more
        if any(mark in part for mark in _MARKS):
            return True
    return False


def _misleading_cells(row: Element, is_uncalculated: bool) -> Iterator[tuple[int, str, list[Area]]]:
    """Yield each one's column, its text, and the cells below that it stands for as well.

    A formula with no result is given as the formula. A program that cannot calculate stores
    nothing for the result, or stores 0 and asks the spreadsheet to calculate on opening.
    """
    column = 0
    for cell in row:
        column = coordinate_to_tuple(cell.attrib["r"])[1] if "r" in cell.attrib else column + 1
        if (formula := cell.find(_FORMULA)) is not None:
            result = cell.findtext(_VALUE) or ""
            is_empty = not result and cell.get("t") not in ("str", "inlineStr")
            if is_empty or (is_uncalculated and result in ("0", "")):
                spill = [_area(formula)] if formula.get("t") == "array" else []
                below = [area._replace(right=area.left) for area in spill]
                yield column, f"={formula.text or '...'}", below
        elif (inline := cell.find(_INLINE)) is not None:
            runs = CellRichText.from_tree(inline)  # type: ignore[arg-type]
            yield column, _string(CellRichText(runs)), []


def _area(element: Element) -> Area:
    left, top, right, bottom = (edge or 1 for edge in range_boundaries(element.attrib["ref"]))
    return Area(left, top, right, bottom)


def _rows(worksheet: Any, corrections: Corrections) -> Iterator[Row]:
    # The size that a sheet declares may be wrong, and one far cell would pad every row to it.
    worksheet.reset_dimensions()
    for number, cells in enumerate(worksheet.iter_rows(), 1):
        if number > MOST_ROWS:
            raise ValueError(f"it has over {MOST_ROWS:,} rows")
        row = list(map(_text, cells))
        for column, text in corrections.get(number, {}).items():
            row[column - 1] = text
        yield row


def _text(cell: Any) -> str:
    if (value := cell.value) is None:
        return ""
    if isinstance(value, (str, CellRichText)):
        return _string(value)
    try:
        return value_text(value, cell.number_format) if cell.has_style else value_text(value)
    except IndexError:  # Some programs name a style and do not write it.
        return value_text(value)


def _string(text: str | CellRichText) -> str:
    if not isinstance(text, str):
        text = "".join(
            run.text.translate(_ALIGNMENTS.get(run.font.vertAlign or "", {}))
            if isinstance(run, TextBlock)
            else run
            for run in text
        )
    return _ESCAPED_CONTROL.sub(lambda code: chr(int(code[1], 16)), text) if "_x" in text else text

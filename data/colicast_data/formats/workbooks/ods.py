"""LibreOffice's .ods, which stores beside each value the text that the cell shows.

The libraries that read its values leave out its merged cells, hidden rows and units.
"""

import re
from collections.abc import Iterator
from functools import partial
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

from colicast_data.formats.grid import Row
from colicast_data.formats.workbooks.sheet import MOST_ROWS, SUBSCRIPT, SUPERSCRIPT, Area, Sheet
from colicast_data.formats.workbooks.values import value_text
from colicast_data.limits import Limits

_OFFICE, _STYLE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "style", "table", "text")
)
_SPACES = {f"{_TEXT}s": " ", f"{_TEXT}tab": "\t", f"{_TEXT}line-break": "\n"}
_MOST_COLUMNS, _MOST_SPACES = 2**14, 100
_PLAIN_NUMBER = re.compile(r"(?!0\d)[-\u2212(]?[\d\s.,'/]*(E[+-]\d+)?\)?|#+")
_DURATION = re.compile(r"PT(\d+)H(\d+)M(\d+)")

Styles = dict[str | None, dict[str, str]]


def ods_sheets(archive: ZipFile, limits: Limits) -> list[Sheet]:
    styles: Styles = {}
    hidden: list[int] = []
    sheets, rows, merged, number, size = [], {}, [], 1, 0
    for _, element in iterparse(archive.open("content.xml")):
        if element.tag == f"{_STYLE}style":
            properties = {name: value for part in element for name, value in part.items()}
            styles[element.get(f"{_STYLE}name")] = properties
        elif element.tag == f"{_TABLE}table-row":
            row, spans = _row(element, styles)
            end = min(number + _count(element, "rows-repeated"), MOST_ROWS + 1)
            merged += [Area(left, number, right, number + tall - 1) for left, right, tall in spans]
            if row:
                # Repeats are a kind of packing.
                size += (end - number) * (len(row) + sum(map(len, row)))
                limits.check(size=size)
                rows.update(dict.fromkeys(range(number, end), row))
                if element.get(f"{_TABLE}visibility", "visible") != "visible":
                    hidden += range(number, end)
            number = end
            element.clear()
        elif element.tag == f"{_TABLE}table":
            style = styles.get(element.get(f"{_TABLE}style-name"), {})
            if style.get(f"{_TABLE}display") != "false":
                name = element.get(f"{_TABLE}name", "")
                sheets.append(Sheet(name, partial(_from_the_top, rows), merged, hidden))
            rows, merged, hidden, number = {}, [], [], 1
    return sheets


def _from_the_top(rows: dict[int, Row]) -> Iterator[Row]:
    return (list(rows.get(number, ())) for number in range(1, max(rows, default=0) + 1))


def _count(element: Element, what: str) -> int:
    return max(int(element.get(f"{_TABLE}number-{what}", 1)), 1)


def _row(element: Element, styles: Styles) -> tuple[Row, list[tuple[int, int, int]]]:
    """Return a row's texts, and the left, right and height of each merged cell that it starts."""
    row: Row = []
    spans, start = [], 0
    for cell in element:
        end = min(start + _count(cell, "columns-repeated"), _MOST_COLUMNS)
        wide, tall = _count(cell, "columns-spanned"), _count(cell, "rows-spanned")
        if wide * tall > 1:
            spans.append((start + 1, start + wide, tall))
        if text := _text(cell, styles):
            row += [""] * (start - len(row)) + [text] * (end - start)
        start = end
    return row, spans


def _text(cell: Element, styles: Styles) -> str:
    paragraphs = cell.findall(f"{_TEXT}p")
    shown = "\n".join(_shown(paragraph, styles) for paragraph in paragraphs)
    match cell.get(f"{_OFFICE}value-type"):
        case "float" if not _PLAIN_NUMBER.fullmatch(shown.strip()):
            return shown.strip()
        case "float":
            return value_text(float(cell.attrib[f"{_OFFICE}value"]))
        case "percentage":
            return value_text(float(cell.attrib[f"{_OFFICE}value"]), "0%")
        case "boolean":
            return cell.attrib[f"{_OFFICE}boolean-value"]
        case "date":
            day, _, clock = cell.attrib[f"{_OFFICE}date-value"].partition("T")
            clock = clock or "00:00:00"
            return day if clock == "00:00:00" and ":" not in shown else f"{day} {clock}"
        case "time" if time := _DURATION.match(cell.attrib[f"{_OFFICE}time-value"]):
            return ":".join(time.groups())
        case None if not paragraphs:
            return cell.get(f"{_TABLE}formula", "").removeprefix("of:")
    return shown


def _shown(element: Element, styles: Styles) -> str:
    if element.tag in _SPACES:
        return _SPACES[element.tag] * min(int(element.get(f"{_TEXT}c", 1)), _MOST_SPACES)
    text = (element.text or "") + "".join(_shown(e, styles) + (e.tail or "") for e in element)
    position = styles.get(element.get(f"{_TEXT}style-name"), {}).get(f"{_STYLE}text-position", "0")
    if position.startswith("0"):
        return text
    return text.translate(SUBSCRIPT if position.startswith(("sub", "-")) else SUPERSCRIPT)

"""Tell a file's format from its first bytes. Every request comes here, so imports are light."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from typing import Literal

from colicast_data.problems import BadInputError

Format = Literal["json", "delimited", "workbook", "parquet"]

START_BYTES = 2048
"""How much of a file decides its format."""

_JSON = re.compile(
    rb"""(?:\xef\xbb\xbf)?
    (?:(?:```|\#|//).*\n)?  # a comment or a snippet's fence, which is then named as the fault
    \s*
    (?: \{ (?! [^"':{}]+ \} \s*\S )  # but not the heading {Case}
      | \[ (?! [^\]\[{",]+ \] \s*\S )  # nor [Case] or [2026]
        \s* (?: [\]\[{"'\d-] | (?:null|true|false|None|NaN|Infinity)\b | $ )
    )""",
    re.VERBOSE,
)
ZIP, _COMPOUND_FILE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_NOT_TABLES: dict[bytes | tuple[bytes, ...], str] = {
    b"\x1f\x8b": "compressed with gzip. Unpack it first",
    (b"<?xml", b"<html", b"<!DOCTYPE", b"<table"): (
        "a web page or XML, whatever its name. Open it in a spreadsheet, and save it as .xlsx"
    ),
    b"%PDF": "a PDF, not a table. Export it as .xlsx or CSV",
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF8"): "a picture, not a table. Send .xlsx or CSV",
}


def format_of(start: bytes) -> Format:
    """`start` is the whole file, or at least its first START_BYTES."""
    if _JSON.match(start, 0, START_BYTES):
        return "json"
    if start.startswith((ZIP, _COMPOUND_FILE)):
        return "workbook"
    if start.startswith(b"PAR1"):
        return "parquet"
    for signature, what in _NOT_TABLES.items():
        if start.startswith(signature):
            raise BadInputError(f"This file is {what}.")
    if start.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        start = start[2:]
    # JSON's punctuation is ASCII, to which UTF-16 only adds zeros.
    return "json" if _JSON.match(start[:START_BYTES].replace(b"\0", b"")) else "delimited"

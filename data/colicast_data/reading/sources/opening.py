"""Any input as a table."""

import io
import re
from typing import Any, BinaryIO, NamedTuple

from colicast_data.codebook.codebook import Codebook
from colicast_data.formats.json_documents import (
    Document,
    JsonLinesError,
    check_size,
    document_of,
    parse,
)
from colicast_data.formats.sniffing import format_of
from colicast_data.limits import Limits
from colicast_data.reading.meaning.headings import Headings
from colicast_data.reading.options import ReadingOptions
from colicast_data.reading.sources.requests import request_table
from colicast_data.reading.table import Table

_ONE_WORD = re.compile(rb"[^\x00-\x20,;]{0,100}")
"""A word or an empty body is no table, and gets the better message as JSON."""


class File(NamedTuple):
    content: BinaryIO
    name: str = ""


class Frame(NamedTuple):
    frame: Any


Source = Document | File | Frame


def request_in(body: bytes, options: ReadingOptions, limits: Limits) -> Document | None:
    """Return the JSON request that a body holds, or None if it is to be read as a table."""
    # Only UTF-8 is a request. UTF-16, which a spreadsheet or a shell wrote, has zeros.
    is_json = format_of(body) == "json" and b"\0" not in body[:4]
    if options.are_for_a_table or not (is_json or _ONE_WORD.fullmatch(body)):
        return None
    check_size(body, limits)
    try:
        document = document_of(parse(body))
    except JsonLinesError:
        return None
    limits.check(horses=len(document.records))
    return document


def source_in(body: bytes, options: ReadingOptions, limits: Limits) -> Source:
    return request_in(body, options, limits) or File(io.BytesIO(body))


def table_of(source: Source, codebook: Codebook, options: ReadingOptions, limits: Limits) -> Table:
    if isinstance(source, Document):
        return request_table(source, codebook)
    # These load Arrow, which a request does not need.
    from colicast_data.reading.sources.files import file_table
    from colicast_data.reading.sources.frames import frame_table

    headings = Headings(codebook, options)
    if isinstance(source, Frame):
        return frame_table(source.frame, headings)
    return file_table(source.content, headings, options.sheet, limits)

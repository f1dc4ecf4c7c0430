"""Bytes to text, in the encodings that spreadsheets write."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO, TextIO

import chardet

from colicast_data.problems import BadInputError

_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
_TELLING_BYTES = 8 * 2**20


@contextmanager
def opened_as_text(file: BinaryIO) -> Iterator[TextIO]:
    """Read from the top, with line ends as they are, and leave `file` open."""
    file.seek(0)
    encoding = chardet.detect(
        file.read(_TELLING_BYTES), max_bytes=_TELLING_BYTES, include_encodings=_ENCODINGS
    )["encoding"]
    if encoding is None:
        raise BadInputError(
            "This is not a table that Colicast reads. Send CSV or other delimited text (UTF-8, "
            "UTF-16 or Windows-1252), a workbook, Parquet, JSON or JSON Lines."
        )
    file.seek(0)
    # What starts as ASCII may go on as UTF-8.
    text = io.TextIOWrapper(file, "utf-8" if encoding == "ascii" else encoding, newline="")
    try:
        yield text
    except UnicodeError:
        raise BadInputError(
            f"The file starts as {encoding.upper()} text, and then is cut short or changes its "
            "encoding. Save it again as UTF-8."
        ) from None
    finally:
        # A reader that was stopped half-way is cleared up only after its file is closed.
        if not file.closed:
            text.detach()

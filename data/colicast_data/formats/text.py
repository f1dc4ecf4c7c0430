"""Bytes to text, in the encodings that spreadsheets write."""

import io
import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO, TextIO

from charset_normalizer import from_bytes

from colicast_data.problems import BadInputError

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_NOT_TEXT = (
    "This is not a table that Colicast reads. Send CSV or other delimited text (UTF-8, UTF-16 or "
    "Windows-1252), an .xlsx workbook, Parquet, JSON or JSON Lines."
)


@contextmanager
def opened_as_text(file: BinaryIO) -> Iterator[TextIO]:
    """Read from the top, with line ends as they are, and leave `file` open."""
    fitting = from_bytes(_telling_part(file), cp_isolation=_ENCODINGS, threshold=math.inf)
    # The library ranks by how much like prose the text looks, and so takes UTF-8's ≥ for cp1252.
    guess = min(fitting, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if guess is None or str(guess).count("\0") > 3 + str(guess).count("\n"):
        raise BadInputError(_NOT_TEXT)
    file.seek(0)
    text = io.TextIOWrapper(file, guess.encoding.replace("utf_8", "utf_8_sig"), newline="")
    try:
        yield text
    except UnicodeError:
        raise BadInputError("The file mixes text encodings. Save it again as UTF-8.") from None
    finally:
        text.detach()


def _telling_part(file: BinaryIO) -> bytes:
    """Return the first lines that are not plain ASCII, which alone tell the encodings apart."""
    file.seek(0)
    while part := file.read(2**16) + file.readline(2**16):
        if not part.isascii() or b"\0" in part:
            # A line of UTF-16 can end in the middle of a character.
            return part[:-1] if len(part) % 2 and part.endswith(b"\n") else part
    return b""

"""Where a file's table starts, and which of its columns is what."""

from dataclasses import dataclass

from colicast_data.files.headings import Meaning
from colicast_data.formats.grid import Row

ROWS_ABOVE_A_TABLE = 50


@dataclass(frozen=True)
class Layout:
    headings: Row
    """One for each column of the table. A file with no header gets the layout's names."""
    meanings: dict[int, Meaning]
    start: int
    """The index, in the grid's head, of the first row of horses."""
    named: bool = True
    zero_is_missing: bool = False

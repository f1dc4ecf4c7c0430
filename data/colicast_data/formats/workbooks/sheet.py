"""What the sheets of every kind of workbook share: merged cells, hidden rows and raised text."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import NamedTuple

from colicast_data.formats.grid import MOST_COLUMNS, Block, Grid, Row, grid_of
from colicast_data.problems import BadInputError, TooLargeError, printable

MOST_ROWS = 2**20
# Joined to the text before it, a footnote's 1 would make 11 of 1.
SUPERSCRIPT = str.maketrans(
    "0123456789+-abcdefghijklmnoprstuvwxyz", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ"
)
SUBSCRIPT = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


class Area(NamedTuple):
    """A rectangle of cells, counted from 1, with its edges included."""

    left: int
    top: int
    right: int
    bottom: int


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: Callable[[], Iterable[Row]]
    """Starts from row 1, and gives new lists each time."""
    merged: list[Area]
    hidden: list[int]

    def grid(self) -> Grid:
        grid = grid_of(self._unmerged_rows, name=self.name, pads=True)

        def blocks(width: int) -> Iterator[Block]:
            return (replace(block, hidden_numbers=self.hidden) for block in grid.blocks(width))

        return replace(grid, blocks=blocks, ending=".xlsx")

    def _unmerged_rows(self) -> Iterator[Row]:
        """Give a merged cell's text to each of its rows, in its first column.

        A row with no text of its own stays empty: it only makes the row above it taller.
        """
        starting = defaultdict(list)
        for area in self.merged:
            starting[area.top].append(area)
        spanning: dict[int, tuple[Area, str]] = {}
        with reading():
            for number, row in enumerate(self.rows(), 1):
                for area in starting.get(number, ()):
                    if area.left <= min(len(row), MOST_COLUMNS):
                        spanning[area.left] = area, row[area.left - 1]
                if spanning and any(row):
                    spanning = {at: s for at, s in spanning.items() if s[0].bottom >= number}
                    _fill(row, number, spanning.values())
                yield row


def _fill(row: Row, number: int, spanning: Iterable[tuple[Area, str]]) -> None:
    for area, _ in spanning:
        # A spreadsheet may keep what the cells held before they were merged.
        covered = slice(area.left - (number > area.top), area.right)
        row[covered] = [""] * len(row[covered])
    if any(row):
        for area, text in spanning:
            row += [""] * (area.left - len(row))
            row[area.left - 1] = text


@contextmanager
def reading() -> Iterator[None]:
    try:
        yield
    except (BadInputError, TooLargeError, MemoryError):
        raise
    except Exception as error:  # The libraries pass on whatever their zip and XML readers raise.
        cause = printable(str(error)[:100])
        raise BadInputError(
            f"This file is not an .xlsx workbook, nor .xls or .ods, or it is damaged or has a "
            f"password ({cause}). Save it again as .xlsx or CSV."
        ) from None

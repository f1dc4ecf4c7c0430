"""Tell a program's `None`, which means missing, from a person's, which is the level none."""

from typing import NamedTuple

from colicast_data.cells import label_code
from colicast_data.files.headings import FIELD_NAMED
from colicast_data.files.layout import Layout
from colicast_data.findings import LEVELS_OF, Graded
from colicast_data.formats.grid import Row


class Nones(NamedTuple):
    """The columns that hold a `None`, by whether they can hold a level, and what it means."""

    measured: list[int]
    graded: dict[int, Graded]
    are_missing: bool


def find_nones(layout: Layout, columns: list[Row]) -> Nones:
    measured, graded = [], {}
    for i, meaning in layout.meanings.items():
        if (field := FIELD_NAMED.get(meaning.target)) and "None" in map(str.strip, columns[i]):
            if isinstance(field := LEVELS_OF.get(field, field), Graded):
                graded[i] = field
            else:
                measured.append(i)
    # A program also writes it for findings with no such level.
    is_stray = bool(measured) or any("none" not in field.labels for field in graded.values())
    return Nones(measured, graded, is_stray and (not graded or _is_an_export(layout, columns)))


def _is_an_export(layout: Layout, columns: list[Row]) -> bool:
    """A program writes labels in lower case, and also `none` or its headings."""
    labels, headings = set(), "".join(layout.headings[i] for i in layout.meanings)
    for i, meaning in layout.meanings.items():
        if isinstance(field := FIELD_NAMED.get(meaning.target), Graded):
            labels |= {cell.strip() for cell in set(columns[i]) if label_code(field, cell)}
    is_lower = labels <= {"None"} or any(label.islower() for label in labels)
    return is_lower and ("none" in labels or headings.islower())

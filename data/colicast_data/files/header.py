"""A named table's header: which row it is, and what the rows above and below it add."""

from collections.abc import Callable

from colicast_data import cells
from colicast_data.files.headings import FIELD_NAMED, Meaning, meaning_as, meaning_of
from colicast_data.files.layout import ROWS_ABOVE_A_TABLE, Layout
from colicast_data.files.public_layouts import counts_rows
from colicast_data.findings import Field
from colicast_data.formats.grid import Row, check_width, fitted, used_width

Reader = Callable[[str], Meaning | None]

_HORSE_NAMES = ("horse", "horsename", "name", "patient")


def header_row(head: list[Row], filled: list[int], meaning: Reader) -> int | None:
    """Choose the row that names the most findings, unless one above it already has a horse."""
    fields = {at: _fields(head[at], meaning) for at in filled[:ROWS_ABOVE_A_TABLE]}
    fullest = max(fields, key=lambda at: len(set(fields[at].values())))
    if not fields[fullest]:
        return None
    for at, named in fields.items():
        below = (head[later] for later in fields if at < later < fullest)
        if named and any(_is_a_horse(row, named) for row in below):
            return at
    return fullest


def named_layout(head: list[Row], header: int, meaning: Reader) -> Layout:
    headings, start = head[header], header + 1
    check_width(len(headings))
    if header and (joined := _joined(head[header - 1], headings, meaning)):
        headings = joined
    elif start < len(head) and (joined := _joined(headings, head[start], meaning)):
        headings, start = joined, start + 1

    below = [row for row in head[start:] if used_width(row)]
    # R's write.table gives its row names no heading.
    is_one_short = all(len(row) == len(headings) + 1 and row[-1] for row in below)
    if is_one_short and len(below) > 1 and counts_rows([row[0] for row in below]):
        headings = ["", *headings]
    meanings = {i: found for i, heading in enumerate(headings) if (found := meaning(heading))}
    if Meaning("id") not in meanings.values():
        names = [i for i, heading in enumerate(headings) if cells.key(heading) in _HORSE_NAMES]
        meanings = dict.fromkeys(names[:1], Meaning("id")) | meanings
    if start < len(head) and (units := _units(fitted(head[start], len(headings)), meanings)):
        meanings, start = meanings | units, start + 1
    return Layout(headings, meanings, start)


def other_heading(layout: Layout, row: Row) -> int | None:
    """If a row is a header, but not this table's again, return the first column that differs."""
    fields = _fields(row, meaning_of)
    if fields.keys().isdisjoint(layout.meanings):
        return None
    return next((i for i in fields if meaning_of(row[i]) != meaning_of(layout.headings[i])), None)


def _fields(row: Row, meaning: Reader) -> dict[int, Field]:
    found = enumerate(map(meaning, row[: used_width(row)]))
    return {i: FIELD_NAMED[m.target] for i, m in found if m and m.target in FIELD_NAMED}


def _is_a_horse(row: Row, fields: dict[int, Field]) -> bool:
    values = (cells.read_or_flag(f, row[i], codes=True) for i, f in fields.items() if i < len(row))
    return any(value < cells.UNREADABLE for value in values)


def _joined(upper: Row, lower: Row, meaning: Reader) -> Row | None:
    """Join a header of two rows, where a group such as Vitals spans the headings below it."""
    if not _fields(lower, meaning) or any(
        cells.bare_number(cell) is not None for cell in upper + lower
    ):
        return None
    width = max(len(upper), len(lower))
    check_width(width)
    headings, group, adds_a_meaning = [], "", False
    for above, own in zip(fitted(upper, width), fitted(lower, width), strict=True):
        group = above.strip() or group
        if not own.strip():
            heading = above
        else:
            heading = both if group and meaning(both := f"{group} {own}") else own
        adds_a_meaning |= meaning(heading) != meaning(own)
        headings.append(heading)
    is_split = not _is_a_horse(lower, _fields(upper, meaning))
    return headings if adds_a_meaning and is_split else None


def _units(row: Row, meanings: dict[int, Meaning]) -> dict[int, Meaning]:
    """Read a row that has nothing but units under the findings."""
    stated = {
        i: meaning_as(f"_({row[i].strip(' ()[]')})", found.target)
        for i, found in meanings.items()
        if found.target in FIELD_NAMED and not cells.is_missing(row[i])
    }
    return stated if all(found.unit for found in stated.values()) else {}

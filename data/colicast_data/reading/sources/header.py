"""Find the table among a grid's first rows: its header, or else one of the public layouts."""

from dataclasses import replace

from colicast_data.codebook.codebook import POSITIONAL
from colicast_data.codebook.spelling import bare_number, is_missing
from colicast_data.colic.layouts import ROWS_ABOVE_A_TABLE, UCI, Layout, public_layout
from colicast_data.formats.grid import Row, check_width, fitted, used_width
from colicast_data.problems import BadInputError, NoTableError, about_the_whole, shown
from colicast_data.reading.cells import UNREADABLE, Habits
from colicast_data.reading.meaning.doubts import about_unread
from colicast_data.reading.meaning.habits import cell_reader
from colicast_data.reading.meaning.headings import Headings
from colicast_data.reading.meaning.resemblance import resembled
from colicast_data.reading.options import Columns


def find_layout(head: list[Row], headings: Headings) -> Layout:
    filled = [at for at, row in enumerate(head) if used_width(row)]
    if not filled:
        raise NoTableError("The file is empty.")
    top = filled[:ROWS_ABOVE_A_TABLE]
    header = _header_row(head, top, headings)
    if layout := public_layout(head, filled, has_header=header is not None):
        return layout
    if header is None:
        raise _no_table([head[at] for at in top], headings)
    return _with_units(_named_layout(head, header, headings), head, headings)


def _header_row(head: list[Row], filled: list[int], headings: Headings) -> int | None:
    """Choose the row that names the most findings, unless one above it already has a horse."""
    fields = {at: headings.fields_in(head[at]) for at in filled}
    fullest = max(fields, key=lambda at: len(set(fields[at].values())))
    if not fields[fullest]:
        return None
    for at, named in fields.items():
        below = (head[later] for later in fields if at < later < fullest)
        if named and any(_is_a_horse(row, named, headings) for row in below):
            return at
    return fullest


def _named_layout(head: list[Row], header: int, headings: Headings) -> Layout:
    names, start = head[header], header + 1
    check_width(len(names))
    if header and (joined := _joined(head[header - 1], names, headings)):
        names = joined
    elif start < len(head) and (joined := _joined(names, head[start], headings)):
        names, start = joined, start + 1
    return Layout(["", *names] if _has_row_names(names, head[start:]) else names, start)


def _has_row_names(header: Row, below: list[Row]) -> bool:
    """R's write.table gives its row names no heading, so each of its rows is one cell longer."""
    rows = [row for row in below if used_width(row)]
    are_longer = all(len(row) == len(header) + 1 for row in rows)
    if len(rows) < 2 or not are_longer or len({row[0] for row in rows}) < len(rows):
        return False
    filled_to_the_end = sum(bool(row[-1]) for row in rows)
    if 0 < filled_to_the_end <= len(rows) / 2:
        raise BadInputError(
            "Every row has one cell more than the header, so either the first column or the "
            "last has no heading. Give it one."
        )
    return filled_to_the_end > 0


def _joined(upper: Row, lower: Row, headings: Headings) -> Row | None:
    """Join a header of two rows, where a group such as Vitals spans the headings below it."""
    if not headings.fields_in(lower) or any(bare_number(c) is not None for c in upper + lower):
        return None
    width = max(len(upper), len(lower))
    check_width(width)
    names, group, adds_a_meaning = [], "", False
    for above, own in zip(fitted(upper, width), fitted(lower, width), strict=True):
        group = above.strip() or group
        own = "" if own == above else own  # It was merged down both rows.
        both = f"{group} {own}"
        if not own.strip():
            name = above
        elif group and (headings.meaning(both) or headings.is_foreign(group, own)):
            name = both
        else:
            name = own
        adds_a_meaning |= headings.meaning(name) != headings.meaning(own)
        names.append(name)
    is_split = not _is_a_horse(lower, headings.fields_in(upper), headings)
    return names if adds_a_meaning and is_split else None


def _is_a_horse(row: Row, fields: dict[int, str], headings: Headings) -> bool:
    return any(
        cell_reader(name, headings.codebook, Habits(codes=True))[row[i]] < UNREADABLE
        for i, name in fields.items()
        if i < len(row) and not headings.meaning(row[i])
    )


def _with_units(layout: Layout, head: list[Row], headings: Headings) -> Layout:
    """Read a row below the header that has nothing but units under the findings."""
    if layout.start == len(head):
        return layout
    row = fitted(head[layout.start], len(layout.headings))
    fields = headings.fields_in(layout.headings)
    units = {i: row[i].strip(" ()[]") for i in fields if not is_missing(row[i])}
    if units and all(headings.with_unit(fields[i], unit) for i, unit in units.items()):
        return replace(layout, start=layout.start + 1, units=units)
    return layout


def _no_table(rows: list[Row], headings: Headings) -> NoTableError:
    row = max(rows, key=used_width)
    width = used_width(row)
    if any(bare_number(cell) is not None for cell in row[:width]) and row is rows[0]:
        return NoTableError(
            f"The file has no header and {width} columns. Without a header it must be in the "
            f"textbook's layout ({POSITIONAL} numbers, then perhaps the outcome) or UCI's "
            f"({len(UCI)} numbers, the third a hospital number). Add a header of findings."
        )
    check_width(width)
    below = [fitted(later, width) for later in rows[rows.index(row) + 1 :]]
    doubts = []
    for i, heading in enumerate(row[:width]):
        if name := resembled(heading, [cells[i] for cells in below], headings.codebook):
            doubts.append(about_unread(heading, name, headings.codebook))
    refusal = NoTableError([about_the_whole(no_findings(row[:width]), "no_findings")], doubts)
    unread = [heading.strip() for heading in row[:width] if heading.strip()]
    refusal.columns = Columns(read={}, not_read=unread, words=[], remembered=[])
    return refusal


def no_findings(headings: Row) -> str:
    first = ", ".join(map(shown, headings[:5]))
    return (
        f"No column is named as a finding. The table starts with {first}. Use headings such as "
        'pulse and pain, or assign yours with the option column, as in "Heart beats=pulse".'
    )

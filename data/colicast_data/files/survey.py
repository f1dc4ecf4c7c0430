"""Find the table among a grid's first rows: its header, or else one of the public layouts."""

from dataclasses import replace

from colicast_data.cells import bare_number, key
from colicast_data.files.header import header_row, named_layout
from colicast_data.files.headings import TARGETS, Meaning, meaning_as, meaning_of
from colicast_data.files.layout import ROWS_ABOVE_A_TABLE, Layout
from colicast_data.files.public_layouts import UCI, public_layout
from colicast_data.findings import POSITIONAL
from colicast_data.formats.grid import Row, used_width
from colicast_data.problems import BadInputError, shown, suggestion
from colicast_data.reading_options import ReadingOptions


class NoTableError(BadInputError):
    """Nothing in the grid looks like a table of horses."""


def find_layout(head: list[Row], options: ReadingOptions) -> Layout:
    assigned = _assignments(options)
    ignored = {key(name) for name in options.ignore}

    def meaning(heading: str) -> Meaning | None:
        if key(heading) in ignored:
            return None
        target = assigned.get(key(heading))
        return meaning_as(heading, target) if target else meaning_of(heading)

    filled = [at for at, row in enumerate(head) if used_width(row)]
    if not filled:
        raise NoTableError("The file is empty.")
    header = header_row(head, filled, meaning)

    if layout := public_layout(head, filled, header is not None):
        kept = {i: m for i, m in layout.meanings.items() if key(layout.headings[i]) not in ignored}
        return replace(layout, meanings=kept)
    if header is None:
        raise NoTableError(_why_no_table([head[at] for at in filled]))
    return named_layout(head, header, meaning)


def _assignments(options: ReadingOptions) -> dict[str, str]:
    assigned = {}
    for assignment in options.column:
        heading, _, target = assignment.rpartition("=")
        if not key(heading) or (target := target.strip().lower()) not in TARGETS:
            raise BadInputError(
                f'column {shown(assignment)}: write it as "Heading=name", with the name of a '
                f"finding, such as pulse, or outcome.{suggestion(target, TARGETS)}"
            )
        assigned[key(heading)] = target
    return assigned


def _why_no_table(rows: list[Row]) -> str:
    row = max(rows[:ROWS_ABOVE_A_TABLE], key=used_width)
    width = used_width(row)
    if any(bare_number(cell) is not None for cell in row[:width]) and row is rows[0]:
        return (
            f"The file has no header and {width} columns. Without a header it must be in the "
            f"textbook's layout ({POSITIONAL} numbers, then perhaps the outcome) or UCI's "
            f"({len(UCI)} numbers, the third a hospital number). Add a header of findings."
        )
    seen = ", ".join(shown(cell) for cell in row[: min(width, 5)])
    return (
        f"No column is named as a finding. The file starts with {seen}. Use headings such as "
        'pulse and pain, or assign yours with --column "Heart beats=pulse" (?column=...).'
    )

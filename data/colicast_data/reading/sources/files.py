"""A table file as named columns, streamed a block at a time."""

from collections.abc import Iterator
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from colicast_data.arrays import Mask
from colicast_data.codebook.spelling import bare_number, key
from colicast_data.colic.layouts import Layout
from colicast_data.formats.grid import Block, Grid, bytes_of, fitted, used_width
from colicast_data.formats.opening import grids_of
from colicast_data.limits import Limits
from colicast_data.problems import BadInputError, NoTableError, choice, doubt, shown
from colicast_data.reading.meaning.headings import Headings
from colicast_data.reading.sources.header import find_layout
from colicast_data.reading.sources.json_files import json_grid
from colicast_data.reading.table import Fault, Rows, Table

_SUMMARIES = pa.array(
    "total,totals,subtotal,grand total,sum,average,averages,avg,mean,median".split(",")  # noqa: SIM905
)


def file_table(file: BinaryIO, headings: Headings, sheet: str | None, limits: Limits) -> Table:
    grids = grids_of(file, limits, headings.meaning)
    if grids is None:
        grids = [json_grid(file, limits, headings.codebook)]
    grid, layout = _choose_sheet(grids, headings, sheet)
    width = len(layout.headings)

    def blocks(whole: bool) -> Iterator[Rows]:
        filled = _filled_blocks(grid, layout, limits)
        for block in [_joined(list(filled))] if whole else filled:
            columns = dict(enumerate(block.columns))
            yield Rows(columns, block.numbers, _misshapen(block, layout), block.hidden)

    first_rows = [fitted(row, width) for row in grid.head[layout.start :]]
    return Table(
        dict(enumerate(layout.headings)),
        {i: [row[i] for row in first_rows] for i in range(width)},
        blocks,
        layout.units,
        layout.names,
        layout.zero_is_missing,
        grid,
    )


def _choose_sheet(grids: list[Grid], headings: Headings, sheet: str | None) -> tuple[Grid, Layout]:
    if sheet is not None:
        names = ", ".join(shown(grid.name) for grid in grids if grid.name) or "none"
        grids = [grid for grid in grids if key(grid.name) == key(sheet)]
        if not grids:
            raise BadInputError(f"No sheet is named {shown(sheet)}. The sheets: {names}.")
    tables, refusals = [], []
    for grid in grids:
        try:
            tables.append((grid, find_layout(grid.head, headings)))
        except NoTableError as refusal:
            refusals.append(refusal)
    if not grids:
        raise BadInputError("The workbook has no visible sheet.")
    if not tables:
        raise max(refusals, key=lambda refusal: len(refusal.problems))
    with_rows = [(g, lay) for g, lay in tables if any(map(used_width, g.head[lay.start :]))]
    if len(with_rows) > 1:
        sheets = [grid.name for grid, _ in with_rows[:50]]
        cause = f"Several sheets hold cases: {', '.join(map(shown, sheets))}. Choose one."
        raise BadInputError((), [doubt(None, cause, (choice(s, "sheet", s) for s in sheets))])
    return (with_rows or tables)[0]


def _filled_blocks(grid: Grid, layout: Layout, limits: Limits) -> Iterator[Block]:
    first, count, size = grid.first_number + layout.start, 0, 0
    for block in grid.blocks(len(layout.headings)):
        block = block.where(
            (block.numbers >= first) & _has_text(block) & ~_is_the_header(block, layout)
        )
        count += len(block.numbers)
        size += sum(len(bytes_of(column)) for column in block.columns)
        limits.check(horses=count, size=size)
        if len(block.numbers):
            yield block
    if not count:
        is_run_together = any(bare_number(heading) is not None for heading in layout.headings)
        curl = " With curl, send a file with --data-binary: -d removes its line ends."
        raise BadInputError("The table has a header but no horses." + curl * is_run_together)


def _joined(blocks: list[Block]) -> Block:
    return Block(
        [pa.concat_arrays(parts) for parts in zip(*(b.columns for b in blocks), strict=True)],
        np.concatenate([block.numbers for block in blocks]),
        {number: cells for block in blocks for number, cells in block.ragged.items()},
        [number for block in blocks for number in block.numbers[block.hidden].tolist()],
    )


def _has_text(block: Block) -> Mask:
    """Mark the rows that are more than separators and spaces, or the fence of a pasted snippet."""
    has_text = np.zeros(len(block.numbers), dtype=bool)
    for column in block.columns:
        has_text |= pc.match_substring_regex(column, r"^\s*(```\w*\s*)?$").to_numpy(False) == 0
        if has_text.all():
            break
    return has_text


def _is_the_header(block: Block, layout: Layout) -> Mask:
    """Mark where the header stands again, as it does where exports were pasted together."""
    is_same = np.ones(len(block.numbers), dtype=bool)
    for column, heading in zip(block.columns, layout.headings, strict=True):
        is_same &= pc.equal(column, heading).to_numpy(False)
        if not is_same.any():
            break
    return is_same


def _misshapen(block: Block, layout: Layout) -> dict[int, list[Fault]]:
    needed, causes = used_width(layout.headings), {}
    if block.ragged:
        for row, number in enumerate(block.numbers.tolist()):
            if not needed <= (count := block.ragged.get(number, needed)) <= len(layout.headings):
                causes[row] = f"it has {count} cells, and the table has {needed} columns."
    is_summary = pc.is_in(pc.utf8_trim(pc.ascii_lower(_first_filled(block)), " :"), _SUMMARIES)
    for row in pc.indices_nonzero(is_summary).to_pylist():
        causes[row] = "it sums up other rows, and is not a horse. Remove it."
    return {row: [Fault((), cause)] for row, cause in causes.items()}


def _first_filled(block: Block) -> pa.StringArray:
    first = block.columns[0]
    for column in block.columns[1:]:
        if not pc.any(is_empty := pc.equal(first, "")).as_py():
            break
        first = pc.if_else(is_empty, column, first)
    return first

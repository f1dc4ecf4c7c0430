"""Which rows are one horse, and which are one row given twice.

Rows are compared by their marks: hashes of their cells, with 0 where there is nothing to compare.
"""

import re
from collections.abc import Iterable

import numpy as np

from colicast_data.arrays import Floats, Integers, Mask
from colicast_data.codebook.codebook import Codebook
from colicast_data.codebook.spelling import is_missing, key, tidy
from colicast_data.formats.columns import Cell, Column, distinct, text_of
from colicast_data.reading.cases.cases import Hashes, fingerprints, mixed

_FINDINGS_THAT_IDENTIFY = 10
_WHOLE_NUMBER = re.compile(r"(\d+)(?:[.,]0+)?")


def marks_of(column: Column, kind: str = "") -> Hashes:
    """Return a number for each row that is equal for equal cells, and 0 for an empty one."""
    cells, index = distinct(column)
    return np.array([_mark(cell, kind) for cell in cells], dtype=np.int64).view(np.uint64)[index]


def row_marks(columns: Iterable[tuple[str, Column]], rows: int) -> Hashes:
    """Return a number for each row, equal for rows with the same cells under each heading."""
    marks = np.zeros(rows, dtype=np.uint64)
    for heading, column in columns:
        # A column with no heading is a row number, which differs from one export to the next.
        if key(heading):
            marks += mixed(marks_of(column, key(heading)))
    return marks


def repeats(marks: Hashes) -> Mask:
    """Mark the rows whose mark, other than 0, an earlier row has."""
    is_repeat = marks != 0
    is_repeat[np.unique(marks, return_index=True)[1]] = False
    return np.asarray(is_repeat)


def numbered(marks: Hashes) -> Hashes:
    """Tell equal marks apart by their order, so that the second of one file matches another's."""
    order = np.argsort(marks, kind="stable")
    earlier = np.empty(len(marks), dtype=np.uint64)
    earlier[order] = np.arange(len(marks)) - np.searchsorted(marks[order], marks[order])
    return mixed(marks) + earlier


def full_records(values: Floats, codebook: Codebook) -> Hashes:
    """Mark the records so full that two equal ones are one horse."""
    is_full = (~np.isnan(values)).sum(axis=1) >= _FINDINGS_THAT_IDENTIFY
    return np.asarray(fingerprints(values, codebook) * is_full)


def horses_of(marks: list[Hashes]) -> Integers:
    """Number the horses. Rows are one horse if a chain of equal marks other than 0 joins them."""
    parent = list(range(len(marks[0])))  # A disjoint-set forest, with path halving.

    def root(row: int) -> int:
        while parent[row] != row:
            parent[row] = parent[parent[row]]
            row = parent[row]
        return row

    for mark in marks:
        _, first, same = np.unique(mark, return_index=True, return_inverse=True)
        later = np.flatnonzero(repeats(mark))
        for row, earlier in zip(later.tolist(), first[same[later]].tolist(), strict=True):
            parent[root(row)] = root(earlier)
    return np.unique([root(row) for row in range(len(parent))], return_inverse=True)[1]


def _mark(cell: Cell, kind: str) -> int:
    """`530101`, `0530101` and `530101.0` are the same, as once a spreadsheet has saved them."""
    text = tidy(text_of(cell))
    whole = _WHOLE_NUMBER.fullmatch(text)
    # A spreadsheet shortens long numbers to the like of 2.025E+11, which many cases then share.
    is_lost = kind == "case" and re.fullmatch(r"\d[.,]\d+e\+\d+", text)
    return (
        0 if is_missing(text) or is_lost else hash((kind, whole[1].lstrip("0") if whole else text))
    )

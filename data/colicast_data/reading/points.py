"""A file of points, for the decision boundary example: two features and a class in each row."""

from typing import BinaryIO

import numpy as np

from colicast_data.arrays import Floats
from colicast_data.codebook.spelling import bare_number
from colicast_data.colic.findings import COLIC
from colicast_data.formats.grid import used_width
from colicast_data.formats.opening import grids_of
from colicast_data.limits import UNLIMITED
from colicast_data.problems import BadInputError, shown
from colicast_data.reading.sources.json_files import json_grid

_LARGEST = 1e100


def read_points(file: BinaryIO) -> Floats:
    """Rows of text above the first point are a header or a title."""
    grid = (grids_of(file, UNLIMITED, lambda _: None) or [json_grid(file, UNLIMITED, COLIC)])[0]
    points: list[list[float | None]] = []
    for block in grid.blocks(max([3, *map(len, grid.head)])):
        rows = zip(*(column.to_pylist() for column in block.columns), strict=True)
        for number, row in zip(block.numbers, rows, strict=True):
            cells = row[: used_width(list(row))]
            values = [bare_number(cell) for cell in cells]
            if len(values) == 3 and all(v is not None and abs(v) < _LARGEST for v in values):
                points.append(values)
            elif cells and (points or not _is_text(values)):
                line = shown(" ".join(cells))
                raise BadInputError(f"row {number}: {line} is not two numbers and a class.")
    if (classes := len({point[2] for point in points})) != 2:
        raise BadInputError(f"The third column must hold two classes, and it holds {classes}.")
    return np.array(points)


def _is_text(values: list[float | None]) -> bool:
    return values[0] is None and 2 * values.count(None) >= len(values)

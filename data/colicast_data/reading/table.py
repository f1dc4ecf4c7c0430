"""Named columns: what every input becomes before it is read."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from colicast_data.arrays import Integers, Mask
from colicast_data.formats.columns import Column
from colicast_data.problems import Problem, problem_in

if TYPE_CHECKING:
    from colicast_data.formats.grid import Grid

Key = Any
"""A column's position in a file or a frame, or its name in a request."""

FEATURES = "features"
"""The key of the 21-value form, whose column is a matrix."""


class Fault(NamedTuple):
    """What is wrong with one row. Each door adds where the row stands."""

    steps: tuple[Key, ...]
    """The column, if one is at fault, and then any position within it."""
    cause: str
    kind: str = "value_error"


@dataclass(frozen=True, slots=True)
class Rows:
    """Some rows of a table, a column at a time."""

    columns: dict[Key, Column]
    numbers: Sequence[int] | Integers
    """Each row's number, as its user counts."""
    misshapen: dict[int, list[Fault]] = field(default_factory=dict)
    """By position, why a whole row cannot be read."""
    hidden: Mask | None = None

    def __len__(self) -> int:
        return len(self.numbers)


@dataclass(frozen=True)
class Table:
    headings: dict[Key, str]
    sample: dict[Key, list[str]]
    """The first cells of each column. They decide how it is read, so that the rest can stream."""
    blocks: Callable[[bool], Iterator[Rows]]
    """Streams the rows or, given True, yields them all at once."""
    units: dict[Key, str] = field(default_factory=dict)
    """From a row of units below the header."""
    layout: dict[Key, str] | None = None
    """What each column holds, in a public layout that goes by position."""
    zero_is_missing: bool = False
    grid: "Grid | None" = None

    def problem(self, number: int, fault: Fault) -> Problem:
        return problem_in(
            number, self.headings[fault.steps[0]] if fault.steps else None, fault.cause
        )

"""The kinds of finding that a codebook is made of. All are plain data."""

from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from math import inf

import numpy as np

from colicast_data.arrays import Floats
from colicast_data.codebook.spelling import key, word_key


@dataclass(frozen=True)
class Unit:
    """A unit of measurement. `(value - zero) / per` is the value in the finding's main unit."""

    symbol: str
    spellings: tuple[str, ...] = ()
    per: float = 1
    zero: float = 0

    def to_main(self, value: float) -> float:
        return value if self.per == 1 else round((value - self.zero) / self.per, 6)

    def from_main(self, value: float) -> float:
        return round(value * self.per + self.zero, 6)


@dataclass(frozen=True, eq=False)
class Named:
    name: str
    title: str
    _: KW_ONLY
    group: str = ""
    spellings: tuple[str, ...] = ()
    """Other headings."""
    telling_words: tuple[str, ...] = ()
    """An unknown heading that holds one of these may be this finding."""
    remark: str = ""
    is_own: bool = False
    """Whether a clinic added it."""

    @property
    def headings(self) -> tuple[str, ...]:
        return (self.name, self.title, *self.spellings)


@dataclass(frozen=True, eq=False)
class Measured(Named):
    """A finding that is a number from `low` to `high`, in its main `unit`."""

    unit: Unit
    low: float
    high: float
    _: KW_ONLY
    second_unit: Unit | None = None
    """Assumed for a value that is out of range in the main unit, as 101 is for °F."""
    stated_units: tuple[Unit, ...] = ()
    """Read only where a heading or a cell names them."""
    usual_median: float = inf
    """A column whose median is higher is probably in another unit."""
    near_side: tuple[float, float] = (-inf, inf)
    """The model weighs one direction of abnormality. Outside this range it is the other one."""
    near_side_when_young: float = -inf
    """The lower end of `near_side` in a foal, if that is higher."""

    @property
    def unstated_units(self) -> list[Unit]:
        """The units that a bare number may be in."""
        return [self.unit, self.second_unit] if self.second_unit else [self.unit]

    @property
    def units(self) -> list[Unit]:
        return [*self.unstated_units, *self.stated_units]

    @cached_property
    def unit_spelled(self) -> dict[str, Unit]:
        return {key(name): unit for unit in self.units for name in (unit.symbol, *unit.spellings)}

    def range_in(self, unit: Unit) -> str:
        return f"{unit.from_main(self.low):g}-{unit.from_main(self.high):g} {unit.symbol}".strip()

    @property
    def ranges(self) -> str:
        if self.is_own:
            return self.unit.symbol or "figures"
        return " or ".join(map(self.range_in, self.unstated_units))


@dataclass(frozen=True)
class Level:
    label: str
    title: str
    spellings: tuple[str, ...] = ()
    other_code: int | None = None
    between: tuple[int, ...] = ()
    """For a level that the public files have no code for: the two codes that it lies between."""


@dataclass(frozen=True)
class Measure:
    """A measurement that may be given in place of a level."""

    field: Measured
    steps: tuple[tuple[float, int], ...]
    """In rising order, the least amount of each level, and that level's code."""
    rule: str

    def to_code(self, amounts: Floats) -> Floats:
        least, codes = np.transpose(self.steps)
        return np.asarray(codes[np.searchsorted(least, amounts, "right") - 1])

    def to_amount(self, code: float) -> float:
        return next(least for least, its_code in self.steps if its_code == code)


@dataclass(frozen=True, eq=False)
class Graded(Named):
    """A finding that is one of a few levels, listed in code order from 1."""

    levels: tuple[Level, ...]
    _: KW_ONLY
    measure: Measure | None = None
    asides: tuple[str, ...] = ()
    """Words that are written with a level, or in place of one, and say nothing about it."""
    loose_headings: tuple[str, ...] = ()
    """Headings that may as well hold something else. Under them only labels count."""

    @property
    def labels(self) -> list[str]:
        return [level.label for level in self.levels]

    @property
    def coded(self) -> list[Level]:
        """The levels that a number can stand for."""
        return [level for level in self.levels if not level.between]

    @property
    def codes(self) -> str:
        return ", ".join(f"{code} {level.label}" for code, level in enumerate(self.coded, 1))

    @property
    def other(self) -> int:
        """The code of any level that a clinic's own finding was not learned with."""
        return len(self.levels) + 1

    @property
    def in_order(self) -> list[Level]:
        """The levels as a form shows them."""
        place = {
            level: level.between[0] if level.between else code
            for code, level in enumerate(self.levels, 1)
        }
        return sorted(self.levels, key=lambda level: place[level])

    def code_of(self, text: str) -> int | None:
        return self._code_spelled.get(word_key(text))

    @cached_property
    def _code_spelled(self) -> dict[str, int]:
        return {
            word_key(name): code
            for code, level in enumerate(self.levels, 1)
            for name in (level.label, level.title, *level.spellings)
        }


Field = Measured | Graded

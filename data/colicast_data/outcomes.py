"""How people write what became of a horse, and whether its lesion needed surgery."""

from dataclasses import dataclass
from math import nan

from colicast_data.cells import UNREADABLE, Cell, CellError, bare_number, is_missing, key
from colicast_data.problems import shown

_LIVED = ("lived", "survived", "survivor", "discharged", "alive", "recovered")
_DIED = (
    *("died", "dead", "death", "deceased", "nonsurvivor", "euthanized", "euthanised"),
    *("euthanased", "euthanasia", "euth", "pts", "puttosleep", "putdown"),
)
_YES = ("yes", "y", "true")
_NO = ("no", "n", "false")


@dataclass(frozen=True)
class Label:
    """A yes-or-no fact that is known only afterwards."""

    yes: tuple[str | int, ...]
    no: tuple[str | int, ...]
    advice: str

    def read(self, cell: Cell) -> float:
        """Return 1 for yes, 0 for no and NaN for unknown."""
        if is_missing(cell):
            return nan
        number = bare_number(cell)
        word = key(str(cell)) if number is None else number
        if word in self.yes or word in self.no:
            return float(word in self.yes)
        raise CellError(f"{shown(cell)} is not {self.advice}.")

    def read_or_flag(self, cell: Cell) -> float:
        try:
            return self.read(cell)
        except CellError:
            return UNREADABLE


OUTCOME = Label(
    (*_LIVED, 1),
    (*_DIED, 2, 3, 0, -1),
    "an outcome. Use lived (1), died (2 or 0) or euthanized (3)",
)
SURGICAL_LESION = Label((*_YES, 1), (*_NO, 2, 0), "yes (1) or no (2 or 0)")

SURVIVAL_LABELS = {
    "outcome": OUTCOME,
    "survived": Label((*_LIVED, *_YES, 1), (*_DIED, *_NO, 0), "yes (1) or no (0)"),
    "died": Label((*_LIVED, *_NO, 0), (*_DIED, *_YES, 1), "yes (1) or no (0)"),
}
"""The columns that can say whether a horse lived. Each reads as 1 for lived."""

LABELS = SURVIVAL_LABELS | {"surgical_lesion": SURGICAL_LESION}

"""What every solver is given beside the loss, and what it gives back."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from colicast_data.arrays import Floats, Mask

PenaltyName = Literal["l2", "l1", "none"]
SolverName = Literal["newton", "gradient-ascent", "sgd", "improved-sgd"]


@dataclass(frozen=True)
class Penalty:
    """l2 |w - centre|^2 / 2 + l1 |w|_1, added to the loss. Intercepts are always free."""

    l2: Floats | float = 0.0
    l1: float = 0.0
    centre: Floats | float = 0.0
    non_negative: Mask | bool = False
    """Hold slopes at or above 0: all, or those marked in a mask that starts with the intercept."""

    @classmethod
    def named(cls, name: PenaltyName, c: float) -> Self:
        """`C * loss + penalty` has the same minimum as `loss + penalty / C`."""
        return cls(l2=(name == "l2") / c, l1=(name == "l1") / c)

    @property
    def is_none(self) -> bool:
        return not (self.l1 or np.any(self.l2))


@dataclass(frozen=True)
class Solution:
    weights: Floats
    iterations: int
    converged: bool
    separable: bool = False
    """No finite weights are best: along some direction the loss falls for ever."""
    path: Floats | None = None

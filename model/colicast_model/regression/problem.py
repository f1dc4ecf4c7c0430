"""What every solver is given beside the loss, and what it gives back."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from colicast_data.arrays import Floats, Mask

PenaltyName = Literal["l2", "l1", "none"]
SolverName = Literal["newton", "gradient-ascent", "sgd", "improved-sgd"]


@dataclass(frozen=True)
class Penalty:
    """(w - centre)' l2 (w - centre) / 2 + l1 |w|_1, added to the loss. Intercepts are free."""

    l2: Floats | float = 0.0
    """A number, one for each weight, or a symmetric matrix with zeros for the intercept."""
    l1: float = 0.0
    centre: Floats | float = 0.0
    non_negative: Mask | bool = False
    """Hold slopes at or above 0: all, or those marked in a mask that starts with the intercept."""

    @classmethod
    def named(cls, name: PenaltyName, c: float) -> Self:
        return cls() if name == "none" else cls.elastic_net(float(name == "l1"), c)

    @classmethod
    def elastic_net(cls, l1_ratio: float, c: float) -> Self:
        """`C * loss + penalty` has the same minimum as `loss + penalty / C`."""
        return cls(l2=(1 - l1_ratio) / c, l1=l1_ratio / c)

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

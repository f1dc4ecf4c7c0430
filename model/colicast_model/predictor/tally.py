"""What a service may remember of the horses that it scored: counts, and no horse's own values."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from colicast_data.arrays import Floats, Integers, Mask

_EDGES = np.arange(1, 10) / 10


class Tally(NamedTuple):
    tenths: Integers
    """The horses whose chance of survival is at most 0.1, over that and at most 0.2, and so on."""
    survival_sum: float
    missing: dict[str, int]
    """For each finding, the horses in which it was not examined."""

    def plus(self, other: "Tally") -> "Tally":
        missing = self.missing.copy()
        for name, horses in other.missing.items():
            missing[name] = missing.get(name, 0) + horses
        return Tally(self.tenths + other.tenths, self.survival_sum + other.survival_sum, missing)


def tally(survival: Floats, missing: Mask, names: Sequence[str]) -> Tally:
    """`survival` is (horses,), and `missing` is (horses, names)."""
    return Tally(
        np.bincount(_EDGES.searchsorted(survival), minlength=10),
        float(survival.sum()),
        dict(zip(names, missing.sum(axis=0).tolist(), strict=True)),
    )


NO_HORSES = Tally(np.zeros(10, dtype=np.intp), 0.0, {})

"""Fill in what was not examined, from how sick the horse looks in what was.

A one-factor model says that each scaled column is z = loading * f + noise, where the horse's
severity f is standard normal. With every loading at zero this is plain mean or zero imputation.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from colicast_data.arrays import Floats, Mask
from colicast_model.predictor.stored import Vector

_EM_STEPS = 30
_LEAST_NOISE = 0.05
_LEAST_NOISE_OF_A_NEW_COLUMN = 0.3


@dataclass(frozen=True)
class Imputer:
    """Given the observed columns, f has the precision 1 + sum(information), and its mean is
    sum(evidence * z) over that precision.
    """

    fill: Vector
    """What a missing column gets for a horse of average severity."""
    loadings: Vector
    noise: Vector
    """The variance of each column that severity does not explain."""

    def __post_init__(self) -> None:
        if not self.fill.shape == self.loadings.shape == self.noise.shape:
            raise ValueError("the imputer's arrays differ in length")
        if (self.noise < _LEAST_NOISE).any():
            raise ValueError("a variance of the imputer is too small")

    @classmethod
    def constant(cls, fill: Floats) -> Self:
        return cls(fill, np.zeros_like(fill), np.ones_like(fill))

    @classmethod
    def conditional(cls, z: Floats, observed: Floats) -> Self:
        """Fit by expectation-maximisation over the observed cells. `z` is 0 elsewhere."""
        counts, squares = np.maximum(observed.sum(axis=0), 1), (z * z).sum(axis=0)
        zero = np.zeros(z.shape[1])
        model = cls(zero, zero + 0.5, zero + 0.75)
        for _ in range(_EM_STEPS):
            precision = 1 + observed @ model.information
            severity = z @ model.evidence / precision
            cross, spread = severity @ z, (severity**2 + 1 / precision) @ observed
            loadings = np.maximum(cross, 0) / np.maximum(spread, 1e-12)
            noise = (squares - 2 * loadings * cross + loadings**2 * spread) / counts
            model = cls(zero, loadings, np.maximum(noise, _LEAST_NOISE))
        return model

    @classmethod
    def following(cls, severity: Floats, z: Floats, observed: Floats) -> Self:
        """Regress new columns on a severity that other columns define, and so cannot be bent."""
        loadings = severity @ z / (severity**2 @ observed + 1)
        variance = (z * z).sum(axis=0) / np.maximum(observed.sum(axis=0), 1)
        most = np.sqrt(variance * (1 - _LEAST_NOISE_OF_A_NEW_COLUMN))
        loadings = loadings.clip(-most, most)
        noise = np.maximum(variance - loadings**2, _LEAST_NOISE_OF_A_NEW_COLUMN)
        return cls(np.zeros(z.shape[1]), loadings, noise)

    def unloaded(self, columns: Mask) -> Self:
        """Make these columns independent of severity: what it explained of them becomes noise."""
        lost = self.loadings * columns
        return type(self)(self.fill, self.loadings - lost, self.noise + lost**2)

    def joined(self, more: Self) -> Self:
        pairs = (self.fill, more.fill), (self.loadings, more.loadings), (self.noise, more.noise)
        return type(self)(*map(np.concatenate, pairs))

    @cached_property
    def evidence(self) -> Floats:
        """How strongly one unit of each column speaks for severity."""
        return self.loadings / self.noise

    @cached_property
    def information(self) -> Floats:
        """How much observing each column adds to the precision of severity."""
        return self.loadings * self.evidence

    def expected(self, severity: Floats) -> Floats:
        """Return what each column gets, where it is missing, for horses of this severity."""
        return severity[:, None] * self.loadings + self.fill

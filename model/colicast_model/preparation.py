"""Everything between a record and the regression: encode, hold, scale and impute."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from colicast_data.arrays import Floats, Mask
from colicast_data.findings import FINDINGS
from colicast_model.arrays import Vector
from colicast_model.encoding import CLINICAL, RAW, Encoding
from colicast_model.imputation import Imputer
from colicast_model.options import TrainingOptions

_UNHELD = (-1e6, 1e6)


class Design(NamedTuple):
    """What the examination gave, a row for each horse."""

    z: Floats
    """The scaled columns, 0 where the finding is missing."""
    missing: Floats
    """A column for each finding: 1 if it was not examined, otherwise 0."""
    severity: Floats
    precision: Floats
    """Of the severity."""
    held: Mask
    """Which of the encoding's amounts were beyond the training cases, and held to their edge."""


@dataclass(frozen=True)
class Preparation:
    encoding: Encoding
    low: Vector
    high: Vector
    mean: Vector
    inverse_spread: Vector
    """0 for a column that never varied in training, so that it cannot move an answer."""
    imputer: Imputer
    seen: tuple[str, ...]
    """The findings that some training case had."""

    def __post_init__(self) -> None:
        amounts, columns = (len(self.encoding.amounts),), self.encoding.sources.shape
        if not (
            self.low.shape == self.high.shape == amounts
            and self.mean.shape == self.inverse_spread.shape == self.imputer.fill.shape == columns
        ):
            raise ValueError("its arrays do not fit its encoding")

    @classmethod
    def learn(cls, values: Floats, options: TrainingOptions) -> Self:
        encoding = CLINICAL if options.encoding == "clinical" else RAW
        amounts = encoding.encode_amounts(values)
        low, high = np.array([_edges(column, options) for column in amounts]).T.copy()
        encoded = encoding.look_up(encoding.by_code, values)
        encoded[:, : len(amounts)] = amounts.T.clip(low, high)
        observed, filled = 1.0 - np.isnan(encoded), np.nan_to_num(encoded)

        counted = np.ones_like(observed) if options.imputation == "zero" else observed
        counts = np.maximum(counted.sum(axis=0), 1)
        mean = filled.sum(axis=0) / counts
        spread = np.sqrt(((filled - mean) ** 2 * counted).sum(axis=0) / counts)
        inverse_spread = np.divide(1, spread, out=np.zeros_like(spread), where=spread > 1e-9)

        if options.imputation == "conditional":
            imputer = Imputer.conditional((filled - mean) * inverse_spread * observed, observed)
        else:
            fill = mean if options.imputation == "mean" else 0
            imputer = Imputer.constant((fill - mean) * inverse_spread)
        seen = [FINDINGS[i].name for i in np.flatnonzero(~np.isnan(values).all(axis=0))]
        return cls(encoding, low, high, mean, inverse_spread, imputer, tuple(seen))

    def design(self, values: Floats) -> Design:
        # vecdot sums each row alone, so a horse gets the same bits in any batch. `@` does not.
        low, high, mean, inverse_spread = self._amount_terms
        amounts = self.encoding.encode_amounts(values)
        within = np.minimum(np.maximum(amounts, low), high)
        z = self.encoding.look_up(self._scaled_by_code, values)
        np.copyto(z.T[: len(low)], (within - mean) * inverse_spread, where=within == within)
        missing = np.isnan(values).astype(np.float64)
        precision = 1 + np.vecdot(1 - missing, self.information)
        severity = np.vecdot(z, self.imputer.evidence) / precision
        return Design(z, missing, severity, precision, (np.abs(amounts - within) > 1e-9).T)

    def imputed(self, design: Design) -> Floats:
        """Return the regression's inputs: `z` with its missing columns filled in."""
        missing = design.missing[:, self.encoding.sources]
        return design.z + missing * self.imputer.expected(design.severity)

    @cached_property
    def information(self) -> Floats:
        """How much each finding adds to the precision of severity."""
        return self.imputer.information @ self.encoding.membership

    @cached_property
    def _scaled_by_code(self) -> Floats:
        return np.nan_to_num((self.encoding.by_code - self.mean) * self.inverse_spread)

    @cached_property
    def _amount_terms(self) -> tuple[Floats, ...]:
        terms = self.low, self.high, self.mean, self.inverse_spread
        return tuple(term[: len(self.low), None] for term in terms)


def _edges(column: Floats, options: TrainingOptions) -> tuple[float, float]:
    """Return the 1st and 99th percentiles, beyond which the clinical model does not extrapolate."""
    known = column[~np.isnan(column)]
    if options.encoding == "raw" or not len(known):
        return _UNHELD
    low, high = np.percentile(known, [1, 99])
    return low, high

"""Everything between a record and the regression: encode, hold, scale and impute."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from colicast_data.findings import FINDINGS, Floats, Mask
from colicast_model.arrays import Vector
from colicast_model.encoding import CLINICAL, RAW, Encoding
from colicast_model.imputation import Imputer
from colicast_model.options import TrainingOptions

_UNHELD = (-1e6, 1e6)


class Design(NamedTuple):
    """The regression's inputs, a row for each horse."""

    x: Floats
    observed: Floats
    """1 where a column comes from the examination, 0 where it is imputed."""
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
    unseen: tuple[str, ...]
    """The findings that no training case had."""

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
        low, high = np.array([_edges(column, options) for column in amounts.T]).T.copy()
        encoded = np.hstack([amounts.clip(low, high), encoding.encode_indicators(values)])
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
        unseen = [FINDINGS[i].name for i in np.flatnonzero(np.isnan(values).all(axis=0))]
        return cls(encoding, low, high, mean, inverse_spread, imputer, tuple(unseen))

    def design(self, values: Floats) -> Design:
        amounts = self.encoding.encode_amounts(values)
        within = np.minimum(np.maximum(amounts, self.low), self.high)
        encoded = np.concatenate([within, self.encoding.encode_indicators(values)], axis=1)
        missing = encoded != encoded
        z = (encoded - self.mean) * self.inverse_spread
        np.putmask(z, missing, 0.0)
        observed = 1.0 - missing
        return Design(self.imputer.impute(z, observed), observed, np.abs(amounts - within) > 1e-9)


def _edges(column: Floats, options: TrainingOptions) -> tuple[float, float]:
    """Return the 1st and 99th percentiles, beyond which the clinical model does not extrapolate."""
    known = column[~np.isnan(column)]
    if options.encoding == "raw" or not len(known):
        return _UNHELD
    low, high = np.percentile(known, [1, 99])
    return low, high

"""Everything between a record and the regression: set aside, encode, hold, scale and impute."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from colicast_data.arrays import Floats, Mask
from colicast_model.predictor.encoding import Encoding
from colicast_model.predictor.imputation import Imputer
from colicast_model.predictor.stored import Vector


class Design(NamedTuple):
    """What the examination gave, a row for each horse."""

    z: Floats
    """The scaled columns, 0 where the finding is missing."""
    missing: Floats
    """A column for each finding: 1 if it was not examined or is set aside, otherwise 0."""
    severity: Floats
    precision: Floats
    """Of the severity."""
    held: Mask
    """Which of the encoding's amounts were beyond the training cases, and held to their edge."""
    set_aside: Mask
    """Which findings had a value that the weights say nothing about."""


@dataclass(frozen=True)
class Preparation:
    encoding: Encoding
    low: Vector
    high: Vector
    """The edges that each amount is held to."""
    mean: Vector
    inverse_spread: Vector
    """0 for a column that never varied in training, so that it cannot move an answer."""
    imputer: Imputer
    seen: tuple[str, ...]
    """The findings that it learned from."""

    def __post_init__(self) -> None:
        amounts, columns = self.encoding.amounts.shape, self.encoding.sources.shape
        if not (
            self.low.shape == self.high.shape == amounts
            and self.mean.shape == self.inverse_spread.shape == self.imputer.fill.shape == columns
        ):
            raise ValueError("its arrays do not fit its encoding")

    def design(self, values: Floats) -> Design:
        """Scale each column to z = (column - mean) / spread, and estimate severity f from them:

            precision = 1 + sum(information),    E[f | z] = sum(evidence * z) / precision

        The sums are over the columns that were seen. `values` is (horses, findings).
        """
        encoding, by_finding = self.encoding, values.T
        set_aside = encoding.beyond_the_cases(by_finding)
        if set_aside.any():
            by_finding = np.where(set_aside, np.nan, by_finding)

        low, high, mean, inverse_spread = self._amount_terms
        amounts = encoding.encode_amounts(by_finding)
        within = np.minimum(np.maximum(amounts, low), high)
        held = np.abs(amounts - within) > 1e-9 * (high - low)
        z = encoding.look_up(self._scaled_by_code, by_finding)
        z.T[encoding.amounts] = np.where(within == within, (within - mean) * inverse_spread, 0)

        # vecdot sums each row alone, so a horse gets the same bits in any batch. `@` does not.
        missing = np.ascontiguousarray(np.isnan(by_finding).T).astype(np.float64)
        precision = 1 + np.vecdot(1 - missing, self.information)
        severity = np.vecdot(z, self.imputer.evidence) / precision
        return Design(z, missing, severity, precision, held.T, set_aside.T)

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
        amounts = self.encoding.amounts
        terms = self.low, self.high, self.mean[amounts], self.inverse_spread[amounts]
        return tuple(term[:, None] for term in terms)

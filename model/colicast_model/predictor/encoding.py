"""From findings to the columns that the model weighs. A finding not examined stays NaN."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from colicast_data.arrays import Floats, Integers, Mask
from colicast_data.codebook.findings import Graded, Measured
from colicast_model.predictor.stored import StoredCodebook

YOUNG = 2
"""The code of a foal, under the finding `age`."""

_UNBOUNDED = 1e30


@dataclass(frozen=True)
class Amount:
    """The column `sign * value`, after these steps in this order."""

    finding: str
    ideal: float | None = None
    """If given, the value becomes its distance from this."""
    when_young: float = 1.0
    at_least: float = -_UNBOUNDED
    at_most: float = _UNBOUNDED
    log_above: float = 0.0
    """If given, the value becomes asinh(value / this): a logarithm that takes 0 and either sign."""
    sign: float = 1.0


@dataclass(frozen=True)
class Grade:
    """The column that has one of `values` for each of the finding's codes."""

    finding: str
    values: tuple[float, ...]


@dataclass(frozen=True)
class Encoding:
    """Each artifact stores its own, so a later release's choices never change a saved model."""

    codebook: StoredCodebook
    columns: tuple[Annotated[Grade | Amount, Field(union_mode="left_to_right")], ...]
    is_one_sided: bool
    """Whether each built-in finding's columns rise with severity, and ignore its far side."""

    def __post_init__(self) -> None:
        for column in self.columns:
            finding = self.codebook.fields.get(column.finding)
            levels = len(finding.coded) if isinstance(finding, Graded) else 0
            if column.finding not in self.codebook.names or levels != len(
                getattr(column, "values", ())
            ):
                raise ValueError(f"its codebook has no such finding as {column.finding!r}")

    @cached_property
    def sources(self) -> Integers:
        """For each column, the finding that it comes from."""
        return np.array([self.codebook.column[column.finding] for column in self.columns], np.intp)

    @cached_property
    def amounts(self) -> Integers:
        """Which columns are amounts."""
        return np.flatnonzero([isinstance(column, Amount) for column in self.columns])

    @cached_property
    def membership(self) -> Floats:
        """(columns, findings). Multiplying by this sums columns into their findings."""
        return np.eye(len(self.codebook.findings))[self.sources]

    @cached_property
    def rises_with_severity(self) -> Mask:
        """The columns whose weight for death is held at or above 0. An own finding's is free."""
        is_own = np.array([finding.is_own for finding in self.codebook.findings])
        return np.asarray(~is_own[self.sources] & self.is_one_sided)

    @cached_property
    def by_code(self) -> Floats:
        """(codes, columns): each column's value for each code. NaN for code 0, and for amounts."""
        most = max(len(f.levels) for f in self.codebook.findings if isinstance(f, Graded))
        table = np.full((most + 1, len(self.columns)), np.nan)
        for i, column in enumerate(self.columns):
            finding = self.codebook.fields[column.finding]
            if isinstance(column, Grade) and isinstance(finding, Graded):
                for code, level in enumerate(finding.levels, 1):
                    table[code, i] = np.mean(
                        [column.values[c - 1] for c in level.between or [code]]
                    )
        return table

    def beyond_the_cases(self, values: Floats) -> Mask:
        """Mark the values that the weights say nothing about: a far side, or a level never learned.

        `values` and the result are (findings, horses).
        """
        low, low_when_young, high = self._known_ranges
        is_young = values[self.codebook.column["age"]] == YOUNG
        return (values < (np.where(is_young, low_when_young, low) if is_young.any() else low)) | (
            values > high
        )

    def encode_amounts(self, values: Floats) -> Floats:
        """(findings, horses) to (amounts, horses)."""
        has_ideal, ideal, when_young, at_least, at_most, log_above, sign = self._amount_terms
        amounts: Floats = values[self.sources[self.amounts]] - ideal
        np.abs(amounts, out=amounts, where=has_ideal > 0)
        np.multiply(
            amounts, when_young, out=amounts, where=values[self.codebook.column["age"]] == YOUNG
        )
        amounts = np.minimum(np.maximum(amounts, at_least), at_most)
        for i in self._logged:
            amounts[i] = np.arcsinh(amounts[i] / log_above[i])
        return amounts * sign

    def look_up(self, table: Floats, values: Floats) -> Floats:
        """(findings, horses) to (horses, columns), from a table laid out like `by_code`."""
        # fmax turns NaN into code 0. An amount is no code, and only has to stay in bounds.
        codes = np.fmin(np.fmax(values, 0), len(table) - 1).astype(np.int32)
        return table.take((codes[self.sources] * len(self.columns) + self._positions).T)

    @cached_property
    def _amount_terms(self) -> tuple[Floats, ...]:
        terms = [
            (
                a.ideal is not None,
                a.ideal or 0,
                a.when_young,
                a.at_least,
                a.at_most,
                a.log_above,
                a.sign,
            )
            for a in self.columns
            if isinstance(a, Amount)
        ]
        return tuple(np.array(terms, dtype=np.float64).reshape(-1, 7).T[:, :, None].copy())

    @cached_property
    def _logged(self) -> list[int]:
        return np.flatnonzero(self._amount_terms[5]).tolist()

    @cached_property
    def _positions(self) -> NDArray[np.int32]:
        return np.arange(len(self.columns), dtype=np.int32)[:, None]

    @cached_property
    def _known_ranges(self) -> tuple[Floats, ...]:
        ranges = []
        for finding in self.codebook.findings:
            low, low_when_young, high = -np.inf, -np.inf, np.inf
            if isinstance(finding, Graded):
                high = len(finding.levels)
            elif self.is_one_sided and isinstance(finding, Measured):
                (low, high), low_when_young = finding.near_side, finding.near_side_when_young
            ranges.append((low, max(low, low_when_young), high))
        return tuple(np.array(ranges).T[:, :, None].copy())

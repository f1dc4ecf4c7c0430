"""The table of a fit's coefficients, with Wald's standard errors, intervals and p-values."""

import math
import textwrap
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray

from colicast_data.arrays import Floats
from colicast_model.regression.quadratic import FLAT, principal_axes

_Z_95 = NormalDist().inv_cdf(0.975)


class Summary(dict[str, NDArray[Any]]):
    """Columns by name, which print as a table. `note` says what the figures mean."""

    note = ""

    def __repr__(self) -> str:
        columns = []
        for heading, values in self.items():
            is_text = values.dtype.kind == "U"
            cells = [heading, *(value if is_text else f"{value:.4g}" for value in values)]
            width = max(map(len, cells))
            columns.append([cell.ljust(width) if is_text else cell.rjust(width) for cell in cells])
        rows = ["  ".join(row) for row in zip(*columns, strict=True)]
        return "\n".join([*rows, "", textwrap.fill(self.note, 88)])


@dataclass(frozen=True)
class Evidence:
    """What a fit keeps for its summary. It holds no row of the data."""

    intercept: bool
    note: str
    hessian: Floats | None = None
    """The loss's curvature at its minimum, where that gives standard errors."""
    origin: Floats | float = 0.0
    """The point that was subtracted from X for the fit."""

    def summary(self, features: list[str], weights: Floats) -> Summary:
        shown = slice(0 if self.intercept else 1, None)
        names, weights = np.array(["intercept", *features])[shown], weights[shown]
        errors, note = np.full(len(names), np.nan), self.note
        if self.hessian is not None:
            # The caller's intercept is b - w'origin.
            shift = np.eye(len(self.hessian))
            shift[0, 1:] = -self.origin
            errors = _standard_errors(self.hessian[shown, shown], shift[shown, shown])
            if (unknown := names[np.isnan(errors)]).size:
                note += (
                    f" These are constant or collinear, so the data do not settle their "
                    f"coefficients: {', '.join(unknown)}."
                )
        with np.errstate(over="ignore"):
            table = Summary(
                name=names,
                coefficient=weights,
                standard_error=errors,
                odds_ratio=np.exp(weights),
                low=np.exp(weights - _Z_95 * errors),
                high=np.exp(weights + _Z_95 * errors),
                p_value=np.array([math.erfc(abs(z) / math.sqrt(2)) for z in weights / errors]),
            )
        table.note = note
        return table


def _standard_errors(hessian: Floats, combinations: Floats) -> Floats:
    """Return sqrt(a' H^-1 a) for each row a, or NaN if it leans along an axis where H is flat."""
    curvatures, axes = principal_axes(hessian)
    squares = (combinations @ axes) ** 2
    is_flat = curvatures < FLAT
    is_unknown = squares @ is_flat > FLAT * squares.sum(axis=1)
    return np.where(is_unknown, np.nan, np.sqrt(squares[:, ~is_flat] @ (1 / curvatures[~is_flat])))

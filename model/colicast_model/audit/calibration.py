"""Whether the estimates can be taken at face value: of horses given 70%, do 70% live?"""

from typing import NamedTuple

import numpy as np
from pydantic import BaseModel, Field

from colicast_data.arrays import Floats, Integers
from colicast_model.audit.intervals import (
    FEWEST_OF_AN_OUTCOME,
    Z_95,
    Interval,
    around,
    covariance,
    fewest_horses,
    share_interval,
)
from colicast_model.regression.loss import BinaryLoss, log_odds, sigmoid
from colicast_model.regression.newton import newton
from colicast_model.regression.problem import Penalty

LEAST_PROBABILITY = 1e-15

_CASES_IN_A_BIN = 25
_CURVE_POINTS = 25
_KNOT_QUANTILES = (0.1, 0.5, 0.9)


class Curve(BaseModel):
    """The share of positives at each estimate, by a spline, with a pointwise 95% band."""

    predicted: list[float]
    observed: list[float]
    low: list[float]
    high: list[float]


class Calibration(BaseModel):
    slope: float | None = Field(description="1 is ideal. Under 1, the estimates are too extreme.")
    intercept: float | None = Field(
        description="With the slope held at 1. 0 is ideal. Over 0, the estimates are too low."
    )
    slope_interval: Interval | None = None
    intercept_interval: Interval | None = None
    predicted: list[float] = Field(description="The mean estimate in bins of about equal size.")
    observed: list[float] = Field(description="The share of positives in those bins.")
    curve: Curve | None = Field(None, description="null with under ten horses of an outcome.")


class ObservedExpected(BaseModel):
    """Deaths, or surgical lesions, over the number that the model expected."""

    ratio: float = Field(description="1 is ideal. Under 1, there were fewer than expected.")
    interval: Interval
    observed: int
    expected: float


class _Fit(NamedTuple):
    weights: Floats
    covariance: Floats


def margins_of(probability: Floats) -> Floats:
    """Return the log-odds, kept finite."""
    return log_odds(probability.clip(LEAST_PROBABILITY, 1 - LEAST_PROBABILITY))


def observed_expected(risk: Floats, event: Floats, horses: Integers) -> ObservedExpected:
    """The interval is that of the observed share, over the expected share."""
    expected = max(risk.mean(), LEAST_PROBABILITY)
    low, high = share_interval(event, horses)
    return ObservedExpected(
        ratio=event.mean() / expected,
        interval=(low / expected, high / expected),
        observed=int(event.sum()),
        expected=risk.sum(),
    )


def calibration(probability: Floats, outcome: Floats, horses: Integers) -> Calibration:
    # Sorted, the rows give the same sums in whatever order they came.
    order = np.lexsort((outcome, probability))
    probability, outcome, horses = probability[order], outcome[order], horses[order]
    predicted, observed = _bins(probability, outcome)
    result = Calibration(slope=None, intercept=None, predicted=predicted, observed=observed)
    if not np.ptp(outcome):
        return result

    margins, fewest = margins_of(probability), fewest_horses(outcome, horses)
    result.intercept, variance = _intercept(margins, outcome, horses)
    if fewest > 1:
        result.intercept_interval = around(result.intercept, variance)
    if line := _refit(margins[:, None], outcome, horses):
        result.slope = float(line.weights[1])
        if fewest > 1:
            result.slope_interval = around(result.slope, line.covariance[1, 1])
    if fewest >= FEWEST_OF_AN_OUTCOME:
        result.curve = _curve(margins, outcome, horses)
    return result


def _bins(probability: Floats, outcome: Floats) -> tuple[list[float], list[float]]:
    """Return the mean estimate and outcome in bins of sorted rows. Equal estimates share a bin."""
    count = min(max(len(outcome) // _CASES_IN_A_BIN, 3), 10, len(outcome))
    rounded = probability.round(12)
    starts = np.unique(np.searchsorted(rounded, [b[0] for b in np.array_split(rounded, count)]))
    sizes = np.diff(starts, append=len(outcome))
    return (
        _listed(np.add.reduceat(probability, starts) / sizes),
        _listed(np.add.reduceat(outcome, starts) / sizes),
    )


def _intercept(margins: Floats, outcome: Floats, horses: Integers) -> tuple[float, float]:
    """Return the shift in log-odds that makes the mean estimate right, and its variance."""
    low, high, rate = -64.0, 64.0, outcome.mean()
    while high - low > 1e-6:
        middle = (low + high) / 2
        low, high = (middle, high) if sigmoid(margins + middle).mean() < rate else (low, middle)
    shift = (low + high) / 2
    fitted = sigmoid(margins + shift)
    influence = (outcome - fitted) / (fitted @ sigmoid(-margins - shift))
    return shift, covariance(influence[:, None], horses).item()


def _refit(x: Floats, outcome: Floats, horses: Integers) -> _Fit | None:
    """Regress the outcome on x. None if x is constant, or splits the outcomes perfectly."""
    design = _with_ones(x)
    if np.linalg.matrix_rank(design) < design.shape[1]:
        return None
    loss = BinaryLoss(x, outcome)
    fit = newton(loss, Penalty())
    if not fit.converged:
        return None
    scores = design * (outcome - sigmoid(design @ fit.weights))[:, None]
    influence = scores @ np.linalg.pinv(loss.hessian(fit.weights))
    return _Fit(fit.weights, covariance(influence, horses))


def _curve(margins: Floats, outcome: Floats, horses: Integers) -> Curve | None:
    """Fit a restricted cubic spline in the log-odds, and read it over the middle 95% of cases."""
    first, *knots, last = np.quantile(
        margins, [0.025, *_KNOT_QUANTILES, 0.975], method="inverted_cdf"
    )
    if not (fit := _refit(_spline(margins, *knots), outcome, horses)):
        return None
    predicted = np.linspace(sigmoid(first), sigmoid(last), _CURVE_POINTS)
    design = _with_ones(_spline(margins_of(predicted), *knots))
    middle = design @ fit.weights
    reach = Z_95 * np.sqrt(np.sum(design @ fit.covariance * design, axis=1).clip(0))
    return Curve(
        predicted=_listed(predicted),
        observed=_listed(sigmoid(middle)),
        low=_listed(sigmoid(middle - reach)),
        high=_listed(sigmoid(middle + reach)),
    )


def _spline(x: Floats, a: float, b: float, c: float) -> Floats:
    """Return x, and a cubic that is straight outside the knots a < b < c. Tied knots give x."""
    if not a < b < c:
        return x[:, None]
    past_a, past_b, past_c = (np.maximum(x - knot, 0) ** 3 for knot in (a, b, c))
    bend = past_a - (past_b * (c - a) - past_c * (b - a)) / (c - b)
    return np.column_stack([x, bend / (c - a) ** 2])


def _with_ones(x: Floats) -> Floats:
    return np.column_stack([np.ones(len(x)), x])


def _listed(values: Floats) -> list[float]:
    return list(values.round(4).tolist())

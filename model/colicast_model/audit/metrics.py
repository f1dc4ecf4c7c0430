"""How well probabilities fit what happened."""

from typing import Generic, TypeVar

import numpy as np
from pydantic import BaseModel, Field

from colicast_data.arrays import Floats
from colicast_model.regression.loss import BinaryLoss, log_losses, log_odds, sigmoid
from colicast_model.regression.newton import newton
from colicast_model.regression.problem import Penalty

Z_95 = 1.959964
Interval = tuple[float, float]
Figure = TypeVar("Figure")

_ROC_POINTS = 41
_CASES_IN_A_BIN = 25


class Figures(BaseModel, Generic[Figure]):
    error_rate: Figure
    auc: Figure | None = Field(description="null when the cases all had one outcome.")
    brier: Figure
    log_loss: Figure


class Metrics(Figures[float]):
    pass


class Intervals(Figures[Interval]):
    @property
    def look_reversed(self) -> bool:
        """Whether the outcomes clearly run against the probabilities."""
        return self.auc is not None and self.auc[1] < 0.5


class Confusion(BaseModel):
    """Counts at a threshold of 0.5. Positive means lived, or that the lesion was surgical."""

    true_positive: int
    false_positive: int
    false_negative: int
    true_negative: int


class Calibration(BaseModel):
    slope: float | None = Field(description="1 is ideal. Under 1, the estimates are too extreme.")
    intercept: float | None = Field(description="0 is ideal. Over 0, the estimates are too low.")
    predicted: list[float] = Field(description="The mean estimate in bins of about equal size.")
    observed: list[float] = Field(description="The share of positives in those bins.")


class Roc(BaseModel):
    false_positive_rate: list[float]
    true_positive_rate: list[float]


class Assessment(BaseModel):
    cases: int
    metrics: Metrics
    intervals: Intervals = Field(description="95% intervals for the metrics.")
    base_rate: Metrics = Field(description="The metrics of always guessing the base rate.")
    confusion: Confusion
    calibration: Calibration
    roc: Roc | None


def assess(probability: Floats, outcome: Floats) -> Assessment:
    """Judge the probabilities of `outcome` being 1."""
    metrics, intervals = figures(probability, outcome)
    cell = 2 * (probability > 0.5) + outcome.astype(np.intp)
    true_negative, false_negative, false_positive, true_positive = np.bincount(cell, minlength=4)
    return Assessment(
        cases=len(outcome),
        metrics=metrics,
        intervals=intervals,
        base_rate=figures(np.full(len(outcome), outcome.mean()), outcome)[0],
        confusion=Confusion(
            true_positive=true_positive,
            false_positive=false_positive,
            false_negative=false_negative,
            true_negative=true_negative,
        ),
        calibration=_calibration(probability, outcome),
        roc=None if metrics.auc is None else _roc(probability, outcome),
    )


def figures(probability: Floats, outcome: Floats) -> tuple[Metrics, Intervals]:
    """Return the four metrics and their 95% intervals."""
    error_rate = float(np.mean((probability > 0.5) != outcome))
    auc, auc_interval = _auc(probability, outcome) if np.ptp(outcome) else (None, None)
    brier, brier_interval = _mean((probability - outcome) ** 2, most=1)
    log_loss, log_loss_interval = _mean(log_losses(_margins(probability), outcome), most=np.inf)
    return (
        Metrics(error_rate=error_rate, auc=auc, brier=brier, log_loss=log_loss),
        Intervals(
            error_rate=_wilson(error_rate, len(outcome)),
            auc=auc_interval,
            brier=brier_interval,
            log_loss=log_loss_interval,
        ),
    )


def _margins(probability: Floats) -> Floats:
    return log_odds(probability.clip(1e-15, 1 - 1e-15))


def _around(value: float, variance: float, most: float) -> tuple[float, Interval]:
    reach = Z_95 * variance**0.5
    return value, (max(value - reach, 0), min(value + reach, most))


def _mean(losses: Floats, most: float) -> tuple[float, Interval]:
    return _around(losses.mean(), losses.var() / max(len(losses) - 1, 1), most)


def _wilson(share: float, count: int) -> Interval:
    pull = Z_95**2 / count
    variance = (share * (1 - share) + pull / 4) / count / (1 + pull) ** 2
    return _around((share + pull / 2) / (1 + pull), variance, most=1)[1]


def _share_below(values: Floats, others: Floats) -> Floats:
    """Return, for each value, the share of the sorted `others` below it. A tie counts half."""
    below = np.searchsorted(others, values, "left") + np.searchsorted(others, values, "right")
    return below / (2 * len(others))


def _auc(probability: Floats, outcome: Floats) -> tuple[float, Interval]:
    """Return the chance that a positive outranks a negative, with DeLong's interval."""
    positives, negatives = np.sort(probability[outcome == 1]), np.sort(probability[outcome == 0])
    placements = _share_below(positives, negatives), _share_below(negatives, positives)
    variance = sum(shares.var() / max(len(shares) - 1, 1) for shares in placements)
    return _around(placements[0].mean(), variance, most=1)


def _roc(probability: Floats, outcome: Floats) -> Roc:
    thresholds = [*np.quantile(probability, np.linspace(1, 0, _ROC_POINTS)), -1]

    def share_above(group: Floats) -> list[float]:
        at_most = np.searchsorted(np.sort(group), thresholds, "right")
        return list((1 - at_most / len(group)).round(4).tolist())

    return Roc(
        false_positive_rate=share_above(probability[outcome == 0]),
        true_positive_rate=share_above(probability[outcome == 1]),
    )


def _calibration(probability: Floats, outcome: Floats) -> Calibration:
    slope = intercept = None
    margins = _margins(probability)
    if np.ptp(outcome):
        intercept = _shift_to_match(margins, outcome.mean())
        refit = newton(BinaryLoss(margins[:, None], outcome), Penalty())
        slope = refit.weights[1] if refit.converged and np.ptp(margins) else None
    count = min(max(len(outcome) // _CASES_IN_A_BIN, 3), 10, len(outcome))
    bins = np.array_split(np.argsort(probability, kind="stable"), count)
    return Calibration(
        slope=slope,
        intercept=intercept,
        predicted=[round(probability[rows].mean(), 4) for rows in bins],
        observed=[round(outcome[rows].mean(), 4) for rows in bins],
    )


def _shift_to_match(margins: Floats, rate: float) -> float:
    """Find, by bisection, the shift in log-odds that makes the mean estimate equal the rate."""
    low, high = -64.0, 64.0
    while high - low > 1e-6:
        middle = (low + high) / 2
        low, high = (middle, high) if sigmoid(margins + middle).mean() < rate else (low, middle)
    return (low + high) / 2

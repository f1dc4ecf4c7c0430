"""How well probabilities fit what happened."""

from typing import Generic, TypeVar

import numpy as np
from pydantic import BaseModel, Field

from colicast_data.arrays import Floats, Integers
from colicast_model.audit.calibration import LEAST_PROBABILITY, Calibration, calibration, margins_of
from colicast_model.audit.intervals import (
    Interval,
    around,
    count_horses,
    covariance,
    fewest_horses,
    mean_interval,
    share_interval,
)
from colicast_model.regression.loss import log_losses

Figure = TypeVar("Figure")

_ROC_POINTS = 41
_WORST_LOG_LOSS = float(np.ceil(-np.log(LEAST_PROBABILITY)))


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


class Difference(BaseModel):
    """One Brier score less another, on the same cases. Under 0, the first is the better."""

    difference: float
    interval: Interval


def assess(probability: Floats, outcome: Floats, horses: Integers) -> Assessment:
    """Judge the probabilities of `outcome` being 1."""
    metrics, intervals = figures(probability, outcome, horses)
    cell = 2 * (probability > 0.5) + outcome.astype(np.intp)
    true_negative, false_negative, false_positive, true_positive = np.bincount(cell, minlength=4)
    return Assessment(
        cases=len(outcome),
        metrics=metrics,
        intervals=intervals,
        base_rate=figures(np.full(len(outcome), outcome.mean()), outcome, horses)[0],
        confusion=Confusion(
            true_positive=true_positive,
            false_positive=false_positive,
            false_negative=false_negative,
            true_negative=true_negative,
        ),
        calibration=calibration(probability, outcome, horses),
        roc=None if metrics.auc is None else _roc(probability, outcome),
    )


def figures(probability: Floats, outcome: Floats, horses: Integers) -> tuple[Metrics, Intervals]:
    """Return the four metrics and their 95% intervals."""
    errors = ((probability > 0.5) != outcome).astype(np.float64)
    squares = (probability - outcome) ** 2
    losses = log_losses(margins_of(probability), outcome)
    auc, auc_interval = _auc(probability, outcome, horses) if np.ptp(outcome) else (None, None)
    return (
        Metrics(error_rate=errors.mean(), auc=auc, brier=squares.mean(), log_loss=losses.mean()),
        Intervals(
            error_rate=share_interval(errors, horses),
            auc=auc_interval,
            brier=mean_interval(squares, horses, 0, 1),
            log_loss=mean_interval(losses, horses, 0, _WORST_LOG_LOSS),
        ),
    )


def brier_difference(
    probability: Floats, other: Floats | float, outcome: Floats, horses: Integers
) -> Difference:
    """Return the Brier score of `probability` less that of `other`, with the paired interval."""
    gaps = (probability - outcome) ** 2 - (other - outcome) ** 2
    return Difference(difference=gaps.mean(), interval=mean_interval(gaps, horses, -1, 1))


def _share_below(values: Floats, others: Floats) -> Floats:
    """Return, for each value, the share of `others` below it. A tie counts half."""
    others = np.sort(others)
    below = np.searchsorted(others, values, "left") + np.searchsorted(others, values, "right")
    return below / (2 * len(others))


def _auc(probability: Floats, outcome: Floats, horses: Integers) -> tuple[float, Interval]:
    """Return the chance that a positive outranks a negative, with DeLong's interval.

    With several rows for a horse, that is Obuchowski's form of it.
    """
    positive = outcome == 1
    wins = np.empty(len(outcome))
    wins[positive] = _share_below(probability[positive], probability[~positive])
    wins[~positive] = 1 - _share_below(probability[~positive], probability[positive])
    auc = wins[positive].mean()
    if fewest_horses(outcome, horses) < 2:
        return auc, (0, 1)
    # Each outcome has its own G / (G - 1), in place of the one that `covariance` applies.
    influence, everyone = wins - auc, count_horses(horses)
    for side in (positive, ~positive):
        count = count_horses(horses[side])
        influence[side] *= np.sqrt(count / (count - 1) * (everyone - 1) / everyone) / side.sum()
    return auc, around(auc, covariance(influence[:, None], horses).item(), 0, 1)


def _roc(probability: Floats, outcome: Floats) -> Roc:
    thresholds = [*np.quantile(probability, np.linspace(1, 0, _ROC_POINTS)), -1]

    def share_above(group: Floats) -> list[float]:
        at_most = np.searchsorted(np.sort(group), thresholds, "right")
        return list((1 - at_most / len(group)).round(4).tolist())

    return Roc(
        false_positive_rate=share_above(probability[outcome == 0]),
        true_positive_rate=share_above(probability[outcome == 1]),
    )

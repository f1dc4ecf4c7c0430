"""What would follow from acting on every horse whose risk is at or over a threshold."""

import numpy as np
from pydantic import BaseModel, Field

from colicast_data.arrays import Floats, Integers, Mask
from colicast_model.audit.intervals import Interval, share_interval

_CURVE_THRESHOLDS = np.arange(1, 20) / 20
_TABLE_THRESHOLDS = (0.1, 0.3, 0.5, 0.7)


class NetBenefit(BaseModel):
    """(true alarms - false alarms * t / (1 - t)) / cases. Acting on no horse scores 0."""

    threshold: list[float] = Field(description="The risk of death, or of a surgical lesion: t.")
    model: list[float] = Field(description="Acting where the risk is at or over the threshold.")
    treat_all: list[float] = Field(description="Acting on every horse.")


class Share(BaseModel):
    share: float
    interval: Interval


class Threshold(BaseModel):
    """Positive means death, or a surgical lesion. A share of no cases is null."""

    threshold: float
    flagged: int = Field(description="The cases whose risk is at or over the threshold.")
    sensitivity: Share | None
    specificity: Share | None
    positive_predictive_value: Share | None
    negative_predictive_value: Share | None


def net_benefit(risk: Floats, event: Floats) -> NetBenefit:
    def benefit(acted_on: Floats, threshold: float) -> float:
        true, false = acted_on.sum(), len(acted_on) - acted_on.sum()
        return round(float(true - false * threshold / (1 - threshold)) / len(event), 6)

    return NetBenefit(
        threshold=_CURVE_THRESHOLDS.tolist(),
        model=[benefit(event[_flagged(risk, t)], t) for t in _CURVE_THRESHOLDS],
        treat_all=[benefit(event, t) for t in _CURVE_THRESHOLDS],
    )


def thresholds(risk: Floats, event: Floats, horses: Integers) -> list[Threshold]:
    return [_at(threshold, risk, event, horses) for threshold in _TABLE_THRESHOLDS]


def _flagged(risk: Floats, threshold: float) -> Mask:
    # A risk of death is 1 - survival, and in floats 1 - 0.9 is under 0.1.
    return risk >= threshold - 1e-12


def _at(threshold: float, risk: Floats, event: Floats, horses: Integers) -> Threshold:
    flagged = _flagged(risk, threshold)
    right = (flagged == event).astype(np.float64)

    def right_among(rows: Mask) -> Share | None:
        if not rows.any():
            return None
        return Share(share=right[rows].mean(), interval=share_interval(right[rows], horses[rows]))

    return Threshold(
        threshold=threshold,
        flagged=int(flagged.sum()),
        sensitivity=right_among(event == 1),
        specificity=right_among(event == 0),
        positive_predictive_value=right_among(flagged),
        negative_predictive_value=right_among(~flagged),
    )

"""What each plot of an audit holds. The report draws it as SVG, and `plots` with matplotlib."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from colicast_model.audit.decisions import NetBenefit
from colicast_model.audit.metrics import Assessment
from colicast_model.audit.targets import Target

_QUARTERS = (0, 0.25, 0.5, 0.75, 1)


class Mark(NamedTuple):
    kind: Literal["band", "reference", "rival", "curve", "dots"]
    """A band is a filled outline, dots are points, and the rest are lines."""
    xs: list[float]
    ys: list[float]
    label: str = ""

    @property
    def points(self) -> list[tuple[float, float]]:
        return list(zip(self.xs, self.ys, strict=True))


@dataclass(frozen=True)
class Chart:
    """Both axes are shares. x runs from 0 to 1, and y over `y_range`."""

    title: str
    caption: str
    x_label: str
    y_label: str
    marks: list[Mark]
    y_ticks: tuple[float, ...] = _QUARTERS
    y_range: tuple[float, float] = (0, 1)
    x_ticks: tuple[float, ...] = _QUARTERS


def calibration_chart(result: Assessment, target: Target) -> Chart:
    fit = result.calibration
    marks = [Mark("reference", [0, 1], [0, 1], "Ideal")]
    caption = "Each dot is a group of horses with similar estimates."
    if curve := fit.curve:
        outline = curve.predicted + curve.predicted[::-1], curve.low + curve.high[::-1]
        marks += [Mark("band", *outline), Mark("curve", curve.predicted, curve.observed, "Model")]
        caption += " The curve smooths them, with its 95% band."
    return Chart(
        "Calibration",
        f"{caption} Above the dotted line, the estimates are too low.",
        f"Estimated chance of {target.name}",
        "Observed share",
        [*marks, Mark("dots", fit.predicted, fit.observed)],
    )


def roc_chart(result: Assessment, target: Target) -> Chart:
    marks = [Mark("reference", [0, 1], [0, 1], "Guessing")]
    caption = "There is no curve, since every case had the same outcome."
    if roc := result.roc:
        false, true = np.array([roc.false_positive_rate, roc.true_positive_rate])
        if target.is_flipped:
            false, true = 1 - true, 1 - false
        marks.append(Mark("curve", false.tolist(), true.tolist(), f"AUC {result.metrics.auc:.2f}"))
        caption = "The nearer the curve is to the top left, the better it tells horses apart."
    return Chart(
        "ROC", caption, "False alarms (1 - specificity)", f"Sensitivity for {target.event}", marks
    )


def benefit_chart(benefit: NetBenefit, target: Target) -> Chart:
    highest = max(*benefit.model, *benefit.treat_all, 0.04)
    step = next(step for step in (0.01, 0.02, 0.05, 0.1, 0.2) if highest <= 5 * step)
    ticks = tuple(step * tick for tick in range(math.floor(highest / step) + 2))[:6]
    return Chart(
        "Net benefit",
        f"Horses rightly flagged for {target.action}, less a charge for false alarms. The model "
        "helps where its line is the highest.",
        f"Risk of {target.event} at which you act",
        "Net benefit, as a share of horses",
        [
            Mark("reference", [0, 1], [0, 0], "Act on none"),
            Mark("rival", benefit.threshold, benefit.treat_all, "Act on all"),
            Mark("curve", benefit.threshold, benefit.model, "Model"),
        ],
        y_ticks=ticks,
        y_range=(-ticks[-1] / 6, ticks[-1]),
    )

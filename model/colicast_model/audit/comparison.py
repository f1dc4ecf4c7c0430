"""Two models on the same horses."""

from pydantic import BaseModel, Field

from colicast_data.arrays import Floats
from colicast_model.audit.estimates import Estimates
from colicast_model.audit.intervals import FEWEST_OF_AN_OUTCOME, fewest_horses
from colicast_model.audit.metrics import Difference, Intervals, Metrics, brier_difference, figures


class Comparison(BaseModel):
    """Another version's figures for survival, on the very cases that this one was audited on."""

    version: str
    verdict: str = Field(description="Which of the two does better, if that is clear.")
    metrics: Metrics
    intervals: Intervals
    brier: Difference = Field(description="This version's Brier score less the other's.")
    note: str | None = Field(description="Says so when the figures may flatter the other version.")


def compare(
    version: str, old_survival: Floats, estimates: Estimates, note: str | None
) -> Comparison:
    lived, horses = estimates.lived, estimates.horses
    metrics, intervals = figures(old_survival, lived, horses)
    brier = brier_difference(estimates.survival, old_survival, lived, horses)
    low, high = brier.interval
    if fewest_horses(lived, horses) < FEWEST_OF_AN_OUTCOME:
        finding = f"These horses are too few to compare it with version {version}"
    else:
        how = "better" if high < 0 else "worse" if low > 0 else "neither clearly better nor worse"
        finding = f"On the same horses, it does {how} than version {version}"
    return Comparison(
        version=version,
        verdict=(
            f"{finding}: its Brier score is {metrics.brier + brier.difference:.3f} against "
            f"{metrics.brier:.3f} (difference {low:+.3f} to {high:+.3f})."
        ),
        metrics=metrics,
        intervals=intervals,
        brier=brier,
        note=note,
    )

"""The whole audit of a set of estimates: every figure, and the verdict."""

import numpy as np
from pydantic import BaseModel, Field

from colicast_data.arrays import Floats, Integers
from colicast_model.audit.calibration import ObservedExpected, observed_expected
from colicast_model.audit.decisions import NetBenefit, Threshold, net_benefit, thresholds
from colicast_model.audit.estimates import Estimates
from colicast_model.audit.intervals import count_horses
from colicast_model.audit.metrics import Assessment, Difference, assess, brier_difference
from colicast_model.audit.targets import LESION, SURVIVAL, Target
from colicast_model.audit.verdict import Evidence, verdict


class _Verdict(BaseModel):
    """A base of its own, since pydantic puts the last base's fields first."""

    verdict: list[str] | None = Field(None, description="What the figures show, for a vet.")


class TargetAudit(Assessment, _Verdict):
    """The audit of one estimate. The keys that may be null are so on a card of release 0.1.0."""

    horses: int | None = Field(None, description="How many different horses the cases are.")
    horses_needed: int | None = Field(None, description="About how many are enough to tell.")
    against_guessing: Difference | None = Field(
        None, description="The Brier score less that of the base rate."
    )
    observed_expected: ObservedExpected | None = None
    action: str | None = Field(None, description="What `net_benefit` and `thresholds` are about.")
    net_benefit: NetBenefit | None = None
    thresholds: list[Threshold] | None = None


class Audit(TargetAudit):
    """The audit of the estimates of survival. Deaths include euthanasia."""

    surgical_lesion: TargetAudit | None = Field(
        None, description="null unless the lesion was both estimated and recorded."
    )


def audit(estimates: Estimates, *, held_out: bool = False, flattery: str | None = None) -> Audit:
    """Audit at least one case.

    `held_out` says that the estimates come from a training's cross-validation. `flattery` is a
    sentence on why the figures may flatter the model, and makes the verdict claim less.
    """

    def of(target: Target, probability: Floats, outcome: Floats, horses: Integers) -> TargetAudit:
        risk, event = (
            (1 - probability, 1 - outcome) if target.is_flipped else (probability, outcome)
        )
        evidence = Evidence(
            target=target,
            assessment=assess(probability, outcome, horses),
            events=observed_expected(risk, event, horses),
            against_guessing=brier_difference(probability, outcome.mean(), outcome, horses),
            horses=count_horses(horses),
            horses_with_event=count_horses(horses[event == 1]),
            horses_without=count_horses(horses[event == 0]),
            held_out=held_out,
            flattery=flattery,
        )
        return TargetAudit(
            **dict(evidence.assessment),
            verdict=verdict(evidence),
            horses=evidence.horses,
            horses_needed=evidence.horses_needed,
            against_guessing=evidence.against_guessing,
            observed_expected=evidence.events,
            action=target.action,
            net_benefit=net_benefit(risk, event),
            thresholds=thresholds(risk, event, horses),
        )

    lesion = None
    if (estimate := estimates.lesion_estimate) is not None:
        known = ~np.isnan(estimates.lesion + estimate)
        if known.any():
            lesion = of(LESION, estimate[known], estimates.lesion[known], estimates.horses[known])
    survival = of(SURVIVAL, estimates.survival, estimates.lived, estimates.horses)
    return Audit(**dict(survival), surgical_lesion=lesion)

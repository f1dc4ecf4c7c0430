"""The audit in words. Each claim needs a whole 95% interval on its side."""

import math
from dataclasses import dataclass

from colicast_data.problems import counted
from colicast_model.audit.calibration import ObservedExpected
from colicast_model.audit.intervals import FEWEST_OF_AN_OUTCOME, Z_95
from colicast_model.audit.metrics import Assessment, Difference
from colicast_model.audit.targets import Target

# The cases are enough once they fix the AUC, and the rate of the rarer outcome, this closely.
_AUC_REACH = 0.05
_RATE_REACH = 1 / 5
_NEARLY = 0.75
# With many cases every model is measurably off. Within a tenth, that calls for no change.
_SLIGHT = 0.1
# Each fold is scored by a fit to the other folds, whose outcomes lean the other way. So the pooled
# held-out estimates of a useless model have an AUC under 0.5.
_REVERSED_WHEN_HELD_OUT = 0.3


@dataclass(frozen=True)
class Evidence:
    """All that a verdict rests on, and what it shows."""

    target: Target
    assessment: Assessment
    events: ObservedExpected
    against_guessing: Difference
    horses: int
    horses_with_event: int
    horses_without: int
    held_out: bool
    flattery: str | None

    @property
    def fewest(self) -> int:
        return min(self.horses_with_event, self.horses_without)

    @property
    def auc(self) -> tuple[float, float]:
        """The AUC's interval, where it can be trusted."""
        interval = self.assessment.intervals.auc
        return interval if interval and self.fewest >= FEWEST_OF_AN_OUTCOME else (0, 1)

    @property
    def ranks(self) -> bool:
        return self.auc[0] > 0.5

    @property
    def is_reversed(self) -> bool:
        return self.auc[1] < (_REVERSED_WHEN_HELD_OUT if self.held_out else 0.5)

    @property
    def beats_guessing(self) -> bool:
        return self.ranks and self.against_guessing.interval[1] < 0

    @property
    def loses_to_guessing(self) -> bool:
        return self.against_guessing.interval[0] > 0

    @property
    def leans(self) -> bool:
        """Whether the events clearly differ from the number expected."""
        low, high = self.events.interval
        return self.horses >= FEWEST_OF_AN_OUTCOME and not low <= 1 <= high

    @property
    def is_off(self) -> bool:
        """Whether it leans by more than a slight part of the rarer outcome."""
        expected = self.events.expected
        rarer = min(expected, self.assessment.cases - expected)
        return self.leans and abs(self.events.observed - expected) > _SLIGHT * rarer

    @property
    def spread(self) -> str | None:
        """What is wrong with the calibration slope, if anything clearly is."""
        if not (self.ranks and (interval := self.assessment.calibration.slope_interval)):
            return None
        if interval[1] < 1 - _SLIGHT:
            return "too extreme: the high ones are too high, and the low ones too low"
        if interval[0] > 1 + _SLIGHT:
            return "too cautious: they stay too near the average"
        return None

    @property
    def horses_needed(self) -> int:
        """How many horses like these would be enough, rounded up to two figures."""
        share = self.fewest / self.horses
        if not share:
            # With one outcome only, go by how often the model expects the other.
            share = min(max(self.events.expected / self.assessment.cases, 0.01), 0.99)
        share = min(share, 1 - share) or 0.5
        needed = (Z_95 / _RATE_REACH) ** 2 * (1 - share) / share
        if self.fewest >= FEWEST_OF_AN_OUTCOME:
            low, high = self.auc
            needed = max(needed, self.horses * ((high - low) / 2 / _AUC_REACH) ** 2)
        step = 10 ** max(int(math.log10(needed)) - 1, 1)
        return int(math.ceil(needed / step) * step)

    @property
    def is_enough(self) -> bool:
        return self.fewest >= FEWEST_OF_AN_OUTCOME and self.horses >= self.horses_needed


def verdict(evidence: Evidence) -> list[str]:
    sentences = [
        _against_guessing(evidence),
        evidence.flattery,
        _level(evidence),
        _spread(evidence),
        _enough(evidence),
        _next_step(evidence),
    ]
    return [sentence for sentence in sentences if sentence]


def _against_guessing(e: Evidence) -> str:
    target = e.target
    if not e.fewest:
        outcome = target.had_event if e.events.observed else target.had_none
        return (
            f"Every horse {outcome}, so these cases cannot show whether the model beats guessing."
        )
    if e.fewest < FEWEST_OF_AN_OUTCOME:
        rarer = target.had_event if e.fewest == e.horses_with_event else target.had_none
        return (
            f"Only {counted(e.fewest, 'horse')} {rarer}. With fewer than ten, these cases cannot "
            "show whether the model beats guessing."
        )
    auc = f"AUC {e.assessment.metrics.auc:.2f}, 95% interval {e.auc[0]:.2f} to {e.auc[1]:.2f}"
    if e.is_reversed:
        return f"The outcomes look reversed: the model ranks these horses the wrong way ({auc})."
    if not e.ranks:
        return (
            "These cases do not show that the model beats guessing: it ranks the horses no "
            f"better than chance might ({auc})."
        )
    if e.beats_guessing:
        beats = "seems to beat" if e.flattery else "beats"
        return (
            f"The model {beats} guessing here. Given a horse that {target.had_event} and one "
            f"that did not, it tells which is which {e.assessment.metrics.auc:.0%} of the time "
            f"({auc})."
        )
    ranks = "seems to rank" if e.flattery else "ranks"
    how = "worse" if e.loses_to_guessing else "not clearly better"
    return (
        f"The model {ranks} these horses better than chance ({auc}), but its percentages are "
        f"{how} than guessing the overall rate for every horse."
    )


def _level(e: Evidence) -> str:
    events, (low, high) = e.events, e.events.interval
    were = "was" if events.observed == 1 else "were"
    counts = f"expected {counted(events.expected, e.target.event)}, and there {were} "
    counts += f"{events.observed:,}" if events.observed else "none"
    if e.horses < FEWEST_OF_AN_OUTCOME:
        return f"It {counts}: too few horses to say whether it runs high or low."
    if not e.leans:
        return (
            f"There is no clear sign that it runs high or low: it {counts}. The true rate could "
            f"be {low:.2f} to {high:.2f} times what it expects."
        )
    runs_low = (events.ratio < 1) == e.target.is_flipped
    direction = f"{'' if e.is_off else 'slightly '}{'low' if runs_low else 'high'}"
    return f"Its estimates of {e.target.name} run {direction} here: it {counts}."


def _spread(e: Evidence) -> str | None:
    slope = e.assessment.calibration.slope
    return e.spread and f"Its estimates are {e.spread} (calibration slope {slope:.2f})."


def _enough(e: Evidence) -> str:
    precision = f"fix the AUC to within {_AUC_REACH}, and each outcome's rate to within a fifth"
    if e.is_enough and e.flattery:
        return f"These {e.horses:,} horses would be enough to tell, if it had seen none of them."
    if e.is_enough:
        return f"These {e.horses:,} horses are enough to tell: they {precision}."
    needed = f"about {e.horses_needed:,}"
    if not e.fewest:
        return f"One outcome is never enough. It takes {needed} horses or more, with both outcomes."
    if e.fewest < FEWEST_OF_AN_OUTCOME:
        return f"The cases are too few: it would take {needed} horses or more to {precision}."
    how = "nearly enough" if e.horses >= _NEARLY * e.horses_needed else "too few for firm figures"
    return f"These {e.horses:,} horses are {how}: it would take {needed} to {precision}."


def _next_step(e: Evidence) -> str:
    again = "train again" if e.held_out else "audit again"
    if e.is_reversed:
        return f"Next, check how the outcome is written: 1 must mean {e.target.coding}."
    if e.fewest < FEWEST_OF_AN_OUTCOME:
        return f"Next, gather more cases, taking every horse whatever its outcome, and {again}."
    if not e.ranks:
        step = "check how the columns were read" if e.is_enough else "gather more cases"
        return f"Do not rely on its estimates of {e.target.name} here. Next, {step}, and {again}."
    if e.flattery:
        return "Next, audit it on horses that came after its training, before you rely on it."
    if e.is_off or e.spread or e.loses_to_guessing:
        step = (
            "train again with the default options, or with more cases"
            if e.held_out
            else "train on your own cases, which adapts it to your clinic"
        )
        return f"Do not quote its percentages as they stand. Next, {step}."
    if e.held_out:
        return "Next, audit it on later horses as they come: that is the stronger test."
    if e.is_enough and e.beats_guessing:
        return "Next, use it beside your own judgement, and audit it again each year."
    return "Next, use it with caution, gather more cases, and audit again."

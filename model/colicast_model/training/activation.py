"""The rules of `activate=auto`.

A version goes into use unasked only when enough held-out cases show that each of its outputs beats
guessing, is not reversed, and is within a margin of what the default recipe makes of those cases.
And it never replaces a version that knows much more.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from colicast_data.arrays import Floats, Integers
from colicast_model.audit.estimates import Estimates
from colicast_model.audit.intervals import FEWEST_OF_AN_OUTCOME, fewest_horses
from colicast_model.audit.metrics import figures
from colicast_model.version import Version

BRIER_MARGIN = 0.02

IN_FAVOUR = (
    "On held-out cases it beats guessing, is not reversed, and is within "
    f"{BRIER_MARGIN} in Brier score of the default recipe."
)


class Evidence(NamedTuple):
    """Three models' estimates for the same cases."""

    held_out: Estimates
    default: Estimates
    """The default recipe's, held out too."""
    bundled: Estimates
    """Those of the model of the bundled cases, which knows which way the findings point."""


def objections(evidence: Evidence) -> Iterator[str]:
    cases = evidence.held_out
    survival = [estimates.survival for estimates in evidence]
    yield from _about("survival", "1 must mean lived", cases.lived, cases.horses, *survival)
    if cases.lesion_estimate is not None:
        known = ~np.isnan(cases.lesion)
        lesion = [e.lesion_estimate[known] for e in evidence if e.lesion_estimate is not None]
        yield from _about(
            "a surgical lesion",
            "1 must mean yes",
            cases.lesion[known],
            cases.horses[known],
            *lesion,
        )


def _about(
    output: str, advice: str, outcome: Floats, horses: Integers, *estimates: Floats
) -> Iterator[str]:
    (ours, interval), (default, _), (bundled, its_interval) = (
        figures(e, outcome, horses) for e in estimates
    )
    guessing = outcome.var()
    if (fewest := fewest_horses(outcome, horses)) < FEWEST_OF_AN_OUTCOME:
        yield (
            f"The cases are too few to show that it estimates {output}: one outcome has {fewest} "
            f"horses, and each needs {FEWEST_OF_AN_OUTCOME}."
        )
    if ours.brier >= guessing:
        yield (
            f"For {output}, it does not beat guessing: its Brier score is {ours.brier:.3f}, and "
            f"the base rate's is {guessing:.3f}."
        )
    elif interval.auc and interval.auc[0] <= 0.5:
        yield (
            f"For {output}, it does not beat guessing: the 95% interval of its AUC, "
            f"{interval.auc[0]:.2f} to {interval.auc[1]:.2f}, reaches 0.5."
        )
    if its_interval.look_reversed:
        yield (
            f"For {output}, the outcomes look reversed: the model of the bundled cases has an AUC "
            f"of {bundled.auc:.2f} on them. {advice}."
        )
    if ours.brier > default.brier + BRIER_MARGIN:
        yield (
            f"For {output}, it is worse on these cases than the default recipe: its Brier score "
            f"is {ours.brier:.3f} against {default.brier:.3f}."
        )


def reasons_to_keep(active: Version, new: Version) -> Iterator[str]:
    """Say what the active version knows that the new one would lose."""
    if active.card.source == "supplied" and new.card.source == "bundled":
        yield "It learned from the bundled cases, and the active version from supplied ones."
    elif active.card.source == "supplied" and new.card.cases < active.card.cases / 2:
        cases, more = new.card.cases, active.card.cases
        yield f"It has {cases:,} cases, fewer than half of the active version's {more:,}."
    had, has = (set(version.predictor.preparation.seen) for version in (active, new))
    if len(had - has) > len(had) / 2:
        yield f"It lacks {len(had - has)} of the {len(had)} findings that the active version has."
    if unusual := new.card.options.unusual():
        yield (
            f"Its method is not the default ({', '.join(unusual)}), which is the one known never "
            "to take a worse finding for good news."
        )

"""The rules of `activate=auto`: why a new version should be saved but not serve."""

from collections.abc import Iterator

from colicast_data.bundled import are_public
from colicast_data.cases import Cases
from colicast_model.audit.metrics import figures
from colicast_model.card import Card
from colicast_model.evaluation import survival_of
from colicast_model.model import bundled_model

_BRIER_MARGIN = 0.02


def doubts_about(card: Card, supplied: Cases | None) -> Iterator[str]:
    """Judge a version by itself."""
    brier, auc = card.metrics.brier, card.intervals.auc
    if brier >= card.base_rate.brier:
        yield (
            f"It does not beat guessing: its Brier score is {brier:.3f}, and the base rate's is "
            f"{card.base_rate.brier:.3f}."
        )
    elif card.base is None and auc and auc[0] <= 0.5:
        yield (
            f"It does not beat guessing: the 95% interval of its AUC, {auc[0]:.2f} to "
            f"{auc[1]:.2f}, reaches 0.5."
        )
    if supplied is None:
        return
    bundled, intervals = figures(
        survival_of(bundled_model(), supplied), supplied.lived, supplied.horses()
    )
    if intervals.look_reversed:
        yield (
            f"The outcomes look reversed: the model of the bundled cases has an AUC of "
            f"{bundled.auc:.2f} on them. 1 must mean lived."
        )
    if brier > bundled.brier + _BRIER_MARGIN and not are_public(supplied):
        yield (
            f"It is worse on these cases than the model of the bundled cases: its Brier score is "
            f"{brier:.3f} against {bundled.brier:.3f}."
        )


def reasons_to_keep(active: Card, new: Card) -> Iterator[str]:
    """Judge a version as a replacement."""
    if active.source == "supplied" and new.source == "bundled":
        yield "It learned from the bundled cases, and the active version from supplied ones."
    elif active.source == "supplied" and new.cases < active.cases / 2:
        yield (
            f"It has {new.cases:,} cases, fewer than half of the active version's {active.cases:,}."
        )
    if unusual := new.options.unusual():
        yield f"Its method is not the default ({', '.join(unusual)})."

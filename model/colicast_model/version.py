"""A model is a predictor with a name and a past. A trained version also has its card."""

from dataclasses import dataclass
from datetime import date
from functools import lru_cache

import numpy as np

from colicast_data.colic.bundled import bundled_cases, splits_among
from colicast_data.reading.cases.cases import Cases
from colicast_model.predictor.scoring import Predictor
from colicast_model.training.card import Card, limits_of
from colicast_model.training.fitting import Recipe
from colicast_model.training.options import TrainingOptions


@dataclass(frozen=True, eq=False)
class Version:
    """All that an artifact holds."""

    card: Card
    predictor: Predictor

    @property
    def name(self) -> str:
        return self.card.version

    @property
    def trained_on(self) -> list[str]:
        return self.card.trained_on

    @property
    def limits(self) -> str:
        return self.card.limits

    @property
    def supplied_until(self) -> date | None:
        """The latest day that a clinic's case behind it may have. None if there are none."""
        card = self.card
        has_a_trained_base = card.base is not None and card.base.version != BundledModel.name
        if card.source == "bundled" and not has_a_trained_base:
            return None
        return card.last_case or card.created.date()


@dataclass(frozen=True, eq=False)
class BundledModel:
    """The fit to the bundled cases, without the validation that a card would take."""

    predictor: Predictor
    trained_on: list[str]
    limits: str
    name: str = "bundled"
    supplied_until: None = None


Model = Version | BundledModel


@lru_cache(maxsize=4)
def bundled_model(options: TrainingOptions | None = None) -> BundledModel:
    cases = bundled_cases()
    predictor = Recipe(options or TrainingOptions()).fit(cases)
    return BundledModel(predictor, signatures_of(cases), limits_of(cases, bundled=True, base=None))


def signatures_of(cases: Cases) -> list[str]:
    """Return what a card keeps to know these cases again. None of it identifies a horse."""
    return [cases.digest(), *(f"bundled {split}" for split in splits_among(cases))]


def flattery(model: Model, cases: Cases, called: str = "The model") -> str | None:
    """Say why a model's figures on these cases may flatter it, if they may."""
    if not set(model.trained_on).isdisjoint(signatures_of(cases)):
        return (
            f"{called} was trained on these cases, or on many of them, so the figures flatter it."
        )
    until = model.supplied_until
    # A card holds no rows, so only dates can show that a part of its sheet is not among these.
    if until is None or np.all(cases.days[:, 0] > until.toordinal()):
        return None
    return (
        f"{called} learned from supplied cases up to {until}, and the dates do not show that all "
        "of these are later ones. If it saw some of them, the figures flatter it."
    )

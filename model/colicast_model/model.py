"""A model is a predictor with a name and a past. A trained version also has its card."""

from dataclasses import dataclass
from functools import lru_cache

from colicast_data.bundled import bundled_cases, splits_among
from colicast_data.cases import Cases
from colicast_model.card import Card
from colicast_model.fitting import Recipe
from colicast_model.options import TrainingOptions
from colicast_model.predictor import Predictor


@dataclass(frozen=True)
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


@dataclass(frozen=True)
class BundledModel:
    """The fit to the bundled cases, without the validation that a card would take."""

    predictor: Predictor
    trained_on: list[str]
    name: str = "bundled"


Model = Version | BundledModel


@lru_cache(maxsize=4)
def bundled_model(options: TrainingOptions | None = None) -> BundledModel:
    cases = bundled_cases()
    predictor = Recipe(options or TrainingOptions()).fit(cases, cases.horses())
    return BundledModel(predictor, marks_of(cases))


def marks_of(cases: Cases) -> list[str]:
    """Return what a card keeps to know these cases again. None of it identifies a horse."""
    return [cases.digest(), *(f"bundled {split}" for split in splits_among(cases))]


def has_seen(model: Model, cases: Cases) -> bool:
    return not set(model.trained_on).isdisjoint(marks_of(cases))

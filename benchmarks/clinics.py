"""Simulated clinics that record findings beyond the 21, and whose true risks are known.

A horse's log-odds of death are a line in how sick its usual findings look, plus the effect of each
further finding. Those follow sickness too, so part of what they say is already known.
"""

import io
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from colicast_data.reading.sources.opening import File
from colicast_model.regression.loss import sigmoid
from tests.simulated import GRADES, examined

LACTATE = "Lactate (mmol/L)"
BREEDS = {"cob": -0.6, "draught": 1.4, "pony": 0.5, "thoroughbred": 0, "warmblood": -0.9}
_REDRAWS = 50


class Further(NamedTuple):
    heading: str
    draw: Callable
    """From the horses' sickness and standard normal noise, to their values."""
    effect: Callable
    """From values to their log-odds of death."""
    missing: Callable = lambda sickness: 0.2


def _lactate(sickness, noise):
    return np.exp(0.7 + 0.45 * sickness + 0.6 * noise).clip(0.1, 35).round(1)


def _noise(heading, draw):
    return Further(heading, lambda _, noise: draw(noise), lambda values: np.zeros(len(values)))


LOG_LACTATE = Further(LACTATE, _lactate, lambda value: 1.6 * np.log(value / 2))
CALCIUM = Further(
    "Ionised calcium",
    lambda sickness, noise: (1.45 - 0.04 * sickness + 0.11 * noise).round(2),
    lambda value: -8 * (value - 1.45),
)
REFERRED = Further(
    "Referred",
    lambda sickness, noise: np.where(0.3 * sickness + noise > 0.5, "yes", "no"),
    lambda value: 1.8 * (value == "yes") - 0.6,
)
BREED = Further(
    "Breed",
    lambda _, noise: np.take(list(BREEDS), np.digitize(noise, [-0.9, -0.3, 0.2, 0.8])),
    lambda value: np.take(list(BREEDS.values()), np.searchsorted(list(BREEDS), value)),
)
NOISE = (
    _noise("Girth", lambda noise: (185 + 12 * noise).round()),
    _noise("Miles travelled", lambda noise: np.exp(3 + noise).round(1)),
    _noise("Coat", lambda noise: np.take(["bay", "dun", "grey"], np.digitize(noise, [0, 0.7]))),
)

DESIGNS = {
    "Lactate, by its logarithm": (LOG_LACTATE,),
    "Lactate, by the mmol/L": (LOG_LACTATE._replace(effect=lambda value: 0.5 * (value - 2.5)),),
    "Lactate, taken from the sicker": (LOG_LACTATE._replace(missing=lambda s: sigmoid(-1.5 * s)),),
    "A number that protects": (CALCIUM,),
    "Yes or no": (REFERRED,),
    "Five levels": (BREED,),
    "Lactate that adds nothing": (LOG_LACTATE._replace(effect=lambda value: 0 * value),),
    "Three columns of noise": NOISE,
    "Four findings and the noise": (LOG_LACTATE, CALCIUM, REFERRED, BREED, *NOISE),
}


@dataclass(frozen=True)
class Clinic:
    further: tuple[Further, ...]
    sheet: pd.DataFrame
    sickness: np.ndarray
    risk: np.ndarray
    """Each horse's chance of death, given even what was not recorded."""

    @classmethod
    def of(cls, further, count, random):
        sheet = pd.DataFrame({"Age": "adult"} | examined(random.normal(size=count), random))
        sickness = _sickness(sheet)
        margin = _margin(sickness)
        for finding in further:
            values = finding.draw(sickness, random.normal(size=count))
            margin += finding.effect(values)
            is_missing = random.random(count) < finding.missing(sickness)
            sheet[finding.heading] = pd.Series(values).mask(is_missing)
        sheet["Outcome"] = np.where(random.random(count) < sigmoid(margin), "died", "lived")
        return cls(further, sheet, sickness, sigmoid(margin))

    @property
    def headings(self):
        return [finding.heading for finding in self.further]

    @property
    def learn(self):
        return [heading for heading in self.headings if heading != LACTATE]

    def true_model(self, random, knows_further=True):
        """Return the chance of death given the sheet, averaged over whatever the sheet lacks."""
        sickness = np.tile(self.sickness, _REDRAWS)
        margin = _margin(sickness)
        for finding in self.further:
            effect = finding.effect(finding.draw(sickness, random.normal(size=len(sickness))))
            effect, column = effect.reshape(_REDRAWS, -1), self.sheet[finding.heading]
            if knows_further:
                effect[:, column.notna()] = finding.effect(np.array(column.dropna().tolist()))
            margin += effect.ravel()
        return sigmoid(margin).reshape(_REDRAWS, -1).mean(axis=0)

    def odds_ratio(self, title, step):
        """Return the true odds ratio for a card's step, such as "3.1 against 1.4 mmol/L"."""
        (finding,) = (f for f in self.further if f.heading.split()[0].lower() in title.lower())
        kind = float if self.sheet[finding.heading].dtype == float else str
        value, _, reference, *_ = step.split()
        return np.exp(np.subtract(*finding.effect(np.array([value, reference]).astype(kind))))

    def brier(self, death):
        """Return the Brier score that these estimates can expect, free of the outcomes' luck."""
        return np.mean((death - self.risk) ** 2 + self.risk * (1 - self.risk))


def ranked(sheet):
    """Replace each grade's word with its rank."""
    ranks = {heading: sheet[heading].map(words.index) for heading, (words, _) in GRADES.items()}
    return sheet.assign(**ranks)


def as_file(sheet):
    return File(io.BytesIO(sheet.to_csv(index=False).encode()))


def _sickness(sheet):
    """About standard normal. The weights are the clinic's own, and not the bundled model's."""
    weights = {"HR": 0.02, "RR": 0.008, "PCV (%)": 0.035, "TP (g/dL)": -0.15, "CRT (s)": 0.15}
    weights |= {"MM": 0.25, "Pain": 0.22, "Gut sounds": 0.15}
    return ranked(sheet)[list(weights)].to_numpy(float) @ list(weights.values()) - 2.87


def _margin(sickness):
    return -1.9 + 1.2 * sickness

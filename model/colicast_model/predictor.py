"""The fitted model. Validation, serving and explanations all score through it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from colicast_data.findings import Floats
from colicast_model.arrays import Matrix, Vector
from colicast_model.preparation import Design, Preparation
from colicast_model.regression.loss import sigmoid


@dataclass(frozen=True)
class Regression:
    """A logistic regression for a bad event: death, or a lesion that needs surgery."""

    weights: Vector
    """The intercept, then a weight for each column of the design."""
    c: float | None
    converged: bool

    def log_odds(self, design: Design) -> Floats:
        # vecdot sums each row alone, so a horse gets the same bits in any batch. `@` does not.
        return np.asarray(np.vecdot(design.x, self.weights[1:]) + self.weights[0])


class Scores(NamedTuple):
    survival: Floats
    surgical_lesion: Floats | None
    design: Design


@dataclass(frozen=True)
class Predictor:
    preparation: Preparation
    death: Regression
    covariance: Matrix
    """The uncertainty of the weights for death."""
    surgical_lesion: Regression | None

    def __post_init__(self) -> None:
        size = len(self.preparation.mean) + 1
        regressions = filter(None, [self.death, self.surgical_lesion])
        if self.covariance.shape != (size, size) or any(
            len(r.weights) != size for r in regressions
        ):
            raise ValueError("its weights do not fit its encoding")

    def score(self, values: Floats) -> Scores:
        design = self.preparation.design(values)
        lesion = sigmoid(self.surgical_lesion.log_odds(design)) if self.surgical_lesion else None
        return Scores(sigmoid(-self.death.log_odds(design)), lesion, design)

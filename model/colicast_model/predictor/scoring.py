"""The fitted model. Validation, serving and explanations all score through it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from colicast_data.arrays import Floats
from colicast_data.codebook.codebook import POSITIONAL, Codebook
from colicast_model.predictor.preparation import Design, Preparation
from colicast_model.predictor.stored import Matrix, Vector
from colicast_model.regression.loss import sigmoid


@dataclass(frozen=True)
class Regression:
    """A logistic regression for a bad event: death, or a lesion that needs surgery."""

    weights: Vector
    """The intercept, then a weight for each column of the design."""
    c: float | None
    converged: bool


class Scores(NamedTuple):
    survival: Floats
    surgical_lesion: Floats | None
    design: Design


class Terms(NamedTuple):
    """Log-odds in three parts: `baseline + direct + pull * severity`.

    Each has a row for each horse and a column for each regression. It is the weights times the
    imputed columns, multiplied out so that the imputed columns need never be built.
    """

    baseline: Floats
    """The intercept, and the missing columns at average severity."""
    direct: Floats
    """The observed columns."""
    pull: Floats
    """How the missing columns follow severity."""


@dataclass(frozen=True, eq=False)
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

    @property
    def codebook(self) -> Codebook:
        return self.preparation.encoding.codebook

    @cached_property
    def idle(self) -> frozenset[str]:
        """The findings beyond the 21 that it has not learned."""
        return frozenset(self.codebook.names[POSITIONAL:]).difference(self.preparation.seen)

    def score(self, values: Floats) -> Scores:
        design = self.preparation.design(values)
        baseline, direct, pull = self.terms(design)
        chance = sigmoid((baseline + direct + pull * design.severity[:, None]).T.copy())
        return Scores(chance[0], chance[1] if self.surgical_lesion else None, design)

    def terms(self, design: Design) -> Terms:
        """Return the log-odds of survival and, if it is modelled, of a surgical lesion."""
        intercepts, weights, fills, pulls = self._folded
        missing = design.missing[:, None]
        return Terms(
            np.vecdot(missing, fills) + intercepts,
            np.vecdot(design.z[:, None], weights),
            np.vecdot(missing, pulls),
        )

    @cached_property
    def _folded(self) -> tuple[Floats, ...]:
        lesion = [self.surgical_lesion.weights] if self.surgical_lesion else []
        rows = np.array([-self.death.weights, *lesion])
        imputer, membership = self.preparation.imputer, self.preparation.encoding.membership
        weights = rows[:, 1:].copy()
        fills, pulls = (
            (weights * imputer.fill) @ membership,
            (weights * imputer.loadings) @ membership,
        )
        return rows[:, 0], weights, fills, pulls

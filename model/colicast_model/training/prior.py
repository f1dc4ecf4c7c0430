"""What is believed of the weights before the cases are seen: a normal prior, as an L2 penalty.

The base's columns x keep their weights v near the base's, with the variance c. A further column u
is weighed for what severity does not already explain of it, and gets a far looser prior:

    log-odds = v.x + w (u - loading * severity),    severity = k.x

The regression's own weights on x are then v - w * loading * k. Those are the ones held at or above
0, so that a worse finding is still never good news.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from colicast_data.arrays import Floats, Integers, Mask
from colicast_model.predictor.preparation import Design, Preparation

_VARIANCE_OF_A_FURTHER_WEIGHT = 0.5
_LEAST_VARIANCE = 1e-4


@dataclass(frozen=True)
class Prior:
    """Every array has an entry for each weight, the intercept first."""

    centre: Floats
    freedom: Floats
    """For the base's columns, the share of c that each may move by. 0 for the rest."""
    variance: Floats
    """For the further columns. 0 for the rest."""
    to_residual: Floats
    """The matrix that turns the regression's weights into v and w."""

    @classmethod
    def around(
        cls, weights: Floats | None, kept: int, preparation: Preparation, design: Design
    ) -> Self:
        """The first `kept` columns are the base's, with these `weights`, or else with zeros."""
        imputer, columns = preparation.imputer, len(preparation.mean)
        is_further = np.arange(columns) >= kept
        examined = (1 - design.missing.mean(axis=0))[preparation.encoding.sources] * ~is_further
        k = examined * imputer.evidence / (1 + examined @ imputer.information)
        to_residual = np.eye(columns + 1)
        to_residual[1:, 1:] += np.outer(k, imputer.loadings * is_further)
        # Imputed columns only echo the examined ones, so they are no reason to leave a base.
        freedom = np.ones(columns) if weights is None else np.maximum(examined, 1e-9)
        unexplained = np.maximum(1 - imputer.loadings**2, imputer.noise)
        return cls(
            padded(np.zeros(1) if weights is None else weights, columns + 1),
            np.append(0, freedom * ~is_further),
            np.append(0, is_further * _VARIANCE_OF_A_FURTHER_WEIGHT / unexplained),
            to_residual,
        )

    def precision(self, c: float, doubt_of_the_base: Floats | None = None) -> Floats:
        """Return the inverse of the prior's covariance. The intercept is free."""
        variances, slopes = (c * self.freedom + self.variance)[1:], self.to_residual[1:]
        if doubt_of_the_base is None:
            return np.asarray(slopes.T / variances @ slopes)
        covariance = np.diag(variances) + padded(doubt_of_the_base, len(self.centre))[1:, 1:]
        return np.asarray(slopes.T @ np.linalg.pinv(covariance, hermitian=True) @ slopes)

    def narrowed(
        self, weights: Floats, covariance: Floats, findings: Integers, unproven: Mask
    ) -> Self:
        """Lower each unproven finding's variance to what its fitted weights bear out.

        This is MacKay's update: sum(w^2) over the number of weights that the cases determine. It
        all but switches off a column of noise, and barely touches a real effect.
        """
        variance = self.variance.copy()
        for finding in np.unique(findings[unproven]):
            its = np.flatnonzero(findings == finding) + 1
            determined = (1 - covariance[its, its] / variance[its]).sum()
            borne_out = (weights[its] ** 2).sum() / max(determined, 1e-9)
            variance[its] = np.clip(borne_out, _LEAST_VARIANCE, variance[its])
        return replace(self, variance=variance)


def padded(array: Floats, size: int) -> Floats:
    """Give further columns zeros."""
    return np.pad(array, (0, size - len(array)))

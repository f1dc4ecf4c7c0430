"""What is believed of the weights before the cases are seen: a normal prior, as an L2 penalty.

The usual columns x keep their weights v near a base's, or else near 0, with the variance c. A
further column u is weighed for what severity does not already explain of it, under a far looser
prior:

    log-odds = v.x + w (u - loading * severity),    severity = k.x

The regression's own weights on x are then v - w * loading * k. Those are the ones held at or above
0, so that a worse finding is still never good news.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from colicast_data.arrays import Floats, Mask
from colicast_model.predictor.preparation import Design, Preparation
from colicast_model.regression.problem import Penalty, PenaltyName

_FURTHER_VARIANCE = 0.5
"""Of the log-odds that one standard deviation of u, beyond severity, is worth."""
_LEAST_VARIANCE = 1e-4
_LEAST_FREEDOM = 1e-9


@dataclass(frozen=True)
class Prior:
    """Every array has an entry for each weight, the intercept first. The intercept is free."""

    centre: Floats
    freedom: Floats
    """For v, the share of c that is its variance. 0 for the rest."""
    variance: Floats
    """Of w. 0 for the rest."""
    to_residual: Floats
    """The matrix that turns the regression's weights into v and w."""
    non_negative: Mask
    unproven: list[Mask]
    """The weights of each new own finding, which may well be noise."""

    @classmethod
    def of(cls, preparation: Preparation, design: Design, usual: int, base: Floats | None) -> Self:
        """The first `usual` columns are x. `base` has their weights, if there is a base."""
        encoding, imputer = preparation.encoding, preparation.imputer
        sources, size = encoding.sources, len(encoding.sources) + 1
        is_usual = np.arange(len(sources)) < usual
        examined = (1 - design.missing.mean(axis=0))[sources] * is_usual
        k = examined * imputer.evidence / (1 + examined @ imputer.information)
        to_residual = np.eye(size)
        to_residual[1:, 1:] += np.outer(k, imputer.loadings * ~is_usual)
        # Imputed columns only echo the examined ones, so they are no reason to leave a base.
        freedom = 1 if base is None else np.maximum(examined, _LEAST_FREEDOM)
        unexplained = np.maximum(1 - imputer.loadings**2, imputer.noise)
        own = [i for i in np.unique(sources[usual:]) if encoding.codebook.findings[i].is_own]
        return cls(
            centre=np.zeros(size) if base is None else padded(base, size),
            freedom=np.append(0, is_usual * freedom),
            variance=np.append(0, ~is_usual * _FURTHER_VARIANCE / unexplained),
            to_residual=to_residual,
            non_negative=np.append(False, encoding.rises_with_severity),
            unproven=[np.append(False, sources == i) for i in own],
        )

    def penalty(self, name: PenaltyName, c: float) -> Penalty:
        """Only L2 is this prior. The others take no more than its signs."""
        plain = Penalty.named(name, c)
        shaped = Penalty(self.precision(c), centre=self.centre) if name == "l2" else plain
        return replace(shaped, non_negative=self.non_negative)

    def precision(self, c: float, base_covariance: Floats | None = None) -> Floats:
        """Return the inverse of the prior's covariance, to which a base's own may be added."""
        variances, slopes = (c * self.freedom + self.variance)[1:], self.to_residual[1:]
        if base_covariance is None:
            return np.asarray(slopes.T / variances @ slopes)
        covariance = np.diag(variances) + padded(base_covariance, len(self.centre))[1:, 1:]
        return np.asarray(slopes.T @ np.linalg.pinv(covariance, hermitian=True) @ slopes)

    def narrowed(self, weights: Floats, covariance: Floats) -> Self:
        """Lower each unproven finding's variance to what a fit bears out.

        This is MacKay's update: sum(w^2) over the number of weights that the cases determine. It
        all but switches off a column of noise, and barely touches a real effect.
        """
        variance = self.variance.copy()
        for its in self.unproven:
            determined = (1 - covariance.diagonal()[its] / variance[its]).sum()
            borne_out = (weights[its] ** 2).sum() / max(determined, 1e-9)
            variance[its] = np.clip(borne_out, _LEAST_VARIANCE, variance[its])
        return replace(self, variance=variance)


def padded(array: Floats, size: int) -> Floats:
    """Give further columns zeros."""
    return np.pad(array, (0, size - len(array)))

"""Cases in, predictor out. Every learned step is here, so validation can repeat them all."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from colicast_data.arrays import Floats, Integers
from colicast_data.cases import Cases
from colicast_model.folds import held_out_folds
from colicast_model.options import TrainingOptions
from colicast_model.predictor import Predictor, Regression
from colicast_model.preparation import Preparation
from colicast_model.regression.loss import BinaryLoss, log_losses
from colicast_model.regression.newton import newton
from colicast_model.regression.problem import Penalty
from colicast_model.regression.textbook import textbook

USUAL_C = 0.02
_DOUBLINGS, _HALVINGS = 12, 6
_INNER_FOLDS = 5
_GAIN_TO_LEAVE_A_BASE = 0.5
"""The log loss that each doubling of c must save. On a few cases, smaller gains are chance."""


class _Prior(NamedTuple):
    """A base's weights, and for each the share of c that it may move by."""

    weights: Floats
    freedom: Floats


@dataclass(frozen=True)
class Recipe:
    options: TrainingOptions
    base: Predictor | None = None
    """A predictor to adapt: its preparation is kept, and the weights are pulled toward its own."""
    learns_surgical_lesion: bool = True

    def fit(self, cases: Cases, horses: Integers) -> Predictor:
        base = self.base
        preparation = base.preparation if base else Preparation.learn(cases.values, self.options)
        design = preparation.design(cases.values)
        x = preparation.imputed(design)
        examined = (1 - design.missing.mean(axis=0))[preparation.encoding.sources]
        # Imputed columns only echo the examined ones, so they are no reason to leave the base.
        freedom = np.append(1, np.maximum(examined, 1e-9))

        loss = BinaryLoss(x, 1 - cases.lived)
        death = self._regression(
            loss, horses, _Prior(base.death.weights, freedom) if base else None
        )
        lesion = base.surgical_lesion if base else None
        if self.learns_surgical_lesion:
            known = ~np.isnan(cases.surgical_lesion)
            lesion_loss = BinaryLoss(x[known], cases.surgical_lesion[known])
            prior = _Prior(lesion.weights, freedom) if lesion else None
            lesion = self._regression(lesion_loss, horses[known], prior)
        return Predictor(preparation, death, self._covariance(loss, death, freedom), lesion)

    def _regression(self, loss: BinaryLoss, horses: Integers, base: _Prior | None) -> Regression:
        options, c = self.options, self.options.c or USUAL_C
        if options.solver == "newton":
            if options.c is None and options.penalty != "none":
                c = self._best_c(loss, horses, base)
            solution = newton(loss, self._penalty(c, base))
        else:
            random = np.random.default_rng(options.seed)
            solution = textbook(options.solver, loss, Penalty.named(options.penalty, c), random)
        return Regression(
            solution.weights, None if options.penalty == "none" else c, solution.converged
        )

    def _penalty(self, c: float, base: _Prior | None) -> Penalty:
        penalty = Penalty.named(self.options.penalty, c)
        if base:
            penalty = replace(penalty, l2=penalty.l2 / base.freedom, centre=base.weights)
        return replace(penalty, non_negative=self.options.encoding == "clinical")

    def _best_c(self, loss: BinaryLoss, horses: Integers, base: _Prior | None) -> float:
        """From the usual c, double or else halve for as long as the held-out log loss falls."""
        folds = held_out_folds(loss.y, horses, _INNER_FOLDS, self.options.seed)
        starts: list[Floats | None] = [None] * len(folds)

        def held_out_loss(c: float) -> float:
            total = 0.0
            for i, held_out in enumerate(folds):
                rest = BinaryLoss(loss.x[~held_out], loss.y[~held_out])
                fit = newton(rest, self._penalty(c, base), start=starts[i], tolerance=1e-5)
                starts[i] = fit.weights
                total += log_losses(loss.margins(fit.weights)[held_out], loss.y[held_out]).sum()
            return total

        best, lowest = USUAL_C, held_out_loss(USUAL_C)
        toll = _GAIN_TO_LEAVE_A_BASE if base else 0
        for factor, steps, gain in [(2, _DOUBLINGS, toll), (1 / 2, _HALVINGS, 0)]:
            for _ in range(steps):
                # A tie goes on: L1 is flat until its first weight leaves zero.
                if (candidate := held_out_loss(best * factor)) > lowest * (1 + 1e-9) - gain:
                    break
                best, lowest = best * factor, candidate
            if best != USUAL_C:
                break
        return best

    def _covariance(self, loss: BinaryLoss, death: Regression, freedom: Floats) -> Floats:
        """Return the Laplace approximation: the inverse of the data's and the prior's curvature.

        An L2 penalty is a normal prior of variance c. Around a base, that base's own uncertainty
        is added to it.
        """
        curvature = loss.hessian(death.weights)
        if death.c is not None and self.options.penalty == "l2":
            prior = death.c * np.eye(len(curvature) - 1)
            if self.base:
                prior = prior * freedom[1:] + self.base.covariance[1:, 1:]
            curvature[1:, 1:] += np.linalg.pinv(prior, hermitian=True)
        # The ridge leaves a direction that the cases say nothing about all but unbounded.
        return np.asarray(np.linalg.inv(curvature + 1e-6 * np.eye(len(curvature))), np.float64)

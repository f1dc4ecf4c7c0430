"""Cases in, predictor out. Every learned step is here, so validation can repeat them all."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from colicast_data.arrays import Floats, Integers
from colicast_data.codebook.codebook import POSITIONAL
from colicast_data.reading.cases.cases import Cases
from colicast_model.predictor.preparation import Design, Preparation
from colicast_model.predictor.scoring import Predictor, Regression
from colicast_model.regression.loss import BinaryLoss
from colicast_model.regression.newton import newton
from colicast_model.regression.problem import Penalty, Solution
from colicast_model.regression.textbook import textbook
from colicast_model.training.folds import held_out_folds
from colicast_model.training.options import TrainingOptions
from colicast_model.training.preparing import prepare, without_contrary_loadings
from colicast_model.training.prior import Prior, padded
from colicast_model.training.strength import USUAL_C, best_c

_INNER_FOLDS = 5
_LEAST_GAIN_AROUND_A_BASE = 1
"""The log loss that each change of c must save. On a clinic's few cases, less is chance."""
_NARROWINGS = 2


@dataclass(frozen=True)
class Recipe:
    options: TrainingOptions
    base: Predictor | None = None
    """A predictor to adapt: its preparation is kept, and the weights are pulled toward its own."""
    learns_surgical_lesion: bool = True

    def fit(self, cases: Cases) -> Predictor:
        base = self.base
        preparation = prepare(cases, self.options, base.preparation if base else None)
        design = preparation.design(cases.values)
        x = preparation.imputed(design)

        loss = BinaryLoss(x, 1 - cases.lived)
        prior = self._prior(preparation, design, base.death if base else None)
        death = self._regression(loss, cases.horses, prior)
        covariance = self._covariance(loss, prior, death)

        lesion = base.surgical_lesion if base else None
        if self.learns_surgical_lesion:
            known = ~np.isnan(cases.surgical_lesion)
            loss = BinaryLoss(x[known], cases.surgical_lesion[known])
            prior = self._prior(preparation, design, lesion)
            lesion = self._regression(loss, cases.horses[known], prior)
        elif lesion:
            lesion = replace(lesion, weights=padded(lesion.weights, len(death.weights)))

        preparation = without_contrary_loadings(preparation, death.weights[1:])
        return Predictor(preparation, death, covariance, lesion)

    def _prior(self, preparation: Preparation, design: Design, base: Regression | None) -> Prior:
        """c governs the base's columns, or else the 21's. If it is fixed, with no base, all."""
        sources = preparation.encoding.sources
        if self.base:
            usual = len(self.base.preparation.mean)
        elif self.options.c or self.options.solver != "newton":
            usual = len(sources)
        else:
            usual = int((sources < POSITIONAL).sum())
        return Prior.of(preparation, design, usual, base.weights if base else None)

    def _regression(self, loss: BinaryLoss, horses: Integers, prior: Prior) -> Regression:
        name, solver = self.options.penalty, self.options.solver
        c = self.options.c or self._chosen_c(loss, horses, prior)
        if solver != "newton":
            random = np.random.default_rng(self.options.seed)
            solution = textbook(solver, loss, Penalty.named(name, c), random)
        elif name == "l2" and prior.unproven:
            solution = _fit_narrowing(loss, prior, c)
        else:
            solution = newton(loss, prior.penalty(name, c))
        return Regression(solution.weights, None if name == "none" else c, solution.converged)

    def _chosen_c(self, loss: BinaryLoss, horses: Integers, prior: Prior) -> float:
        name = self.options.penalty
        c_matters = name == "l1" or (name == "l2" and loss.x[:, prior.freedom[1:] > 0].any())
        if self.options.solver != "newton" or not c_matters:
            return USUAL_C
        folds = held_out_folds(loss.y, horses, _INNER_FOLDS, self.options.seed)
        least_gain = _LEAST_GAIN_AROUND_A_BASE if prior.centre.any() else 0
        return best_c(loss, folds, partial(prior.penalty, name), least_gain)

    def _covariance(self, loss: BinaryLoss, prior: Prior, fit: Regression) -> Floats:
        """The Laplace approximation, in which a base's own doubt is added to the prior's.

        The prior is not narrowed here: cases that fail to show an effect do not rule one out.
        """
        curvature = loss.hessian(fit.weights)
        if self.options.penalty == "l2" and fit.c:
            curvature += prior.precision(fit.c, self.base.covariance if self.base else None)
        return _inverse(curvature)


def _fit_narrowing(loss: BinaryLoss, prior: Prior, c: float) -> Solution:
    """Fit, narrow the prior of the unproven findings to what the fit bears out, and fit again."""
    solution = newton(loss, prior.penalty("l2", c))
    for _ in range(_NARROWINGS):
        covariance = _inverse(loss.hessian(solution.weights) + prior.precision(c))
        prior = prior.narrowed(solution.weights, covariance)
        solution = newton(loss, prior.penalty("l2", c), start=solution.weights)
    return solution


def _inverse(curvature: Floats) -> Floats:
    """The ridge leaves a direction that the cases say nothing about all but unbounded."""
    return np.asarray(np.linalg.inv(curvature + 1e-6 * np.eye(len(curvature))), np.float64)

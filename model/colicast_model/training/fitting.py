"""Cases in, predictor out. Every learned step is here, so validation can repeat them all."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from colicast_data.arrays import Floats, Integers
from colicast_data.codebook.codebook import POSITIONAL
from colicast_data.reading.cases.cases import Cases
from colicast_model.predictor.preparation import Design, Preparation
from colicast_model.predictor.scoring import Predictor, Regression
from colicast_model.regression.loss import BinaryLoss, log_losses
from colicast_model.regression.newton import newton
from colicast_model.regression.problem import Penalty
from colicast_model.regression.textbook import textbook
from colicast_model.training.folds import held_out_folds
from colicast_model.training.options import TrainingOptions
from colicast_model.training.preparing import prepare
from colicast_model.training.prior import Prior, padded

USUAL_C = 0.02
_DOUBLINGS, _HALVINGS = 12, 6
_INNER_FOLDS = 5
_GAIN_TO_LEAVE_A_BASE = 0.5
"""The log loss that each doubling of c must save. On a few cases, smaller gains are chance."""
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
        death, prior = self._regression(
            loss, cases.horses, preparation, design, base.death if base else None
        )
        lesion = base.surgical_lesion if base else None
        if self.learns_surgical_lesion:
            known = ~np.isnan(cases.surgical_lesion)
            lesion_loss = BinaryLoss(x[known], cases.surgical_lesion[known])
            lesion, _ = self._regression(
                lesion_loss, cases.horses[known], preparation, design, lesion
            )
        elif lesion:
            lesion = replace(lesion, weights=padded(lesion.weights, len(death.weights)))

        # The Laplace approximation. Around a base, that base's own doubt is added to the prior's.
        curvature = loss.hessian(death.weights)
        if self.options.penalty == "l2" and death.c:
            curvature += prior.precision(death.c, base.covariance if base else None)
        return Predictor(preparation, death, _inverse(curvature), lesion)

    def _regression(
        self,
        loss: BinaryLoss,
        horses: Integers,
        preparation: Preparation,
        design: Design,
        base: Regression | None,
    ) -> tuple[Regression, Prior]:
        options, encoding, c = self.options, preparation.encoding, self.options.c or USUAL_C
        prior = Prior.around(
            base.weights if base else None, self._kept(preparation), preparation, design
        )

        def penalty(c: float) -> Penalty:
            named = Penalty.named(options.penalty, c)
            if options.penalty == "l2":
                named = replace(named, l2=prior.precision(c), centre=prior.centre)
            return replace(named, non_negative=np.append(False, encoding.rises_with_severity))

        if options.solver != "newton":
            random = np.random.default_rng(options.seed)
            solution = textbook(options.solver, loss, Penalty.named(options.penalty, c), random)
        else:
            depends_on_c = options.penalty == "l1" or loss.x[:, prior.freedom[1:] > 0].any()
            if options.c is None and options.penalty != "none" and depends_on_c:
                c = self._best_c(loss, horses, penalty, _GAIN_TO_LEAVE_A_BASE if base else 0)
            solution = newton(loss, penalty(c))
            is_own = np.array([finding.is_own for finding in encoding.codebook.findings])
            unproven = is_own[encoding.sources] & (prior.variance[1:] > 0)
            for _ in range(_NARROWINGS if options.penalty == "l2" and unproven.any() else 0):
                covariance = _inverse(loss.hessian(solution.weights) + prior.precision(c))
                prior = prior.narrowed(solution.weights, covariance, encoding.sources, unproven)
                solution = newton(loss, penalty(c), start=solution.weights)
        return Regression(
            solution.weights, None if options.penalty == "none" else c, solution.converged
        ), prior

    def _kept(self, preparation: Preparation) -> int:
        """Count the columns that c governs. With no base, a c that is given governs them all."""
        if self.base:
            return len(self.base.preparation.mean)
        sources = preparation.encoding.sources
        is_plain = self.options.c or self.options.solver != "newton"
        return len(sources) if is_plain else int((sources < POSITIONAL).sum())

    def _best_c(
        self, loss: BinaryLoss, horses: Integers, penalty: Callable[[float], Penalty], toll: float
    ) -> float:
        """From the usual c, double or else halve for as long as the held-out log loss falls."""
        folds = held_out_folds(loss.y, horses, _INNER_FOLDS, self.options.seed)
        starts: list[Floats | None] = [None] * len(folds)

        def held_out_loss(c: float) -> float:
            total, its_penalty = 0.0, penalty(c)
            for i, held_out in enumerate(folds):
                rest = BinaryLoss(loss.x[~held_out], loss.y[~held_out])
                fit = newton(rest, its_penalty, start=starts[i], tolerance=1e-5)
                starts[i] = fit.weights
                total += log_losses(loss.margins(fit.weights)[held_out], loss.y[held_out]).sum()
            return total

        best, lowest = USUAL_C, held_out_loss(USUAL_C)
        for factor, steps, gain in [(2, _DOUBLINGS, toll), (1 / 2, _HALVINGS, 0)]:
            for _ in range(steps):
                # A tie goes on: L1 is flat until its first weight leaves zero.
                if (candidate := held_out_loss(best * factor)) > lowest * (1 + 1e-9) - gain:
                    break
                best, lowest = best * factor, candidate
            if best != USUAL_C:
                break
        return best


def _inverse(curvature: Floats) -> Floats:
    """The ridge leaves a direction that the cases say nothing about all but unbounded."""
    return np.asarray(np.linalg.inv(curvature + 1e-6 * np.eye(len(curvature))), np.float64)

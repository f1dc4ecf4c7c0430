"""Newton's method: minimise a quadratic model of the objective, step there, and repeat."""

from dataclasses import replace

import numpy as np

from colicast_data.arrays import Floats, Mask
from colicast_model.regression.loss import BinaryLoss, Loss
from colicast_model.regression.problem import Penalty, Solution
from colicast_model.regression.quadratic import FLAT, principal_axes, step_down

TOLERANCE = 1e-8
MAX_ITERATIONS = 100

_SAMPLE_EVERY = 8
_SAMPLE_ROWS_PER_WEIGHT = 40
_SAMPLE_ROWS = 1000
_SAMPLE_TOLERANCE = 1e-2
_MOST_R_SQUARED = 0.9
_CERTAIN_MARGIN = 20


class _Objective:
    """The loss plus the penalty. The gradient and Hessian leave out the L1 term and its corners."""

    def __init__(self, loss: Loss, penalty: Penalty) -> None:
        is_slope = loss.is_slope
        self.loss, self.centre = loss, penalty.centre
        self.l2 = np.asarray(penalty.l2)
        if self.l2.ndim < 2:
            self.l2 = np.diag(is_slope * self.l2)
        self.l1 = np.where(is_slope, penalty.l1, 0.0)
        self.non_negative = is_slope & penalty.non_negative

    def at(self, weights: Floats) -> tuple[float, Floats]:
        value, gradient = self.loss.value_and_gradient(weights)
        offset = weights - self.centre
        pull = self.l2 @ offset
        return value + pull @ offset / 2 + self.l1 @ np.abs(weights), gradient + pull

    def step(self, weights: Floats, gradient: Floats, hessian: Floats) -> tuple[Floats, float]:
        """Return the Newton step, and the fall in the objective that its slope promises."""
        step = step_down(hessian, gradient, weights, self.l1, self.non_negative)
        return step, -(gradient @ step + self.l1 @ (np.abs(weights + step) - np.abs(weights)))


def newton(
    loss: Loss,
    penalty: Penalty,
    *,
    start: Floats | None = None,
    tolerance: float = TOLERANCE,
    max_iterations: int = MAX_ITERATIONS,
) -> Solution:
    """Minimise `loss + penalty`, until a step promises less than `tolerance` of the objective.

    On a long table the Hessian costs far more than the gradient. So the fit starts from that of a
    sample of the rows, takes the sample's Hessian, and corrects it from the gradients as it goes.
    A looser tolerance than the default needs no exact last step, so it corrects on any table.
    """
    objective = _Objective(loss, penalty)
    sample = _sample(loss)
    if start is None and sample is not None:
        start = _fit_to_sample(sample, penalty)
    weights = loss.start() if start is None else start
    value, gradient = objective.at(weights)
    hessian = loss.hessian(weights) if sample is None else sample.hessian(weights) * _SAMPLE_EVERY
    hessian += objective.l2
    # Unpenalised, separable rows drive the objective itself to zero.
    least_value = loss.counts.min() if penalty.is_none else 0
    may_correct = sample is not None or tolerance > TOLERANCE
    # The first step from nothing goes too far for its Hessian to be worth correcting.
    last_gain = 0 if start is None else np.inf

    for iteration in range(1, max_iterations + 1):
        step, gain = objective.step(weights, gradient, hessian)
        if gain <= tolerance * max(value, least_value):
            separable = penalty.is_none and _is_separable(loss, weights, step)
            return Solution(weights + step, iteration, not separable, separable)

        if iteration == 1 and start is None and isinstance(loss, BinaryLoss):
            step = step * _stretch(loss, gain)
        for halvings in range(200):
            new_value, new_gradient = objective.at(weights + step)
            if new_value <= value * (1 + 1e-14) - 1e-4 * gain / 2**halvings:
                break
            step = step / 2
        weights = weights + step

        if may_correct and not halvings and gain < last_gain / 10:
            hessian = _bfgs_update(hessian, step, new_gradient - gradient)
        else:
            hessian = loss.hessian(weights) + objective.l2
        value, gradient, last_gain = new_value, new_gradient, gain
    return Solution(weights, max_iterations, converged=False)


def _is_separable(loss: Loss, weights: Floats, last_step: Floats) -> bool:
    # Near a true minimum, a step that gains nothing also moves nothing.
    if np.abs(loss.margins(last_step)).max() > 0.2:
        return True
    if not isinstance(loss, BinaryLoss):
        return False
    # Rows that are all but certain pull too weakly to show in a step. A weight may rest on them.
    in_doubt = np.abs(loss.margins(weights)) < _CERTAIN_MARGIN
    return not in_doubt.all() and _rank(loss, in_doubt) < _rank(loss, np.ones_like(in_doubt))


def _rank(loss: BinaryLoss, rows: Mask) -> int:
    """Count the directions in which the weights change the margins of these rows."""
    marked = BinaryLoss(loss.x, loss.y, rows.astype(np.float64), intercept=loss.intercept)
    curvatures, _ = principal_axes(marked.hessian(np.zeros(len(loss.is_slope))))
    return int((curvatures > FLAT).sum())


def _sample(loss: Loss) -> Loss | None:
    """Draw one row from each run of eight, if that makes enough rows to stand for them all."""
    rows = len(loss.x) // _SAMPLE_EVERY
    if rows < _SAMPLE_ROWS or rows < _SAMPLE_ROWS_PER_WEIGHT * len(loss.is_slope):
        return None
    within_run = np.random.default_rng(0).integers(_SAMPLE_EVERY, size=rows)
    return loss.take(np.arange(rows) * _SAMPLE_EVERY + within_run)


def _fit_to_sample(sample: Loss, penalty: Penalty) -> Floats | None:
    share = replace(penalty, l2=penalty.l2 / _SAMPLE_EVERY, l1=penalty.l1 / _SAMPLE_EVERY)
    fit = newton(sample, share, tolerance=_SAMPLE_TOLERANCE, max_iterations=12)
    return fit.weights if fit.converged else None


def _stretch(loss: BinaryLoss, gain: float) -> float:
    """Return 1 / (1 - R^2), which lengthens the first step to about where the minimum lies.

    From the base rate, Newton's step is a least-squares fit, and its gain is R^2 for each row. It
    falls short. Stretched, it is Fisher's linear discriminant, which is right for normal classes.
    """
    r_squared = gain / float(loss.counts.sum())
    return 1 / (1 - min(r_squared, _MOST_R_SQUARED))


def _bfgs_update(hessian: Floats, step: Floats, change: Floats) -> Floats:
    """Make the Hessian agree with the change in the gradient that the last step brought."""
    expected = hessian @ step
    if min(change @ step, expected @ step) <= 0:
        return hessian
    seen = np.outer(change, change / (change @ step))
    return np.asarray(hessian + seen - np.outer(expected, expected / (expected @ step)))

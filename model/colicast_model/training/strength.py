"""Choose c, the inverse of the penalty's strength, by cross-validation."""

from collections.abc import Callable

from colicast_data.arrays import Floats, Mask
from colicast_model.regression.loss import BinaryLoss, log_losses
from colicast_model.regression.newton import newton
from colicast_model.regression.problem import Penalty

USUAL_C = 0.02
_DOUBLINGS, _HALVINGS = 12, 6


def best_c(
    loss: BinaryLoss, folds: list[Mask], penalty: Callable[[float], Penalty], least_gain: float
) -> float:
    """From the usual c, double or else halve while each step saves that much held-out log loss."""
    starts: list[Floats | None] = [None] * len(folds)

    def held_out_loss(c: float) -> float:
        total, its_penalty = 0.0, penalty(c)
        for i, held_out in enumerate(folds):
            rest = BinaryLoss(loss.x[~held_out], loss.y[~held_out])
            weights = starts[i] = newton(rest, its_penalty, start=starts[i], tolerance=1e-5).weights
            total += log_losses(loss.margins(weights)[held_out], loss.y[held_out]).sum()
        return total

    best, lowest = USUAL_C, held_out_loss(USUAL_C)
    for factor, steps in [(2, _DOUBLINGS), (1 / 2, _HALVINGS)]:
        for _ in range(steps):
            # A tie goes on: L1 is flat until its first weight leaves zero.
            if (candidate := held_out_loss(best * factor)) > lowest * (1 + 1e-9) - least_gain:
                break
            best, lowest = best * factor, candidate
        if best != USUAL_C:
            break
    return best

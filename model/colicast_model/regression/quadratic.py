"""The problem inside each Newton step: go down a quadratic that has corners at zero."""

import numpy as np

from colicast_data.arrays import Floats, Mask

FLAT = 1e-11
"""A curvature under this, on a unit diagonal, is rounding error."""


def step_down(
    hessian: Floats, gradient: Floats, weights: Floats, l1: Floats, non_negative: Mask
) -> Floats:
    """Return a step d that lowers g'd + d'Hd / 2 + sum(l1 |w + d|), keeping marked weights >= 0.

    This is one round of an active-set method. Zeros that the gradient pulls on hard enough are set
    free. With every sign then fixed the corners are gone, and one linear solve gives the minimum.
    A weight that would change sign on the way stops at zero, and the rest are solved for again.
    """
    scale, curvature = _well_scaled(hessian)
    has_corner = np.logical_or(l1, non_negative)
    if not has_corner.any():
        return np.asarray(-scale * np.linalg.solve(curvature, scale * gradient))

    is_pulled = np.where(non_negative, -gradient, np.abs(gradient)) > l1
    signs = np.sign(np.where(weights, weights, -gradient * is_pulled)) * has_corner
    is_free = np.logical_or(signs, ~has_corner)
    point, slope = weights / scale, (gradient + l1 * signs) * scale
    while True:
        free = is_free.nonzero()[0]
        move = np.zeros(len(point))
        move[free] = np.linalg.solve(curvature.take(free, 0).take(free, 1), -slope[free])
        crossing = ((point + move) * signs < 0).nonzero()[0]
        if not len(crossing):
            return np.asarray(np.where(is_free, (point + move) * scale, 0) - weights)
        reach = -point[crossing] / move[crossing]
        nearest = reach.min()
        point += nearest * move
        slope += nearest * (curvature @ move)
        stopped = crossing[reach == nearest]
        is_free[stopped] = signs[stopped] = 0


def principal_axes(hessian: Floats) -> tuple[Floats, Floats]:
    """Return the curvature along each axis, on a unit diagonal, and the axes as columns."""
    scale, curvature = _well_scaled(hessian)
    # The unit diagonal would give a column of zeros a curvature of 1.
    curvatures, axes = np.linalg.eigh(curvature * (hessian.diagonal() > 0))
    return curvatures, scale[:, None] * axes


def _well_scaled(hessian: Floats) -> tuple[Floats, Floats]:
    """Rescale to a unit diagonal, so that the units of X's columns do not matter.

    The tiny ridge makes collinear and constant columns solvable. It shortens a step but does not
    move the minimum, where the gradient is zero whatever the Hessian.
    """
    diagonal = hessian.diagonal()
    scale = np.where(diagonal > 1e-280, diagonal, 1.0) ** -0.5
    curvature = hessian * scale * scale[:, None]
    curvature.flat[:: len(scale) + 1] = 1 + 1e-12
    return scale, curvature

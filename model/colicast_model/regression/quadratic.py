"""The problem inside each Newton step: the lowest point of a quadratic, with corners at zero."""

import numpy as np

from colicast_data.findings import Floats, Mask


def best_step(
    hessian: Floats, gradient: Floats, weights: Floats, l1: Floats, non_negative: Mask
) -> Floats:
    """Return the d that minimises g'd + d'Hd / 2 + sum(l1 |w + d|), keeping marked weights >= 0.

    This is an active-set method. Once it is known which weights are zero and what signs the others
    have, the corners are gone and one linear solve gives the minimum. Weights that would change
    sign on the way stop at zero, and zeros that the slope pulls on hard enough are set free.
    """
    scale, curvature = _well_scaled(hessian)
    has_corner = (l1 > 0) | non_negative
    if not has_corner.any():
        return np.asarray(-scale * np.linalg.solve(curvature, scale * gradient))

    point, slope, l1 = weights / scale, gradient * scale, l1 * scale
    signs = np.sign(point) * has_corner
    for attempt in range(10 * len(weights)):
        pull = np.where(non_negative, -slope, np.abs(slope))
        freed = has_corner & (signs == 0) & (pull > l1 + 1e-11)
        if attempt and not freed.any():
            break
        signs[freed] = -np.sign(slope[freed])
        while True:
            free = np.flatnonzero((signs != 0) | ~has_corner)
            move = np.zeros(len(point))
            push = (slope + l1 * signs)[free]
            move[free] = np.linalg.solve(curvature.take(free, 0).take(free, 1), -push)
            crossing = np.flatnonzero((point + move) * signs < 0)
            if not len(crossing):
                point, slope = point + move, slope + curvature @ move
                break
            reach = -point[crossing] / move[crossing]
            move *= reach.min()
            point, slope = point + move, slope + curvature @ move
            stopped = crossing[reach == reach.min()]
            point[stopped] = signs[stopped] = 0
    return np.asarray(point * scale - weights)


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

"""The three solvers of Peter Harrington's *Machine Learning in Action* (2012), chapter 5.

Each starts with every weight at 1 and climbs the log-likelihood for a fixed number of passes. They
differ only in their schedule: which rows make each update, and with how long a step.
"""

from collections.abc import Iterator

import numpy as np

from colicast_model.regression.loss import BinaryLoss, sigmoid
from colicast_model.regression.newton import TOLERANCE, newton
from colicast_model.regression.problem import Penalty, Solution, SolverName

PASSES = {"gradient-ascent": 500, "sgd": 1, "improved-sgd": 150}


def textbook(
    solver: SolverName,
    loss: BinaryLoss,
    penalty: Penalty,
    random: np.random.Generator,
    *,
    passes: int | None = None,
    tolerance: float = TOLERANCE,
    record_path: bool = False,
) -> Solution:
    passes = passes or PASSES[solver]
    x, y = np.column_stack([np.full(len(loss.x), loss.intercept), loss.x]), loss.y
    # The steps suit rows that count once on average. Scaling the objective keeps its minimum.
    scale = 1 / loss.counts.mean()
    counts = loss.counts * scale
    # A single row's update carries one row's share of the penalty.
    share = scale if solver == "gradient-ascent" else scale / len(x)
    weights = np.append(loss.intercept, np.ones(loss.x.shape[1]))
    slopes, path = weights[1:], [weights.copy()]

    for rows, step in _schedule(solver, len(x), passes, random):
        batch = x[rows]
        error = counts[rows] * (y[rows] - sigmoid(batch.dot(weights)))
        weights += np.dot(step * error, batch)
        # Proximal steps: unlike a step along the penalty's gradient, they never overshoot zero.
        if penalty.l1:
            slopes[:] = np.sign(slopes) * np.maximum(np.abs(slopes) - step * share * penalty.l1, 0)
        if penalty.l2:
            slopes /= 1 + step * share * penalty.l2
        if record_path:
            path.append(weights.copy())

    at_minimum = newton(loss, penalty, start=weights, tolerance=tolerance, max_iterations=1)
    return Solution(
        weights, passes, at_minimum.converged, path=np.array(path) if record_path else None
    )


def _schedule(
    solver: SolverName, rows: int, passes: int, random: np.random.Generator
) -> Iterator[tuple[int | slice, float]]:
    for done in range(passes):
        if solver == "gradient-ascent":
            yield slice(None), 0.001
        elif solver == "sgd":
            yield from ((row, 0.01) for row in range(rows))
        else:
            order = random.permutation(rows).tolist()
            yield from ((row, 4 / (1 + done + i) + 0.01) for i, row in enumerate(order))

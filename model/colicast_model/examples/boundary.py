"""Four solvers look for the line between two classes of points, with no penalty."""

import warnings
from typing import Any, get_args

import numpy as np
from matplotlib.figure import Figure

from colicast_data.arrays import Floats
from colicast_model import ConvergenceWarning, LogisticRegression
from colicast_model.audit.plots import COLOURS, panels
from colicast_model.regression.problem import SolverName


def run(points: Floats | None = None) -> tuple[list[str], Figure]:
    """`points` has a row for each point: two features, then its class."""
    points = _own_points() if points is None else points
    x, y = points[:, :2], points[:, 2]
    figure, (plane, *paths) = panels(2, 2, 10, 7.5)
    for label, marker, fill in zip(np.unique(y), "os", ["none", "#555555"], strict=True):
        plane.scatter(*x[y == label].T, s=16, marker=marker, edgecolors="#555555", facecolors=fill)
    plane.set(xlim=plane.get_xlim(), ylim=plane.get_ylim(), xlabel="$x_1$", ylabel="$x_2$")

    lines = [f"{'solver':17}{'intercept':>13}{'w1':>13}{'w2':>13}{'wrong':>7}"]
    styles = zip(COLOURS, ["-", "-.", ":", "--"], strict=True)
    for solver, (colour, dashes) in zip(get_args(SolverName), styles, strict=True):
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model = LogisticRegression("none", solver=solver, random_state=0, record_path=True).fit(
                x, y
            )
        weights = np.append(model.intercept_, model.coef_)
        wrong = (model.predict(x) != y).sum()
        remark = "" if model.converged_ else "  (not converged)"
        lines.append(f"{solver:17}{''.join(f'{w:13.8f}' for w in weights)}{wrong:7}{remark}")
        _draw_line(plane, weights, color=colour, linestyle=dashes, label=f"{solver}: {wrong} wrong")
        if model.path_ is not None:
            path = paths.pop(0)
            path.plot(model.path_, linewidth=1, label=["intercept", "$w_1$", "$w_2$"])
            path.set(title=f"The weights under {solver}", xlabel="Update")
            path.legend(frameon=False)
    plane.set_title("The line that each solver finds")
    plane.legend(frameon=False, ncols=2, loc="upper center", bbox_to_anchor=(0.5, -0.18))
    return lines, figure


def _draw_line(panel: Any, weights: Floats, **style: str) -> None:
    intercept, normal = weights[0], weights[1:]
    if normal.any():
        nearest_origin = -intercept * normal / (normal @ normal)
        along = np.array([-normal[1], normal[0]]) / np.abs(normal).max()
        panel.axline(nearest_origin, nearest_origin + along * np.ptp(panel.get_xlim()), **style)


def _own_points() -> Floats:
    random = np.random.default_rng(0)
    classes = np.arange(100) % 2
    centres = np.array([[-0.3, 10.0], [0.3, 3.0]])[classes]
    return np.column_stack([centres + random.normal(size=(100, 2)) * [1.1, 2.4], classes])

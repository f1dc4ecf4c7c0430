"""The sigmoid turns log-odds into a probability, and the log-odds turn it back."""

import numpy as np
from matplotlib.figure import Figure

from colicast_model.audit.plots import GREY, panels
from colicast_model.regression.loss import log_odds, sigmoid


def run() -> tuple[list[str], Figure]:
    z, marked = np.linspace(-6, 6, 241), np.array([-4.0, -2, -1, 0, 1, 2, 4])
    lines = [f"{'log-odds':>9}{'odds':>9}{'probability':>13}{'and back':>10}"]
    for margin, p in zip(marked, sigmoid(marked), strict=True):
        lines.append(f"{margin:9.0f}{p / (1 - p):9.3f}{p:13.3f}{log_odds(p):10.3f}")

    figure, (curve, inverse) = panels(1, 2, 9, 3.6)
    curve.axhline(0.5, color=GREY, linestyle=":")
    curve.plot(z, sigmoid(z))
    curve.set(title="$p = 1 / (1 + e^{-z})$", xlabel="Log-odds z", ylabel="Probability p")
    inverse.axhline(0, color=GREY, linestyle=":")
    inverse.plot(sigmoid(z), log_odds(sigmoid(z)))
    inverse.set(title=r"$z = \log(p / (1 - p))$", xlabel="Probability p", ylabel="Log-odds z")
    return lines, figure

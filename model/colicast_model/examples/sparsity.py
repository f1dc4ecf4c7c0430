"""An L1 penalty sets weights to exactly zero: handwritten digits, 0-4 against 5-9."""

import numpy as np
from matplotlib.figure import Figure
from sklearn.datasets import load_digits

from colicast_model import LogisticRegression
from colicast_model.audit.plots import panels


def run() -> tuple[list[str], Figure]:
    pixels, digits = load_digits(return_X_y=True)
    spread = pixels.std(axis=0)
    x, y = (pixels - pixels.mean(axis=0)) / np.where(spread > 0, spread, 1), digits > 4

    lines = []
    figure, axes = panels(1, 3, 9, 3.7)
    for c, panel in zip([100, 1, 0.01], axes, strict=True):
        model = LogisticRegression("l1", C=c).fit(x, y)
        weights = model.coef_.reshape(8, 8)
        zeros, accuracy = int((weights == 0).sum()), model.score(x, y)
        lines.append(
            f"C={c:<5} {zeros:2} zero weights of 64 ({zeros / 64:.1%}), accuracy {accuracy:.3f}"
        )
        reach = np.abs(weights).max()
        panel.set_facecolor("#bbbbbb")
        panel.imshow(np.ma.masked_equal(weights, 0), cmap="RdBu", vmin=-reach, vmax=reach)
        panel.set(title=f"C = {c}: {zeros} zeros, accuracy {accuracy:.3f}", xticks=[], yticks=[])
        panel.title.set_fontsize("medium")
    figure.supxlabel(
        "Blue speaks for 5-9, red for 0-4, and grey is exactly zero.", fontsize="medium"
    )
    return lines, figure

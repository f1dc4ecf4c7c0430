"""Three classes with the softmax: Fisher's irises, by sepal length and width."""

import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from sklearn.datasets import load_iris

from colicast_model import LogisticRegression
from colicast_model.audit.plots import COLOURS, panels


def run() -> tuple[list[str], Figure]:
    iris = load_iris()
    x, y = iris.data[:, :2], iris.target
    model = LogisticRegression(C=1e5).fit(x, y)
    accuracy = model.score(x, y)

    figure, (panel,) = panels(1, 1, 7, 4.8)
    across, up = np.meshgrid(*np.linspace(x.min(axis=0) - 0.5, x.max(axis=0) + 0.5, 400).T)
    regions = model.predict(np.column_stack([across.ravel(), up.ravel()])).reshape(across.shape)
    panel.contourf(
        across, up, regions, [-0.5, 0.5, 1.5, 2.5], cmap=ListedColormap(COLOURS[:3]), alpha=0.18
    )
    for label, (name, marker) in enumerate(zip(iris.target_names, "os^", strict=True)):
        panel.scatter(*x[y == label].T, s=22, marker=marker, color=COLOURS[label], label=name)
    panel.set(
        title=f"Accuracy {accuracy:.3f}", xlabel="Sepal length (cm)", ylabel="Sepal width (cm)"
    )
    panel.legend()
    return [f"Accuracy on the {len(y)} flowers: {accuracy:.3f}"], figure

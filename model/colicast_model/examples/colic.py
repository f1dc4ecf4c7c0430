"""The textbook's test: train on 299 cases and count the mistakes on the other 67."""

import numpy as np
from matplotlib.figure import Figure

from colicast_data.colic.bundled import bundled_cases, published_values
from colicast_model import LogisticRegression
from colicast_model.audit.plots import COLOURS, GREY, panels
from colicast_model.training.fitting import Recipe
from colicast_model.training.options import TrainingOptions

_RUNS, _PASSES = 10, 500


def run() -> tuple[list[str], Figure]:
    train, test = bundled_cases("train"), bundled_cases("test")
    # The textbook takes the 21 numbers as published: unscaled, in mixed units, with 0 for missing.
    x_train, x_test = (np.nan_to_num(published_values(split)) for split in ("train", "test"))
    errors = []
    for seed in range(_RUNS):
        model = LogisticRegression(
            "none", solver="improved-sgd", max_iter=_PASSES, random_state=seed
        )
        errors.append(1 - model.fit(x_train, train.lived).score(x_test, test.lived))
    mean = float(np.mean(errors))

    default = Recipe(TrainingOptions()).fit(train)
    wrong = int(((default.score(test.values).survival > 0.5) != test.lived).sum())
    lines = [f"Run {number:2}: error {error:.1%}" for number, error in enumerate(errors, 1)]
    lines.append(f"The textbook's method, mean of {_RUNS} runs: error {mean:.1%}")
    lines.append(f"The default model: error {wrong / len(test):.1%} ({wrong} of {len(test)})")

    figure, (panel,) = panels(1, 1, 8, 4)
    panel.bar(range(1, _RUNS + 1), errors, color="#c8c8c8")
    panel.axhline(mean, color=GREY, linestyle="--", label=f"Mean of the runs: {mean:.1%}")
    panel.axhline(
        wrong / len(test), color=COLOURS[0], label=f"Default model: {wrong / len(test):.1%}"
    )
    panel.set(
        xticks=range(1, _RUNS + 1), xlabel="Run of improved-sgd", ylim=(0, max(errors) * 1.25)
    )
    panel.set_ylabel(f"Error on the {len(test)} test cases")
    panel.yaxis.set_major_formatter("{x:.0%}")
    panel.legend(frameon=False, ncols=2, loc="upper left")
    return lines, figure

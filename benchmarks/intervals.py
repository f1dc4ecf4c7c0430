"""How often the 95% interval holds the true probability, on outcomes drawn from a known model."""

from dataclasses import replace

import numpy as np

from benchmarks.report import print_table, save_chart
from colicast_data.colic.bundled import bundled_cases
from colicast_model.predictor.explanation import explain
from colicast_model.regression.loss import log_odds, sigmoid
from colicast_model.training.fitting import Recipe
from colicast_model.training.options import TrainingOptions

DRAWS = 200


def fit(cases, base=None, c=None):
    recipe = Recipe(TrainingOptions(c=c), base, learns_surgical_lesion=False)
    return recipe.fit(cases)


def one_draw(truth, seed, clinic_cases=0):
    """With `clinic_cases`, adapt the fit to a clinic with three times the odds of survival."""
    random, cases = np.random.default_rng(seed), bundled_cases()

    def simulated(chance):
        return replace(cases, lived=(random.random(len(cases)) < chance).astype(float))

    model = fit(simulated(truth))
    if clinic_cases:
        truth = sigmoid(log_odds(truth) + np.log(3))
        model = fit(simulated(truth)[random.permutation(len(cases))[:clinic_cases]], model)
    low, high = explain(model, model.score(cases.values).design).interval.T
    return np.mean((low <= truth) & (truth <= high)), np.mean(high - low)


if __name__ == "__main__":
    cases = bundled_cases()
    default, sharper = (fit(cases, c=c).score(cases.values).survival for c in (None, 100))
    settings = {
        "The default model is true": (default, 0),
        "A barely penalised fit is true": (sharper, 0),
        "Adapted to 60 cases": (default, 60),
    }
    results = {
        name: np.mean([one_draw(truth, seed, clinic) for seed in range(DRAWS)], axis=0)
        for name, (truth, clinic) in settings.items()
    }
    print_table(
        ["Setting", "Coverage", "Mean width"],
        [[name, f"{covered:.1%}", f"{width:.2f}"] for name, (covered, width) in results.items()],
    )
    save_chart("intervals", {"Coverage, %": {name: 100 * row[0] for name, row in results.items()}})

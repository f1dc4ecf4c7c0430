"""A simulated clinic with far fewer deaths: does adapting beat the base and a fresh fit?"""

import numpy as np

from benchmarks.report import print_table, save_chart
from colicast_data.colic.bundled import bundled_cases
from colicast_model.training.fitting import Recipe
from colicast_model.training.folds import held_out_folds
from colicast_model.training.options import TrainingOptions

DRAWS, CLINIC_CASES = 200, 60


def fit(cases, base=None):
    return Recipe(TrainingOptions(), base, learns_surgical_lesion=False).fit(cases)


def one_draw(seed):
    """The base gets half of the horses. The clinic gets the rest, with a third of their deaths."""
    random, cases = np.random.default_rng(seed), bundled_cases()
    half = held_out_folds(cases.lived, cases.horses, 2, seed)[0]
    base = fit(cases[half])
    clinic = cases[~half & ((cases.lived == 1) | (random.random(len(cases)) < 1 / 3))]
    arrival = random.permutation(len(cases))[clinic.horses]
    is_early = arrival <= np.sort(arrival)[CLINIC_CASES - 1]
    early, later = clinic[is_early], clinic[~is_early]
    models = [base, fit(early), fit(early, base)]
    return [np.mean((model.score(later.values).survival - later.lived) ** 2) for model in models]


if __name__ == "__main__":
    briers = np.array([one_draw(seed) for seed in range(DRAWS)])
    names = ["Unadapted", "Trained afresh", "Colicast, adapted"]
    gaps = briers - briers[:, -1:]
    print_table(
        ["Model", "Brier on later cases", "Worse than adapted by", "Draws in which adapted wins"],
        [
            [
                name,
                f"{brier.mean():.3f}",
                *([f"{gap.mean():.3f}", f"{(gap > 0).mean():.0%}"] if gap.any() else ["", ""]),
            ]
            for name, brier, gap in zip(names, briers.T, gaps.T, strict=True)
        ],
    )
    means = dict(zip(names, briers.mean(axis=0), strict=True))
    save_chart("adaptation", {"Brier score on the clinic's later cases (lower is better)": means})

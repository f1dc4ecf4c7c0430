"""Three repeats of grouped 10-fold cross-validation on the bundled cases."""

from functools import partial

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline

from benchmarks.report import print_table, save_chart
from colicast_data.colic.bundled import bundled_cases
from colicast_model.audit.metrics import assess
from colicast_model.training.fitting import Recipe
from colicast_model.training.folds import held_out_folds
from colicast_model.training.options import TrainingOptions
from tests.horses import only

FOUR = ["pulse", "mucous_membrane", "capillary_refill_time", "pain"]


def colicast(cases, seed, **options):
    predictor = Recipe(TrainingOptions(seed=seed, **options)).fit(cases)
    return lambda values: predictor.score(values)[:2]


def forest(cases, seed):
    # Like Colicast's default, it is not told the treatment, which gives a surgical lesion away.
    def fitted(labels):
        trees = RandomForestClassifier(300, min_samples_leaf=3, random_state=seed)
        return make_pipeline(SimpleImputer(), trees).fit(cases.values[:, 1:21], labels)

    models = [fitted(cases.lived), fitted(cases.surgical_lesion)]
    return lambda values: [model.predict_proba(values[:, 1:21])[:, 1] for model in models]


MODELS = {
    "Colicast, default": colicast,
    "imputation=mean": partial(colicast, imputation="mean"),
    "imputation=zero": partial(colicast, imputation="zero"),
    "Textbook's inputs": partial(colicast, encoding="raw", imputation="zero", penalty="none"),
    "Random forest": forest,
}


def one_repeat(fit, seed):
    cases = bundled_cases()
    horses = cases.horses
    survival, lesion, from_four = np.empty((3, len(cases)))
    for held_out in held_out_folds(cases.lived, horses, 10, seed):
        score = fit(cases[~held_out], seed)
        survival[held_out], lesion[held_out] = score(cases.values[held_out])
        from_four[held_out] = score(only(cases, FOUR).values[held_out])[0]
    full, four = assess(survival, cases.lived, horses), assess(from_four, cases.lived, horses)
    surgical = assess(lesion, cases.surgical_lesion, horses).metrics
    return [
        *(full.metrics.error_rate, full.metrics.auc, full.metrics.brier, full.calibration.slope),
        *(four.metrics.brier, four.calibration.slope, surgical.auc, surgical.brier),
    ]


def figures(fit):
    return np.mean([one_repeat(fit, seed) for seed in range(3)], axis=0)


if __name__ == "__main__":
    results = {name: figures(fit) for name, fit in MODELS.items()}
    print_table(
        [
            *("Model", "Error", "AUC", "Brier", "Slope"),
            *("Brier, four findings", "Slope, four findings", "Lesion AUC", "Lesion Brier"),
        ],
        [[name, *(f"{figure:.3f}" for figure in row)] for name, row in results.items()],
    )
    titles = {2: "Brier score, all findings (lower is better)", 4: "Brier score, four findings"}
    save_chart(
        "accuracy", {t: {n: row[i] for n, row in results.items()} for i, t in titles.items()}
    )

"""Cross-validation: score each case with a model that never saw that horse."""

from collections.abc import Iterator

import numpy as np

from colicast_data.arrays import Floats, Integers, Mask
from colicast_data.cases import Cases
from colicast_model.fitting import Recipe
from colicast_model.folds import held_out_folds
from colicast_model.predictor import Predictor

FOLDS = 10


def fold_predictors(
    recipe: Recipe, cases: Cases, horses: Integers
) -> Iterator[tuple[Mask, Predictor]]:
    """Yield each fold's rows, with the whole recipe fitted afresh to the other rows."""
    for held_out in held_out_folds(cases.lived, horses, FOLDS, recipe.options.seed):
        yield held_out, recipe.fit(cases[~held_out], horses[~held_out])


def held_out_probabilities(
    folds: Iterator[tuple[Mask, Predictor]], values: Floats
) -> tuple[Floats, Floats]:
    """Return the probabilities of survival and of a surgical lesion (NaN if not modelled)."""
    survival, lesion = np.full((2, len(values)), np.nan)
    for held_out, predictor in folds:
        scores = predictor.score(values[held_out])
        survival[held_out] = scores.survival
        if scores.surgical_lesion is not None:
            lesion[held_out] = scores.surgical_lesion
    return survival, lesion

"""Cross-validation: score each case with a model that never saw that horse."""

from collections.abc import Iterable, Iterator

import numpy as np

from colicast_data.arrays import Mask
from colicast_data.reading.cases.cases import Cases
from colicast_model.audit.estimates import Estimates
from colicast_model.predictor.scoring import Predictor
from colicast_model.training.fitting import Recipe
from colicast_model.training.folds import held_out_folds

FOLDS = 10
_ROWS_AT_A_TIME = 8192


def fold_predictors(recipe: Recipe, cases: Cases) -> Iterator[tuple[Mask, Predictor]]:
    """Yield each fold's rows, with the whole recipe fitted afresh to the other rows."""
    for held_out in held_out_folds(cases.lived, cases.horses, FOLDS, recipe.options.seed):
        yield held_out, recipe.fit(cases[~held_out])


def held_out_estimates(recipe: Recipe, cases: Cases) -> Estimates:
    return _estimates(fold_predictors(recipe, cases), cases)


def estimates_of(predictor: Predictor, cases: Cases) -> Estimates:
    starts = range(0, len(cases), _ROWS_AT_A_TIME)
    parts = ((slice(start, start + _ROWS_AT_A_TIME), predictor) for start in starts)
    return _estimates(parts, cases.under(predictor.codebook))


def _estimates(parts: Iterable[tuple[Mask | slice, Predictor]], cases: Cases) -> Estimates:
    survival, lesion = np.full((2, len(cases)), np.nan)
    for rows, predictor in parts:
        scores = predictor.score(cases.values[rows])
        survival[rows] = scores.survival
        if scores.surgical_lesion is not None:
            lesion[rows] = scores.surgical_lesion
    estimate = None if np.isnan(lesion).all() else lesion
    return Estimates(survival, cases.lived, cases.horses, estimate, cases.surgical_lesion)

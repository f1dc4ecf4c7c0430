"""Deal cases into cross-validation folds."""

import numpy as np

from colicast_data.arrays import Floats, Integers, Mask


def held_out_folds(outcome: Floats, horses: Integers, folds: int, seed: int) -> list[Mask]:
    """Return each fold's rows. A horse sits in one fold, and each outcome is spread evenly."""
    _, horse_of_row, visits = np.unique(horses, return_inverse=True, return_counts=True)
    rate = np.bincount(horse_of_row, outcome) / visits
    shuffled = np.random.default_rng(seed).permutation(len(visits))
    fold_of_horse = np.empty(len(visits), dtype=np.intp)
    fold_of_horse[np.lexsort((shuffled, visits, rate))] = np.arange(len(visits)) % folds
    return [fold_of_horse[horse_of_row] == fold for fold in range(min(folds, len(visits)))]

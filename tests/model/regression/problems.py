"""Simulated tables for the library's tests."""

import numpy as np

TEXTBOOK = ["gradient-ascent", "sgd", "improved-sgd"]


def problem(rows=300, columns=6, seed=0):
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, columns)) + random.normal(size=(rows, 1))
    return x, (random.logistic(size=rows) < x @ random.normal(size=columns) / 2 + 0.5).astype(float)


def weights_of(model):
    return np.append(model.intercept_, model.coef_)

"""Why the model answered as it did, how sure it is, and what to examine next."""

from typing import NamedTuple

import numpy as np

from colicast_data.findings import COLUMN, SURGERY, Floats
from colicast_model.metrics import Z_95
from colicast_model.predictor import Predictor
from colicast_model.preparation import Design
from colicast_model.regression.loss import sigmoid


class Explanations(NamedTuple):
    """A row for each horse. Log-odds are of survival."""

    baseline: Floats
    contributions: Floats
    """A column for each finding. With the baseline they sum to the horse's log-odds."""
    interval: Floats
    potential: Floats
    """For each finding not examined, the variance of the change in log-odds if it were."""


def explain(predictor: Predictor, design: Design) -> Explanations:
    imputer, weights = predictor.preparation.imputer, predictor.death.weights[1:]
    z, missing = design.x * design.observed, 1 - design.observed
    _, precision = imputer.severity(z, design.observed)
    # Imputed columns move with severity, so each observed column also acts through them.
    pull = np.vecdot(missing, weights * imputer.loadings)
    effect = z * (weights + (pull / precision)[:, None] * imputer.evidence)
    return Explanations(
        baseline=-predictor.death.weights[0] - np.vecdot(missing, weights * imputer.fill),
        contributions=0.0 - effect @ predictor.preparation.encoding.membership,
        interval=_interval(predictor, design),
        potential=_potential(predictor, missing, pull, precision),
    )


def _interval(predictor: Predictor, design: Design) -> Floats:
    x = np.column_stack([np.ones(len(design.x)), design.x])
    spread = np.sqrt(np.abs(np.vecdot(x @ predictor.covariance, x)))
    return sigmoid(-predictor.death.log_odds(design)[:, None] + np.outer(spread, [-Z_95, Z_95]))


def _potential(predictor: Predictor, missing: Floats, pull: Floats, precision: Floats) -> Floats:
    """Examining a finding moves the log-odds by sum(a * (z - expected z)) over its columns.

    Here a is the column's weight plus its pull on the columns still missing. Under the factor
    model the surprises share the variance of severity, 1 / precision, and each has its own noise.
    """
    preparation = predictor.preparation
    imputer, membership = preparation.imputer, preparation.encoding.membership
    weights = predictor.death.weights[1:] * (preparation.inverse_spread > 0)
    pull_after = pull[:, None] - (weights * imputer.loadings) @ membership
    precision_after = precision[:, None] + imputer.information @ membership
    through_others = (pull_after / precision_after)[:, preparation.encoding.sources]
    a = missing * (weights + through_others * imputer.evidence)
    shared = ((a * imputer.loadings) @ membership) ** 2 / precision[:, None]
    potential: Floats = shared + (a * a * imputer.noise) @ membership
    potential[:, COLUMN[SURGERY.name]] = 0
    return potential

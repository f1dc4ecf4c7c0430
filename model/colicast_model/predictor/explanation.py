"""Why the model answered as it did, how sure it is, and what to examine next."""

from typing import NamedTuple

import numpy as np

from colicast_data.arrays import Floats
from colicast_model.audit.intervals import Z_95
from colicast_model.predictor.preparation import Design
from colicast_model.predictor.scoring import Predictor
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
    preparation, weights = predictor.preparation, -predictor.death.weights[1:]
    baseline, _, pull = (term[:, 0] for term in predictor.terms(design))
    # Imputed columns move with severity, so each observed column also acts through them.
    effect = design.z * (weights + np.outer(pull / design.precision, preparation.imputer.evidence))
    contributions = effect @ preparation.encoding.membership
    x = np.column_stack([np.ones(len(effect)), preparation.imputed(design)])
    spread = np.sqrt(np.abs(np.vecdot(x @ predictor.covariance, x)))
    log_odds = baseline + contributions.sum(axis=1)
    interval = sigmoid(log_odds[:, None] + np.outer(spread, [-Z_95, Z_95]))
    return Explanations(baseline, contributions, interval, _potential(predictor, design, pull))


def _potential(predictor: Predictor, design: Design, pull: Floats) -> Floats:
    """Examining a finding moves the log-odds by sum(a * (z - expected z)) over its columns.

    Here a is the column's weight plus its pull on the columns still missing. Under the factor
    model the surprises share the variance of severity, 1 / precision, and each has its own noise.
    """
    preparation = predictor.preparation
    imputer, membership = preparation.imputer, preparation.encoding.membership
    sources, precision = preparation.encoding.sources, design.precision
    weights = -predictor.death.weights[1:] * (preparation.inverse_spread > 0)
    pull_after = pull[:, None] - (weights * imputer.loadings) @ membership
    precision_after = precision[:, None] + preparation.information
    through_others = (pull_after / precision_after)[:, sources]
    a = design.missing[:, sources] * (weights + through_others * imputer.evidence)
    shared = ((a * imputer.loadings) @ membership) ** 2 / precision[:, None]
    potential: Floats = shared + (a * a * imputer.noise) @ membership
    codebook = predictor.codebook
    potential[:, [codebook.column[name] for name in codebook.treatments]] = 0
    return potential * ~design.set_aside

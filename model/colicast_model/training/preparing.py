"""Learn a preparation from cases: each column's edges and scale, and how to impute it."""

from dataclasses import replace

import numpy as np

from colicast_data.arrays import Floats
from colicast_data.codebook.codebook import POSITIONAL
from colicast_data.reading.cases.cases import Cases
from colicast_model.predictor.encoding import Encoding, Grade
from colicast_model.predictor.imputation import Imputer
from colicast_model.predictor.preparation import Preparation
from colicast_model.training import encodings
from colicast_model.training.options import TrainingOptions

_UNHELD = (-1e6, 1e6)
_SPREAD_OF_A_LEVEL = 0.5
"""That of a level which half the horses have. By its own, a rare level's weight would run free."""


def prepare(cases: Cases, options: TrainingOptions, base: Preparation | None) -> Preparation:
    """Keep the base's columns or learn the 21's, then add any further findings on top."""
    if base:
        first = replace(base, encoding=replace(base.encoding, codebook=cases.codebook))
    else:
        encode = encodings.clinical if options.encoding == "clinical" else encodings.raw
        first = _learn(encode(cases.codebook), cases.values, options)
        examined = ~np.isnan(cases.values[:, :POSITIONAL]).all(axis=0)
        first = replace(
            first, seen=tuple(cases.codebook.names[i] for i in np.flatnonzero(examined))
        )
    further = encodings.further(first.encoding, _usable(first.encoding, cases.values))
    if not further.columns:
        return first
    more = _learn(further, cases.values, options, first.design(cases.values).severity)

    return Preparation(
        replace(further, columns=first.encoding.columns + further.columns),
        np.append(first.low, more.low),
        np.append(first.high, more.high),
        np.append(first.mean, more.mean),
        np.append(first.inverse_spread, more.inverse_spread),
        first.imputer.joined(more.imputer),
        first.seen + more.seen,
    )


def without_contrary_loadings(preparation: Preparation, weights: Floats) -> Preparation:
    """Impute by its mean each own finding that would be imputed as better news for a sicker horse.

    Through it, a worse built-in finding could improve the outlook. `weights` are those for death.
    """
    encoding, imputer = preparation.encoding, preparation.imputer
    pull = (weights * imputer.loadings) @ encoding.membership
    is_own = np.array([finding.is_own for finding in encoding.codebook.findings])
    is_contrary = (is_own & (pull < 0))[encoding.sources]
    return replace(preparation, imputer=imputer.unloaded(is_contrary))


def _usable(encoding: Encoding, values: Floats) -> Floats:
    return np.where(encoding.beyond_the_cases(values.T), np.nan, values.T)


def _learn(
    encoding: Encoding, values: Floats, options: TrainingOptions, severity: Floats | None = None
) -> Preparation:
    """With a `severity`, the columns are further ones that follow it."""
    usable, is_further = _usable(encoding, values), severity is not None
    amounts = encoding.encode_amounts(usable)
    is_held = encoding.is_one_sided or is_further
    low, high = (
        np.array([_edges(column) if is_held else _UNHELD for column in amounts])
        .reshape(-1, 2)
        .T.copy()
    )
    encoded = encoding.look_up(encoding.by_code, usable)
    encoded[:, encoding.amounts] = amounts.T.clip(low, high)
    observed, filled = 1.0 - np.isnan(encoded), np.nan_to_num(encoded)

    counted = np.ones_like(observed) if options.imputation == "zero" else observed
    counts = np.maximum(counted.sum(axis=0), 1)
    mean = filled.sum(axis=0) / counts
    spread = np.sqrt(((filled - mean) ** 2 * counted).sum(axis=0) / counts)
    varies = spread > np.maximum(1e-12 * np.abs(mean), 1e-24)
    if is_further:
        spread[[isinstance(column, Grade) for column in encoding.columns]] = _SPREAD_OF_A_LEVEL
    inverse_spread = np.divide(1, spread, out=np.zeros_like(spread), where=varies)

    z = (filled - mean) * inverse_spread * observed
    if options.imputation != "conditional":
        imputer = Imputer.constant(-mean * inverse_spread * (options.imputation == "zero"))
    elif severity is None:
        imputer = Imputer.conditional(z, observed)
    else:
        imputer = Imputer.following(severity, z, observed)
        imputer = imputer.unloaded(encoding.rises_with_severity & (imputer.loadings < 0))
    seen = tuple(dict.fromkeys(column.finding for column in encoding.columns))
    return Preparation(encoding, low, high, mean, inverse_spread, imputer, seen)


def _edges(column: Floats) -> tuple[float, float]:
    """Return the 1st and 99th percentiles, beyond which the model does not extrapolate."""
    known = column[~np.isnan(column)]
    if not len(known):
        return _UNHELD
    low, high = np.percentile(known, [1, 99])
    # Where nearly every horse has the same value, the few others are all that there is to learn.
    return (low, high) if low < high else (known.min(), known.max())

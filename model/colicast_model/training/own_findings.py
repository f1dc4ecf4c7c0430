"""Describe the findings that a version learned beyond the 21, and catch one that is no finding."""

from collections.abc import Iterator

import numpy as np

from colicast_data.arrays import Floats, Integers
from colicast_data.codebook.codebook import POSITIONAL
from colicast_data.codebook.findings import Field, Graded
from colicast_data.problems import shown
from colicast_data.reading.cases.cases import Cases
from colicast_model.audit.intervals import Z_95, fewest_horses, share_interval
from colicast_model.audit.metrics import figures
from colicast_model.audit.subject import OddsRatio
from colicast_model.predictor.scoring import Predictor

# What no finding at an examination reaches: first the figure, then the low end of its 95% interval.
_TELLING_AUC, _TELLING_AUC_AT_LEAST = 0.93, 0.85
_TELLING_ODDS, _TELLING_ODDS_AT_LEAST = 30, 5
_FEWEST = 5
"""Horses of each outcome, for an AUC to mean anything."""
_CASES_TO_AVERAGE = 2000


def learned(predictor: Predictor, cases: Cases) -> Iterator[tuple[int, Field]]:
    """Yield each further finding that the predictor weighs and the cases have, by column."""
    for i, finding in enumerate(cases.codebook.findings[POSITIONAL:], POSITIONAL):
        if finding.name not in predictor.idle and not np.isnan(cases.values[:, i]).all():
            yield i, finding


def odds_ratios(predictor: Predictor, cases: Cases) -> Iterator[OddsRatio]:
    """Compare a number's upper quartile with its lower, and each level with the commonest."""
    some = cases.values[:: len(cases) // _CASES_TO_AVERAGE + 1].copy()

    def mean_inputs(column: int, value: float) -> Floats:
        values = np.where(np.arange(some.shape[1]) == column, value, some)
        return np.asarray(
            predictor.preparation.imputed(predictor.preparation.design(values)).mean(axis=0)
        )

    for i, finding in learned(predictor, cases):
        for step, value, reference in _steps(finding, cases.values[:, i]):
            change = np.append(0, mean_inputs(i, value) - mean_inputs(i, reference))
            reach = Z_95 * np.sqrt(abs(change @ predictor.covariance @ change))
            logs = change @ predictor.death.weights + np.array([0, -reach, reach])
            ratio, low, high = np.exp(logs.clip(-50, 50)).tolist()
            yield OddsRatio(finding.name, step, ratio, (low, high))


def _steps(finding: Field, values: Floats) -> Iterator[tuple[str, float, float]]:
    known = values[~np.isnan(values)]
    if isinstance(finding, Graded):
        counts = np.bincount(known.astype(np.intp), minlength=finding.other)[1 : finding.other]
        usual = int(counts.argmax())
        for i, label in enumerate(finding.labels):
            if i != usual:
                yield f"{label} against {finding.labels[usual]}", i + 1, usual + 1
        return
    spans = np.percentile(known, [[25, 75], [1, 99], [0, 100]])
    low, high = spans[np.argmax(spans[:, 0] < spans[:, 1])]
    yield f"{high:.4g} against {low:.4g} {finding.unit.symbol}".strip(), high, low


def giveaways(predictor: Predictor, cases: Cases) -> Iterator[str]:
    """Name each of the clinic's own findings that nearly tells the outcome, of all or of some."""
    for i, finding in learned(predictor, cases):
        if finding.is_own and (why := next(_tells(finding, cases.values[:, i], cases), None)):
            yield (
                f"{shown(finding.title)} ({finding.name}) nearly gives the outcome away: {why}. It "
                "is probably known only afterwards, so train again without learning it."
            )


def _tells(finding: Field, values: Floats, cases: Cases) -> Iterator[str]:
    is_filled = ~np.isnan(values)
    lived, horses = cases.lived[is_filled], cases.horses[is_filled]
    distinct, ranks, counts = np.unique(values[is_filled], return_inverse=True, return_counts=True)
    groups = {"in which it is filled in": is_filled}
    if isinstance(finding, Graded):
        scores = (np.bincount(ranks, lived) / counts)[ranks]
        for code, label in enumerate(finding.labels, 1):
            groups[f"in which it is {shown(label)}"] = values == code
    else:
        scores, usual = ranks / len(distinct), distinct[counts.argmax()]
        groups["in which it has its commonest value"] = values == usual
        groups["in which it has any but its commonest value"] = is_filled & (values != usual)

    if auc := _telling_auc(scores, lived, horses):
        yield f"by itself it has an AUC of {auc:.2f}"
    if auc := _telling_auc(is_filled.astype(np.float64), cases.lived, cases.horses):
        yield f"whether it is filled in has an AUC of {auc:.2f}"
    for which, rows in groups.items():
        for fate, met in [("lived", cases.lived), ("died", 1 - cases.lived)]:
            if rows.any() and _is_all_but_certain(met[rows], cases.horses[rows], met.mean()):
                yield f"of the {rows.sum():,} cases {which}, {met[rows].sum():,.0f} {fate}"


def _telling_auc(scores: Floats, lived: Floats, horses: Integers) -> float | None:
    """Return the AUC, whichever way round is higher, if it is beyond any real finding's."""
    metrics, intervals = figures(scores, lived, horses)
    if metrics.auc is None or intervals.auc is None or fewest_horses(lived, horses) < _FEWEST:
        return None
    auc, at_least = max(metrics.auc, 1 - metrics.auc), max(intervals.auc[0], 1 - intervals.auc[1])
    return auc if auc >= _TELLING_AUC and at_least >= _TELLING_AUC_AT_LEAST else None


def _is_all_but_certain(met: Floats, horses: Integers, usual: float) -> bool:
    """Do these horses meet one fate at odds far beyond those of its `usual` rate?"""

    def with_odds_times(factor: float) -> float:
        return usual * factor / (usual * factor + 1 - usual)

    is_high = bool(met.mean() >= with_odds_times(_TELLING_ODDS))
    return is_high and share_interval(met, horses)[0] >= with_odds_times(_TELLING_ODDS_AT_LEAST)

"""Describe the findings that a version learned beyond the 21, and catch one that is no finding."""

from collections.abc import Iterator

import numpy as np

from colicast_data.arrays import Floats
from colicast_data.codebook.codebook import POSITIONAL
from colicast_data.codebook.findings import Field, Graded
from colicast_data.problems import shown
from colicast_data.reading.cases.cases import Cases
from colicast_model.audit.intervals import Z_95
from colicast_model.audit.metrics import figures
from colicast_model.audit.subject import OddsRatio
from colicast_model.predictor.scoring import Predictor

_GIVES_IT_AWAY = 0.93
"""An AUC that no single finding at the examination reaches. Lactate's is 0.8 to 0.88."""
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
            log_ratio, reach = (
                change @ predictor.death.weights,
                Z_95 * np.sqrt(abs(change @ predictor.covariance @ change)),
            )
            ratio, low, high = np.exp(
                np.clip(log_ratio + np.array([0, -reach, reach]), -50, 50)
            ).tolist()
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
    low, high = np.percentile(known, [25, 75])
    if low == high:
        low, high = np.percentile(known, [1, 99])
    yield f"{high:.4g} against {low:.4g} {finding.unit.symbol}".strip(), high, low


def giveaways(predictor: Predictor, cases: Cases) -> Iterator[str]:
    """Name each of the clinic's own findings that, alone, nearly tells the outcome."""
    for i, finding in learned(predictor, cases):
        known = cases[~np.isnan(cases.values[:, i])]
        values = known.values[:, i]
        if not finding.is_own:
            continue
        if isinstance(finding, Graded):
            codes = values.astype(np.intp)
            ranks = np.bincount(codes, known.lived)[codes] / np.bincount(codes)[codes]
        else:
            ranks = np.searchsorted(np.sort(values), values) / len(values)
        auc = figures(ranks, known.lived, known.horses)[0].auc
        if auc is None:
            why = "it is filled in only for horses that " + ("lived" if known.lived[0] else "died")
        elif max(auc, 1 - auc) >= _GIVES_IT_AWAY:
            why = f"by itself it has an AUC of {max(auc, 1 - auc):.2f}"
        else:
            continue
        yield (
            f"{shown(finding.title)} ({finding.name}) nearly gives the outcome away: {why}. It is "
            "probably known only afterwards, so train again without learning it."
        )

"""How often the audit's verdict is wrong, and its intervals miss, on simulated clinics."""

import time

import numpy as np

from benchmarks.report import print_table
from colicast_model.audit.auditing import audit
from colicast_model.audit.estimates import Estimates
from colicast_model.audit.groups import groups
from colicast_model.audit.report import report
from colicast_model.audit.subject import Subject
from colicast_model.regression.loss import log_odds, sigmoid

DRAWS = 1000
# Each simulated clinic: its horses, and the most rows that one horse has.
CLINICS = {"60 horses": (60, 1), "400 horses": (400, 1), "100 horses, 1 to 8 rows each": (100, 8)}
# The estimates that a horse may get. Like the bundled model's, their mean is 0.61 and AUC 0.8.
ESTIMATES = sigmoid(np.random.default_rng(0).normal(0.6, 1.4, 2000))


def chance_of(survival, odds=1.0, slope=1.0):
    """The true chance, where the model's odds of survival are `odds` times too high."""
    return sigmoid(slope * log_odds(survival) - np.log(odds))


def clinic(seed, horses, most_rows=1, odds=1.0, slope=1.0, shuffled=False):
    random = np.random.default_rng(seed)
    survival = random.choice(ESTIMATES, horses)
    lived = (random.random(horses) < chance_of(survival, odds, slope)).astype(float)
    if shuffled:
        random.shuffle(lived)
    estimates = Estimates(survival, lived, np.arange(horses), None, np.full(horses, np.nan))
    return estimates[np.repeat(np.arange(horses), random.integers(most_rows, size=horses) + 1)]


def audits(draws, *size, **truth):
    return [audit(clinic(seed, *size, **truth)) for seed in range(draws)]


def share_saying(results, *phrases):
    return np.mean([any(p in " ".join(result.verdict) for p in phrases) for result in results])


def called_miscalibrated(results):
    return share_saying(results, "survival run", "too extreme", "too cautious")


def called_useful(results):
    return share_saying(results, "model beats guessing here", "horses better than chance")


def coverage(results):
    """The share of a calibrated model's intervals that hold the truth, for each figure."""
    p = ESTIMATES
    lives, dies, flagged = p / p.sum(), (1 - p) / (1 - p).sum(), 1 - p >= 0.3
    brier = np.mean(p * (1 - p))
    truths = {
        "AUC": (lambda a: a.intervals.auc, lives @ (np.sign(p[:, None] - p) + 1) @ dies / 2),
        "Brier score": (lambda a: a.intervals.brier, brier),
        "Brier score less guessing's": (lambda a: a.against_guessing.interval, -p.var()),
        "Observed / expected": (lambda a: a.observed_expected.interval, 1),
        "Calibration slope": (lambda a: a.calibration.slope_interval, 1),
        "Calibration intercept": (lambda a: a.calibration.intercept_interval, 0),
        "Sensitivity at 30%": (lambda a: a.thresholds[1].sensitivity.interval, dies @ flagged),
        "Specificity at 30%": (lambda a: a.thresholds[1].specificity.interval, lives @ ~flagged),
        "PPV at 30%": (
            lambda a: a.thresholds[1].positive_predictive_value.interval,
            1 - p[flagged].mean(),
        ),
        "NPV at 30%": (
            lambda a: a.thresholds[1].negative_predictive_value.interval,
            p[~flagged].mean(),
        ),
    }
    shares = {
        name: np.mean([low <= truth <= high for low, high in filter(None, map(interval, results))])
        for name, (interval, truth) in truths.items()
    }
    curves = [result.calibration.curve for result in results if result.calibration.curve]
    low, true, high = np.array([(c.low, c.predicted, c.high) for c in curves]).swapaxes(0, 1)
    return shares | {"Calibration curve, at each point": np.mean((low <= true) & (true <= high))}


def measure(size):
    calibrated = audits(DRAWS, *size)
    verdicts = {
        "A calibrated model is called miscalibrated": called_miscalibrated(calibrated),
        "Shuffled outcomes are called useful": called_useful(audits(DRAWS, *size, shuffled=True)),
        "A calibrated model is called useful": called_useful(calibrated),
        "Odds three times too high are found": share_saying(
            audits(DRAWS, *size, odds=3), "survival run high"
        ),
    }
    return verdicts, coverage(calibrated)


def seconds(rows):
    estimates = clinic(0, rows)
    values = [str(row % 1000) for row in range(rows)]
    start = time.process_time()
    result = audit(estimates)
    audited = time.process_time()
    report(Subject(audit=result, groups=groups(estimates, "by", values), version="", limits=""))
    return f"{audited - start:.3f}", f"{time.process_time() - audited:.2f}"


if __name__ == "__main__":
    by_clinic = [measure(size) for size in CLINICS.values()]
    for title, columns in zip(["Verdict", "Coverage"], zip(*by_clinic, strict=True), strict=True):
        rows = [[name, *(f"{column[name]:.1%}" for column in columns)] for name in columns[0]]
        print_table([title, *CLINICS], rows)
    print_table(
        ["Rows", "The audit, CPU s", "Up to 1,000 groups and the report, CPU s"],
        [[f"{rows:,}", *seconds(rows)] for rows in (400, 100_000, 1_000_000)],
    )

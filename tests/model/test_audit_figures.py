"""Each figure of the audit, against an outside implementation. The clinics are simulated."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from dcurves import dca
from hypothesis import given
from hypothesis import strategies as st
from patsy import cr
from scipy.special import expit, logit
from sklearn import metrics

from benchmarks.audit import clinic
from colicast_data.problems import BadInputError
from colicast_model.audit.auditing import audit
from colicast_model.audit.comparison import compare
from colicast_model.audit.estimates import Estimates
from colicast_model.audit.groups import groups
from colicast_model.audit.metrics import assess
from colicast_model.audit.report import report
from colicast_model.audit.subject import Subject

SINGLE = clinic(1, 300, odds=2, slope=0.8)
REPEATED = clinic(2, 150, most_rows=5, odds=2, slope=0.8)
# A horse's rows differ in their estimates, and some tie with other horses'.
_NOISE = np.random.default_rng(0).normal(0, 0.4, len(REPEATED))
REPEATED = replace(REPEATED, survival=expit(logit(REPEATED.survival) + _NOISE).round(3))
both_clinics = pytest.mark.parametrize("cases", [SINGLE, REPEATED], ids=["single", "repeated"])


def by_horse(model, horses):
    """Fit with statsmodels' cluster-robust covariance, and G / (G - 1) as its one correction."""
    fit = model.fit(cov_type="cluster", cov_kwds={"groups": horses, "use_correction": False})
    count = len(set(horses))
    return fit.params, fit.cov_params() * count / (count - 1)


def interval_of(value, variance):
    return pytest.approx(value + np.array([-1.959964, 1.959964]) * np.sqrt(variance), abs=2e-5)


def mean_interval(values, horses):
    mean, covariance = by_horse(sm.OLS(values, np.ones(len(values))), horses)
    return interval_of(mean[0], covariance[0, 0])


def wilson(count, of):
    return np.array(sm.stats.proportion_confint(count, of, method="wilson"))


@both_clinics
def test_the_metrics_match_scikit_learn(cases):
    result, p, y = audit(cases), cases.survival, cases.lived
    assert result.metrics.auc == pytest.approx(metrics.roc_auc_score(y, p))
    assert result.metrics.brier == pytest.approx(metrics.brier_score_loss(y, p))
    assert result.metrics.log_loss == pytest.approx(metrics.log_loss(y, p))
    assert result.metrics.error_rate == pytest.approx(metrics.zero_one_loss(y, p > 0.5))
    assert result.confusion.false_negative == metrics.confusion_matrix(y, p > 0.5)[1, 0]
    assert result.horses == len(set(cases.horses))


@both_clinics
def test_the_brier_score_and_its_differences_match_statsmodels(cases):
    result, y, old = audit(cases), cases.lived, cases.survival**2
    squares = (cases.survival - y) ** 2
    assert result.intervals.brier == mean_interval(squares, cases.horses)
    gaps = squares - (y.mean() - y) ** 2
    assert result.against_guessing.interval == mean_interval(gaps, cases.horses)
    comparison = compare("old", old, cases, None)
    assert comparison.brier.interval == mean_interval(squares - (old - y) ** 2, cases.horses)
    assert comparison.metrics.brier == pytest.approx(metrics.brier_score_loss(y, old))


@both_clinics
def test_the_slope_and_intercept_match_statsmodels(cases):
    fit, y, margins = audit(cases).calibration, cases.lived, logit(cases.survival)
    weights, covariance = by_horse(sm.Logit(y, sm.add_constant(margins)), cases.horses)
    assert fit.slope == pytest.approx(weights[1])
    assert fit.slope_interval == interval_of(weights[1], covariance[1, 1])
    weights, covariance = by_horse(sm.Logit(y, np.ones(len(y)), offset=margins), cases.horses)
    assert fit.intercept == pytest.approx(weights[0], abs=1e-5)
    assert fit.intercept_interval == interval_of(weights[0], covariance[0, 0])


@both_clinics
def test_the_calibration_curve_matches_a_natural_spline_in_statsmodels(cases):
    curve, margins = audit(cases).calibration.curve, logit(cases.survival)
    low, middle, high = np.quantile(margins, [0.1, 0.5, 0.9], method="inverted_cdf")

    def basis(x):
        return cr(x, knots=[middle], lower_bound=low, upper_bound=high)

    weights, covariance = by_horse(sm.Logit(cases.lived, basis(margins)), cases.horses)
    design = basis(logit(np.array(curve.predicted)))
    reach = 1.959964 * np.sqrt(np.diag(design @ covariance @ design.T))
    for ours, side in [(curve.low, -1), (curve.observed, 0), (curve.high, 1)]:
        assert ours == pytest.approx(expit(design @ weights + side * reach), abs=5e-4)


@both_clinics
def test_the_auc_interval_matches_a_bootstrap_of_horses(cases):
    count = len(set(cases.horses))
    draws = np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), size=400)
    aucs = [
        metrics.roc_auc_score(cases.lived, cases.survival, sample_weight=times[cases.horses])
        for times in draws
    ]
    low, high = audit(cases).intervals.auc
    assert high - low == pytest.approx(2 * 1.96 * np.std(aucs), rel=0.1)


def test_the_error_rate_has_wilsons_interval():
    wrong = np.sum((SINGLE.survival > 0.5) != SINGLE.lived)
    assert audit(SINGLE).intervals.error_rate == pytest.approx(wilson(wrong, 300))


def test_observed_over_expected_is_of_deaths():
    deaths, expected = np.sum(SINGLE.lived == 0), np.sum(1 - SINGLE.survival)
    result = audit(SINGLE).observed_expected
    assert result.ratio == pytest.approx(deaths / expected)
    assert result.interval == pytest.approx(wilson(deaths, 300) * 300 / expected)


def test_net_benefit_matches_dcurves_for_death_and_for_the_lesion():
    result = audit(replace(SINGLE, lesion_estimate=SINGLE.survival, lesion=SINGLE.lived))
    for ours, risk, event in [
        (result.net_benefit, 1 - SINGLE.survival, 1 - SINGLE.lived),
        (result.surgical_lesion.net_benefit, SINGLE.survival, SINGLE.lived),
    ]:
        frame = pd.DataFrame({"risk": risk, "event": event})
        theirs = dca(frame, "event", ["risk"], ours.threshold).groupby("model")["net_benefit"]
        assert ours.model == pytest.approx(list(theirs.get_group("risk")), abs=1e-6)
        assert ours.treat_all == pytest.approx(list(theirs.get_group("all")), abs=1e-6)


def test_the_thresholds_match_scikit_learn_and_a_risk_at_one_is_flagged():
    cases = replace(SINGLE, survival=SINGLE.survival.round(1))
    rows = audit(cases).thresholds
    assert [row.threshold for row in rows] == [0.1, 0.3, 0.5, 0.7]
    for row in rows:
        flagged = (1 - cases.survival).round(1) >= row.threshold
        tn, fp, fn, tp = metrics.confusion_matrix(cases.lived == 0, flagged).ravel()
        assert row.flagged == tp + fp
        for ours, right, wrong in [
            (row.sensitivity, tp, fn),
            (row.specificity, tn, fp),
            (row.positive_predictive_value, tp, fp),
            (row.negative_predictive_value, tn, fn),
        ]:
            assert ours.share == pytest.approx(right / (right + wrong))
            assert ours.interval == pytest.approx(wilson(right, right + wrong), abs=1e-7)


def intervals_in(result):
    fit = result.calibration
    return np.concatenate(
        [
            *dict(result.intervals).values(),
            *(fit.slope_interval, fit.intercept_interval, fit.curve.low, fit.curve.high),
            *(result.observed_expected.interval, result.against_guessing.interval),
            *(row.sensitivity.interval for row in result.thresholds),
        ]
    )


def test_seeing_each_horse_eight_times_narrows_no_interval():
    once, eight_times = audit(SINGLE), audit(SINGLE[np.repeat(np.arange(300), 8)])
    assert intervals_in(eight_times) == pytest.approx(intervals_in(once), abs=2e-4)
    assert (eight_times.cases, eight_times.horses) == (2400, 300)


def test_calibration_does_not_depend_on_the_order_of_tied_rows():
    cases = replace(SINGLE, survival=(SINGLE.survival * 0.6 + 0.2).round(1))
    sorted_up, sorted_down = (cases[np.argsort(sign * cases.lived)] for sign in (1, -1))
    first, second = (audit(rows).calibration for rows in (sorted_up, sorted_down))
    assert (first.predicted, first.observed) == (second.predicted, second.observed)
    assert first.curve == second.curve
    flat = assess(np.full(300, 0.6), sorted_up.lived, sorted_up.horses).calibration
    assert (flat.predicted, flat.observed) == ([0.6], [round(cases.lived.mean(), 4)])


def test_one_horse_gives_no_narrow_interval():
    result = audit(replace(SINGLE, horses=np.zeros(300, dtype=int)))
    assert (result.intervals.auc, result.intervals.brier) == ((0, 1), (0, 1))
    assert np.ptp(result.intervals.error_rate) > 0.75
    assert result.calibration.slope_interval is None


def test_the_lesion_is_audited_only_where_it_is_recorded():
    lesion = np.where(np.arange(300) < 100, 1 - SINGLE.lived, np.nan)
    result = audit(replace(SINGLE, lesion_estimate=1 - SINGLE.survival, lesion=lesion))
    assert result.surgical_lesion.cases == 100
    assert result.surgical_lesion.observed_expected == audit(SINGLE[:100]).observed_expected
    assert audit(replace(SINGLE, lesion=lesion)).surgical_lesion is None
    assert audit(replace(SINGLE, lesion_estimate=SINGLE.survival)).surgical_lesion is None


def test_each_group_has_its_own_figures_or_says_that_it_is_too_small():
    values = ["stall 10"] * 200 + [""] * 30 + ["stall 9"] * 69 + ["stall 1"]
    one, nine, ten, unknown = groups(SINGLE, "Stall", values)
    assert [group.value for group in (one, nine, ten, unknown)] == sorted(
        set(values), key=lambda value: int(value[6:] or 99)
    )
    assert (one.cases, one.metrics, one.observed_expected) == (1, None, None)
    assert "Too small" in one.note
    assert ten.metrics.auc == metrics.roc_auc_score(SINGLE.lived[:200], SINGLE.survival[:200])
    assert ten.observed_expected == audit(SINGLE[:200]).observed_expected


def test_many_rows_of_one_horse_are_too_small_a_group():
    [group] = groups(SINGLE[np.zeros(50, dtype=int)], "Stall", ["9"] * 50)
    assert (group.cases, group.horses, group.metrics) == (50, 1, None)


def test_a_group_of_one_outcome_keeps_its_expected_deaths():
    died, lived = groups(SINGLE, "Outcome", [str(outcome) for outcome in SINGLE.lived])
    assert (lived.metrics.auc, lived.observed_expected.ratio) == (None, 0)
    assert (died.note[:10], lived.note[:9]) == ("None lived", "None died")


def test_a_thousand_groups_are_answered_and_more_are_refused():
    cases = clinic(0, 20_000)
    found = groups(cases, "Vet", [str(row % 1000) for row in range(20_000)])
    assert [group.value for group in found] == [str(number) for number in range(1000)]
    assert found[7].metrics == audit(cases[7::1000]).metrics
    with pytest.raises(BadInputError, match='"Vet" has 1,001 different values'):
        groups(cases, "Vet", [str(row % 1001) for row in range(20_000)])


_ROWS = st.tuples(
    st.sampled_from([0, 1e-300, 0.5, 1]) | st.floats(0, 1), st.booleans(), st.integers(-3, 40)
)


@given(st.lists(_ROWS, min_size=1, max_size=8) | st.lists(_ROWS, min_size=35, max_size=60))
def test_any_estimates_give_an_audit_that_can_be_stored_and_shown(rows):
    p, y, horses = np.array(rows, dtype=float).T
    result = audit(Estimates(p, y, horses.astype(int), p, y))
    # JSON has no NaN or infinity, so one of those would not come back.
    assert type(result).model_validate_json(result.model_dump_json()) == result
    assert result.verdict[0] in report(Subject(audit=result, version="v", limits=""))

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
import statsmodels.api as sm
from sklearn.datasets import load_iris

from colicast_model import LogisticRegression
from tests.model.regression.problems import problem, weights_of

FIGURES = ["coefficient", "standard_error", "odds_ratio", "low", "high", "p_value"]


def assert_matches(summary, fit):
    expected = [fit.params, fit.bse, np.exp(fit.params), *np.exp(fit.conf_int()).T, fit.pvalues]
    assert list(summary) == ["name", *FIGURES]
    np.testing.assert_allclose([summary[name] for name in FIGURES], expected, 1e-6, 1e-9)


@pytest.mark.parametrize("rows", [60, 300, 20_000])
@pytest.mark.parametrize("offset", [0, 600])
def test_an_unpenalised_summary_matches_statsmodels(rows, offset):
    x, y = problem(rows)
    x[:, 0] = np.random.default_rng(1).normal(offset, size=rows)
    theirs = sm.Logit(y, sm.add_constant(x)).fit(disp=False, tol=1e-10)
    with np.errstate(over="ignore"):
        assert_matches(LogisticRegression("none").fit(x, y).summary(), theirs)


def test_a_sample_weight_counts_as_that_many_rows():
    x, y = problem()
    counts = np.arange(len(x)) % 4
    summary = LogisticRegression(C=np.inf).fit(x, y, counts).summary()
    repeated = sm.Logit(y.repeat(counts), sm.add_constant(x.repeat(counts, axis=0)))
    assert_matches(summary, repeated.fit(disp=False))
    assert "counts as that many" in summary.note


def test_a_fit_with_no_intercept_has_no_row_for_it():
    x, y = problem()
    summary = LogisticRegression("none", fit_intercept=False).fit(x, y).summary()
    assert_matches(summary, sm.Logit(y, x).fit(disp=False))
    assert summary["name"][0] == "x0"


def test_it_prints_as_a_table_and_makes_a_data_frame():
    # Odds of 1 in the first group and 3 in the second. The errors are sqrt(sum(1 / cell)).
    x, y = pd.DataFrame({"pain": [0, 0, 1, 1]}), [0, 1, 0, 1]
    summary = LogisticRegression("none").fit(x, y, [8, 8, 4, 12]).summary()
    heading, _, pain, *_ = str(summary).splitlines()
    assert heading == "name       coefficient  standard_error  odds_ratio     low   high  p_value"
    assert pain.split() == ["pain", "1.099", "0.7638", "3", "0.6714", "13.4", "0.1503"]
    for frame in (pd.DataFrame, pl.DataFrame):
        assert list(frame(summary)["name"]) == ["intercept", "pain"]


@pytest.mark.filterwarnings("ignore::colicast_model.ConvergenceWarning")
@pytest.mark.parametrize(
    ("options", "y", "reason"),
    [
        ({"penalty": "l2"}, [0, 1, 0, 1], "A penalty shrinks"),
        ({"penalty": "l1"}, [0, 1, 0, 1], "A penalty shrinks"),
        ({"class_weight": "balanced"}, [0, 1, 0, 0], "Class weights"),
        ({"solver": "sgd"}, [0, 1, 0, 1], "newton"),
        ({"max_iter": 1}, [0, 1, 0, 1], "did not converge"),
        ({}, [0, 0, 1, 1], "separable"),
    ],
)
def test_it_says_why_it_gives_no_standard_errors(options, y, reason):
    model = LogisticRegression(**{"penalty": "none"} | options).fit([[0], [1], [2], [3]], y)
    summary = model.summary()
    np.testing.assert_array_equal(summary["odds_ratio"], np.exp(weights_of(model)))
    assert np.isnan([summary[name] for name in ["standard_error", "low", "high", "p_value"]]).all()
    assert reason in " ".join(str(summary).split())


@pytest.mark.parametrize(
    ("extra", "unsettled"),
    [
        (lambda x: x[:, 0] - 3 * x[:, 1], ["x0", "x1", "x6"]),
        (lambda x: np.full(len(x), 7), ["intercept", "x6"]),
        (lambda x: np.zeros(len(x)), ["x6"]),
    ],
    ids=["collinear", "constant", "zero"],
)
def test_only_unsettled_coefficients_lose_their_standard_errors(extra, unsettled):
    x, y = problem()
    summary = LogisticRegression("none").fit(np.column_stack([x, extra(x)]), y).summary()
    is_unknown = np.isnan(summary["standard_error"])
    assert summary["name"][is_unknown].tolist() == unsettled
    assert ", ".join(unsettled) in summary.note
    expected = sm.Logit(y, sm.add_constant(x)).fit(disp=False).bse[~is_unknown[:-1]]
    np.testing.assert_allclose(summary["standard_error"][~is_unknown], expected, atol=1e-6)


def test_more_than_two_classes_are_refused():
    with pytest.raises(ValueError, match="two classes, and this fit has 3"):
        LogisticRegression().fit(*load_iris(return_X_y=True)).summary()


def test_a_fitted_model_keeps_no_rows():
    small, large = (LogisticRegression("none").fit(*problem(rows)) for rows in (300, 3000))
    assert len(pickle.dumps(large)) == len(pickle.dumps(small))

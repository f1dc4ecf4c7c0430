import ast
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse
import sklearn.linear_model
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from colicast_model import LogisticRegression, regression
from tests.model.regression.problems import problem


@pytest.mark.parametrize(
    ("x", "y", "params", "words"),
    [
        ([[1], [np.nan]], [0, 1], {}, r"X\[1, 0\] is NaN"),
        ([[1e200], [1]], [0, 1], {}, r"X\[0, 0\] is 1e\+200"),
        ([["a"], ["b"]], [0, 1], {}, "real numbers"),
        (pd.DataFrame({"a": [1, pd.NA], "b": [1, 2]}), [0, 1], {}, "real numbers"),
        ([1, 2], [0, 1], {}, "reshape"),
        ([[1], [2]], [1, 1], {}, "only one class"),
        ([[1], [2]], [0, 1, 1], {}, "2 rows"),
        ([[1], [2]], [0, np.nan], {}, r"y\[1\] is missing"),
        ([[1], [2], [3]], [0.1, 0.2, 0.3], {}, "continuous"),
        ([[1], [2], [3]], [0, 1, 2], {"solver": "sgd"}, "two classes"),
        ([[1], [2]], ["lived", np.nan], {}, r"y\[1\] is missing"),
        ([[1], [2]], pd.Series(["lived", None], dtype="string"), {}, r"y\[1\] is missing"),
        ([[1], [2]], [0, 1], {"max_iter": 1e3}, "a whole number"),
        ([[1], [2]], [0, 1], {"penalty": "elasticnet"}, "l1_ratio is None"),
        ([[1], [2]], [0, 1], {"penalty": "elasticnet", "l1_ratio": 2}, "from 0 to 1"),
        ([[1], [2]], [0, 1], {"l1_ratio": 1}, 'needs penalty="elasticnet"'),
        ([[1], [2]], [0, 1], {"class_weight": "even"}, "balanced"),
        ([[1], [2]], [0, 1], {"class_weight": {0: -1}}, "above 0"),
        ([[1], [2]], [0, 1], {"class_weight": {"1": 2}}, "names '1'"),
        ([[1], [2]], [0, 1], {"fit_intercept": "no"}, "True or False"),
        (pd.DataFrame({"a": [1j, 2]}), [0, 1], {}, "Complex"),
        ([[1], [2]], [0, 1], {"C": None}, "C is None"),
        ([[1], [2]], [0, 1], {"C": 0}, "above 0"),
        ([[1], [2]], [0, 1], {"solver": "lbfgs"}, "one of: newton"),
    ],
)
def test_bad_input_gets_a_clear_message(x, y, params, words):
    with pytest.raises(ValueError, match=words):
        LogisticRegression(**params).fit(x, y)


def test_reordered_columns_are_refused():
    x = pd.DataFrame({"pulse": [40, 48, 90, 120], "temp": [38, 38, 39, 39]})
    model = LogisticRegression().fit(x, [1, 1, 0, 0])
    assert model.predict(x).tolist() == model.predict(x.to_numpy()).tolist() == [1, 1, 0, 0]
    with pytest.raises(ValueError, match="has the columns"):
        model.predict(x[["temp", "pulse"]])


def test_it_works_in_a_pipeline_and_a_grid_search():
    x, y = problem()
    grid = {"logisticregression__C": [1e-4, 1], "logisticregression__penalty": ["l1", "l2"]}
    search = GridSearchCV(
        make_pipeline(StandardScaler(), LogisticRegression()), grid, scoring="neg_log_loss"
    )
    search.fit(x, np.where(y, "lived", "died"))
    assert search.best_params_["logisticregression__C"] == 1
    assert set(search.predict(x)) == {"lived", "died"}


@pytest.mark.parametrize(
    ("counts", "words"),
    [
        ([1, -1], r"sample_weight\[1\] is -1"),
        ([np.nan, 1], r"sample_weight\[0\] is nan"),
        ([1, np.inf], r"sample_weight\[1\] is inf"),
        ([1, 1, 1], "needs 2 numbers"),
        ([0, 0], "is zero"),
        ([0, 1], "only one class"),
    ],
)
def test_a_bad_sample_weight_gets_a_clear_message(counts, words):
    with pytest.raises(ValueError, match=words):
        LogisticRegression().fit([[1], [2]], [0, 1], counts)


def test_sparse_input_is_refused_with_the_way_out():
    with pytest.raises(TypeError, match=r"sparse.*X\.toarray\(\)"):
        LogisticRegression().fit(scipy.sparse.eye_array(2), [0, 1])


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("is_weighted", [False, True])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"class_weight": "balanced"},
        {"class_weight": {"a": 3, "b": 0.5}},
        {"fit_intercept": False},
        {"l1_ratio": 0.3},
        {"l1_ratio": 0.7, "fit_intercept": False, "class_weight": "balanced"},
    ],
    ids=str,
)
def test_each_option_matches_scikit_learn(options, is_weighted, classes):
    x, y = problem(150)
    y = np.array(["a", "b", "c"])[(y + y * (x[:, 0] > 0) * (classes - 2)).astype(int)]
    counts = np.random.default_rng(1).integers(4, size=len(x)) / 2 if is_weighted else None
    penalty, solver = ("elasticnet", "saga") if "l1_ratio" in options else ("l2", "newton-cg")
    theirs = sklearn.linear_model.LogisticRegression(
        C=0.1, solver=solver, tol=1e-10, max_iter=10_000, random_state=0, **options
    ).fit(x, y, counts)
    ours = LogisticRegression(penalty, 0.1, **options).fit(x, y, counts)
    np.testing.assert_allclose(ours.coef_, theirs.coef_, atol=1e-6)
    np.testing.assert_allclose(ours.intercept_, theirs.intercept_, atol=1e-6)
    np.testing.assert_allclose(ours.predict_log_proba(x), theirs.predict_log_proba(x), atol=1e-5)
    assert ours.score(x, y, counts) == pytest.approx(theirs.score(x, y, counts))


def test_a_log_probability_is_finite_where_the_probability_rounds_to_zero():
    model = LogisticRegression().fit([[0], [1]], [0, 1])
    assert model.predict_log_proba([[1e6]]).tolist() == [[-model.decision_function([[1e6]])[0], 0]]


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_feature_names_are_those_of_the_last_fit(frame):
    x, y = frame({"pulse": [40, 48, 90, 120], "temp": [38, 38, 39, 39]}), [1, 1, 0, 0]
    model, theirs = LogisticRegression(), sklearn.linear_model.LogisticRegression()
    np.testing.assert_array_equal(
        model.fit(x, y).feature_names_in_, theirs.fit(x, y).feature_names_in_, strict=True
    )
    assert not hasattr(model.fit(x.to_numpy(), y), "feature_names_in_")


@pytest.mark.filterwarnings("ignore:Estimator LogisticRegression does not inherit")
@pytest.mark.parametrize("options", [{}, {"penalty": "elasticnet", "l1_ratio": 0.5}], ids=str)
def test_scikit_learns_own_checks_pass(options):
    results = check_estimator(LogisticRegression(**options), on_fail=None, on_skip=None)
    assert {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"} == {}
    assert sum(r["status"] == "passed" for r in results) > 50


def test_it_needs_no_other_statistics_library():
    code = """
import sys
sys.modules.update(dict.fromkeys(["sklearn", "scipy", "pandas", "statsmodels"]))
from colicast_model import LogisticRegression
print(LogisticRegression(None).fit([[0], [1], [2], [3]], [[0], [1], [0], [1]]).summary())
LogisticRegression().predict([[0]])
"""
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "p_value" in run.stdout
    assert "UserWarning: A column-vector y" in run.stderr
    assert "NotFittedError: This LogisticRegression is not fitted" in run.stderr


def test_the_library_imports_nothing_about_horses():
    imported = set()
    for file in Path(regression.__file__).parent.glob("*.py"):
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom):
                imported.add(node.module)
            elif isinstance(node, ast.Import):
                imported.update(alias.name for alias in node.names)
    ours = {name for name in imported if name.startswith("colicast")}
    assert {n for n in ours if not n.startswith(regression.__name__)} == {"colicast_data.arrays"}

import numpy as np
import pandas as pd
import pytest
import sklearn.linear_model
import statsmodels.api as sm
from scipy.optimize import approx_fprime, minimize
from sklearn.datasets import load_iris
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from colicast_model import ConvergenceWarning, LogisticRegression
from colicast_model.regression.loss import BinaryLoss, SoftmaxLoss, log_losses, sigmoid
from colicast_model.regression.newton import newton
from colicast_model.regression.problem import Penalty

TEXTBOOK = ["gradient-ascent", "sgd", "improved-sgd"]


def problem(rows=300, columns=6, seed=0):
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, columns)) + random.normal(size=(rows, 1))
    return x, (random.logistic(size=rows) < x @ random.normal(size=columns) / 2 + 0.5).astype(float)


def weights_of(model):
    return np.append(model.intercept_, model.coef_)


def test_the_sigmoid_and_the_loss_are_exact_in_the_tails():
    z = np.array([-1e300, -40, 0, 40, 1e300])
    np.testing.assert_allclose(sigmoid(z), [0, np.exp(-40), 0.5, 1, 1], atol=1e-300)
    np.testing.assert_allclose(log_losses(z, np.ones(5)), [1e300, 40, np.log(2), np.exp(-40), 0])


@pytest.mark.parametrize("classes", [2, 3])
def test_the_gradient_and_hessian_match_finite_differences(classes):
    x, y = problem()
    loss = BinaryLoss(x, y) if classes == 2 else SoftmaxLoss(x, np.arange(len(x)) % 3, 3)
    weights = np.random.default_rng(1).normal(size=len(loss.start()))
    slope = approx_fprime(weights, lambda w: loss.value_and_gradient(w)[0], 1e-7)
    curvature = approx_fprime(weights, lambda w: loss.value_and_gradient(w)[1], 1e-7)
    np.testing.assert_allclose(loss.value_and_gradient(weights)[1], slope, atol=1e-4)
    np.testing.assert_allclose(loss.hessian(weights), curvature, atol=1e-4)


@pytest.mark.parametrize("rows", [300, 100_000])
def test_an_unpenalised_fit_matches_statsmodels(rows):
    x, y = problem(rows)
    expected = sm.Logit(y, sm.add_constant(x)).fit(disp=False, tol=1e-12).params
    np.testing.assert_allclose(
        weights_of(LogisticRegression("none").fit(x, y)), expected, atol=1e-6
    )


@pytest.mark.parametrize("c", [0.01, 1, 100])
@pytest.mark.parametrize("data", [problem(), load_iris(return_X_y=True)], ids=["binary", "softmax"])
def test_an_l2_fit_matches_scikit_learn(data, c):
    theirs = sklearn.linear_model.LogisticRegression(C=c, solver="newton-cholesky", tol=1e-12).fit(
        *data
    )
    ours = LogisticRegression(C=c).fit(*data)
    np.testing.assert_allclose(ours.coef_, theirs.coef_, atol=1e-6)
    np.testing.assert_allclose(
        ours.predict_proba(data[0]), theirs.predict_proba(data[0]), atol=1e-6
    )


@pytest.mark.parametrize("seed", range(12))
def test_an_l1_fit_meets_the_conditions_for_a_minimum(seed):
    x, y = problem(rows=[30, 300, 20_000][seed % 3], columns=40, seed=seed)
    x[:, 1], x[:, 2] = x[:, 0], 7
    y = y + (seed > 8) * (x[:, 3] > 1) * 2 * y
    c = [0.03, 1, 30, 0.3][seed % 4]
    model = LogisticRegression("l1", C=c, tol=1e-15).fit(x, y)
    errors = model.predict_proba(x) - (y[:, None] == model.classes_)
    slope = c * errors[:, -len(model.coef_) :].T @ x
    is_zero = model.coef_ == 0
    assert is_zero[:, 2].all()
    assert np.abs(slope[is_zero]).max() <= 1 + 1e-3
    np.testing.assert_allclose(slope[~is_zero], -np.sign(model.coef_[~is_zero]), atol=1e-3)


@pytest.mark.parametrize("held", [True, np.arange(7) % 2 == 0], ids=["all", "some"])
def test_the_sign_constraint_and_the_centre_match_scipy(held):
    loss, centre = BinaryLoss(*problem()), np.full(7, 0.2)

    def objective(w):
        return loss.value_and_gradient(w)[0] + 5 * ((w - centre)[1:] ** 2).sum() / 2

    bounds = [(None, None)] + [(0 if h else None, None) for h in np.broadcast_to(held, 7)[1:]]
    expected = minimize(objective, centre, bounds=bounds, method="SLSQP", tol=1e-13).x
    weights = newton(loss, Penalty(l2=5, centre=centre, non_negative=held)).weights
    np.testing.assert_allclose(weights, expected, atol=1e-5)
    assert (weights == 0).any()
    assert (weights < 0).any() == (held is not True)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda x: x * [1e-8, 1e8, 1, 1e40, 1e3, 1],
        lambda x: x + np.array([1.7e9, 0, 0, 0, 0, 50]),
        lambda x: np.column_stack([x, x[:, 0], x[:, 1] - x[:, 2]]),
        lambda x: np.column_stack([x, np.full(len(x), 0.1), np.zeros(len(x))]),
    ],
    ids=["unscaled", "far from zero", "collinear", "constant"],
)
@pytest.mark.parametrize("rows", [300, 20_000])
def test_awkward_columns_give_the_same_fit(spoil, rows):
    x, y = problem(rows)
    expected = LogisticRegression("none").fit(x, y).predict_proba(x)
    fitted = LogisticRegression("none").fit(spoil(x), y).predict_proba(spoil(x))
    np.testing.assert_allclose(fitted, expected, atol=1e-5)
    for solver in TEXTBOOK:
        model = LogisticRegression(solver=solver, max_iter=1).fit(spoil(x[:300]), y[:300])
        assert np.isfinite(model.predict_proba(spoil(x))).all()


def test_a_column_too_rare_for_the_sample_is_still_fitted():
    x, y = problem(40_000)
    x[:, 0] = np.arange(len(x)) < 8
    expected = sm.Logit(y, sm.add_constant(x)).fit(disp=False).params
    np.testing.assert_allclose(
        weights_of(LogisticRegression("none").fit(x, y)), expected, atol=1e-3
    )


@pytest.mark.parametrize("x", [[0, 1, 2, 3], [0, 1, 1, 3]], ids=["wholly", "partly"])
def test_separable_classes_are_named_and_a_penalty_mends_them(x):
    x, y = np.reshape(x, (-1, 1)), [0, 0, 1, 1]
    with pytest.warns(ConvergenceWarning, match="separable"):
        model = LogisticRegression("none").fit(x, y)
    assert model.predict([[0], [3]]).tolist() == [0, 1]
    assert LogisticRegression(C=1e6).fit(x, y).converged_


def test_a_fit_that_did_not_converge_says_so():
    with pytest.warns(ConvergenceWarning, match="1 iterations"):
        assert not LogisticRegression(max_iter=1).fit(*problem()).converged_
    assert not LogisticRegression(solver="sgd").fit(*problem()).converged_


@pytest.mark.parametrize(
    ("x", "y", "params", "words"),
    [
        ([[1], [np.nan]], [0, 1], {}, r"X\[1, 0\] is NaN"),
        ([[1e200], [1]], [0, 1], {}, r"X\[0, 0\] is 1e\+200"),
        ([["a"], ["b"]], [0, 1], {}, "real numbers"),
        ([1, 2], [0, 1], {}, "reshape"),
        ([[1], [2]], [1, 1], {}, "only one class"),
        ([[1], [2]], [0, 1, 1], {}, "2 rows"),
        ([[1], [2]], [0, np.nan], {}, r"y\[1\] is missing"),
        ([[1], [2], [3]], [0.1, 0.2, 0.3], {}, "continuous"),
        ([[1], [2], [3]], [0, 1, 2], {"solver": "sgd"}, "two classes"),
        ([[1], [2]], ["lived", np.nan], {}, r"y\[1\] is missing"),
        ([[1], [2]], pd.Series(["lived", None], dtype="string"), {}, r"y\[1\] is missing"),
        ([[1], [2]], [0, 1], {"max_iter": 1e3}, "a whole number"),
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


@pytest.mark.parametrize("penalty", ["l2", "l1"])
def test_the_textbook_solvers_head_for_the_same_penalised_minimum(penalty):
    x, y = problem()
    expected = weights_of(LogisticRegression(penalty, C=0.05).fit(x, y))
    batch = LogisticRegression(penalty, 0.05, "gradient-ascent", max_iter=2000).fit(x, y)
    by_row = LogisticRegression(penalty, 0.05, "improved-sgd", random_state=0).fit(x, y)
    np.testing.assert_allclose(weights_of(batch), expected, atol=1e-6)
    np.testing.assert_allclose(weights_of(by_row), expected, atol=0.25)
    assert batch.converged_


def test_improved_sgd_visits_each_row_once_a_pass_with_its_own_step():
    # Each row has a column to itself, and is so wrong that its update there is the step itself.
    model = LogisticRegression("none", solver="improved-sgd", max_iter=1, record_path=True)
    model.fit(np.diag([-1e3, -1e3, -1e3, 1e3]), [1, 1, 1, 0])
    moves = np.abs(np.diff(model.path_[:, 1:], axis=0)) / 1e3
    np.testing.assert_allclose(moves.sum(axis=1), 4 / np.arange(1, 5) + 0.01)
    assert sorted(moves.argmax(axis=1)) == [0, 1, 2, 3]


def test_the_textbook_figures(samples):
    points = np.loadtxt(samples / "tables" / "book-two-features.txt")
    x, y = points[:, :2], points[:, 2]
    batch, one_pass, improved = (
        LogisticRegression("none", solver=s, random_state=0).fit(x, y) for s in TEXTBOOK
    )
    np.testing.assert_allclose(weights_of(batch), [4.12414349, 0.48007329, -0.6168482], atol=1e-8)
    np.testing.assert_allclose(
        weights_of(one_pass), [1.01702007, 0.85914348, -0.36579921], atol=1e-8
    )
    assert (batch.score(x, y), one_pass.score(x, y)) == (0.96, 0.72)
    assert improved.score(x, y) >= 0.9


def test_the_pima_intercept(samples):
    pima = np.loadtxt(samples / "tables" / "pima.csv", delimiter=",")
    model = LogisticRegression("none").fit(pima[:, :-1], pima[:, -1])
    assert model.intercept_[0] == pytest.approx(-8.4046964, abs=1e-7)

import numpy as np
import pytest
import sklearn.linear_model
import statsmodels.api as sm
from scipy.optimize import approx_fprime, minimize
from sklearn.datasets import load_iris

from colicast_model import ConvergenceWarning, LogisticRegression
from colicast_model.regression.loss import BinaryLoss, SoftmaxLoss, log_losses, sigmoid
from colicast_model.regression.newton import newton
from colicast_model.regression.problem import Penalty
from tests.model.regression.problems import TEXTBOOK, problem, weights_of


def test_the_sigmoid_and_the_loss_are_exact_in_the_tails():
    z = np.array([-1e300, -40, 0, 40, 1e300])
    np.testing.assert_allclose(sigmoid(z), [0, np.exp(-40), 0.5, 1, 1], atol=1e-300)
    np.testing.assert_allclose(log_losses(z, np.ones(5)), [1e300, 40, np.log(2), np.exp(-40), 0])


@pytest.mark.parametrize("classes", [2, 3])
def test_the_gradient_and_hessian_match_finite_differences(classes):
    x, y = problem()
    loss = BinaryLoss(x, y) if classes == 2 else SoftmaxLoss(x, np.eye(3)[np.arange(len(x)) % 3])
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


def test_the_pima_intercept(samples):
    pima = np.loadtxt(samples / "tables" / "pima.csv", delimiter=",")
    model = LogisticRegression("none").fit(pima[:, :-1], pima[:, -1])
    assert model.intercept_[0] == pytest.approx(-8.4046964, abs=1e-7)


@pytest.mark.parametrize("rows", [300, 20_000])
def test_a_matrix_penalty_with_held_signs_matches_scipy(rows):
    loss, centre, held = BinaryLoss(*problem(rows)), np.full(7, 0.2), np.arange(7) % 2 == 0
    root = np.random.default_rng(1).normal(size=(7, 7)) * (np.arange(7) > 0)
    precision = root.T @ root * rows / 300

    def objective(w):
        return (loss.value_and_gradient(w)[0] + (w - centre) @ precision @ (w - centre) / 2) / rows

    bounds = [(None, None)] + [(0 if h else None, None) for h in held[1:]]
    expected = minimize(objective, centre, bounds=bounds, method="SLSQP", tol=1e-15).x
    weights = newton(loss, Penalty(l2=precision, centre=centre, non_negative=held)).weights
    np.testing.assert_allclose(weights, expected, atol=1e-5)
    assert (weights == 0).any()


@pytest.mark.parametrize("rows", [300, 20_000])
@pytest.mark.parametrize("scale", [1e-30, 1, 1e30])
def test_uneven_weights_of_any_scale_match_statsmodels(rows, scale):
    x, y = problem(rows)
    counts = np.random.default_rng(1).lognormal(sigma=2, size=rows)
    theirs = sm.GLM(y, sm.add_constant(x), sm.families.Binomial(), freq_weights=counts).fit()
    ours = LogisticRegression("none").fit(x, y, counts * scale)
    np.testing.assert_allclose(weights_of(ours), theirs.params, atol=1e-6)


@pytest.mark.parametrize("marked", [0, 1])
def test_separation_is_named_when_the_first_step_lands_on_certainty(marked):
    # Three rows, all of a rare class, are marked. One step takes their probability to 1.
    y = np.arange(3000) < 10
    x = (np.arange(3000) < 3) == marked
    with pytest.warns(ConvergenceWarning, match="separable"):
        model = LogisticRegression("none").fit(x[:, None], y)
    assert np.isnan(model.summary()["standard_error"]).all()


def test_a_far_row_on_its_own_side_is_not_separation():
    x, y = problem()
    expected = weights_of(LogisticRegression("none").fit(x[1:], y[1:]))
    x[0], y[0] = 1e3 * expected[1:], 1
    np.testing.assert_allclose(weights_of(LogisticRegression("none").fit(x, y)), expected, 1e-6)

import numpy as np
import pytest

from colicast_model import LogisticRegression
from tests.model.regression.problems import TEXTBOOK, problem, weights_of


@pytest.mark.parametrize(
    "options",
    [
        {"penalty": "l2"},
        {"penalty": "l1"},
        {"penalty": "elasticnet", "l1_ratio": 0.5},
        {"fit_intercept": False},
        {"class_weight": {0: 3}},
    ],
)
def test_the_textbook_solvers_head_for_the_same_penalised_minimum(options):
    x, y = problem()
    expected = weights_of(LogisticRegression(C=0.05, **options).fit(x, y))
    batch = LogisticRegression(C=0.05, solver="gradient-ascent", max_iter=2000, **options).fit(x, y)
    by_row = LogisticRegression(C=0.05, solver="improved-sgd", random_state=0, **options).fit(x, y)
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

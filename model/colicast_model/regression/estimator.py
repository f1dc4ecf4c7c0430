"""`LogisticRegression`: the solvers behind scikit-learn's interface."""

import warnings
from dataclasses import dataclass, fields
from numbers import Integral, Real
from typing import Any, Self, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from colicast_data.arrays import Floats
from colicast_model.regression.inputs import (
    as_features,
    as_labels,
    classes_of,
    far_origin,
    names_of,
)
from colicast_model.regression.loss import BinaryLoss, Loss, SoftmaxLoss, log_softmax, sigmoid
from colicast_model.regression.newton import MAX_ITERATIONS, TOLERANCE, newton
from colicast_model.regression.problem import Penalty, PenaltyName, Solution, SolverName
from colicast_model.regression.textbook import textbook


class ConvergenceWarning(UserWarning):
    """Newton's method stopped before it reached a minimum."""


class NotFittedError(ValueError, AttributeError):
    """The estimator was used before `fit`."""


@dataclass(eq=False)
class LogisticRegression:
    """Minimises `C * sum(log loss) + |w|^2 / 2` (l2) or `+ |w|_1` (l1), with a free intercept.

    Parameters:
        penalty: `"l2"`, `"l1"` or `"none"` (also `None`).
        C: The inverse of the penalty's strength.
        solver: `"newton"` runs to convergence, and uses the softmax for three classes or more.
            `"gradient-ascent"`, `"sgd"` and `"improved-sgd"` run the textbook's fixed schedules.
        tol: A fit has converged when a Newton step promises less than this share of the objective.
        max_iter: Newton steps (100), or passes over the data (500, 1 and 150).
        random_state: Seeds the order of the rows in `"improved-sgd"`.
        record_path: Keep a textbook solver's weights at each update in `path_`, intercept first.

    `fit` sets `coef_`, `intercept_`, `classes_`, `n_iter_`, `n_features_in_` and `converged_`.
    """

    penalty: PenaltyName | None = "l2"
    C: float = 1.0
    solver: SolverName = "newton"
    tol: float = TOLERANCE
    max_iter: int | None = None
    random_state: int | np.random.Generator | None = None
    record_path: bool = False

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self._check_parameters()
        x = as_features(X)
        labels = as_labels(y, len(x))
        classes = classes_of(labels)
        # Newton's minimum does not depend on the origin. Where a fixed schedule ends does.
        origin = far_origin(x) if self.solver == "newton" else None
        solution = self._solve(_loss(x if origin is None else x - origin, labels, classes))

        weights = solution.weights.reshape(-1, x.shape[1] + 1)
        self.coef_: Floats = weights[:, 1:]
        self.intercept_: Floats = weights[:, 0] - (0 if origin is None else self.coef_ @ origin)
        if len(classes) > 2:
            # Adding one vector to every class changes no probability. Report the centred one.
            self.intercept_ -= self.intercept_.mean()
            if self.penalty != "l1":
                self.coef_ -= self.coef_.mean(axis=0)
        self.classes_, self.n_features_in_ = classes, x.shape[1]
        self._names = names_of(X)
        self.n_iter_ = np.array([solution.iterations])
        self.converged_, self.path_ = solution.converged, solution.path
        if self.solver == "newton" and not solution.converged:
            warnings.warn(_why_not_converged(solution), ConvergenceWarning, stacklevel=2)
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        """Return the log-odds of `classes_[1]` or, with more classes, a score for each."""
        if not hasattr(self, "coef_"):
            raise NotFittedError("This LogisticRegression is not fitted yet. Call fit first.")
        x = as_features(X)
        if x.shape[1] != self.n_features_in_:
            raise ValueError(f"X has {x.shape[1]} features, but the fit had {self.n_features_in_}.")
        if self._names and (names := names_of(X)) and names != self._names:
            raise ValueError(f"X has the columns {names}, but the fit had {self._names}.")
        margins: Floats = x @ self.coef_.T + self.intercept_
        return margins[:, 0] if len(self.classes_) == 2 else margins

    def predict_proba(self, X: ArrayLike) -> Floats:
        margins = self.decision_function(X)
        if margins.ndim == 1:
            return np.column_stack([sigmoid(-margins), sigmoid(margins)])
        return np.exp(log_softmax(margins))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        margins = self.decision_function(X)
        chosen = (margins > 0).astype(np.intp) if margins.ndim == 1 else margins.argmax(axis=1)
        return np.asarray(self.classes_[chosen])

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """Return the share of rows that are classed right."""
        predicted = self.predict(X)
        return float(np.mean(predicted == as_labels(y, len(predicted))))

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def set_params(self, **params: Any) -> Self:
        if unknown := params.keys() - self.get_params():
            raise ValueError(f"{min(unknown)!r} is not one of: {', '.join(self.get_params())}.")
        vars(self).update(params)
        return self

    def __sklearn_tags__(self) -> Any:
        """Only scikit-learn calls this, so only then is it imported."""
        from sklearn.utils import ClassifierTags, Tags, TargetTags

        return Tags("classifier", TargetTags(required=True), classifier_tags=ClassifierTags())

    def _check_parameters(self) -> None:
        for name, value, choices in [
            ("penalty", self.penalty or "none", get_args(PenaltyName)),
            ("solver", self.solver, get_args(SolverName)),
        ]:
            if value not in choices:
                raise ValueError(f"{name} is {value!r}, and must be one of: {', '.join(choices)}.")
        for name, number, kind, words in [
            ("C", self.C, Real, "a number"),
            ("tol", self.tol, Real, "a number"),
            ("max_iter", 1 if self.max_iter is None else self.max_iter, Integral, "a whole number"),
        ]:
            if not (isinstance(number, kind) and number > 0):
                raise ValueError(f"{name} is {number!r}, and must be {words} above 0.")

    def _solve(self, loss: Loss) -> Solution:
        penalty = Penalty.named(self.penalty or "none", self.C)
        if self.solver == "newton":
            steps = self.max_iter or MAX_ITERATIONS
            return newton(loss, penalty, tolerance=self.tol, max_iterations=steps)
        if isinstance(loss, SoftmaxLoss):
            raise ValueError(f'{self.solver} fits two classes. For more, use solver="newton".')
        return textbook(
            self.solver,
            loss,
            penalty,
            np.random.default_rng(self.random_state),
            passes=self.max_iter,
            tolerance=self.tol,
            record_path=self.record_path,
        )


def _loss(x: Floats, labels: NDArray[Any], classes: NDArray[Any]) -> Loss:
    if len(classes) == 2:
        return BinaryLoss(x, (labels == classes[1]).astype(np.float64))
    return SoftmaxLoss(x, np.searchsorted(classes, labels), len(classes))


def _why_not_converged(solution: Solution) -> str:
    if solution.separable:
        return (
            "The fit did not converge: the classes are perfectly separable, wholly or partly, "
            'so larger weights always fit better. Use penalty="l2" for a finite answer.'
        )
    return f"The fit did not converge in {solution.iterations} iterations. Raise max_iter."

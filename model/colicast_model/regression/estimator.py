"""`LogisticRegression`: the solvers behind scikit-learn's interface."""

import math
import warnings
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, fields, replace
from numbers import Integral, Real
from typing import Any, Literal, Self, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from colicast_data.arrays import Floats
from colicast_model.regression import inputs
from colicast_model.regression.loss import (
    BinaryLoss,
    Loss,
    SoftmaxLoss,
    log_losses,
    log_softmax,
    sigmoid,
)
from colicast_model.regression.newton import MAX_ITERATIONS, TOLERANCE, newton
from colicast_model.regression.problem import Penalty, PenaltyName, Solution, SolverName
from colicast_model.regression.summary import Evidence, Summary
from colicast_model.regression.textbook import textbook

AnyPenaltyName = Literal[PenaltyName, "elasticnet"]

_FULL_PRECISION = 1e-16


class ConvergenceWarning(UserWarning):
    """Newton's method stopped before it reached a minimum."""


class NotFittedError(ValueError, AttributeError):
    """The estimator was used before `fit`."""


@dataclass(eq=False)
class LogisticRegression:
    """Minimises `C * sum(weight * log loss) + r |w|_1 + (1 - r) |w|^2 / 2`. The intercept is free.

    Parameters:
        penalty: `"l2"` (r = 0), `"l1"` (r = 1), `"elasticnet"` or `"none"` (also `None`).
        C: The inverse of the penalty's strength.
        solver: `"newton"` runs to convergence, and uses the softmax for three classes or more.
            `"gradient-ascent"`, `"sgd"` and `"improved-sgd"` run the textbook's fixed schedules.
        tol: A fit has converged when a Newton step promises less than this share of the objective.
        max_iter: Newton steps (100), or passes over the data (500, 1 and 150).
        random_state: Seeds the order of the rows in `"improved-sgd"`.
        record_path: Keep a textbook solver's weights at each update in `path_`, intercept first.
        l1_ratio: r, for `"elasticnet"`.
        fit_intercept: If false, the intercept is 0.
        class_weight: `{label: factor}` multiplies the weights of a class's rows. `"balanced"`
            gives each class the same total weight.

    `fit` sets `coef_`, `intercept_`, `classes_`, `n_iter_`, `n_features_in_`, `converged_` and,
    from a data frame, `feature_names_in_`.
    """

    penalty: AnyPenaltyName | None = "l2"
    C: float = 1.0
    solver: SolverName = "newton"
    tol: float = TOLERANCE
    max_iter: int | None = None
    random_state: int | np.random.Generator | None = None
    record_path: bool = False
    _: KW_ONLY
    l1_ratio: float | None = None
    fit_intercept: bool = True
    class_weight: inputs.ClassWeight | None = None

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """A row of weight 2 counts as two rows, and one of weight 0 is left out."""
        self._check_parameters()
        penalty = self._penalty()
        x = inputs.as_features(X)
        labels, counts = inputs.as_labels(y, len(x)), inputs.as_counts(sample_weight, len(x))
        if not counts.all():
            x, labels, counts = (rows[counts > 0] for rows in (x, labels, counts))
        classes = inputs.classes_of(labels)
        # Newton's minimum does not depend on the origin. Where a fixed schedule ends does.
        origin = inputs.far_origin(x) if self.solver == "newton" and self.fit_intercept else None
        loss = self._loss(x if origin is None else x - origin, labels, counts, classes)
        solution = self._solve(loss, penalty)

        if reason := self._why_no_errors(loss, penalty, solution):
            note = f"There are no standard errors, intervals or p-values. {reason}"
            self._evidence = Evidence(loss.intercept, note)
        else:
            # A p-value needs more digits of the minimum than a prediction does.
            exact = newton(loss, penalty, start=solution.weights, tolerance=_FULL_PRECISION)
            solution = replace(solution, weights=exact.weights)
            note = "low and high bound the odds ratio's 95% interval, and p_value is Wald's."
            if sample_weight is not None:
                note += " Each sample weight counts as that many independent rows."
            hessian = loss.hessian(exact.weights)
            self._evidence = Evidence(
                loss.intercept, note, hessian, 0 if origin is None else origin
            )

        weights = solution.weights.reshape(-1, x.shape[1] + 1)
        self.coef_: Floats = weights[:, 1:]
        self.intercept_: Floats = weights[:, 0] - (0 if origin is None else self.coef_ @ origin)
        if len(classes) > 2:
            # Adding one vector to every class changes no probability. Report the centred one.
            self.intercept_ -= self.intercept_.mean()
            if not penalty.l1:
                self.coef_ -= self.coef_.mean(axis=0)
        self.classes_, self.n_features_in_ = classes, x.shape[1]
        self._names = inputs.names_of(X)
        self.n_iter_ = np.array([solution.iterations])
        self.converged_, self.path_ = solution.converged, solution.path
        if self.solver == "newton" and not solution.converged:
            warnings.warn(_why_not_converged(solution), ConvergenceWarning, stacklevel=2)
        return self

    @property
    def feature_names_in_(self) -> NDArray[np.object_]:
        if not getattr(self, "_names", None):
            raise AttributeError(
                "feature_names_in_ needs a fit to a data frame with named columns."
            )
        return np.array(self._names, dtype=object)

    def decision_function(self, X: ArrayLike) -> Floats:
        """Return the log-odds of `classes_[1]` or, with more classes, a score for each."""
        self._check_fitted()
        x = inputs.as_features(X)
        if self._names and (names := inputs.names_of(X)) and names != self._names:
            raise ValueError(f"X has the columns {names}, but the fit had {self._names}.")
        if x.shape[1] != self.n_features_in_:
            raise ValueError(
                f"X has {x.shape[1]} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input."
            )
        margins: Floats = x @ self.coef_.T + self.intercept_
        return margins[:, 0] if len(self.classes_) == 2 else margins

    def predict_proba(self, X: ArrayLike) -> Floats:
        margins = self.decision_function(X)
        if margins.ndim == 1:
            return np.column_stack([sigmoid(-margins), sigmoid(margins)])
        return np.exp(log_softmax(margins))

    def predict_log_proba(self, X: ArrayLike) -> Floats:
        """Return the logarithm of `predict_proba`, which stays finite where that rounds to 0."""
        margins = self.decision_function(X)
        if margins.ndim == 1:
            return -log_losses(margins[:, None], np.array([0.0, 1.0]))
        return log_softmax(margins)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        margins = self.decision_function(X)
        chosen = (margins > 0).astype(np.intp) if margins.ndim == 1 else margins.argmax(axis=1)
        return np.asarray(self.classes_[chosen])

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """Return the share of rows that are classed right."""
        predicted = self.predict(X)
        is_right = predicted == inputs.as_labels(y, len(predicted))
        return float(np.average(is_right, weights=inputs.as_counts(sample_weight, len(predicted))))

    def summary(self) -> Summary:
        """Return the coefficients of a fit to two classes, intercept first, as named columns.

        They are `name`, `coefficient`, `standard_error`, `odds_ratio`, its 95% interval from `low`
        to `high`, and `p_value`. A figure that would mislead is NaN, and `note` says why.
        """
        self._check_fitted()
        if len(self.classes_) > 2:
            raise ValueError(f"summary is for two classes, and this fit has {len(self.classes_)}.")
        names = self._names or [f"x{column}" for column in range(self.n_features_in_)]
        return self._evidence.summary(names, np.append(self.intercept_, self.coef_))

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

    def _check_fitted(self) -> None:
        if not hasattr(self, "coef_"):
            error = inputs.scikit_learns("NotFittedError", NotFittedError)
            raise error("This LogisticRegression is not fitted yet. Call fit first.")

    def _check_parameters(self) -> None:
        for name, value, choices in [
            ("penalty", self.penalty or "none", get_args(AnyPenaltyName)),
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
        factors = self.class_weight
        if isinstance(factors, Mapping):
            is_good = all(isinstance(f, Real) and 0 < float(f) < math.inf for f in factors.values())
        else:
            is_good = factors is None or (isinstance(factors, str) and factors == "balanced")
        if not is_good:
            raise ValueError(
                f'class_weight is {factors!r}, and must be "balanced" or map labels to numbers '
                f"above 0."
            )
        if self.fit_intercept not in (True, False):
            raise ValueError(f"fit_intercept is {self.fit_intercept!r}, and must be True or False.")

    def _penalty(self) -> Penalty:
        name, ratio = self.penalty or "none", self.l1_ratio
        if name == "elasticnet":
            if not (isinstance(ratio, Real) and 0 <= ratio <= 1):
                raise ValueError(f"l1_ratio is {ratio!r}, and must be a number from 0 to 1.")
            return Penalty.elastic_net(ratio, self.C)
        if name != "none" and ratio not in (None, name == "l1"):
            raise ValueError(f'l1_ratio is {ratio!r}, which needs penalty="elasticnet".')
        return Penalty.named(name, self.C)

    def _loss(self, x: Floats, labels: NDArray[Any], counts: Floats, classes: NDArray[Any]) -> Loss:
        if self.class_weight is not None:
            counts = inputs.weighted_by_class(counts, labels, classes, self.class_weight)
        if len(classes) == 2:
            y = (labels == classes[1]).astype(np.float64)
            return BinaryLoss(x, y, counts, intercept=self.fit_intercept)
        y = (labels[:, None] == classes).astype(np.float64)
        return SoftmaxLoss(x, y, counts, intercept=self.fit_intercept)

    def _solve(self, loss: Loss, penalty: Penalty) -> Solution:
        if self.solver == "newton":
            steps = self.max_iter or MAX_ITERATIONS
            return newton(loss, penalty, tolerance=self.tol, max_iterations=steps)
        if not isinstance(loss, BinaryLoss):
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

    def _why_no_errors(self, loss: Loss, penalty: Penalty, solution: Solution) -> str | None:
        """Wald's standard errors hold only at the maximum of the likelihood itself."""
        if not penalty.is_none:
            return (
                "A penalty shrinks the coefficients toward 0 and the odds ratios toward 1, so the "
                'usual formulas do not hold. Fit with penalty="none" to get them.'
            )
        if self.class_weight is not None:
            return "Class weights are not counts of rows. Fit without class_weight to get them."
        if self.solver != "newton" or not isinstance(loss, BinaryLoss):
            return 'They need two classes and solver="newton".'
        return None if solution.converged else _why_not_converged(solution)


def _why_not_converged(solution: Solution) -> str:
    if solution.separable:
        return (
            "The fit did not converge: the classes are perfectly separable, wholly or partly, "
            'so larger weights always fit better. Use penalty="l2" for a finite answer.'
        )
    return f"The fit did not converge in {solution.iterations} iterations. Raise max_iter."

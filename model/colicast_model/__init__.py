"""From records to probabilities: encoding, imputation, solvers, validation and the artifact."""

from colicast_model.regression.estimator import ConvergenceWarning, LogisticRegression

__all__ = ["ConvergenceWarning", "LogisticRegression"]

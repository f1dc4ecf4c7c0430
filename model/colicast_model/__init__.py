"""Colicast from Python: `load` a model and score horses, or fit a `LogisticRegression`."""

from os import PathLike
from typing import TYPE_CHECKING

from colicast_data.problems import BadInputError
from colicast_model.regression.estimator import ConvergenceWarning, LogisticRegression

if TYPE_CHECKING:
    from colicast_model.loaded import LoadedModel

__all__ = ["BadInputError", "ConvergenceWarning", "LogisticRegression", "load"]


def load(path: str | PathLike[str] | None = None) -> "LoadedModel":
    """Open a model file or, with no path, fit the model of the bundled cases."""
    from colicast_model.artifact import read
    from colicast_model.loaded import LoadedModel
    from colicast_model.version import bundled_model

    return LoadedModel(bundled_model() if path is None else read(path))

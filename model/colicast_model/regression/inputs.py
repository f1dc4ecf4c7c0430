"""Check the arrays that a caller hands to the estimator.

Some messages hold a phrase of scikit-learn's word for word, which its conformance checks look for.
"""

import sys
import warnings
from collections.abc import Mapping
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from colicast_data.arrays import Floats

ClassWeight = Mapping[Any, float] | Literal["balanced"]

_LARGEST = 1e100


class NotNumbersError(TypeError, ValueError):
    """An input is not a dense array of real numbers. numpy raises either kind, by what it meets."""


def scikit_learns(name: str, otherwise: type[Exception]) -> Any:
    """Return scikit-learn's error or warning if it is loaded: only then can a caller catch it."""
    return getattr(sys.modules.get("sklearn.exceptions"), name, otherwise)


def as_features(table: ArrayLike) -> Floats:
    x = _as_floats(table, "X")
    if x.ndim != 2:
        raise ValueError(
            f"X must have a row for each case and a column for each feature, but its shape is "
            f"{x.shape}. Reshape your data: X.reshape(1, -1) is one case, and X.reshape(-1, 1) is "
            f"one feature."
        )
    if not x.size:
        raise ValueError(
            f"X has 0 {'feature' if len(x) else 'row'}(s) (shape={x.shape}) while a minimum of 1 "
            f"is required."
        )
    flat = x.ravel(order="K")
    # One pass with no temporary: the sum of squares is small only if every value is.
    if not np.vdot(flat, flat) < _LARGEST**2 and (bad := np.argwhere(~(abs(x) < _LARGEST))).size:
        row, column = bad[0]
        raise ValueError(
            f"X[{row}, {column}] is {str(x[row, column]).replace('nan', 'NaN')}. Every value must "
            f"be finite and under {_LARGEST:g}: impute what is missing, and rescale what is huge."
        )
    return x


def _as_floats(values: ArrayLike, name: str) -> Floats:
    if hasattr(type(values), "toarray"):
        raise NotNumbersError(
            f"{name} is sparse, and only dense input is taken. Pass {name}.toarray()."
        )
    # numpy would drop the imaginary parts. A data frame has a type for each column.
    dtypes = [values.dtype] if hasattr(values, "dtype") else getattr(values, "dtypes", [])
    if any(getattr(dtype, "kind", None) == "c" for dtype in dtypes):
        raise NotNumbersError(f"Complex data not supported: {name} must hold real numbers.")
    try:
        return np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise NotNumbersError(f"{name} must hold real numbers: {error}") from None


def as_labels(labels: ArrayLike, rows: int) -> NDArray[Any]:
    y = np.asarray(labels)
    if y.ndim == 2 and y.shape[1] == 1:
        warnings.warn(
            "A column-vector y was passed when a 1d array was expected. Pass np.ravel(y).",
            scikit_learns("DataConversionWarning", UserWarning),
            stacklevel=3,
        )
        y = y[:, 0]
    if y.shape != (rows,):
        raise ValueError(
            f"X has {rows} rows, so y should be a 1d array of {rows} labels, but its shape is "
            f"{y.shape}."
        )
    if (missing := np.flatnonzero(_is_missing(y))).size:
        raise ValueError(f"y[{missing[0]}] is missing (NaN or None). Leave that row out.")
    return y


def _is_missing(y: NDArray[Any]) -> ArrayLike:
    if y.dtype.kind == "O":
        return [label is None or str(label) in ("nan", "<NA>") for label in y]
    # numpy turns a NaN in a list of texts into a text.
    return np.asarray(y == "nan" if y.dtype.kind == "U" else y != y)


def as_counts(sample_weight: ArrayLike | None, rows: int) -> Floats:
    """Return how many times each row counts."""
    if sample_weight is None:
        return np.ones(rows)
    counts = _as_floats(sample_weight, "sample_weight")
    if not counts.ndim:
        counts = np.full(rows, counts)
    if counts.shape != (rows,):
        raise ValueError(
            f"X has {rows} rows, so sample_weight needs {rows} numbers, but its shape is "
            f"{counts.shape}."
        )
    if not (is_good := (counts >= 0) & (counts < _LARGEST)).all():
        row = is_good.argmin()
        raise ValueError(
            f"sample_weight[{row}] is {counts[row]}. A weight must be from 0 to {_LARGEST:g}."
        )
    if not counts.any():
        raise ValueError("Every sample_weight is zero, which leaves no rows.")
    return counts


def weighted_by_class(
    counts: Floats, y: NDArray[Any], classes: NDArray[Any], class_weight: ClassWeight
) -> Floats:
    """Multiply each row's count by the factor of its class."""
    codes, labels = np.searchsorted(classes, y), classes.tolist()
    if isinstance(class_weight, Mapping):
        unknown = [label for label in class_weight if label not in labels]
        # A fold may lack a class. A label is a mistake if a class also goes without a factor.
        if unknown and any(label not in class_weight for label in labels):
            raise ValueError(f"class_weight names {unknown[0]!r}, but the classes are {labels}.")
        factors = np.array([class_weight.get(label, 1) for label in labels], dtype=np.float64)
    else:
        totals = np.bincount(codes, counts)
        factors = totals.mean() / totals
    return np.asarray(counts * factors[codes])


def names_of(table: ArrayLike) -> list[str] | None:
    """Return a data frame's column names."""
    names = list(getattr(table, "columns", []))
    return names if names and all(isinstance(name, str) for name in names) else None


def classes_of(y: NDArray[Any]) -> NDArray[Any]:
    # Most targets have two classes, which a comparison finds far sooner than a sort.
    others = y[y != y[0]]
    if not len(others):
        raise ValueError(
            f"The rows that count hold only one class, {y[0]}. A fit needs two or more."
        )
    classes = np.unique(np.append(y[:1], others[:1]) if (others == others[0]).all() else y)
    if len(classes) > 2 and y.dtype.kind == "f" and (classes % 1).any():
        raise ValueError("y holds continuous values. Logistic regression needs class labels.")
    return classes


def far_origin(x: Floats) -> Floats | None:
    """Return a point to subtract if a column, such as a date, barely varies around a large value.

    Such a column is all but collinear with the intercept.
    """
    some = x[:: len(x) // 32 + 1]
    far = np.abs(x[0]) > 100 * np.abs(some - x[0]).max(axis=0)
    return x[0] * far if far.any() else None

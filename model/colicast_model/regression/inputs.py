"""Check the arrays that a caller hands to the estimator."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from colicast_data.arrays import Floats

_LARGEST = 1e100


def as_features(table: ArrayLike) -> Floats:
    try:
        x = np.asarray(table, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"X must be a dense table of real numbers: {error}") from None
    if x.ndim != 2 or not x.size:
        raise ValueError(
            f"X must have a row for each case and a column for each feature, but its shape is "
            f"{x.shape}. Use X.reshape(1, -1) for one case, or X.reshape(-1, 1) for one feature."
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


def as_labels(labels: ArrayLike, rows: int) -> NDArray[Any]:
    y = np.asarray(labels)
    if y.ndim == 2 and y.shape[1] == 1:
        y = y[:, 0]
    if y.shape != (rows,):
        raise ValueError(
            f"X has {rows} rows, so y needs {rows} labels, but its shape is {y.shape}."
        )
    if (missing := np.flatnonzero(_is_missing(y))).size:
        raise ValueError(f"y[{missing[0]}] is missing (NaN or None). Leave that row out.")
    return y


def _is_missing(y: NDArray[Any]) -> ArrayLike:
    if y.dtype.kind == "O":
        return [label is None or str(label) in ("nan", "<NA>") for label in y]
    # numpy turns a NaN in a list of texts into a text.
    return np.asarray(y == "nan" if y.dtype.kind == "U" else y != y)


def names_of(table: ArrayLike) -> list[str] | None:
    """Return a data frame's column names."""
    names = list(getattr(table, "columns", []))
    return names if names and all(isinstance(name, str) for name in names) else None


def classes_of(y: NDArray[Any]) -> NDArray[Any]:
    # Most targets have two classes, which a comparison finds far sooner than a sort.
    others = y[y != y[0]]
    if not len(others):
        raise ValueError(f"y holds only one class, {y[0]}. A fit needs at least two.")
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

"""The negative log-likelihood of logistic regression, with its gradient and Hessian.

Weights are one flat vector: the intercept, then a weight for each column of X. With more than two
classes there is one such run for each class.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Self

import numpy as np

from colicast_data.arrays import Floats, Integers, Mask

_CELLS_IN_CACHE = 2**19


def sigmoid(margin: Floats) -> Floats:
    """Return 1 / (1 + e^-z)."""
    # e^709 is the last power that a float holds.
    odds_against: Floats = np.exp(np.minimum(-margin, 709.0))
    return 1 / (1 + odds_against)


def log_odds(probability: Floats) -> Floats:
    """Return log(p / (1 - p)), the inverse of the sigmoid."""
    return np.log(probability) - np.log1p(-probability)


def log_losses(margin: Floats, outcome: Floats) -> Floats:
    """Return log(1 + e^z) - y z for each row, with no overflow and no cancellation."""
    return np.log1p(np.exp(-np.abs(margin))) + (np.maximum(margin, 0) - outcome * margin)


def log_softmax(margins: Floats) -> Floats:
    """Return z_k - log(sum(e^z)) for each row: the log of each class's probability."""
    shifted = margins - margins.max(axis=1, keepdims=True)
    return np.asarray(shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True)))


def margins_of(x: Floats, weights: Floats) -> Floats:
    """Return b + X w. `weights` may have a column for each class."""
    return np.asarray(x @ weights[1:] + weights[0])


class Loss(ABC):
    """A sum over the rows of X, in which row i counts `counts[i]` times, which need not be whole.

    With no intercept, the column of ones that it multiplies is a column of zeros. Nothing then
    pulls on it, and it stays at 0.
    """

    def __init__(
        self, x: Floats, y: Floats, counts: Floats | None = None, *, intercept: bool = True
    ) -> None:
        self.x, self.y, self.intercept = x, y, intercept
        self.counts = np.ones(len(x)) if counts is None else counts

    def take(self, rows: Integers) -> Self:
        return type(self)(self.x[rows], self.y[rows], self.counts[rows], intercept=self.intercept)

    @property
    @abstractmethod
    def is_slope(self) -> Mask: ...

    @abstractmethod
    def start(self) -> Floats: ...

    @abstractmethod
    def margins(self, weights: Floats) -> Floats: ...

    @abstractmethod
    def value_and_gradient(self, weights: Floats) -> tuple[float, Floats]: ...

    @abstractmethod
    def hessian(self, weights: Floats) -> Floats: ...

    def _gram(self, curvature: Floats) -> Floats:
        """Return [1 X]' diag(counts * curvature) [1 X], with no copy of the whole of X."""
        gram = np.zeros((self.x.shape[1] + 1, self.x.shape[1] + 1))
        for rows in _blocks(self.x):
            root = np.sqrt(self.counts[rows] * curvature[rows])
            scaled = self.x[rows] * root[:, None]
            gram[1:, 1:] += scaled.T @ scaled
            if self.intercept:
                gram[0, 0] += root @ root
                gram[0, 1:] += root @ scaled
        gram[1:, 0] = gram[0, 1:]
        return gram


class BinaryLoss(Loss):
    """sum(log(1 + e^z) - y z), where z = b + X w and y is 0 or 1."""

    @property
    def is_slope(self) -> Mask:
        return np.arange(self.x.shape[1] + 1) > 0

    def start(self) -> Floats:
        """Return weights that give every row the base rate, with half a row added to each class."""
        weights = np.zeros(self.x.shape[1] + 1)
        if self.intercept:
            half, ones = self.counts.min() / 2, self.counts @ self.y
            weights[0] = np.log((ones + half) / (self.counts @ (1 - self.y) + half))
        return weights

    def margins(self, weights: Floats) -> Floats:
        return margins_of(self.x, weights)

    def value_and_gradient(self, weights: Floats) -> tuple[float, Floats]:
        """The gradient is X'(p - y)."""
        value, gradient = 0.0, np.zeros(len(weights))
        for rows in _blocks(self.x):
            x, y, counts = self.x[rows], self.y[rows], self.counts[rows]
            margin = margins_of(x, weights)
            error = counts * (sigmoid(margin) - y)
            value += float(counts @ log_losses(margin, y))
            gradient[0] += error.sum() * self.intercept
            gradient[1:] += error @ x
        return value, gradient

    def hessian(self, weights: Floats) -> Floats:
        """Return X' diag(p (1 - p)) X."""
        # p (1 - p) is symmetric in z, and the smaller probability is the more exact.
        smaller = sigmoid(-np.abs(self.margins(weights)))
        return self._gram(smaller * (1 - smaller))


class SoftmaxLoss(Loss):
    """sum(log(sum(e^z)) - y'z), where z_k = b_k + X w_k. y is (rows, classes), with one 1 a row."""

    @property
    def is_slope(self) -> Mask:
        return np.tile(np.arange(self.x.shape[1] + 1) > 0, self.y.shape[1])

    def start(self) -> Floats:
        return np.zeros(len(self.is_slope))

    def margins(self, weights: Floats) -> Floats:
        return margins_of(self.x, weights.reshape(self.y.shape[1], -1).T)

    def value_and_gradient(self, weights: Floats) -> tuple[float, Floats]:
        """The gradient for class k is X'(p_k - y_k)."""
        log_p = log_softmax(self.margins(weights))
        error = self.counts[:, None] * (np.exp(log_p) - self.y)
        gradient = np.column_stack([error.sum(axis=0) * self.intercept, error.T @ self.x])
        return -(self.counts @ (self.y * log_p)).sum(), gradient.ravel()

    def hessian(self, weights: Floats) -> Floats:
        """Block (j, k) is -X' diag(p_j p_k) X, and each row of blocks sums to zero."""
        p = np.exp(log_softmax(self.margins(weights)))
        classes, width = self.y.shape[1], self.x.shape[1] + 1
        blocks = np.zeros((classes, width, classes, width))
        for j in range(classes):
            for k in range(j):
                block = self._gram(p[:, j] * p[:, k])
                blocks[j, :, k] = blocks[k, :, j] = -block
                blocks[j, :, j] += block
                blocks[k, :, k] += block
        return blocks.reshape(len(weights), len(weights))


def _blocks(x: Floats) -> Iterator[slice]:
    """Cut the rows into blocks that stay in the processor's cache from one use to the next."""
    rows = max(_CELLS_IN_CACHE // (x.shape[1] + 1), 512)
    return (slice(start, start + rows) for start in range(0, len(x), rows))

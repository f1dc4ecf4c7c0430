"""The negative log-likelihood of logistic regression, with its gradient and Hessian.

Weights are one flat vector: the intercept, then a weight for each column of X. With more than two
classes there is one such run for each class.
"""

from collections.abc import Iterator
from dataclasses import dataclass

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


@dataclass(frozen=True)
class BinaryLoss:
    """sum(log(1 + e^z) - y z), where z = b + X w and y is 0 or 1."""

    x: Floats
    y: Floats

    @property
    def is_slope(self) -> Mask:
        return np.arange(self.x.shape[1] + 1) > 0

    def start(self) -> Floats:
        """Return weights that give every row the base rate."""
        weights, ones = np.zeros(self.x.shape[1] + 1), self.y.sum()
        weights[0] = np.log((ones + 0.5) / (len(self.y) - ones + 0.5))
        return weights

    def margins(self, weights: Floats) -> Floats:
        return margins_of(self.x, weights)

    def value_and_gradient(self, weights: Floats) -> tuple[float, Floats]:
        """The gradient is X'(p - y)."""
        value, gradient = 0.0, np.zeros(len(weights))
        for rows in _blocks(self.x):
            x, y = self.x[rows], self.y[rows]
            margin = margins_of(x, weights)
            error = sigmoid(margin) - y
            value += log_losses(margin, y).sum()
            gradient[0] += error.sum()
            gradient[1:] += error @ x
        return value, gradient

    def hessian(self, weights: Floats) -> Floats:
        """Return X' diag(p (1 - p)) X."""
        # p (1 - p) is symmetric in z, and the smaller probability is the more exact.
        smaller = sigmoid(-np.abs(self.margins(weights)))
        return _gram(self.x, smaller * (1 - smaller))


@dataclass(frozen=True)
class SoftmaxLoss:
    """sum(log(sum(e^z)) - z_y), where z_k = b_k + X w_k and y is the number of the row's class."""

    x: Floats
    y: Integers
    classes: int

    @property
    def is_slope(self) -> Mask:
        return np.tile(np.arange(self.x.shape[1] + 1) > 0, self.classes)

    def start(self) -> Floats:
        return np.zeros(self.classes * (self.x.shape[1] + 1))

    def margins(self, weights: Floats) -> Floats:
        return margins_of(self.x, weights.reshape(self.classes, -1).T)

    def value_and_gradient(self, weights: Floats) -> tuple[float, Floats]:
        """The gradient for class k is X'(p_k - [y = k])."""
        log_p = log_softmax(self.margins(weights))
        own_class = np.arange(len(self.y)), self.y
        error = np.exp(log_p)
        error[own_class] -= 1
        gradient = np.column_stack([error.sum(axis=0), error.T @ self.x])
        return -log_p[own_class].sum(), gradient.ravel()

    def hessian(self, weights: Floats) -> Floats:
        """Block (j, k) is -X' diag(p_j p_k) X, and each row of blocks sums to zero."""
        p = np.exp(log_softmax(self.margins(weights)))
        width = self.x.shape[1] + 1
        blocks = np.zeros((self.classes, width, self.classes, width))
        for j in range(self.classes):
            for k in range(j):
                block = _gram(self.x, p[:, j] * p[:, k])
                blocks[j, :, k] = blocks[k, :, j] = -block
                blocks[j, :, j] += block
                blocks[k, :, k] += block
        return blocks.reshape(len(weights), len(weights))


Loss = BinaryLoss | SoftmaxLoss


def _blocks(x: Floats) -> Iterator[slice]:
    """Cut the rows into blocks that stay in the processor's cache from one use to the next."""
    rows = max(_CELLS_IN_CACHE // (x.shape[1] + 1), 512)
    return (slice(start, start + rows) for start in range(0, len(x), rows))


def _gram(x: Floats, row_weights: Floats) -> Floats:
    """Return [1 X]' diag(row_weights) [1 X], with no copy of the whole of X."""
    gram = np.zeros((x.shape[1] + 1, x.shape[1] + 1))
    for rows in _blocks(x):
        root = np.sqrt(row_weights[rows])
        scaled = x[rows] * root[:, None]
        gram[0, 0] += root @ root
        gram[0, 1:] += root @ scaled
        gram[1:, 1:] += scaled.T @ scaled
    gram[1:, 0] = gram[0, 1:]
    return gram

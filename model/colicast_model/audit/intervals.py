"""95% intervals that take horses, and not rows, to be independent.

To first order, a figure's error is a sum of one term for each row: the row's influence. The terms
of each horse are added up before they are squared, which gives the cluster-robust (sandwich)
variance. So entering every row twice narrows no interval.
"""

import numpy as np

from colicast_data.arrays import Floats, Integers

Z_95 = 1.959964
Interval = tuple[float, float]

FEWEST_OF_AN_OUTCOME = 10
"""With fewer horses of either outcome, the intervals of the AUC and the slope are too narrow."""


def count_horses(horses: Integers) -> int:
    return len(_horse_totals(np.ones(len(horses)), horses))


def fewest_horses(outcome: Floats, horses: Integers) -> int:
    """Return how many horses had the rarer outcome."""
    return min(count_horses(horses[outcome == value]) for value in (0, 1))


def covariance(influence: Floats, horses: Integers) -> Floats:
    """Return G / (G - 1) sum(u u'), where u is the influence of each of the G horses.

    `influence` is (rows, figures), and the result (figures, figures).
    """
    totals = np.array([_horse_totals(column, horses) for column in influence.T])
    count = totals.shape[1]
    return np.asarray(totals @ totals.T * count / max(count - 1, 1))


def around(value: float, variance: float, least: float = -np.inf, most: float = np.inf) -> Interval:
    reach = Z_95 * max(variance, 0) ** 0.5
    return max(value - reach, least), min(value + reach, most)


def mean_interval(values: Floats, horses: Integers, least: float, most: float) -> Interval:
    """Return the normal interval of a mean. One horse says nothing of how horses vary."""
    if not np.ptp(horses):
        return least, most
    influence = (values - values.mean()) / len(values)
    return around(values.mean(), covariance(influence[:, None], horses).item(), least, most)


def share_interval(happened: Floats, horses: Integers) -> Interval:
    """Return Wilson's interval, for the number of independent rows that these are worth.

    That lies between the number of rows, and their worth if a horse's rows always agreed (Kish).
    """
    rows, share = len(happened), happened.mean()
    count = rows**2 / np.sum(_horse_totals(np.ones(rows), horses) ** 2)
    if np.ptp(horses) and (spread := np.sum(_horse_totals(happened - share, horses) ** 2)):
        count = np.clip(rows**2 * share * (1 - share) / spread, count, rows)
    pull = Z_95**2 / count
    variance = (share * (1 - share) + pull / 4) / count / (1 + pull) ** 2
    low, high = around((share + pull / 2) / (1 + pull), variance, 0, 1)
    return min(low, share), max(high, share)


def _horse_totals(values: Floats, horses: Integers) -> Floats:
    return np.asarray(np.bincount(np.unique(horses, return_inverse=True)[1], values), np.float64)

"""Choose one examination of each case. Later ones drift toward the outcome, and flatter a model."""

import numpy as np

from colicast_data.arrays import Floats, Integers, Mask
from colicast_data.reading.cases.cases import Hashes
from colicast_data.reading.cases.dates import DAY, Moments


def number_cases(marks: Hashes) -> Integers:
    """Number the cases from 0. A row with no case number is a case by itself."""
    same = np.unique(marks, return_inverse=True)[1]
    alone = len(marks) + np.arange(len(marks))
    return np.unique(np.where(marks == 0, alone, same), return_inverse=True)[1]


def anywhere_in(cases: Integers, flags: Mask) -> Mask:
    """Mark every row of the cases in which some row is flagged."""
    return np.asarray(np.bincount(cases, flags)[cases] > 0)


def span_in(cases: Integers, values: Floats) -> Floats:
    """For each row, how far apart its case's values lie."""
    least, most = np.full((2, len(cases)), np.nan)
    np.fmin.at(least, cases, values)
    np.fmax.at(most, cases, values)
    return np.asarray((most - least)[cases])


def varies_in(cases: Integers, marks: Hashes) -> Mask:
    """Mark every row of the cases that have two different marks other than 0."""
    return span_in(cases, np.where(marks == 0, np.nan, marks)) > 0


def shared_within(cases: Integers, labels: Floats) -> tuple[Floats, Mask]:
    """Give a row with no label its case's. Also mark the rows of cases that have both labels."""
    yes, no = (anywhere_in(cases, labels == label) for label in (1, 0))
    return np.where(np.isnan(labels) & (yes != no), yes, labels), yes & no


def choose(
    cases: Integers, moments: Moments, may_pass_midnight: bool, last: bool
) -> tuple[Mask, Mask]:
    """Mark each case's first or last row, and the rows of the cases that no date orders.

    Those are taken in the sheet's order.
    """
    days, seconds = moments
    if np.isnan(days).all():
        days = np.zeros_like(days)
    sign = -1 if last else 1
    clock = np.nan_to_num(seconds)

    def earliest(times: Floats) -> Integers:
        """For each row, the row of its case that comes first."""
        order = np.lexsort((sign * np.arange(len(cases)), sign * np.nan_to_num(times), cases))
        return order[np.searchsorted(cases[order], cases)]

    first, first_if_month_first = (earliest(day * DAY + clock) for day in days.T)
    is_later = first != np.arange(len(cases))
    is_undated = anywhere_in(cases, np.isnan(days[:, 0]) | (first != first_if_month_first))
    gap = np.abs(seconds - seconds[first])
    is_unclear = np.isnan(gap) | (gap == 0) | (may_pass_midnight & (gap > DAY / 2))
    is_tied = anywhere_in(cases, is_later & (days[:, 0] == days[first, 0]) & is_unclear)
    chosen = earliest(np.where(is_undated, 0, days[:, 0] * DAY + clock * ~is_tied))
    return chosen == np.arange(len(cases)), (is_undated | is_tied) & anywhere_in(cases, is_later)

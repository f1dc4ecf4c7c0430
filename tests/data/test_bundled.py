from pathlib import Path

import joblib
import numpy as np
import pytest

from colicast_data.colic.bundled import (
    are_public,
    bundled,
    bundled_cases,
    published_values,
    splits_among,
)
from tests.horses import COLUMN, clinic


def test_the_cases_are_as_published():
    cases = bundled_cases()
    assert (len(cases), bundled().skipped, len(bundled_cases("train"))) == (366, 2, 299)
    assert cases.lived.mean() == pytest.approx(0.615, abs=0.001)
    assert (cases.values[:, COLUMN["age"]] == 2).sum() == 28


def test_no_published_value_is_refused():
    assert np.array_equal(
        np.isnan(bundled_cases().values[:, :21]), np.isnan(published_values("all"))
    )


def test_protein_in_grams_per_litre_is_converted():
    column = COLUMN["total_protein"]
    assert np.nanmax(published_values("all")[:, column]) == 89
    assert np.nanmax(bundled_cases().values[:, column]) <= 15


def test_the_hash_is_the_one_that_format_1_stored():
    stored = joblib.load(Path(__file__).parents[1] / "model" / "format-1" / "initial.joblib")
    assert bundled_cases().digest() == stored["card"]["data_hash"]


def test_the_hash_ignores_order_and_sees_an_outcome():
    cases = bundled_cases()
    reversed_cases = cases[np.arange(len(cases))[::-1]]
    assert reversed_cases.digest() == cases.digest()
    reversed_cases.lived[0] = 1 - reversed_cases.lived[0]
    assert reversed_cases.digest() != cases.digest()


def test_public_cases_are_known_again():
    assert are_public(bundled_cases("test"))
    assert not are_public(clinic(60))
    assert splits_among(bundled_cases("test")) == ["test"]

import numpy as np
import pytest

from colicast_data.bundled import are_public, bundled_cases, published_values, splits_among
from colicast_data.findings import COLUMN, FINDINGS, Measured
from tests.horses import clinic


def test_the_cases_are_as_published():
    cases = bundled_cases()
    assert (len(cases), cases.skipped, len(bundled_cases("train"))) == (366, 2, 299)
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


def test_the_ranges_of_two_units_never_overlap():
    two_units = [f for f in FINDINGS if isinstance(f, Measured) and f.second_unit]
    assert two_units
    for finding in two_units:
        low, high = map(finding.second_unit.from_main, (finding.low, finding.high))
        assert low > finding.high or high < finding.low


def test_rows_are_one_horse_through_any_chain_of_number_and_record():
    cases = bundled_cases()[np.array([0, 1, 1, 2, 3])]
    cases.patient[:] = ["a", "a", "b", "b", ""]
    assert len(set(cases.horses()[:4])) == 1
    assert len(set(cases.horses())) == 2


def test_identical_sparse_rows_are_different_horses():
    cases = clinic(1)[np.array([0, 0])]
    cases.patient[:] = ""
    assert cases.horses().tolist() == [0, 1]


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

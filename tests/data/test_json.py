import json

import numpy as np
import pytest

from colicast_data.colic.findings import COLIC
from colicast_data.limits import UNLIMITED
from colicast_data.problems import BadInputError
from colicast_data.reading.cases.labelled import read_cases
from colicast_data.reading.options import CaseOptions
from colicast_data.reading.sources.opening import request_in
from colicast_model.operations.options import PredictOptions
from colicast_model.operations.predict import predict
from colicast_model.version import bundled_model
from tests.horses import COLUMN

VALUES = [2, 1, 38.5, 66, 28, 3, 3, 0, 2, 5, 4, 4, 0, 0, 0, 3, 5, 45, 8.4, 0, 0]


def with_value(position, value):
    return json.dumps({"features": [*VALUES[:position], value, *VALUES[position + 1 :]]})


def records(body, codes=False):
    options = PredictOptions(codes=codes)
    request = request_in(body.encode(), options, UNLIMITED)
    (block,) = predict(bundled_model(), request, options, UNLIMITED).refused_at_a_fault()
    return block.records


def labelled(body):
    request = request_in(body.encode(), CaseOptions(), UNLIMITED)
    return read_cases([request], COLIC, CaseOptions(), UNLIMITED, frozenset())


@pytest.mark.parametrize(
    ("body", "finding", "value"),
    [
        ('{"pulse": "66"}', "pulse", 66),
        ('\ufeff{"pulse": 66}', "pulse", 66),
        ('{"pulse": NaN, "age": "adult"}', "pulse", np.nan),
        ('{"pain": NaN, "age": "adult"}', "pain", np.nan),
        ('{"pain": " Severe Pain"}', "pain", 4),
        ('{"abdomo_appearance": "serosanguious"}', "abdomo_appearance", 3),
        ('{"capillary_refill_time": "3"}', "capillary_refill_time", 2),
        ('{"rectal_temp": 100.4}', "rectal_temp", 38),
        ('{"rectal_temp": "38,5"}', "rectal_temp", 38.5),
        ('{"total_protein": 65}', "total_protein", 6.5),
        ('{"packed_cell_volume": 0.45}', "packed_cell_volume", 45),
        ('{"age_years": 9}', "age", 1),
        ('{"age": "9 years"}', "age", 1),
        ('{"age": "3 months"}', "age", 2),
        ('{"age_years": 0.2, "age": "young"}', "age", 2),
        ('{"capillary_refill_seconds": 2}', "capillary_refill_time", 1),
        ('{"reflux_litres": 0}', "nasogastric_reflux", 1),
        ('{"reflux_litres": 4}', "nasogastric_reflux", 2),
        (with_value(0, 2.0), "surgery", 2),
        (with_value(1, 9), "age", 2),
        (with_value(3, "70"), "pulse", 70),
        (with_value(3, None), "pulse", np.nan),
        (with_value(3, 0), "pulse", np.nan),
    ],
)
def test_values_are_read_as_people_send_them(body, finding, value):
    np.testing.assert_equal(records(body).values[0, COLUMN[finding]], value)


def test_numbers_are_codes_only_when_asked():
    assert records('{"age": 9}', codes=True).values[0, COLUMN["age"]] == 2
    with pytest.raises(BadInputError, match="0 is not a code of pain"):
        records('{"pain": 0}', codes=True)


@pytest.mark.parametrize(
    ("body", "place", "words"),
    [
        ("{}", (), "no finding"),
        ('{"surgery": "yes", "id": 1}', (), "no finding"),
        ("[]", (), "empty"),
        ("42", (), "42 is not a horse"),
        (json.dumps(VALUES), (0,), "2 is not a horse"),
        (json.dumps({"features": VALUES[:20]}), ("features",), "20 values, and 21"),
        (json.dumps([[*VALUES, 1]]), (0,), "22 values, and 21"),
        ('{"pulse": true}', ("pulse",), '"true" is not a number in 15-250'),
        (with_value(3, True), ("features", 3), "true is not a number"),
        (with_value(9, 2.5), ("features", 9), "2.5 is not a code of pain"),
        ('{"pulse": 1e999}', ("pulse",), "infinity is outside 15-250"),
        ('{"pulse": 0}', ("pulse",), "0 is outside 15-250"),
        ('{"total_protein": 17}', ("total_protein",), "2-15 g/dL or 20-150 g/L"),
        ('{"total_protein": "12 g/L"}', ("total_protein",), "12 is outside 20-150 g/L"),
        ('{"pain": "awful"}', ("pain",), "alert, depressed"),
        ('{"puls": 60}', ("puls",), 'Did you mean "pulse"'),
        ('{"age": 9}', ("age",), "age_years"),
        ('{"age": "9"}', ("age",), "codes=true"),
        ('{"capillary_refill_time": "0.3"}', ("capillary_refill_time",), "is a number"),
        ('{"age": "young", "age_years": 9}', ("age_years",), "disagrees with age young"),
        ('{"instances": [{"pulse": 60}, {"pulse": 660}]}', ("instances", 1, "pulse"), "660"),
        ('{"instances": [{"pulse": []}]}', ("instances", 0, "pulse"), '"[]" is not a number'),
        (json.dumps({"features": VALUES, "pulse": 60}), (), "not both"),
        ("[" * 10_000, (), "nested too deeply"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_refusal_names_the_place_and_the_cause(body, place, words):
    with pytest.raises(BadInputError) as refusal:
        records(body)
    problem, *others = refusal.value.problems
    assert not others or body == json.dumps(VALUES)
    assert problem["loc"] == ("body", *place)
    assert words in problem["msg"]


def test_at_most_twenty_problems_are_listed_and_values_are_shortened():
    with pytest.raises(BadInputError) as refusal:
        records(json.dumps([{"pain": "\x1b" + "x" * 150}] * 100))
    assert len(refusal.value.problems) == 20
    assert "x" * 50 not in str(refusal.value)
    assert "\x1b" not in str(refusal.value)


def test_outcomes_come_from_records_or_from_labels():
    horses = [{"pulse": 40, "outcome": "Discharged"}, VALUES, {"pulse": 90, "outcome": np.nan}]
    body = json.dumps({"instances": horses, "labels": [None, -1, None]})
    read = labelled(body)
    assert (read.cases.lived.tolist(), read.skipped) == ([1, 0], 1)


@pytest.mark.parametrize(
    ("labels", "words"), [([], "0 labels for 1"), ([7], "not an outcome"), ([0], "disagrees")]
)
def test_bad_labels_are_refused(labels, words):
    body = json.dumps({"instances": [{"pulse": 40, "outcome": "lived"}], "labels": labels})
    with pytest.raises(BadInputError, match=words):
        labelled(body)

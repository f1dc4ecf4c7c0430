import csv
import io
import json
import math
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings

from colicast_data.colic.bundled import bundled_cases
from colicast_service.http.shapes import EXAMPLE
from tests.data.tables import CLINIC, text, workbook
from tests.harness import AUTH
from tests.horses import NAMES, as_csv, as_values, by_name, named_cases
from tests.strategies import json_values, records

HORSES = [by_name(row) for row in bundled_cases().values]


def predict(client, body, query=""):
    return client.post(f"/predict{query}", json=body).raise_for_status().json()


def test_one_horse_gets_the_whole_answer(client):
    answer = predict(client, EXAMPLE | {"id": "00731", "total_protein": 65, "outcome": "lived"})
    assert 0.2 < answer.pop("survival_probability") < 0.4
    assert 0.7 < answer.pop("surgical_lesion_probability") < 0.9
    assert answer == {
        "predicted_outcome": "died",
        "imputed": [name for name in NAMES[:21] if name not in [*EXAMPLE, "total_protein"]],
        "notes": ["total_protein was read as g/L"],
        "id": "00731",
        "model_version": "initial",
    }


def test_a_value_beyond_the_training_cases_is_held_and_noted(client):
    high, higher = predict(client, [{"pulse": 200}, {"pulse": 250}])["predictions"]
    assert high == higher
    assert high["notes"][0].startswith("pulse is beyond")


@settings(max_examples=40)
@given(records)
def test_every_form_of_a_horse_gives_the_same_answer_alone_or_in_a_batch(client, record):
    named, values = by_name(record), as_values(record)
    alone = predict(client, named)
    assert (
        predict(client, {"features": values}) == predict(client, named, "?version=initial") == alone
    )
    del alone["model_version"]
    batch = predict(client, {"instances": [*HORSES[:7], values, named, {"features": values}]})
    assert batch["predictions"][7:] == [alone] * 3
    assert predict(client, [[value or None for value in values]]) == batch | {
        "predictions": [alone]
    }
    assert client.post("/predict", content=as_csv([named])).json()["predictions"] == [alone]


@settings(max_examples=300)
@given(json_values)
def test_no_json_value_yields_a_500(client, value):
    for route in ("/predict", "/evaluate", "/v2/models/colic/infer"):
        assert client.post(route, content=json.dumps(value)).status_code in (200, 400, 422)
    assert client.put("/models/active", content=json.dumps(value), headers=AUTH).status_code in (
        404,
        422,
    )


def test_horses_that_arrive_together_each_get_their_own_answer_or_error(client):
    def ask(number):
        return client.post(
            "/predict", json={"id": number, "pulse": 60 if number % 5 else 1000 + number}
        )

    with ThreadPoolExecutor(16) as pool:
        for number, answer in enumerate(pool.map(ask, range(300))):
            if number % 5:
                assert answer.json()["id"] == number
            else:
                assert [e["msg"][:11] for e in answer.json()["detail"]] == [
                    f"pulse: {1000 + number}"
                ]


@pytest.mark.parametrize("content_type", [None, "application/x-www-form-urlencoded", "text/csv"])
def test_json_is_read_whatever_the_content_type(client, content_type):
    headers = {"Content-Type": content_type} if content_type else {}
    answer = client.post(
        "/predict", content=b"\xef\xbb\xbf" + json.dumps(EXAMPLE).encode(), headers=headers
    )
    assert answer.json() == predict(client, EXAMPLE)


@pytest.mark.parametrize("times", [6, 20], ids=["in turns", "in a child process"])
def test_a_large_batch_is_answered_like_a_small_one(client, times):
    small = predict(client, HORSES)["predictions"]
    assert predict(client, HORSES * times)["predictions"] == small * times


@pytest.mark.parametrize(
    ("body", "place"),
    [
        ({"pulse": 660}, ["pulse"]),
        ([{"pulse": 660}], [0, "pulse"]),
        ({"instances": [{"pulse": True}]}, ["instances", 0, "pulse"]),
        ({"instances": [[1, 1, 0, True] + [0] * 17]}, ["instances", 0, 3]),
        ({"instances": [[1, 1, 0, 10**400] + [0] * 17]}, ["instances", 0, 3]),
        ({"instances": [*HORSES * 6, {"pulse": 660}]}, ["instances", 6 * len(HORSES), "pulse"]),
    ],
    ids=range(6),
)
def test_a_fault_keeps_its_place_however_its_horse_is_scored(client, body, place):
    assert [e["loc"] for e in client.post("/predict", json=body).json()["detail"]] == [
        ["body", *place]
    ]


@pytest.mark.parametrize("fields", ["survival_probability", "notes,model_version", "interval"])
def test_fields_leaves_only_those_and_the_id(client, fields):
    horse = EXAMPLE | {"id": "7"}
    whole, query = predict(client, horse, "?explain=true"), f"?fields={fields}"
    expected = {name: whole[name] for name in [*fields.split(","), "id"]}
    assert predict(client, horse, query) == expected
    for count in (1, 2):
        answer = predict(client, [horse] * count, query)
        assert answer == {"model_version": "initial", "predictions": [expected] * count}
    table = client.post(f"/predict{query}", content=as_csv([horse]))
    assert table.json()["predictions"] == [expected]


def test_an_explanation_adds_up(client):
    answer = predict(client, EXAMPLE, "?explain=true")
    p = answer["survival_probability"]
    assert answer["contributions"].keys() == EXAMPLE.keys()
    assert answer["baseline"] + sum(answer["contributions"].values()) == pytest.approx(
        math.log(p / (1 - p))
    )
    assert answer["interval"][0] < p < answer["interval"][1]
    assert len(set(answer["examine_next"]) & set(answer["imputed"]) - {"surgery"}) == 3


def test_a_table_comes_raw_or_as_a_form_and_returns_as_json_or_csv(client):
    rows = [*CLINIC, ["00733", "=1+1", "5", "660", *[""] * 6]]
    answer = client.post("/predict", content=text(rows)).json()
    assert (
        client.post("/predict", files={"file": workbook(CLINIC)}).json()["predictions"]
        == answer["predictions"][:2]
    )
    assert answer["columns"]["not_read"] == ["Horse", "Notes"]
    assert answer["predictions"][2].keys() == {"id", "error"}
    scored = client.post("/predict", content=text(rows), headers={"Accept": "text/csv"})
    first, _, bad = csv.DictReader(io.StringIO(scored.text))
    assert (first["Case"], first["Horse"], bad["Horse"]) == ("00731", "Zoë", "'=1+1")
    assert float(first["survival_probability"]) == answer["predictions"][0]["survival_probability"]
    assert (bad["survival_probability"], bad["error"]) == ("", answer["predictions"][2]["error"])


def test_json_lines_and_column_options_work_over_http(client):
    lines = '{"Beats": 60, "Puls": 1}\n{"Beats": 70}\n'
    answer = client.post("/predict?column=Beats=pulse&ignore=Puls", content=lines).json()
    assert answer["predictions"] == predict(client, [{"pulse": 60}, {"pulse": 70}])["predictions"]


def test_a_column_option_applies_to_json_too(client):
    answer = predict(client, {"pulse": 88, "pain": "alert"}, "?ignore=pulse")
    assert answer["predictions"] == predict(client, [{"pain": "alert"}])["predictions"]


def test_a_key_in_the_wrong_place_is_told_where_it_goes(client):
    answer = client.post("/predict", json={"instances": [EXAMPLE], "id": 3})
    assert "inside each horse" in answer.json()["detail"][0]["msg"]


def test_evaluating_json_and_a_table_agree(client):
    cases = named_cases(bundled_cases("test"))
    from_json = client.post("/evaluate", json={"instances": cases}).json()
    from_table = client.post("/evaluate", content=as_csv(cases)).json()
    assert from_json["metrics"] == from_table["metrics"]
    assert from_json["metrics"]["auc"] > 0.8
    assert "flatter" in from_json["notes"][0]


@pytest.mark.parametrize(
    ("query", "body", "status", "words"),
    [
        ("", b"", 422, "empty"),
        ("", bytes(range(256)), 422, "not a table"),
        ("", b'{"pulse": "\\ud800"}', 422, "not valid JSON"),
        ("", b'{"pulse": 1e999}', 422, "15-250"),
        ("", b"[" * 10_000, 422, "nested too deeply"),
        ("?explian=true", b"{}", 422, "explian: this option is not known"),
        ("?fields=chance", b"{}", 422, "fields are survival_probability"),
        ("", b'{"pulse": 60, "pulse": 70}', 422, "duplicate key"),
        ("?codes=perhaps", b"{}", 422, "perhaps"),
        ("?version=gone", b'{"pulse": 60}', 404, "no version"),
        ("?version=../store/initial", b'{"pulse": 60}', 404, "no version"),
        ("", b"[" + b"[]," * 11_000_000 + b"[]]", 413, "200,000 horses"),
        ("", b"[" + b'{"pulse":60},' * 200_000 + b"{}]", 413, "200,000 horses"),
        ("", b" " * (32 * 2**20 + 1), 413, "32 MiB"),
        ("", iter([b" " * 2**20] * 33), 413, "32 MiB"),
    ],
    ids=range(15),
)
def test_bad_requests_are_refused_with_their_cause(client, query, body, status, words):
    answer = client.post(f"/predict{query}", content=body)
    assert answer.status_code == status
    assert words in str(answer.json()["detail"])


def test_a_form_without_the_file_field_is_refused(client):
    answer = client.post("/train", files={"upload": text()}, headers=AUTH)
    assert (answer.status_code, 'named \\"file\\"' in answer.text) == (422, True)

"""One reader stands behind every door."""

import io
import json
import subprocess
import sys
from itertools import product

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from colicast_data.codebook.findings import Graded
from colicast_data.colic.findings import COLIC
from colicast_data.formats.json_documents import document_of
from colicast_data.limits import UNLIMITED
from colicast_model import BadInputError, load
from colicast_model.operations.options import PredictOptions
from colicast_model.operations.predict import predict
from colicast_model.version import bundled_model
from tests.data.tables import file_of, workbook
from tests.horses import as_csv

MODEL = load()
GOOD = {"pulse": 60, "rectal_temp": 38.5, "pain": "alert"}


def cells(field):
    bad = st.sampled_from(["awful", 7777, -1.5, True, "12 furlongs"])
    if isinstance(field, Graded):
        spellings = [name for level in field.levels for name in (level.label, *level.spellings)]
        good = st.sampled_from([name for name in spellings if not name.isdigit()])
    else:
        numbers = st.floats(field.low, field.high).map(lambda number: round(number, 2))
        good = numbers | numbers.map(lambda number: f"{number} {field.unit.symbol}")
    return st.one_of(good, good, good, st.just("n/a"), bad)


# Peritoneal protein is left out: a whole column of it can raise a doubt that one value does not.
FIELDS = {name: cells(f) for name, f in COLIC.fields.items() if name != "abdomo_protein"}
horses = st.lists(st.sampled_from(list(FIELDS)), min_size=1, max_size=5, unique=True).flatmap(
    lambda names: st.fixed_dictionaries({name: FIELDS[name] for name in names})
)


def files_of(records):
    names = list(dict.fromkeys(name for record in records for name in record))
    typed = [[record.get(name) for name in names] for record in records]
    texts = [{n: "true" if r.get(n) is True else str(r.get(n, "")) for n in names} for r in records]
    pq.write_table(pa.Table.from_pylist(texts), parquet := io.BytesIO())
    return [json.dumps(records), as_csv(texts), workbook([names, *typed]), parquet.getvalue()]


def answered(source):
    predictions = predict(bundled_model(), source, PredictOptions(), UNLIMITED)
    return json.loads(b"".join(predictions.json()))["predictions"]


def beside_good_ones(some):
    """Among enough good cells a bad one is its row's fault, and not a doubt about its column."""
    fields = [COLIC.fields[name] for horse in some for name in horse]
    good = [{"pulse": 60, f.name: f.labels[0] if isinstance(f, Graded) else f.low} for f in fields]
    return some + good * 3


@settings(max_examples=60)
@given(st.lists(horses, min_size=1, max_size=3))
def test_the_same_horses_give_the_same_answers_and_faults_in_every_form(some):
    tables = [answered(file_of(content)) for content in files_of(beside_good_ones(some))]
    for horse, *rows in zip(some, *tables, strict=False):
        try:
            assert rows == answered(document_of([horse])) * len(rows)
        except BadInputError as refusal:
            for problem, row in product(refusal.problems[:3], rows):
                assert problem["cause"] in row["error"]


@pytest.mark.parametrize(
    ("labels", "outcomes", "words"),
    [
        ([0, 1, 0], ["lived", "lived", "died"], "disagrees"),
        ([0, 2, 1], [None] * 3, "counted from 0"),
        ([None, 1, None], ["died", None, None], '"cases":2'),
    ],
)
def test_labels_mean_the_same_in_a_request_and_in_a_file(client, labels, outcomes, words):
    instances = [{"pulse": 50 + i, "outcome": outcome} for i, outcome in enumerate(outcomes)]
    body = json.dumps({"instances": instances, "labels": labels})
    assert words in client.post("/evaluate", content=body).text
    assert words in client.post("/evaluate", files={"file": body}).text


def test_python_gives_the_dict_of_the_service(client, store):
    model, horse = load(store / "initial.joblib"), GOOD | {"rectal_temp": 100.4, "id": 7}
    for options in [{}, {"explain": True}, {"fields": "notes"}]:
        assert (
            model.predict(horse, **options)
            == client.post("/predict", json=horse, params=options).json()
        )
    assert (
        model.predict([horse, GOOD])
        == client.post("/predict", json=[horse, GOOD]).json()["predictions"]
    )
    assert model.predict({"pulse": np.int64(60)}) == model.predict(
        pd.Series({"pulse": 60, "pain": pd.NA})
    )
    assert (
        MODEL.predict(horse)["survival_probability"] == model.predict(horse)["survival_probability"]
    )


@pytest.mark.parametrize("kind", [pd.DataFrame, pl.DataFrame])
def test_a_data_frame_gives_one_of_its_kind(kind):
    columns = {
        "HR": [60, None],
        "Temp": np.float32([100.4, 89.6]),
        "Pain": ["alert", None],
        "Vet": ["a", "b"],
    }
    scored = MODEL.predict(kind(columns), explain=True)
    expected = MODEL.predict([GOOD | {"rectal_temp": 38}, {"rectal_temp": 32}], explain=True)
    assert type(scored) is kind
    assert list(scored["survival_probability"]) == [
        answer["survival_probability"] for answer in expected
    ]
    assert list(scored["interval_low"]) == pytest.approx(
        [answer["interval"][0] for answer in expected]
    )
    assert len(MODEL.predict(kind(columns)[:0])) == 0


def test_a_frame_keeps_its_index_and_a_bad_value_is_named_by_it():
    frame = pd.DataFrame(
        {"HR": [60, "70 bpm", 660], "Pain": pd.Categorical(["mild"] * 3)}, index=list("abc")
    )
    assert MODEL.predict(frame[:2]).index.tolist() == ["a", "b"]
    with pytest.raises(BadInputError, match='row c, column "HR": 660 is outside'):
        MODEL.predict(frame)
    with pytest.raises(BadInputError, match=r"\[1\]\.pulse: 660 is outside"):
        MODEL.predict([GOOD, {"pulse": 660}])
    for huge in (float("inf"), 10**400):
        with pytest.raises(BadInputError, match="pulse: "):
            MODEL.predict({"pulse": huge, "pain": "alert"})
    with pytest.raises(BadInputError, match="column='Age=age_years"):
        MODEL.predict(pd.DataFrame({"Age": [9, 4]}))
    assert len(MODEL.predict(pd.DataFrame({"Age": [9, 4]}), column="Age=age_years")) == 2


def test_python_needs_neither_pandas_nor_polars():
    code = (
        "import sys; sys.modules.update(pandas=None, polars=None); from colicast_model import load;"
        "print(load().predict([{'pulse': 88}])[0]['predicted_outcome'])"
    )
    assert (
        subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
        == "died\n"
    )


def test_a_model_file_is_used_without_a_store(cli, store, scored):
    table = "HR,Outcome\n60,lived\n90,died\n"
    flags = "--model", store / "initial.joblib", "--store", "s3:/nowhere://"
    assert scored(table, *flags) == scored(table)
    assert "Version initial" in cli("evaluate", "in", *flags).stdout
    assert "not a Colicast model" in cli("predict", "in", "--model", "in", status=1).stderr


@pytest.mark.parametrize("kind", [pd.DataFrame, pl.DataFrame])
def test_every_row_of_a_long_frame_is_read_under_any_heading(kind):
    rows = 3000
    scored = MODEL.predict(kind({"HR": [60] * rows, "Treatment": ["medical"] * rows}))
    assert [imputed for imputed in set(scored["imputed"]) if "surgery" in imputed] == []
    with pytest.raises(BadInputError, match=r'"odd" \(1,500 rows\)'):
        MODEL.predict(kind({"HR": [60] * rows, "Pain at admission": ["mild", "odd"] * 1500}))


def test_fields_that_a_frame_has_no_column_for_are_refused():
    with pytest.raises(BadInputError, match="names no column"):
        MODEL.predict(pd.DataFrame({"HR": [60]}), fields="remarks")

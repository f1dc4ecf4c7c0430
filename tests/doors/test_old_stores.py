"""A store of each artifact format opens whole. Release 0.1.0 wrote format 1 and its answers."""

import json
import shutil

import joblib
import pytest

from colicast_model import artifact, load
from tests import harness
from tests.horses import as_csv, clinic, named_cases

MODELS = harness.ROOT / "tests" / "model"
RECORDED = json.loads((MODELS / "format-1-answers.json").read_text())


@pytest.fixture
def store(tmp_path):
    return shutil.copytree(MODELS / "format-1", tmp_path / "store")


@pytest.mark.parametrize("name", ["initial", "adapted", "raw"])
def test_format_1_gives_its_answers_and_its_whole_card(cli, store, name):
    answers = load(store / f"{name}.joblib").predict(RECORDED["horses"], explain=True)
    for answer, recorded in zip(answers, RECORDED["answers"][name], strict=True):
        assert {key: answer[key] for key in recorded} == {
            key: pytest.approx(v, abs=1e-12) for key, v in recorded.items()
        }

    def holds(shown, stored):
        if isinstance(stored, dict):
            return all(holds(shown[key], value) for key, value in stored.items())
        return shown == stored

    card = json.loads(cli("models", "show", name, "--json").stdout)
    assert holds(card, joblib.load(store / f"{name}.joblib")["card"])
    assert "Brier" in cli("models", "show", name).stdout


@pytest.mark.parametrize("name", ["initial", "adapted", "raw"])
def test_format_1_can_be_adapted_and_stays_as_it_was(answer, store, name):
    card = answer("train", as_csv(named_cases(clinic(100))), "--base", name)
    assert (card["base"]["version"], card["previous"]["version"]) == (name, "adapted")
    assert (store / f"{name}.joblib").read_bytes() == (
        MODELS / "format-1" / f"{name}.joblib"
    ).read_bytes()


def test_format_1_gains_the_far_side_and_new_words_but_raw_takes_values_as_they_are(store):
    def chance(name, **more):
        return load(store / f"{name}.joblib").predict({"pulse": 80, **more})["survival_probability"]

    assert chance("adapted", packed_cell_volume=8) == chance("adapted")
    assert chance("raw", packed_cell_volume=8) != chance("raw")
    for name in ("adapted", "raw"):
        mild, moderate, severe = (
            chance(name, pain=level) for level in ("mild", "moderate", "severe")
        )
        assert min(mild, severe) < moderate < max(mild, severe)


def test_a_service_serves_and_reports_on_format_1(server):
    assert server.client.get("/models").json()["damaged"] == []
    assert "blood_lactate" in server.client.get("/models/raw/findings").json()["properties"]
    assert "<svg" in server.client.get("/models/adapted", headers={"Accept": "text/html"}).text


def test_format_2_gives_its_answers_with_the_clinics_words_and_findings():
    assert joblib.load(MODELS / "format-2.joblib")["format"] == artifact.FORMAT
    horse = {
        "Heart beats": 80,
        "Pain": "grade 3",
        "Lactate": 45,
        "Base excess (mmol/L)": -6,
        "Yard": "North",
    }
    answer = load(MODELS / "format-2.joblib").predict(horse, ignore="nothing")
    assert answer["survival_probability"] == pytest.approx(0.1007557975, abs=1e-9)

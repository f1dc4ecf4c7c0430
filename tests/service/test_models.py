import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from colicast_data.bundled import bundled_cases
from colicast_data.schema import EXAMPLE
from colicast_service.options import TrainOptions
from colicast_service.store import publishing
from colicast_service.store.versions import Store
from tests.harness import AUTH, wait_for
from tests.horses import as_csv, as_values, clinic, named_cases, varied


def served(client):
    return client.post("/predict", json=EXAMPLE).json()["model_version"]


def test_train_activate_roll_back_and_delete(server):
    client = server.client
    trained = client.post("/train?imputation=mean", headers=AUTH)
    card = trained.json()
    assert (trained.status_code, card["active"], card["source"]) == (201, True, "bundled")
    assert served(client) == card["version"] == client.get("/models/active").json()["version"]
    assert [m["active"] for m in client.get("/models").json()["models"]] == [True, False]
    assert client.delete(f"/models/{card['version']}", headers=AUTH).status_code == 409

    assert client.put("/models/active", json={"version": "initial"}, headers=AUTH).json()["active"]
    assert served(client) == "initial"
    pinned = f"/predict?version={card['version']}"
    assert client.post(pinned, json=EXAMPLE).json()["model_version"] == card["version"]
    assert client.delete(f"/models/{card['version']}", headers=AUTH).status_code == 204
    assert client.post(pinned, json=EXAMPLE).status_code == 404


def test_each_form_of_the_cases_trains_the_same_model(server):
    cases = clinic(60)
    bodies = [
        as_csv(named_cases(cases)),
        json.dumps({"instances": named_cases(cases)}),
        json.dumps(
            {"instances": list(map(as_values, cases.values)), "labels": cases.lived.tolist()}
        ),
    ]
    cards = [server.client.post("/train", content=body, headers=AUTH).json() for body in bodies]
    assert len({(card["data_hash"], card["metrics"]["brier"]) for card in cards}) == 1
    assert cards[0]["base"]["version"] == "bundled"


def test_a_finding_that_the_version_never_saw_is_noted(server):
    sheet = as_csv(named_cases(clinic(100)))
    server.client.post("/train?base=none&activate=always", content=sheet, headers=AUTH)
    answer = server.client.post("/predict", json=EXAMPLE | {"abdomen": "firm"}).json()
    assert answer["notes"] == ["abdomen has no effect: this version never saw it"]
    assert answer["surgical_lesion_probability"] is None


@pytest.mark.parametrize(
    "headers", [{}, {"Authorization": "Bearer wrong"}, {"Authorization": b"Bearer \xe9"}]
)
@pytest.mark.parametrize(
    "request_line", ["POST /train?c=x", "PUT /models/active", "DELETE /models/initial"]
)
def test_every_change_needs_the_token(client, request_line, headers):
    answer = client.request(*request_line.split(), headers=headers)
    assert answer.status_code == 401
    assert "COLICAST_TOKEN" in answer.json()["detail"]


def test_too_few_of_an_outcome_is_refused(client):
    body = {"instances": [{"pulse": 40 + i} for i in range(20)], "labels": [1] * 20}
    answer = client.post("/train", json=body, headers=AUTH)
    assert answer.status_code == 422
    assert "20 lived and 0 died" in answer.text


def test_predictions_go_on_during_a_training_and_killing_it_changes_nothing(server, store):
    before, sheet = sorted(store.iterdir()), as_csv(named_cases(varied(3000)))
    with ThreadPoolExecutor(1) as pool:
        training = pool.submit(
            server.client.post, "/train?solver=improved-sgd", content=sheet, headers=AUTH
        )
        (child,) = wait_for(server.process.children)
        assert served(server.client) == "initial"
        child.kill()
        assert training.result().status_code == 503
    assert sorted(store.iterdir()) == before


def test_a_worker_keeps_its_model_through_damage(server, store):
    (store / "active.json").write_text("{")
    assert served(server.client) == "initial"
    assert "active.json" in server.client.get("/health").json()["detail"]
    (store / "broken.joblib").write_bytes((store / "initial.joblib").read_bytes()[:99])
    (store / "active.json").write_text('{"version": "broken"}')
    assert served(server.client) == "initial"
    assert "cut short" in server.client.get("/health").json()["detail"]
    assert (
        server.client.put("/models/active", json={"version": "broken"}, headers=AUTH).status_code
        == 409
    )
    server.client.put("/models/active", json={"version": "initial"}, headers=AUTH)
    assert server.client.get("/health").json()["status"] == "ok"
    (store / "initial.joblib").write_bytes(b"")
    assert served(server.client) == "initial"
    assert "initial.joblib" in server.client.get("/health").json()["detail"]


def publish(store, cases, **options):
    return publishing.publish(
        Store(str(store)), publishing.prepare(cases, None, TrainOptions(**options), None)
    )


def test_ten_more_cases_activate_and_shuffled_outcomes_do_not(store):
    assert publish(store, clinic(60)).active
    grown = publish(store, clinic(70))
    assert grown.active
    shuffled = replace(clinic(70), lived=np.random.default_rng(0).permutation(clinic(70).lived))
    refused = publish(store, shuffled)
    assert "does not beat guessing" in refused.reason
    assert f"models activate {refused.version}" in refused.reason
    assert Store(str(store)).active_name() == grown.version


@pytest.mark.parametrize(
    ("cases", "options", "words"),
    [
        (
            replace(bundled_cases(), lived=1 - bundled_cases().lived),
            {"encoding": "raw"},
            "look reversed",
        ),
        (clinic(60), {"base": "none", "c": 1e-6}, "worse on these cases"),
        (None, {"c": 0.02}, "learned from the bundled cases"),
        (clinic(49), {}, "fewer than half"),
        (clinic(200), {"solver": "gradient-ascent"}, "solver=gradient-ascent"),
        (clinic(100), {"activate": "never"}, "activate=never"),
    ],
)
def test_a_likely_mistake_is_saved_but_does_not_replace_a_clinics_model(
    store, cases, options, words
):
    active = publish(store, clinic(100), c=0.02).version
    answer = publish(store, cases, **options)
    assert words in answer.reason
    assert Store(str(store)).active_name() == active
    assert answer.version in Store(str(store)).names()
    assert publish(store, cases, **options | {"activate": "always"}).active


def test_the_textbooks_method_may_be_a_stores_first_version(tmp_path):
    assert publish(tmp_path, None, solver="gradient-ascent").active

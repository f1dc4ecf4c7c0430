import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from colicast_service.http.shapes import EXAMPLE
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

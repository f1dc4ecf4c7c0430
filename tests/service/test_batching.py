"""What shares a table, and what waits for what. The app runs on the test's own event loop."""

import asyncio
import os

import httpx
import pytest

from colicast_data.reading.sources.requests import HORSES_IN_A_BLOCK
from colicast_model.predictor.scoring import Predictor
from colicast_service.http.app import Launch, create_app
from colicast_service.runtime.settings import Settings

INFER = "/v2/models/colic/infer"


def values(pulse):
    return [0, 0, 0, pulse] + [0] * 17


def tensor(*pulses):
    data = list(map(values, pulses))
    shape = [len(data), 21]
    return {"inputs": [{"name": "findings", "shape": shape, "datatype": "FP64", "data": data}]}


@pytest.fixture
def tables(monkeypatch):
    """The pulses of each table that is scored, in order."""
    scored, score = [], Predictor.score

    def recording(predictor, findings):
        scored.append(findings[:, predictor.codebook.column["pulse"]].tolist())
        return score(predictor, findings)

    monkeypatch.setattr(Predictor, "score", recording)
    return scored


@pytest.fixture
def together(store):
    """Post some (path, body) pairs in one turn of the loop, and return their answers."""
    app = create_app(Launch(Settings(access_log=False), str(store), "token", os.getpid(), None))
    client = httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://localhost")

    async def post(requests):
        return await asyncio.gather(*(client.post(path, json=body) for path, body in requests))

    with asyncio.Runner() as loop:
        yield lambda *requests: loop.run(post(requests))


@pytest.mark.parametrize(
    ("path", "body_of"),
    [
        ("/predict", lambda pulse: {"pulse": pulse}),
        ("/predict", lambda pulse: {"features": values(pulse)}),
        ("/predict", lambda pulse: {"instances": [values(pulse)]}),
        ("/predict?version=initial", lambda pulse: {"pulse": pulse}),
        (
            "/predict?codes=true&fields=survival_probability",
            lambda pulse: {"pulse": pulse, "pain": 2},
        ),
        (INFER, tensor),
        ("/v2/models/colic/versions/initial/infer", tensor),
    ],
)
def test_horses_of_one_turn_are_one_table_and_a_faulty_one_costs_only_itself(
    together, tables, path, body_of
):
    requests = [(path, body_of(pulse)) for pulse in (40, 660, 80, 120)]
    alone = [together(request)[0] for request in requests]
    tables.clear()
    answers = together(*requests)
    assert list(map(len, tables)) == [4]
    assert [answer.is_success for answer in answers] == [True, False, True, True]
    assert [answer.content for answer in answers] == [answer.content for answer in alone]


def test_horses_share_a_table_only_if_they_share_their_options(together, tables):
    paths = ["/predict", "/predict?explain=true", "/predict?version=gone"]
    together(*((path, {"pulse": 60}) for path in paths))
    tables.clear()
    answers = together(*((path, {"pulse": 60 + i}) for i, path in enumerate(paths * 2)))
    assert tables == [[60, 63], [61, 64]]
    assert [answer.status_code for answer in answers] == [200, 200, 404] * 2
    assert ["interval" in answer.json() for answer in answers] == [False, True, False] * 2


@pytest.mark.parametrize(
    ("path", "body_of"),
    [("/predict", lambda *pulses: list(map(values, pulses))), (INFER, tensor)],
)
def test_a_single_horse_is_answered_in_the_middle_of_a_large_batch(together, tables, path, body_of):
    together((path, body_of(*[60] * 8 * HORSES_IN_A_BLOCK)), ("/predict", {"pulse": 88}))
    assert 0 < tables.index([88]) < len(tables) - 1 == 8


def test_no_number_of_small_batches_at_once_is_too_many(together, tables):
    answers = together(*[("/predict", [values(60), values(70)])] * 100)
    assert {answer.status_code for answer in answers} == {200}
    assert len(tables) == 100

"""Workers, signals, guards, metrics and logs, on real processes."""

import asyncio
import re
import socket
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from prometheus_client.parser import text_string_to_metric_families

from colicast_data.problems import TooLargeError
from colicast_data.schema import EXAMPLE
from colicast_service.runtime.jobs import BusyError, Jobs, departure
from tests import harness
from tests.harness import AUTH, wait_for

POST = b"POST /predict HTTP/1.1\r\nHost: localhost\r\n"


def connect(server, sent):
    connection = socket.create_connection(("127.0.0.1", server.port), timeout=30)
    connection.sendall(sent)
    return connection


def fresh(server, method, path, **arguments):
    """Ask on a new connection, which any worker may take."""
    return server.client.request(method, path, headers={"Connection": "close"}, **arguments)


def test_a_made_token_is_printed_once_and_works(tmp_path):
    with harness.colicast(tmp_path, env={"COLICAST_TOKEN": ""}) as server:
        (token,) = re.findall(r'curl .*/train -H "Authorization: Bearer (\S+)"', server.log())
        answer = server.client.post("/train?c=1", headers={"Authorization": f"Bearer {token}"})
        assert (answer.status_code, server.log().count(token)) == (201, 1)


def test_workers_follow_activations_share_metrics_and_end_with_their_parent(store, cli):
    with harness.colicast(store, "--workers", "2") as server:
        server.client.post("/train?c=1", headers=AUTH)
        for version in [
            card["version"] for card in server.client.get("/models").json()["models"]
        ] * 2:
            cli("models", "activate", version)
            with ThreadPoolExecutor(5) as pool:
                answers = pool.map(
                    lambda _: fresh(server, "POST", "/predict", json=EXAMPLE), range(25)
                )
            assert {answer.json()["model_version"] for answer in answers} == {version}

        def counts():
            families = text_string_to_metric_families(fresh(server, "GET", "/metrics").text)
            return {(s.name, *s.labels.values()): s.value for f in families for s in f.samples}

        wait_for(lambda: all(counts().get(("colicast_horses_total",)) == 100 for _ in range(6)))
        assert (
            counts().items()
            >= {
                ("colicast_requests_total", "/predict", "200"): 100,
                ("colicast_request_seconds_count", "/predict", "200"): 100,
                ("colicast_imputed_total", "age"): 100,
                ("colicast_imputed_total", "pulse"): 0,
                ("colicast_survival_probability_bucket", "0.5"): 100,
                ("colicast_survival_probability_bucket", "0.1"): 0,
                ("colicast_trainings_total", "activated"): 1,
                ("colicast_active_model", "initial"): 1,
            }.items()
        )

        children = server.process.children(recursive=True)
        assert len(children) >= 3
        server.process.kill()
        wait_for(lambda: not any(map(is_running, children)))


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_sigterm_lets_a_training_finish(server):
    with ThreadPoolExecutor(1) as pool:
        training = pool.submit(server.client.post, "/train", headers=AUTH)
        children = wait_for(server.process.children)
        server.process.terminate()
        assert training.result().status_code == 201
    server.process.wait(20)
    assert not any(map(is_running, children))


def test_the_log_has_the_request_id_and_no_patient_data_or_token(shared_server):
    client = shared_server.client
    made = client.post("/predict?ignore=Bella", json=EXAMPLE | {"id": "Bella"}).headers[
        "x-request-id"
    ]
    assert (
        client.get("/Bella", headers={"X-Request-ID": "trace-1"}).headers["x-request-id"]
        == "trace-1"
    )
    assert client.get("/health", headers={"X-Request-ID": "a b"}).headers["x-request-id"] != "a b"
    wait_for(lambda: "trace-1" in shared_server.log())
    assert re.search(f"POST /predict 200 .* {made}\n", shared_server.log())
    assert "Bella" not in shared_server.log() + client.get("/metrics").text
    assert harness.TOKEN not in shared_server.log()


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Host": "other.example"}, 403),
        ({"Host": "127.0.0.1.other.example"}, 403),
        ({"Host": "[::1]:8000"}, 200),
        ({"Host": "localhost:1", "Origin": "http://localhost:1"}, 200),
        ({"X-Padding": "x" * 40_000}, 431),
        ({"Content-Encoding": "gzip"}, 415),
    ],
    ids=range(9),
)
def test_guards(client, headers, status):
    assert client.post("/predict", json=EXAMPLE, headers=headers).status_code == status


def test_a_proxys_host_can_be_allowed(store):
    with harness.colicast(store, env={"COLICAST_ALLOWED_HOSTS": "vets.example"}) as server:
        assert server.client.get("/health", headers={"Host": "vets.example"}).status_code == 200


def test_the_token_is_checked_before_the_body_is_read(shared_server):
    head = b"POST /train HTTP/1.1\r\nHost: localhost\r\nContent-Length: 1000000\r\n\r\n"
    with connect(shared_server, head) as connection:
        assert connection.recv(12) == b"HTTP/1.1 401"


def test_endless_trailers_are_cut_off(shared_server):
    start = POST + b"Transfer-Encoding: chunked\r\n\r\n1\r\n{\r\n0\r\n"
    with connect(shared_server, start) as connection, pytest.raises(ConnectionError):
        connection.sendall(b"a: b\r\n" * 5_000_000)


def test_expect_continue_and_pipelined_requests_are_answered(shared_server):
    rest, body = b"Content-Length: 13\r\n\r\n", b'{"pulse": 60}'
    with connect(shared_server, POST + b"Expect: 100-continue\r\n" + rest) as connection:
        assert connection.recv(100).startswith(b"HTTP/1.1 100")
        connection.sendall(
            body + POST + rest + body + POST + b"Connection: close\r\n" + rest + body
        )
        with connection.makefile("rb") as answers:
            assert answers.read().count(b"survival_probability") == 3


def test_stalled_clients_are_timed_out_and_uploads_past_the_budget_are_told_to_retry(server):
    large = POST + b"Content-Length: 33000000\r\n\r\n" + b" " * 600_000
    stalled = [connect(server, sent) for sent in (b"P", POST, large, large, large)]
    connect(server, POST + b"Content-Length: 99\r\n\r\n{").close()

    def upload():
        return server.client.post("/predict", content=b'{"pulse": 60}' + b" " * 2_000_000)

    time.sleep(1)  # Lets the three large bodies claim their memory first.
    assert wait_for(lambda: upload().headers.get("Retry-After"))
    assert server.client.post("/predict", json=EXAMPLE).status_code == 200
    for connection in stalled:
        with connection:
            assert connection.recv(12) == b"HTTP/1.1 408"
    assert wait_for(lambda: upload().is_success)
    assert "Traceback" not in server.log()


def test_refused_uploads_do_not_stay_in_memory(server):
    picture = b"\x89PNG" + bytes(20_000_000)
    for _ in range(15):
        assert server.client.post("/predict", content=picture).status_code == 422
    assert server.process.memory_info().rss < 200e6


def test_jobs_are_capped_in_number_memory_and_time():
    async def scenario():
        departure.set(asyncio.Event().wait)
        jobs = Jobs("uploads", running=1, waiting=0, seconds=30)
        done, refused = await asyncio.gather(
            jobs.run(abs, -1), jobs.run(abs, -2), return_exceptions=True
        )
        assert (done, type(refused)) == (1, BusyError)
        with pytest.raises(TooLargeError, match="memory"):
            await jobs.run(bytearray, 3 * 2**30)
        with pytest.raises(TooLargeError, match="seconds"):
            await Jobs("uploads", running=1, waiting=0, seconds=0.1).run(time.sleep, 60)

    asyncio.run(scenario())


def test_a_worker_that_has_served_everything_never_loaded_arrow(shared_server):
    for path in ("/", "/openapi.json", "/metrics", "/template.xlsx", "/template.csv", "/models"):
        shared_server.client.get(path).raise_for_status()
    shared_server.client.post("/predict", content="pulse\n60\n").raise_for_status()
    assert not [m for m in shared_server.process.memory_maps() if "arrow" in m.path]

"""Workers, signals, guards, metrics and logs, on real processes."""

import asyncio
import os
import re
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from prometheus_client.parser import text_string_to_metric_families

from colicast_data.problems import TooLargeError
from colicast_service.http.shapes import EXAMPLE
from colicast_service.runtime.jobs import BusyError, Jobs, departure
from tests import harness
from tests.harness import AUTH, wait_for


def fresh(server, method, path, **arguments):
    """Ask on a new connection, which any worker may take."""
    return server.client.request(method, path, headers={"Connection": "close"}, **arguments)


def counts_of(server):
    families = text_string_to_metric_families(fresh(server, "GET", "/metrics").text)
    return {(s.name, *s.labels.values()): s.value for f in families for s in f.samples}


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

        wait_for(
            lambda: all(counts_of(server).get(("colicast_horses_total",)) == 100 for _ in range(6))
        )
        assert (
            counts_of(server).items()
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
        ({"Content-Encoding": "gzip"}, 415),
    ],
    ids=range(8),
)
def test_guards(client, headers, status):
    assert client.post("/predict", json=EXAMPLE, headers=headers).status_code == status


def test_with_allowed_hosts_a_proxy_and_probes_by_address_get_in_and_other_names_do_not(store):
    expected = {"vets.example": 200, "10.1.2.3:8000": 200, "[fd00::7]:8000": 200, "a.example": 403}
    with harness.colicast(store, env={"COLICAST_ALLOWED_HOSTS": "vets.example"}) as server:
        for path in ("/health", "/metrics"):
            answers = {host: server.client.get(path, headers={"Host": host}) for host in expected}
            assert {host: answer.status_code for host, answer in answers.items()} == expected


def test_a_log_that_nobody_reads_stops_neither_answers_nor_sigterm(store):
    port = harness.free_port()
    command = [harness.COLICAST, "serve", "--store", store, "--port", port]
    unread, pipe = os.pipe()
    with harness.Server(command, port, output=pipe) as server:
        server.wait_until(lambda: server.client.get("/health").is_success)
        # With these ids, the lines fill a pipe's 64 KiB several times over.
        for _ in range(2000):
            server.client.get("/health", headers={"X-Request-ID": "x" * 64}, timeout=10)
        server.process.terminate()
        assert server.process.wait(20) == -signal.SIGTERM
    os.close(unread)
    os.close(pipe)


def test_an_unread_log_drops_lines_rather_than_keep_them_and_says_how_many():
    program = """
import logging.config, sys
from colicast_service.runtime.log import LOGGING, finish_writing
logging.config.dictConfig(LOGGING)
for _ in range(20_000):
    logging.error("a fault")
print("logged", flush=True)
input()
finish_writing()
logging.error("the last")
"""
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", program], text=True, **pipes) as child:
        assert child.stdout.readline() == "logged\n"
        log = child.communicate("\n")[1]
    lost = sum(map(int, re.findall(r"(\d+) lines were lost", log)))
    assert (lost > 10_000, lost + log.count("a fault")) == (True, 20_000)


def test_the_survival_histogram_has_the_answers_sum_and_count(server):
    answers = [server.client.post("/predict", json={"pulse": 40}).json()]
    for batch in ('[{"pulse": 70}, {"pulse": 130}]', "pulse\n55\n900\n99\n"):
        answers += server.client.post("/predict", content=batch).json()["predictions"]
    chances = [answer["survival_probability"] for answer in answers if not answer.get("error")]
    counts = counts_of(server)
    assert counts["colicast_survival_probability_count",] == len(chances) == 5
    assert counts["colicast_survival_probability_sum",] == pytest.approx(sum(chances))
    for edge in (0.3, 0.5, 0.7):
        below = sum(chance <= edge for chance in chances)
        assert counts["colicast_survival_probability_bucket", str(edge)] == below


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


@pytest.mark.parametrize("ending", ["the client leaves", "the worker is killed"])
def test_a_job_that_is_cut_off_leaves_no_temporary_file(tmp_path, ending):
    program = """
import asyncio
from colicast_service.runtime.jobs import Jobs, departure
departure.set(lambda: asyncio.to_thread(input))
job = "import tempfile, time; tempfile.mkstemp('.rows'); time.sleep(60)"
asyncio.run(Jobs("uploads", running=1, waiting=0, seconds=60).run(exec, job))
"""
    command, env = [sys.executable, "-c", program], os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen(command, stdin=subprocess.PIPE, env=env) as worker:
        wait_for(lambda: any(tmp_path.rglob("*.rows")))
        worker.kill() if ending == "the worker is killed" else worker.communicate(b"\n")
    wait_for(lambda: not any(tmp_path.iterdir()), seconds=10)


def test_a_worker_that_has_served_everything_never_loaded_arrow(shared_server):
    for path in ("/", "/openapi.json", "/metrics", "/template.xlsx", "/template.csv", "/models"):
        shared_server.client.get(path).raise_for_status()
    shared_server.client.post("/predict", content="pulse\n60\n").raise_for_status()
    assert shared_server.client.post("/predict", content="Owner,Vet\na,b\n").status_code == 422
    assert not [m for m in shared_server.process.memory_maps() if "arrow" in m.path]

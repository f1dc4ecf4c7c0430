"""What happens on the wire: framing, limits on headers, and clients that stall, idle or leave."""

import socket
import sys
import time
from contextlib import ExitStack
from http.client import HTTPResponse

import pytest

from colicast_service.runtime.protocol import IDLE_SECONDS
from tests import harness
from tests.harness import TOKEN, wait_for

POST = b"POST /predict HTTP/1.1\r\nHost: localhost\r\n"
TRAIN = b"POST /train HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %b\r\n" % TOKEN.encode()
OFFER = b"Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AAMAAABk\r\n"
HORSE = b'{"pulse": 60}'


def connect(server, sent):
    connection = socket.create_connection(("127.0.0.1", server.port), timeout=30)
    connection.sendall(sent)
    return connection


def framed(body):
    return b"Content-Length: %d\r\n\r\n%b" % (len(body), body)


def status_of(connection):
    with HTTPResponse(connection) as answer:
        answer.begin()
        answer.read()
        return answer.status


def test_the_token_is_checked_before_the_body_is_read(shared_server):
    head = b"POST /train HTTP/1.1\r\nHost: localhost\r\nContent-Length: 1000000\r\n\r\n"
    with connect(shared_server, head) as connection:
        assert status_of(connection) == 401


def test_expect_continue_and_pipelined_requests_are_answered(shared_server):
    head = POST + b"Expect: 100-continue\r\nContent-Length: 13\r\n\r\n"
    with connect(shared_server, head) as connection:
        assert connection.recv(100).startswith(b"HTTP/1.1 100")
        rest = [POST + more + framed(HORSE) for more in (OFFER, OFFER, b"Connection: close\r\n")]
        connection.sendall(HORSE + b"".join(rest))
        with connection.makefile("rb") as answers:
            assert answers.read().count(b"survival_probability") == 4


@pytest.mark.parametrize(
    "rest", [framed(HORSE), b"Transfer-Encoding: chunked\r\n\r\nd\r\n%b\r\n0\r\n\r\n" % HORSE]
)
def test_an_offer_to_upgrade_keeps_its_body_wherever_the_packets_end(shared_server, rest):
    request = POST + OFFER + rest
    with connect(shared_server, b"") as connection:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        for cut in range(len(request)):
            connection.sendall(request[:cut])
            time.sleep(0.002)
            connection.sendall(request[cut:])
            assert status_of(connection) == 200


def test_a_body_shorter_than_its_framing_trains_nothing(server):
    starts = [b"Content-Length: 900\r\n\r\n", b"Transfer-Encoding: chunked\r\n\r\n"]
    for start in [*starts, *(OFFER + start for start in starts)]:
        with connect(server, TRAIN + start) as connection:
            connection.shutdown(socket.SHUT_WR)
            assert connection.recv(100) == b""
    wait_for(lambda: server.log().count("POST /train 499") == 4)
    assert len(server.client.get("/models").json()["models"]) == 1


@pytest.mark.parametrize("sent", [b"CONNECT localhost:1 HTTP/1.1\r\n\r\n", b"\x16\x03\x01"])
def test_what_is_not_a_request_to_this_service_is_refused(shared_server, sent):
    with connect(shared_server, sent) as connection:
        assert status_of(connection) == 400


def test_a_body_that_arrives_with_the_last_blank_line_is_not_counted_as_headers(shared_server):
    body = HORSE + b" " * 60_000
    with connect(shared_server, POST + b"Content-Length: %d\r\n" % len(body)) as connection:
        time.sleep(0.1)
        connection.sendall(b"\r\n" + body)
        assert status_of(connection) == 200


@pytest.mark.parametrize("end", [b"", b"\r\n" + framed(HORSE)], ids=["unfinished", "whole"])
def test_headers_past_the_limit_are_refused(shared_server, end):
    with connect(shared_server, POST + b"X-Padding: " + b"x" * 33_000 + end) as connection:
        assert status_of(connection) == 431


def test_endless_trailers_are_cut_off(shared_server):
    start = POST + b"Transfer-Encoding: chunked\r\n\r\n1\r\n{\r\n0\r\n"
    with connect(shared_server, start) as connection, pytest.raises(ConnectionError):
        connection.sendall(b"a: b\r\n" * 5_000_000)


def test_stalled_clients_are_timed_out_and_hold_memory_no_longer_but_idle_ones_stay(server):
    idle = [connect(server, b""), connect(server, POST + framed(HORSE))]
    assert status_of(idle[1]) == 200
    large = POST + b"Content-Length: 33000000\r\n\r\n" + b" " * 600_000
    stalled = [connect(server, sent) for sent in (b"P", POST, large, large, large)]
    connect(server, POST + b"Content-Length: 99\r\n\r\n{").close()

    def upload():
        return server.client.post("/predict", content=HORSE + b" " * 2_000_000)

    time.sleep(1)  # Lets the three large bodies claim their memory first.
    assert wait_for(lambda: upload().headers.get("Retry-After"))
    assert server.client.post("/predict", content=HORSE).status_code == 200
    for connection in stalled:
        with connection:
            assert status_of(connection) == 408
    assert wait_for(lambda: upload().is_success)
    for connection in idle:
        with connection:
            connection.sendall(POST + framed(HORSE))
            assert status_of(connection) == 200
    assert "Traceback" not in server.log()


def test_an_idle_connection_outlasts_a_load_balancers_and_is_closed_without_a_word(store):
    assert IDLE_SECONDS > 60
    impatient = (
        "import sys; from colicast_service import cli;"
        "from colicast_service.runtime import protocol;"
        "protocol.IDLE_SECONDS = 1; cli.main(sys.argv[2:])"
    )
    with (
        harness.colicast(store, prefix=[sys.executable, "-c", impatient]) as server,
        connect(server, POST + framed(HORSE)) as connection,
    ):
        assert status_of(connection) == 200
        assert connection.recv(100) == b""


def test_work_stops_for_clients_that_have_left(server):
    upload = POST + framed(b"pulse\n" + b"60\n" * 199_000)
    with ExitStack() as clients:
        for _ in range(16):
            clients.enter_context(connect(server, upload))
        clients.enter_context(connect(server, TRAIN + framed(b"")))
        wait_for(lambda: len(server.process.children()) == 3)
    wait_for(lambda: server.log().count(" 499 ") == 17)
    assert server.process.children() == []
    assert server.client.post("/predict", content="pulse\n60\n").status_code == 200
    assert len(server.client.get("/models").json()["models"]) == 1

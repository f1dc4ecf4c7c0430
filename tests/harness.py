"""Real servers on loopback, for the tests and the benchmarks."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import psutil
from obstore.exceptions import BaseError
from obstore.store import S3Store

ROOT = Path(__file__).parent.parent
COLICAST = str(Path(sys.executable).with_name("colicast"))
TOKEN = "a-token-for-tests"
AUTH = {"Authorization": f"Bearer {TOKEN}"}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for(condition, seconds=30, pause=0.02):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(httpx.TransportError):
            if result := condition():
                return result
        time.sleep(pause)
    raise TimeoutError(f"still waiting after {seconds} seconds")


def tool(name):
    """Find a program on PATH, or where `make tools` or the system puts it."""
    return shutil.which(name) or shutil.which(name, path=f"{ROOT}/.tools/bin:/usr/sbin")


class Server:
    """A command that serves HTTP on a port. Leaving the `with` ends it and all that it started."""

    def __init__(self, command, port, env=None, cwd=None, output=None):
        self.port, self.url = port, f"http://127.0.0.1:{port}"
        self.client = httpx.Client(base_url=self.url, timeout=120, trust_env=False)
        self._log = tempfile.TemporaryFile("a+")  # noqa: SIM115
        self.started = time.perf_counter()
        self.process = psutil.Popen(
            [str(word) for word in command],
            env=os.environ | (env or {}),
            cwd=cwd,
            stdout=output or self._log,
            stderr=subprocess.STDOUT,
        )

    def log(self):
        return os.pread(self._log.fileno(), 2**24, 0).decode()

    def wait_until(self, condition, seconds=60):
        def holds():
            if self.process.poll() is not None:
                raise RuntimeError(f"The server ended:\n{self.log()}")
            return condition()

        return wait_for(holds, seconds, pause=0.01)

    def family(self):
        return [self.process, *self.process.children(recursive=True)]

    def kill(self):
        if self.process.poll() is None:
            for member in self.family():
                with suppress(psutil.NoSuchProcess):
                    member.kill()
        self.process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
        self.client.close()
        self._log.close()


@contextmanager
def colicast(store, *flags, env=None, prefix=()):
    port = free_port()
    command = [*prefix, COLICAST, "serve", "--store", store, "--port", port, *flags]
    with tempfile.TemporaryDirectory() as scratch:
        env = {"COLICAST_TOKEN": TOKEN, "TMPDIR": scratch} | (env or {})
        with Server(command, port, env) as server:
            server.wait_until(lambda: server.client.get("/health").is_success)
            yield server


@contextmanager
def s3_server():
    """Start SeaweedFS with a bucket named `models`. Yield it, and the variables that reach it."""
    roles = ["master", "volume", "filer", "s3"]
    ports = {f"{role}.{kind}": free_port() for role in roles for kind in ("port", "port.grpc")}
    keys = {"AWS_ACCESS_KEY_ID": "dummy", "AWS_SECRET_ACCESS_KEY": "dummy-secret"}
    with tempfile.TemporaryDirectory() as folder:
        command = [
            *(
                tool("weed"),
                "server",
                "-s3",
                f"-dir={folder}",
                "-ip=127.0.0.1",
                "-ip.bind=127.0.0.1",
            ),
            *("-volume.max=40", "-master.volumeSizeLimitMB=16", "-master.telemetry=false"),
            *("-s3.port.iceberg=0", *(f"-{name}={port}" for name, port in ports.items())),
        ]
        url = f"http://127.0.0.1:{ports['s3.port']}"
        env = keys | {"AWS_ENDPOINT_URL": url, "AWS_REGION": "us-east-1"}
        bucket = S3Store(
            "models",
            endpoint=url,
            client_options={"allow_http": True},
            retry_config={"max_retries": 0},
            **keys,
        )

        def takes_a_write():
            # With these keys, the first write makes the bucket. The next few wait for its volumes.
            with suppress(BaseError, OSError):
                return all(bucket.put(f"up/{n}", bytes(20_000)) for n in range(20))

        with Server(command, ports["s3.port"], keys, cwd=folder) as server:
            server.wait_until(takes_a_write, 120)
            yield server, env

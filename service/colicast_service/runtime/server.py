"""Start the service: a model to serve, a token, a socket, and the workers."""

import os
import secrets
import shutil
import socket
import sys
import tempfile
from functools import partial

import uvicorn
from uvicorn.supervisors import Multiprocess

from colicast_service.http.app import Launch, create_app
from colicast_service.runtime.log import LOGGING
from colicast_service.runtime.protocol import GuardedProtocol
from colicast_service.runtime.settings import Settings
from colicast_service.store.publishing import first_artifact
from colicast_service.store.versions import ACTIVE, Store

SHUTDOWN_SECONDS = 20


def serve(store: Store, settings: Settings) -> None:
    given_token = os.environ.get("COLICAST_TOKEN", "").strip()
    token = given_token or secrets.token_urlsafe(24)
    with _listen(settings) as listener:
        store.ensure_active(_train_first)
        _announce(listener, store, None if given_token else token)
        shared = tempfile.mkdtemp(prefix="colicast-metrics-") if settings.workers > 1 else None
        launch = Launch(settings, store.backend.location, token, os.getpid(), shared)
        config = _config(launch)
        try:
            if settings.workers > 1:
                Multiprocess(config, sockets=[listener]).run()
            else:
                uvicorn.Server(config).run(sockets=[listener])
        except KeyboardInterrupt:
            pass
        finally:
            if shared:
                shutil.rmtree(shared, ignore_errors=True)


def _listen(settings: Settings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    return socket.create_server((settings.host, settings.port), family=family, backlog=2048)


def _train_first(name: str) -> bytes:
    print("The store is empty. Training on the bundled cases.", file=sys.stderr, flush=True)
    return first_artifact(name)


def _announce(listener: socket.socket, store: Store, made_token: str | None) -> None:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    url = f"http://{f'[{host}]' if ':' in host else host}:{port}"
    lines = [f"Colicast is serving version {store.load(ACTIVE).name} at {url} (API docs: /docs)"]
    if made_token:
        lines += [
            "COLICAST_TOKEN is not set, so this run has a token of its own. To retrain:",
            f'  curl -X POST {url}/train -H "Authorization: Bearer {made_token}"',
        ]
    print(*lines, sep="\n", flush=True)


def _config(launch: Launch) -> uvicorn.Config:
    return uvicorn.Config(
        partial(create_app, launch),
        factory=True,
        workers=launch.settings.workers,
        loop="uvloop",
        http=GuardedProtocol,
        ws="none",
        root_path=launch.settings.root_path,
        log_config=LOGGING,
        log_level="warning",
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
    )

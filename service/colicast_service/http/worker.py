"""What the routes of one worker share, and how they ask for it."""

import os
import secrets
from typing import Annotated

from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from starlette.concurrency import run_in_threadpool

from colicast_service.answers import Scorer
from colicast_service.http.exchange import Exchange
from colicast_service.runtime.active_model import Serving
from colicast_service.runtime.batcher import Batcher
from colicast_service.runtime.jobs import Jobs
from colicast_service.runtime.metrics import Metrics
from colicast_service.store.versions import ACTIVE, Store


class Worker:
    def __init__(self, store: Store, token: str, metrics: Metrics) -> None:
        self.store, self.token, self.metrics = store, token, metrics
        self.serving = Serving(store)
        self.batcher = Batcher(self.serving, metrics)
        self.uploads = Jobs("uploads", running=2, waiting=14, seconds=120)
        self.trainings = Jobs("trainings", running=1, waiting=3, seconds=600)

    async def scorer(self, version: str | None) -> Scorer:
        current = self.serving.current()
        if version in (None, ACTIVE, current.model.name):
            return current
        return Scorer(await run_in_threadpool(self.store.load, version))


async def _worker(request: Request) -> Worker:
    worker: Worker = request.app.state.worker
    return worker


async def _exchange(request: Request) -> Exchange:
    exchange: Exchange = request.scope["colicast.exchange"]
    return exchange


WorkerDep = Annotated[Worker, Depends(_worker)]
ExchangeDep = Annotated[Exchange, Depends(_exchange)]

_WHERE = "It is the value of COLICAST_TOKEN, or else `colicast serve` printed it when it started."
_bearer = HTTPBearer(auto_error=False, description=_WHERE)


async def require_token(
    worker: WorkerDep, given: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]
) -> None:
    """No route declares its body to FastAPI, so this runs before any of it is read."""
    if not given or not secrets.compare_digest(
        given.credentials.encode("latin-1"), os.fsencode(worker.token)
    ):
        raise HTTPException(
            401,
            f"This needs the token, as `Authorization: Bearer TOKEN`. {_WHERE}",
            {"WWW-Authenticate": "Bearer"},
        )

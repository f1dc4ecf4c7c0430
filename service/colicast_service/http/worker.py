"""What the routes of one worker share, and how they ask for it."""

import asyncio
import os
import secrets
from collections.abc import Iterator
from typing import Annotated, TypeVar

from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from colicast_data.reading.sources.requests import HORSES_IN_A_BLOCK
from colicast_model.version import Model
from colicast_service.http.exchange import Exchange
from colicast_service.options import PredictQuery
from colicast_service.runtime.active_model import Serving
from colicast_service.runtime.batcher import Batcher
from colicast_service.runtime.jobs import Jobs
from colicast_service.runtime.metrics import Metrics
from colicast_service.store.versions import Store

Step = TypeVar("Step")

LARGEST_PARSED_HERE = 2**20
"""Parsing cannot be paused, and this much JSON holds up other requests for a fiftieth of a second
at most. A larger body goes to a child process."""
_BATCHES_AT_ONCE = 32


class Worker:
    def __init__(self, store: Store, token: str, metrics: Metrics) -> None:
        self.store, self.token, self.metrics = store, token, metrics
        self.serving = Serving(store)
        self.batcher = Batcher(self.serving, metrics)
        self.uploads = Jobs("uploads", running=2, waiting=14, seconds=120)
        self.trainings = Jobs("trainings", running=1, waiting=3, seconds=600)
        self.queries_seen: dict[bytes, PredictQuery] = {b"": PredictQuery()}
        """The options of `/predict` that FastAPI has read, by their query string."""
        self._batches = 0

    async def model(self, version: str | None) -> Model:
        return await self.serving.fetched(version) or self.serving.at_hand(version)

    def has_room_for(self, horses: int) -> bool:
        """Whether to score a batch here. One that takes turns holds its parsed body meanwhile."""
        return horses <= HORSES_IN_A_BLOCK or self._batches < _BATCHES_AT_ONCE

    async def in_turns(self, steps: Iterator[Step], horses: int) -> list[Step]:
        """Work through a batch a block at a time, and answer other requests in between."""
        if horses <= HORSES_IN_A_BLOCK:
            return list(steps)
        self._batches += 1
        try:
            done = []
            for step in steps:
                done.append(step)
                await asyncio.sleep(0)
            return done
        finally:
            self._batches -= 1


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

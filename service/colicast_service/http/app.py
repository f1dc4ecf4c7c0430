"""Put one worker's app together."""

import asyncio
import gc
import os
import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from importlib.metadata import version
from typing import NamedTuple

from fastapi import FastAPI, Request, Response
from fastapi_offline import FastAPIOffline

from colicast_service.http.errors import REFUSALS, response_to
from colicast_service.http.guards import Guards
from colicast_service.http.middleware import Front
from colicast_service.http.openapi import describe_bodies
from colicast_service.http.routes import downloads, models, predict, status, v2
from colicast_service.http.worker import Worker
from colicast_service.runtime.log import AccessLog
from colicast_service.runtime.metrics import Metrics
from colicast_service.runtime.orphans import end_with
from colicast_service.runtime.settings import Settings
from colicast_service.store.versions import Store

_FLUSH_SECONDS = 0.25


class Launch(NamedTuple):
    """What the serving process hands to each of its workers."""

    settings: Settings
    store: str
    token: str
    parent: int
    metrics_folder: str | None


def create_app(launch: Launch) -> Front:
    if os.getpid() != launch.parent:
        end_with(launch.parent)
    _tune_memory()
    worker = Worker(Store(launch.store), launch.token, Metrics(launch.metrics_folder))
    log = AccessLog() if launch.settings.access_log else None

    def flush() -> None:
        worker.metrics.share()
        if log:
            log.flush()

    async def keep_flushing() -> None:
        while True:
            await asyncio.sleep(_FLUSH_SECONDS)
            flush()

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        flushing = asyncio.create_task(keep_flushing())
        yield
        flushing.cancel()
        flush()
        worker.uploads.close()
        worker.trainings.close()
        if launch.metrics_folder and os.getppid() != launch.parent:
            shutil.rmtree(launch.metrics_folder, ignore_errors=True)

    app: FastAPI = FastAPIOffline(
        title="Colicast",
        version=version("colicast"),
        summary="A colicky horse's chance of survival, from 21 examination findings.",
        redoc_url=None,
        lifespan=lifespan,
        exception_handlers=dict.fromkeys(REFUSALS, _refuse),
    )
    app.state.worker = worker
    for module in (predict, v2, models, status, downloads):
        app.include_router(module.router)
    app.mount("/page", downloads.page_files)
    routes_alone = app.openapi
    app.openapi = cache(lambda: describe_bodies(routes_alone()))  # type: ignore[method-assign]
    return Front(app, worker, Guards(launch.settings), log)


def _tune_memory() -> None:
    """Each of these saves a batch of 1,000 horses a tenth of its time or more."""
    # By default Python looks for cycles after every 700 new objects.
    gc.set_threshold(10_000)
    # glibc keeps freed memory for reuse only up to twice the largest block that it has freed.
    bytes(4 * 2**20)


async def _refuse(request: Request, error: Exception) -> Response:
    return response_to(error, request.scope["path"])

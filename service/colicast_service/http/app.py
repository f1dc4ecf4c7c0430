"""Put one worker's app together."""

import asyncio
import os
import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from importlib.metadata import version
from typing import NamedTuple

from fastapi import FastAPI, Request, Response
from fastapi_offline import FastAPIOffline
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp

from colicast_service.http.errors import REFUSALS, response_to
from colicast_service.http.guards import Guards
from colicast_service.http.middleware import Front
from colicast_service.http.openapi import with_bodies_and_examples
from colicast_service.http.routes import downloads, models, predict, status, v2
from colicast_service.http.worker import Worker
from colicast_service.runtime.garbage import collect_less_often
from colicast_service.runtime.log import AccessLog, finish_writing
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


def create_app(launch: Launch) -> ASGIApp:
    if os.getpid() != launch.parent:
        end_with(launch.parent)
    collect_less_often()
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
        finish_writing()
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
    app.openapi = cache(lambda: with_bodies_and_examples(routes_alone()))  # type: ignore[method-assign]
    front = Front(app, worker, Guards(launch.settings), log)
    if not launch.settings.origins:
        return front
    return CORSMiddleware(
        front,
        launch.settings.origins,
        allow_methods=["*"],
        allow_headers=["*"],
        allow_private_network=True,
        expose_headers=["Content-Disposition", "Retry-After", "X-Request-ID"],
    )


async def _refuse(request: Request, error: Exception) -> Response:
    return response_to(error, request.scope["colicast.exchange"].path)

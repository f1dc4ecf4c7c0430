"""`/health` and `/metrics`."""

from typing import Literal

from fastapi import APIRouter
from fastapi.responses import PlainTextResponse
from pydantic import BaseModel, Field

from colicast_service.http.errors import documented
from colicast_service.http.worker import WorkerDep

router = APIRouter(tags=["Operations"], responses=documented(403))


class Health(BaseModel):
    status: Literal["ok", "degraded"]
    model_version: str
    detail: str | None = Field(description="Why the store cannot be followed, when degraded.")


@router.get("/health")
async def health(worker: WorkerDep) -> Health:
    """Degraded is a 200 too: the worker still answers, and a restart would lose its model."""
    version, trouble = worker.serving.current().name, worker.serving.trouble()
    return Health(status="degraded" if trouble else "ok", model_version=version, detail=trouble)


@router.get("/metrics", response_class=PlainTextResponse)
async def metrics(worker: WorkerDep) -> PlainTextResponse:
    """Prometheus metrics, summed over the workers."""
    from colicast_service.runtime.exposition import Exposition

    version = worker.serving.current().name
    text = Exposition(worker.metrics.totals(), version, not worker.serving.trouble()).text()
    return PlainTextResponse(text, media_type="text/plain; version=0.0.4")

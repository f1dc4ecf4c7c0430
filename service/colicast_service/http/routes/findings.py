"""`/models/{version}/findings`."""

from typing import Any

from fastapi import APIRouter, Request

from colicast_service.http.errors import documented
from colicast_service.http.worker import WorkerDep
from colicast_service.store.catalogue import card_of

router = APIRouter(tags=["Models"], responses=documented(403, 404, 409, 422, 503))
_STANDS_FOR = {
    "age_years": "age",
    "capillary_refill_seconds": "capillary_refill_time",
    "reflux_litres": "nasogastric_reflux",
}


@router.get("/models/{version}/findings")
def show_findings(worker: WorkerDep, request: Request, version: str) -> dict[str, Any]:
    """A version's findings, as a JSON Schema. `active` works as a version."""
    card_of(worker.store, version)
    horse = request.app.openapi()["components"]["schemas"]["Horse"]["properties"]
    findings = {name: schema for name, schema in horse.items() if "x-group" in schema}
    stand_ins = {name: horse[name] | {"x-stands-for": of} for name, of in _STANDS_FOR.items()}
    return {"type": "object", "properties": findings | stand_ins}

"""The page and the empty sheets."""

from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from colicast_data.codebook.templates import csv_template, workbook_template
from colicast_service.http.errors import documented
from colicast_service.http.worker import WorkerDep

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'"
)
_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

router = APIRouter(tags=["Files"], responses=documented(403))


class PageFiles(StaticFiles):
    """The page's scripts and styles. A browser asks each time, so an upgrade never mixes two."""

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update({"Content-Security-Policy": _POLICY, "Cache-Control": "no-cache"})
        return response


page_files = PageFiles(directory=Path(__file__).parents[2] / "page")


@router.get("/", response_class=HTMLResponse)
async def page(request: Request) -> Response:
    """The page for vets."""
    return await page_files.get_response("index.html", request.scope)


@router.get(
    "/template.csv", response_class=Response, responses={200: {"content": {"text/csv": {}}}}
)
def template_csv(worker: WorkerDep) -> Response:
    """An empty sheet with the active version's columns."""
    return _download(
        csv_template(worker.serving.current().predictor.codebook), "text/csv", "horses.csv"
    )


@router.get("/template.xlsx", response_class=Response, responses={200: {"content": {_XLSX: {}}}})
def template_xlsx(worker: WorkerDep) -> Response:
    """The same, with drop-down lists for the levels."""
    return _download(
        workbook_template(worker.serving.current().predictor.codebook), _XLSX, "horses.xlsx"
    )


def _download(content: bytes, media_type: str, name: str) -> Response:
    disposition = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, media_type=media_type, headers=disposition)

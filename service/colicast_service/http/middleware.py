"""The outermost layer: guard, count and log every request, and take the short way to score."""

from collections.abc import Awaitable, Callable
from time import perf_counter
from typing import NamedTuple

from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from colicast_service.http.errors import REFUSALS, response_to
from colicast_service.http.exchange import BodyBudget, Exchange
from colicast_service.http.guards import Guards
from colicast_service.http.routes.predict import NO_OPTIONS, predict
from colicast_service.http.routes.v2 import infer
from colicast_service.http.tensors import MODEL_NAME
from colicast_service.http.worker import Worker
from colicast_service.runtime.jobs import departure
from colicast_service.runtime.log import AccessLog


class _Shortcut(NamedTuple):
    route: str
    answer: Callable[[Worker, Exchange], Awaitable[Response]]


# FastAPI's routing and dependencies take several times as long as one horse does. For a POST to
# one of these paths with no options they have nothing to add, so the route is called directly.
_SHORTCUTS = {
    "/predict": _Shortcut(
        "/predict", lambda worker, exchange: predict(worker, exchange, NO_OPTIONS)
    ),
    f"/v2/models/{MODEL_NAME}/infer": _Shortcut(
        "/v2/models/{name}/infer",
        lambda worker, exchange: infer(worker, exchange, worker.serving.current().model),
    ),
}


class Front:
    def __init__(self, app: ASGIApp, worker: Worker, guards: Guards, log: AccessLog | None) -> None:
        self._app, self._worker, self._guards, self._log = app, worker, guards, log
        self._budget = BodyBudget()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        started, method = perf_counter(), scope["method"]
        exchange = Exchange(scope, receive, send, self._budget)
        departure.set(exchange.departure)
        path = exchange.path
        shortcut = _SHORTCUTS.get(path) if method == "POST" and not scope["query_string"] else None
        try:
            self._guards.check(method, exchange)
            if shortcut:
                response = await shortcut.answer(self._worker, exchange)
                await response(scope, receive, exchange.send)
            else:
                scope["colicast.exchange"] = exchange
                await self._app(scope, receive, exchange.send)
        except REFUSALS as error:
            await response_to(error, path)(scope, receive, exchange.send)
        finally:
            exchange.release()
            seconds = perf_counter() - started
            route = shortcut.route if shortcut else getattr(scope.get("route"), "path", "other")
            self._worker.metrics.count_request(route, exchange.status, seconds)
            if self._log:
                client = (scope["client"] or "-")[0]
                self._log.add((client, method, route, exchange.status, seconds, exchange.id))

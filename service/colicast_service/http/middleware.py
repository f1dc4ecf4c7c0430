"""The outermost layer: guard, count and log every request, and take the short way to score."""

import re
from collections.abc import Awaitable
from time import perf_counter

from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from colicast_service.http.errors import REFUSALS, response_to
from colicast_service.http.exchange import BodyBudget, Exchange
from colicast_service.http.guards import Guards
from colicast_service.http.routes import predict, v2
from colicast_service.http.tensors import MODEL_NAME
from colicast_service.http.worker import Worker
from colicast_service.runtime.jobs import departure
from colicast_service.runtime.log import AccessLog

_INFER = re.compile(rf"/v2/models/{MODEL_NAME}(?:/versions/([^/]+))?/infer")


def _shortcut(
    worker: Worker, exchange: Exchange, query: bytes
) -> tuple[str, Awaitable[Response]] | None:
    """Call a route that scores directly, if FastAPI has nothing to add, and name that route.

    Its routing and dependencies take several times as long as one horse does.
    """
    if exchange.path == "/predict" and (options := worker.queries_seen.get(query)):
        return "/predict", predict.answer(worker, exchange, options)
    if found := _INFER.fullmatch(exchange.path):
        route = "/v2/models/{name}" + "/versions/{version}" * bool(found[1]) + "/infer"
        return route, v2.answer(worker, exchange, found[1])
    return None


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
        route = None
        try:
            self._guards.check(method, exchange)
            if method == "POST" and (
                shortcut := _shortcut(self._worker, exchange, scope["query_string"])
            ):
                route, answer = shortcut
                response = await answer
                await response(scope, receive, exchange.send)
            else:
                scope["colicast.exchange"] = exchange
                await self._app(scope, receive, exchange.send)
        except REFUSALS as error:
            await response_to(error, exchange.path)(scope, receive, exchange.send)
        finally:
            exchange.release()
            seconds = perf_counter() - started
            route = route or getattr(scope.get("route"), "path", "other")
            self._worker.metrics.count_request(route, exchange.status, seconds)
            if self._log:
                client = (scope["client"] or "-")[0]
                self._log.add((client, method, route, exchange.status, seconds, exchange.id))

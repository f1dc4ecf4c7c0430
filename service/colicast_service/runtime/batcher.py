"""Score the single horses that arrive in one turn of the event loop as one table.

A table of thirty takes hardly longer than a table of one. No request waits on a timer for company.
"""

import asyncio
from functools import cached_property

import orjson

from colicast_data.json_requests import JsonRequest
from colicast_data.schema import Instance
from colicast_service.http.work import answer_horses
from colicast_service.runtime.active_model import Serving
from colicast_service.runtime.metrics import Metrics

_Waiting = tuple[Instance, asyncio.Future[bytes]]


class Batcher:
    def __init__(self, serving: Serving, metrics: Metrics) -> None:
        self._serving, self._metrics = serving, metrics
        self._waiting: list[_Waiting] = []

    @cached_property
    def _loop(self) -> asyncio.AbstractEventLoop:
        return asyncio.get_running_loop()

    def answer(self, horse: Instance) -> asyncio.Future[bytes]:
        if not self._waiting:
            # One turn more lets the requests that are already read, but not yet started, join in.
            self._loop.call_soon(self._loop.call_soon, self._flush)
        future: asyncio.Future[bytes] = self._loop.create_future()
        self._waiting.append((horse, future))
        return future

    def _flush(self) -> None:
        waiting, self._waiting = self._waiting, []
        if wanted := [entry for entry in waiting if not entry[1].cancelled()]:
            self._answer(wanted)

    def _answer(self, waiting: list[_Waiting]) -> None:
        request = JsonRequest([horse for horse, _ in waiting], path=None)
        try:
            answers, tally = answer_horses(request, self._serving.current())
        except Exception as error:
            if len(waiting) == 1:
                waiting[0][1].set_exception(error)
            else:
                # Halve the table until the faulty horse stands alone and gets its own error.
                self._answer(waiting[: len(waiting) // 2])
                self._answer(waiting[len(waiting) // 2 :])
            return
        self._metrics.count_horses(tally)
        for (_, future), answer in zip(waiting, answers, strict=True):
            future.set_result(orjson.dumps(answer))

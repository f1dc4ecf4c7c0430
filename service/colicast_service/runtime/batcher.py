"""Score the single horses that arrive in one turn of the event loop as one table.

A table of thirty takes hardly longer than a table of one. No request waits on a timer for company.
"""

import asyncio
from functools import cached_property
from typing import NamedTuple

from colicast_data.formats.json_documents import Document
from colicast_data.limits import REQUEST_LIMITS
from colicast_data.problems import BadInputError, Place
from colicast_data.reading.sources.requests import request_problem
from colicast_model.operations.predict import Answer, predict
from colicast_model.version import Model
from colicast_service.options import PredictQuery
from colicast_service.runtime.active_model import Serving
from colicast_service.runtime.metrics import Metrics

Answered = asyncio.Future[tuple[Answer, str]]
"""A horse's answer, and the name of the version that gave it."""


class _Table(NamedTuple):
    """The horses that wait with the same options."""

    options: PredictQuery
    model: Model | None
    horses: list[object]
    askers: list[tuple[Answered, Place]]


class Batcher:
    def __init__(self, serving: Serving, metrics: Metrics) -> None:
        self._serving, self._metrics = serving, metrics
        self._waiting: dict[tuple[int, Model | None], _Table] = {}

    @cached_property
    def _loop(self) -> asyncio.AbstractEventLoop:
        return asyncio.get_running_loop()

    def answer(
        self, horse: object, options: PredictQuery, model: Model | None, place: Place
    ) -> Answered:
        """With no `model`, the one that the options name is looked up once for the whole table.

        `place` is where the horse stands in its request, for a refusal to name.
        """
        if not self._waiting:
            # One turn more lets the requests that are already read, but not yet started, join in.
            self._loop.call_soon(self._loop.call_soon, self._flush)
        if (table := self._waiting.get(key := (id(options), model))) is None:
            table = self._waiting[key] = _Table(options, model, [], [])
        future: Answered = self._loop.create_future()
        table.horses.append(horse)
        table.askers.append((future, place))
        return future

    def _flush(self) -> None:
        waiting, self._waiting = self._waiting, {}
        for table in waiting.values():
            try:
                self._answer(table)
            except Exception as error:
                for future, _ in table.askers:
                    if not future.done():
                        future.set_exception(error)

    def _answer(self, table: _Table) -> None:
        model = table.model or self._serving.at_hand(table.options.version)
        predictions = predict(model, Document(table.horses, None), table.options, REQUEST_LIMITS)
        version = model.name
        for horse, (future, place), answer in zip(
            table.horses, table.askers, predictions.each(), strict=True
        ):
            if future.cancelled():
                continue
            if isinstance(answer, dict):
                future.set_result((answer, version))
            else:
                future.set_exception(
                    BadInputError(request_problem(place, horse, f) for f in answer)
                )
        if table.options.shows_the_caseload:
            self._metrics.count_horses(predictions.tally)

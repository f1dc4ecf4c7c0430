"""Predict: horses in any form, and a model, to their answers.

A request is refused whole if a horse is at fault. A file's bad row gets an error for its answer.
"""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np
import orjson

from colicast_data.formats.columns import cells_of
from colicast_data.limits import Limits
from colicast_data.problems import MAX_LISTED, BadInputError, Problem
from colicast_data.reading.meaning.by_name import reader_by_name
from colicast_data.reading.meaning.doubts import about_unmet
from colicast_data.reading.meaning.interpretation import Interpretation
from colicast_data.reading.records import Records
from colicast_data.reading.sources.opening import Source, table_of
from colicast_data.reading.sources.requests import Request
from colicast_data.reading.table import Fault, Rows, Table
from colicast_model.operations.options import PredictOptions
from colicast_model.predictor.answers import Answers
from colicast_model.predictor.tally import NO_HORSES
from colicast_model.version import Model

Answer = dict[str, Any]


class Scored(NamedTuple):
    """One block of horses."""

    rows: Rows
    records: Records
    answers: Answers

    @property
    def faulty_rows(self) -> list[int]:
        return list(self.records.faulty.nonzero()[0].tolist())


def predict(model: Model, source: Source, options: PredictOptions, limits: Limits) -> "Predictions":
    return Predictions(model, table_of(source, model.predictor.codebook, options, limits), options)


def as_a_batch(answer: Answer, version: str, options: PredictOptions) -> Answer:
    """Put an answer of `Predictions.each` in the form that `json` gives to a list of one horse."""
    if options.fields is None:
        del answer["model_version"]
    return {"model_version": version, "predictions": [answer]}


class Predictions:
    """Scores a table a block at a time as it is run through, which can be done once."""

    def __init__(self, model: Model, table: Table, options: PredictOptions) -> None:
        self.model, self.table, self.options, self.tally = model, table, options, NO_HORSES
        self.rows = self.failed = 0
        self.first_errors: list[str] = []
        codebook, idle = model.predictor.codebook, model.predictor.idle
        self.interpretation = None
        if isinstance(table, Request):
            self._reader = reader_by_name(codebook, options.codes, idle)
        else:
            self.interpretation = Interpretation(table, codebook, options, idle)
            self._reader = self.interpretation.reader
            self._refuse_any_doubt(self.interpretation)

    def __iter__(self) -> Iterator[Scored]:
        for rows in self.table.blocks(False):
            records = (self.interpretation or self._reader).read(rows)
            if self.interpretation and records.faulty.any():
                self.interpretation.count_unknown_words(rows)
            answers = Answers(self.model.predictor, self.model.name, records)
            self.tally = self.tally.plus(answers.tally()) if self.rows else answers.tally()
            self.rows += len(rows)
            yield Scored(rows, records, answers)

    def refused_at_a_fault(self) -> Iterator[Scored]:
        blocks = iter(self)
        for block in blocks:
            if block.records.faulty.any():
                later = chain([block], blocks)
                raise BadInputError(
                    p for b in later for row in b.faulty_rows for p in self._problems(b, row)
                )
            yield block

    def errors(self, block: Scored) -> dict[int, str]:
        """Word the faults of each bad row of a file."""
        errors = {
            row: " ".join(problem["msg"] for problem in islice(self._problems(block, row), 3))
            for row in block.faulty_rows
        }
        self.failed += len(errors)
        self.first_errors += islice(errors.values(), MAX_LISTED - len(self.first_errors))
        return errors

    def each(self) -> Iterator[Answer | list[Fault]]:
        """Yield each horse's own answer or faults, where each came in a request of its own."""
        for block in self:
            answers: list[Any] = self._objects(block, self.options.answer_fields, {})
            for row in block.faulty_rows:
                answers[row] = list(islice(self._faults(block, row), MAX_LISTED))
            yield from answers

    def json(self, refuses: bool = False) -> Iterator[bytes]:
        """Yield the answer in pieces, so that a server can do other work between them."""
        fields = self.options.answer_fields
        request = self.table if isinstance(self.table, Request) else None
        blocks = self.refused_at_a_fault() if refuses or request else iter(self)
        if request and request.document.path is None:
            yield orjson.dumps(self._objects(next(blocks), fields, {})[0])
            return
        if self.options.fields is None:
            fields = [name for name in fields if name != "model_version"]
        start = b'{"model_version":%b,"predictions":[' % orjson.dumps(self.model.name)
        for block in blocks:
            yield start + orjson.dumps(self._objects(block, fields, self.errors(block)))[1:-1]
            start = b","
        if self.interpretation is None:
            yield b"]}"
        else:
            columns, doubts = self.interpretation.columns(), self.interpretation.word_doubts()
            yield b"]," + orjson.dumps({"columns": dict(columns), "doubts": doubts})[1:]

    def _objects(self, block: Scored, fields: list[str], errors: dict[int, str]) -> list[Answer]:
        objects = block.answers.objects(fields)
        for row, error in errors.items():
            objects[row] = {"error": error}
        if isinstance(self.table, Request) and "id" in block.rows.columns:
            for answer, row in zip(objects, block.rows.numbers, strict=True):
                if isinstance(horse := self.table.document.records[row], dict) and "id" in horse:
                    answer["id"] = horse["id"]
        elif self.interpretation and self.interpretation.id is not None:
            ids = cells_of(block.rows.columns[self.interpretation.id])
            for answer, own_id in zip(objects, ids, strict=True):
                answer["id"] = own_id
        return objects

    def _faults(self, block: Scored, row: int) -> Iterator[Fault]:
        return self._reader.faults(block.rows, block.records, row)

    def _problems(self, block: Scored, row: int) -> Iterator[Problem]:
        number = block.rows.numbers[row]
        number = number.item() if isinstance(number, np.generic) else number
        return (self.table.problem(number, fault) for fault in self._faults(block, row))

    def _refuse_any_doubt(self, interpretation: Interpretation) -> None:
        doubts = about_unmet(interpretation.unmet_options()) + interpretation.doubts
        if doubts or interpretation.has_a_scale_of_its_own():
            for rows in self.table.blocks(False):
                interpretation.count_unknown_words(rows)
            refusal = BadInputError((), doubts + interpretation.word_doubts())
            refusal.columns = interpretation.columns()
            raise refusal

"""A model in a notebook or a program: the same reader and answers as the service's."""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np
import orjson
from pydantic import ValidationError

from colicast_data.limits import UNLIMITED
from colicast_data.problems import BadInputError, problem_at
from colicast_data.reading.sources.opening import Frame, source_in
from colicast_model.operations.options import PredictOptions
from colicast_model.operations.predict import predict
from colicast_model.version import Model


@dataclass(frozen=True, repr=False)
class LoadedModel:
    _model: Model

    @property
    def version(self) -> str:
        return self._model.name

    def __repr__(self) -> str:
        return f"<Colicast model {self.version}>"

    def predict(self, horses: Any, **options: Any) -> Any:
        """Score one horse (a dict), several (a list), or a pandas or polars DataFrame.

        The answer is of the same kind. The options are those of `/predict`, such as `explain=True`.
        A bad value or a doubt raises `BadInputError`, which names its row and column.
        """
        chosen = _options(options)
        if hasattr(horses, "collect"):
            horses = horses.collect()
        if hasattr(horses, "columns"):
            from colicast_model.operations.scored_tables import scored_frame

            return scored_frame(predict(self._model, Frame(horses), chosen, UNLIMITED), horses)
        # By way of JSON, numpy's and pandas's values become plain ones, and tuples lists.
        horses = _plain(horses) if hasattr(horses, "tolist") else horses
        body = json.dumps(horses, default=_plain).encode()
        is_one = isinstance(horses, dict) and "instances" not in horses
        predictions = predict(self._model, source_in(body, chosen, UNLIMITED), chosen, UNLIMITED)
        answer = orjson.loads(b"".join(predictions.json(refuses=True)))
        if "predictions" not in answer or (isinstance(horses, dict) and not is_one):
            return answer
        return answer["predictions"][0] if is_one else answer["predictions"]


def _plain(value: Any) -> object:
    if isinstance(value, np.floating):
        return float(str(value))  # A 32-bit 89.6 is 89.6, and not 89.599998.
    if hasattr(value, "tolist"):
        return value.to_dict() if hasattr(value, "to_dict") else value.tolist()
    return None if str(value) in ("<NA>", "NaT") else str(value)


def _options(options: dict[str, Any]) -> PredictOptions:
    for name, value in options.items():
        if name == "fields" and isinstance(value, list | tuple):
            options[name] = ",".join(value)
        elif name in ("column", "word", "ignore") and isinstance(value, str):
            options[name] = [value]
    try:
        return PredictOptions.model_validate(options)
    except ValidationError as error:
        raise BadInputError(problem_at(e["loc"], f"{e['msg']}.") for e in error.errors()) from None

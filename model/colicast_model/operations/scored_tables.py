"""Predictions as a table: a file's rows with the answer's columns added, or a data frame."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from colicast_data.arrays import Mask
from colicast_data.problems import bad_option
from colicast_model.operations.predict import Predictions, Scored
from colicast_model.predictor.answers import FIELDS, Choices, Parts

_FOR_A_PAGE = ("remarks", "set_aside")
"""These say again what `notes` says."""


def scored_table(predictions: Predictions) -> tuple[list[str], Iterator[list[pa.Array]]]:
    """Return the headings, and the blocks of columns under them."""
    own = list(predictions.table.headings.values())

    def with_answers(block: Scored) -> dict[str, pa.Array]:
        faulty, errors = block.records.faulty, list(predictions.errors(block).values())
        columns = _columns(predictions, block, explaining=False)
        columns["error"] = _texts(errors, faulty.cumsum() - 1, absent=~faulty)
        return columns | _columns(predictions, block, explaining=True)

    def unused(name: str) -> str:
        return unused(f"colicast_{name}") if name in own else name

    scored = iter(predictions)
    first = next(scored)
    added = with_answers(first)

    def blocks() -> Iterator[list[pa.Array]]:
        yield [*first.rows.columns.values(), *added.values()]
        for block in scored:
            yield [*block.rows.columns.values(), *with_answers(block).values()]

    return [*own, *map(unused, added)], blocks()


def scored_frame(predictions: Predictions, frame: Any) -> Any:
    """Return the answer's columns as a frame of the same kind, with its index."""
    table = pa.concat_tables(
        pa.table(_columns(predictions, block, False) | _columns(predictions, block, True))
        for block in predictions.refused_at_a_fault()
    )
    if not table.num_columns:
        raise bad_option("fields", str(predictions.options.fields), "names no column of a frame.")
    if hasattr(frame, "iloc"):
        return table.to_pandas().set_axis(frame.index)
    return type(frame)(table.unify_dictionaries())


def _columns(predictions: Predictions, block: Scored, explaining: bool) -> dict[str, pa.Array]:
    columns, faulty = {}, block.records.faulty
    for name in predictions.options.answer_fields:
        if FIELDS[name].explains != explaining or (name in _FOR_A_PAGE):
            continue
        column = FIELDS[name].column(block.answers)
        if isinstance(column, Parts):
            # Only the findings that the table can hold get a column.
            held = predictions.interpretation.findings if predictions.interpretation else ()
            for i, finding in enumerate(column.names):
                if finding in held:
                    absent = faulty | ~column.has[:, i]
                    columns[f"contribution_{finding}"] = pa.array(column.numbers[:, i], mask=absent)
        elif isinstance(column, Choices):
            columns[name] = _spelled(column, "; " if name == "notes" else " ", faulty)
        elif column.ndim == 2:
            columns[f"{name}_low"], columns[f"{name}_high"] = (
                pa.array(end, mask=faulty) for end in column.T
            )
        else:
            columns[name] = pa.array(column, mask=faulty)
    return columns


def _spelled(column: Choices, separator: str, absent: Mask) -> pa.Array:
    # Arrow finds the different keys by hashing, which is quicker than numpy's sort.
    keys = column.keys
    packed = pa.Array.from_buffers(pa.binary(keys.itemsize), len(keys), [None, pa.py_buffer(keys)])
    encoded = packed.dictionary_encode()
    different = np.frombuffer(encoded.dictionary.buffers()[1], keys.dtype, len(encoded.dictionary))
    values = list(map(column.spell, different.tolist()))
    if values == [None]:
        return pa.nulls(len(keys), pa.float64())
    texts = [value if isinstance(value, str) else separator.join(value) for value in values]
    return _texts(texts, np.asarray(encoded.indices), absent)


def _texts(choices: list[str], chosen: np.ndarray, absent: Mask) -> pa.Array:
    indices = pa.array(chosen.astype(np.int32), mask=absent)
    return pa.DictionaryArray.from_arrays(indices, pa.array(choices, pa.string()))

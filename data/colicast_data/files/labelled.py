"""Read a table as labelled cases. Here one bad cell refuses the whole file."""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np

from colicast_data.arrays import Floats, Mask
from colicast_data.cases import Cases, patient_mark
from colicast_data.cells import CellError
from colicast_data.files.table import Rows, Table
from colicast_data.outcomes import LABELS, SURVIVAL_LABELS, Label
from colicast_data.problems import MAX_LISTED, BadInputError, Problem


def read_cases(table: Table, after_each_block: Callable[[], None] = lambda: None) -> Cases:
    outcome = next(name for name in SURVIVAL_LABELS if name in table.position)
    labels = {name: LABELS[name] for name in (outcome, "surgical_lesion")}
    parts: list[Cases] = []
    problems: list[Problem] = []
    for rows in table:
        lived, lesion = (_read(table, rows, name, label) for name, label in labels.items())
        faulty = (rows.records.faulty | np.isinf(lived) | np.isinf(lesion)) & ~np.isnan(lived)
        faulty[list(rows.misshapen)] = True
        problems += islice(_problems(table, rows, faulty, labels), MAX_LISTED)
        if len(problems) >= MAX_LISTED:
            break
        parts.append(Cases.labelled(rows.records.values, lived, lesion, _patients(table, rows)))
        after_each_block()
    if problems:
        raise BadInputError(problems)
    cases = Cases.joined(parts)
    if not len(cases):
        raise BadInputError(f"None of the {cases.skipped:,} rows has an outcome.")
    return cases


def _read(table: Table, rows: Rows, name: str, label: Label) -> Floats:
    if name not in table.position:
        return np.full(len(rows.block.numbers), np.nan)
    return table.read_column(rows.block.columns[table.position[name]], label.read_or_flag)


def _patients(table: Table, rows: Rows) -> list[str]:
    if "hospital_number" not in table.position:
        return [""] * len(rows.block.numbers)
    encoded = rows.block.columns[table.position["hospital_number"]].dictionary_encode()
    marks = [patient_mark(text) for text in encoded.dictionary.to_pylist()]
    return [marks[i] for i in encoded.indices.to_pylist()]


def _problems(
    table: Table, rows: Rows, faulty: Mask, labels: dict[str, Label]
) -> Iterator[Problem]:
    for row in np.flatnonzero(faulty).tolist():
        if row in rows.misshapen or rows.records.faulty[row]:
            yield from table.problems(rows, row)
            continue
        for name in labels.keys() & table.position:
            try:
                labels[name].read(rows.block.columns[table.position[name]][row].as_py())
            except CellError as error:
                yield table.problem(rows, row, name, str(error))

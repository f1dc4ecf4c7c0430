"""Score a table file: the user's rows with the answer's columns, or an object for each row."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike

from colicast_data.arrays import Floats, Mask
from colicast_data.files.table import Rows, Table
from colicast_data.findings import NAMES
from colicast_data.problems import MAX_LISTED
from colicast_model.predictor_tally import NO_HORSES, tally
from colicast_service.answers import Answer, Answers, RowError, Scorer, examine_next


class ScoredTable:
    """Streams a table through a model. An unreadable row gets an error, not a probability."""

    def __init__(self, table: Table, scorer: Scorer, explained: bool) -> None:
        self.table, self._scorer, self._explained = table, scorer, explained
        self.rows = self.failed = 0
        self.first_errors: list[str] = []
        self.tally = NO_HORSES
        # Only findings that the table can hold get a column of contributions.
        self._given = [name for name in NAMES if table.can_hold(name)]

    @property
    def headings(self) -> list[str]:
        added = [
            *("survival_probability", "predicted_outcome", "surgical_lesion_probability"),
            *("imputed", "notes", "model_version", "error"),
        ]
        if self._explained:
            added += ["interval_low", "interval_high", "examine_next", "baseline"]
            added += [f"contribution_{name}" for name in self._given]
        return [*self.table.headings, *map(self._unused, added)]

    def blocks(self) -> Iterator[list[pa.Array]]:
        for rows, answers, errors in self._scored():
            yield [*rows.block.columns, *self._columns(answers, errors, rows.faulty)]

    def objects(self) -> Iterator[Answer | RowError]:
        for rows, answers, errors in self._scored():
            objects: list[Answer | RowError] = list(answers.objects())
            for row, error in errors.items():
                objects[row] = {"error": error}
            if "id" in self.table.position:
                ids = rows.block.columns[self.table.position["id"]].to_pylist()
                for answer, own_id in zip(objects, ids, strict=True):
                    answer["id"] = own_id
            yield from objects

    def _scored(self) -> Iterator[tuple[Rows, Answers, dict[int, str]]]:
        for rows in self.table:
            answers, faulty = self._scorer.answer(rows.records, self._explained), rows.faulty
            errors = {
                row: " ".join(problem.msg for problem in islice(self.table.problems(rows, row), 3))
                for row in np.flatnonzero(faulty).tolist()
            }
            self.rows += len(faulty)
            self.failed += len(errors)
            self.first_errors += islice(errors.values(), MAX_LISTED - len(self.first_errors))
            self.tally = self.tally.plus(
                tally(answers.survival[~faulty], answers.missing[~faulty], NAMES)
            )
            yield rows, answers, errors

    def _unused(self, name: str) -> str:
        while name in self.table.headings:
            name = f"colicast_{name}"
        return name

    def _columns(
        self, answers: Answers, errors: dict[int, str], faulty: Mask
    ) -> Iterator[pa.Array]:
        def numbers(values: Floats, absent: Mask = faulty) -> pa.Array:
            return pa.array(values, mask=absent)

        def texts(choices: Sequence[str], chosen: ArrayLike, absent: Mask = faulty) -> pa.Array:
            indices = pa.array(np.asarray(chosen, dtype=np.int32), mask=absent)
            return pa.DictionaryArray.from_arrays(indices, pa.array(choices, pa.string()))

        def joined(lists: Iterable[tuple[str, ...]], separator: str) -> pa.Array:
            seen: dict[tuple[str, ...], int] = {}
            chosen = [seen.setdefault(items, len(seen)) for items in lists]
            return texts([separator.join(items) for items in seen], chosen)

        lesion = answers.surgical_lesion
        yield numbers(answers.survival)
        yield texts(["died", "lived"], answers.lived)
        yield pa.nulls(len(faulty), pa.float64()) if lesion is None else numbers(lesion)
        yield joined(answers.imputed, " ")
        yield joined(answers.notes, "; ")
        yield texts([self._scorer.model.name], np.zeros(len(faulty)))
        yield texts(list(errors.values()), faulty.cumsum() - 1, absent=~faulty)
        if why := answers.explanations:
            yield from map(numbers, why.interval.T)
            yield joined(map(tuple, examine_next(why)), " ")
            yield numbers(why.baseline)
            for column in map(NAMES.index, self._given):
                yield numbers(why.contributions[:, column], faulty | answers.missing[:, column])

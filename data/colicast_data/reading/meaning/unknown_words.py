"""Count the words that a table's columns hold and the codebook does not know."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from colicast_data.arrays import Mask
from colicast_data.codebook.findings import Graded, Measured
from colicast_data.codebook.spelling import LONGEST, bare_number, word_key
from colicast_data.formats.columns import Column, distinct, text_of
from colicast_data.problems import Problem, counted, doubt, shown
from colicast_data.reading.cells import UNREADABLE, CellError, CellReader, UnknownWordError
from colicast_data.reading.meaning.doubts import CODES, leaving_out, meanings_of_word

_MOST_LISTED, _MOST_COUNTED = 50, 1000


class UnknownWords:
    """The unknown words of one column."""

    def __init__(self, heading: str, cells: CellReader) -> None:
        self._heading, self._cells = heading, cells
        self._counts: Counter[str] = Counter()
        self._spelling: dict[str, str] = {}

    def count(self, column: Column, matters: Mask | None = None) -> Mask:
        """Count the unknown words that stand in any row that `matters`, and mark their rows."""
        cells, index = distinct(column)
        counts = np.bincount(index, minlength=len(cells))
        wanted = counts if matters is None else np.bincount(index[matters], minlength=len(cells))
        is_unknown = np.array([self._is_unknown(text_of(cell)) for cell in cells], dtype=bool)
        for i in np.flatnonzero(is_unknown & (wanted > 0)).tolist():
            text = text_of(cells[i])
            word = word_key(text)
            if word in self._counts or len(self._counts) < _MOST_COUNTED:
                self._spelling.setdefault(word, text)
                self._counts[word] += int(counts[i])
        return np.asarray(is_unknown[index])

    def are_most_of(self, cells: list[str]) -> bool:
        """Say whether a column is on a scale of its own, so that its few known words mislead."""
        counts = Counter(cells).items()
        given = Counter({cell: n for cell, n in counts if self._cells.text(cell) is not None})
        unknown = {cell: count for cell, count in given.items() if self._is_unknown(cell)}
        are_all_numbers = all(bare_number(cell) is not None for cell in given)
        return 2 * sum(unknown.values()) > given.total() and (given.total() > 1 or are_all_numbers)

    def doubts(self) -> Iterator[Problem]:
        target = self._cells.target
        if isinstance(target, Graded):
            wanted = f"a level of {target.name}"
        elif isinstance(target, Measured):
            wanted = f"a number in {target.ranges}"
        else:
            wanted = target.advice
        for word, count in self._counts.most_common(_MOST_LISTED):
            text = self._spelling[word]
            cause = f"{shown(text)} ({counted(count, 'row')}) is not {wanted}."
            choices = meanings_of_word(self._heading, text, self._cells)
            if isinstance(target, Graded) and bare_number(text) is not None:
                cause += " Clinics number their levels differently."
                choices.append(CODES)
            yield doubt(self._heading, cause, choices, count)
        if len(self._counts) > _MOST_LISTED:
            cause = f"it has over {_MOST_LISTED} unknown words. Only the commonest are listed."
            yield doubt(self._heading, cause, [leaving_out(self._heading)])

    def _is_unknown(self, text: str) -> bool:
        if self._cells[text] != UNREADABLE:
            return False
        try:
            self._cells.read(text)
        except CellError as error:
            return isinstance(error, UnknownWordError) and len(text) <= LONGEST
        return False

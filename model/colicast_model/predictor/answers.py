"""The answer's fields, each declared once, as columns. Every door makes its form from these."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from itertools import compress
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from colicast_data.arrays import Floats, Mask
from colicast_data.reading.records import Records
from colicast_model.predictor.explanation import Explanations, explain
from colicast_model.predictor.notes import Note, Notes
from colicast_model.predictor.scoring import Predictor
from colicast_model.predictor.tally import Tally, tally

_SUGGESTIONS = 3


class Choices(NamedTuple):
    """A column whose rows share few values. `spell` gives the value of a row's key."""

    keys: NDArray[Any]
    spell: Callable[[Any], Any]


class Parts(NamedTuple):
    """A number for each of `names` that a row `has`. Both arrays are (horses, names)."""

    names: Sequence[str]
    numbers: Floats
    has: Mask


AnswerColumn = Floats | Choices | Parts


class Wording:
    """Spells out a predictor's rows of flags, each different row once."""

    def __init__(self, predictor: Predictor, version: str) -> None:
        self.predictor, self.version, self.notes = predictor, version, Notes(predictor)
        names = predictor.codebook.names
        self.is_weighed = np.array([[name not in predictor.idle] for name in names])
        self.findings = _speller(names, tuple)
        self.for_programs = _speller(
            self.notes.all, lambda ns: tuple(f"{n.finding.name} {n.says}" for n in ns)
        )
        self.for_people = _speller(self.notes.all, _remarks)
        self.in_order = lru_cache(maxsize=4096)(lambda key: tuple(names[i - 1] for i in key))


wording_of = lru_cache(maxsize=8)(Wording)


class Answers:
    """The answers for some horses. A column is worked out only if it is asked for."""

    def __init__(self, predictor: Predictor, version: str, records: Records) -> None:
        self.wording, self._records = wording_of(predictor, version), records
        self.survival, self.surgical_lesion, self.design = predictor.score(records.values)
        self.imputed = (self.design.missing.T > 0) & self.wording.is_weighed

    @cached_property
    def why(self) -> Explanations:
        return explain(self.wording.predictor, self.design)

    @cached_property
    def noted(self) -> NDArray[np.bytes_]:
        return _packed(self.wording.notes.flags(self._records, self.design))

    def all_alike(self, value: object) -> Choices:
        return Choices(np.zeros(len(self.survival), dtype=bool), lambda _: value)

    def objects(self, fields: Sequence[str]) -> list[dict[str, Any]]:
        objects: list[dict[str, Any]] = [{} for _ in range(len(self.survival))]
        for name in fields:
            for answer, value in zip(objects, _listed(FIELDS[name].column(self)), strict=True):
                answer[name] = value
        return objects

    def tally(self) -> Tally:
        names, faulty = self.wording.predictor.codebook.names, self._records.faulty
        rows = ~faulty if faulty.any() else slice(None)
        return tally(self.survival[rows], self.imputed.T[rows], names)


def _contributions(answers: Answers) -> Parts:
    has = (answers.design.missing == 0) & answers.wording.is_weighed.T
    return Parts(answers.wording.predictor.codebook.names, answers.why.contributions, has)


def _examine_next(answers: Answers) -> Choices:
    potential = answers.why.potential
    best = np.argsort(-potential, axis=1, kind="stable")[:, :_SUGGESTIONS]
    places = (best + 1) * (np.take_along_axis(potential, best, axis=1) > 1e-12)
    return Choices(
        places.astype(np.uint8).view(f"S{_SUGGESTIONS}").ravel(), answers.wording.in_order
    )


class AnswerField(NamedTuple):
    kind: object
    description: str
    column: Callable[[Answers], AnswerColumn]
    explains: bool = False
    """Whether only `explain` adds it."""


FIELDS = {
    "survival_probability": AnswerField(float, "Euthanasia counts as death.", lambda a: a.survival),
    "predicted_outcome": AnswerField(
        Literal["lived", "died"],
        "The textbook's class, at 0.5. Show people the probability instead.",
        lambda a: Choices(a.survival > 0.5, ("died", "lived").__getitem__),
    ),
    "surgical_lesion_probability": AnswerField(
        float | None,
        "null if this version learned from cases without it.",
        lambda a: a.all_alike(None) if a.surgical_lesion is None else a.surgical_lesion,
    ),
    "imputed": AnswerField(
        list[str],
        "The findings that count as not examined.",
        lambda a: Choices(_packed(a.imputed), a.wording.findings),
    ),
    "notes": AnswerField(
        list[str],
        "What to know about the values given.",
        lambda a: Choices(a.noted, a.wording.for_programs),
    ),
    "model_version": AnswerField(
        str, "A batch gives it once.", lambda a: a.all_alike(a.wording.version)
    ),
    "interval": AnswerField(tuple[float, float], "A 95% interval.", lambda a: a.why.interval, True),
    "examine_next": AnswerField(list[str], "What could move it most.", _examine_next, True),
    "baseline": AnswerField(
        float, "The log-odds before any finding.", lambda a: a.why.baseline, True
    ),
    "contributions": AnswerField(dict[str, float], "What each finding adds.", _contributions, True),
    "remarks": AnswerField(
        dict[str, list[str]],
        "The notes by finding, as sentences for people.",
        lambda a: Choices(a.noted, a.wording.for_people),
        True,
    ),
    "set_aside": AnswerField(
        list[str],
        "The findings whose value the model knows nothing of.",
        lambda a: Choices(_packed(a.design.set_aside.T), a.wording.findings),
        True,
    ),
}


def _listed(column: AnswerColumn) -> list[Any]:
    if isinstance(column, Choices):
        return list(map(column.spell, column.keys.tolist()))
    if isinstance(column, Parts):
        rows = zip(column.numbers.tolist(), column.has.tolist(), strict=True)
        return [dict(compress(zip(column.names, numbers), has)) for numbers, has in rows]  # noqa: B905
    return list(column.tolist())


def _packed(flags: Mask) -> NDArray[np.bytes_]:
    """(flags, horses) to a few bytes for each horse."""
    packed = np.packbits(np.ascontiguousarray(flags.T), axis=1)
    return packed.view(f"S{packed.shape[1]}").ravel()


def _speller(items: Sequence[Any], form: Callable[[list[Any]], Any]) -> Callable[[bytes], Any]:
    @lru_cache(maxsize=4096)
    def spell(key: bytes) -> Any:
        return form(list(compress(items, np.unpackbits(np.frombuffer(key, np.uint8)).tolist())))

    return spell


def _remarks(notes: list[Note]) -> dict[str, list[str]]:
    remarks: dict[str, list[str]] = {}
    for finding, says in notes:
        remarks.setdefault(finding.name, []).append(f"{finding.title} {says}.")
    return remarks

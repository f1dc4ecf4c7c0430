"""From a table of records to a table of answers, and from that to an object for each horse."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import compress
from typing import Annotated, Literal, NamedTuple, NotRequired

import numpy as np
from pydantic import Field
from typing_extensions import TypedDict

from colicast_data.arrays import Floats, Mask
from colicast_data.findings import FINDINGS, NAMES, Measured
from colicast_data.reading_options import Columns
from colicast_data.records import Records
from colicast_model.explanation import Explanations, explain
from colicast_model.model import Model

_SUGGESTIONS = 3


class Answer(TypedDict):
    survival_probability: float
    predicted_outcome: Annotated[
        Literal["lived", "died"],
        Field(description="The textbook's class, at 0.5. Show people the probability instead."),
    ]
    surgical_lesion_probability: Annotated[
        float | None, Field(description="null if this version learned from cases without it.")
    ]
    imputed: Annotated[Sequence[str], Field(description="The findings that were not examined.")]
    notes: Sequence[str]
    id: NotRequired[str | float | None]
    model_version: NotRequired[Annotated[str, Field(description="A batch gives it once.")]]
    baseline: NotRequired[
        Annotated[float, Field(description="With explain: the log-odds before any finding.")]
    ]
    contributions: NotRequired[
        Annotated[dict[str, float], Field(description="With explain: what each finding adds.")]
    ]
    interval: NotRequired[
        Annotated[tuple[float, float], Field(description="With explain: a 95% interval.")]
    ]
    examine_next: NotRequired[
        Annotated[list[str], Field(description="With explain: what could move it most.")]
    ]


class RowError(TypedDict):
    """Stands for a table's row that could not be read."""

    error: str
    id: NotRequired[str | float | None]


class BatchAnswer(TypedDict):
    model_version: str
    predictions: Sequence[Answer | RowError]
    columns: NotRequired[Columns]


class Answers(NamedTuple):
    survival: Floats
    surgical_lesion: Floats | None
    missing: Mask
    imputed: list[tuple[str, ...]]
    notes: list[tuple[str, ...]]
    explanations: Explanations | None

    @property
    def lived(self) -> Mask:
        return self.survival > 0.5

    def objects(self) -> list[Answer]:
        survival = self.survival.tolist()
        lesion = (
            [None] * len(survival)
            if self.surgical_lesion is None
            else self.surgical_lesion.tolist()
        )
        answers: list[Answer] = [
            {
                "survival_probability": probability,
                "predicted_outcome": "lived" if lived else "died",
                "surgical_lesion_probability": surgical,
                "imputed": imputed,
                "notes": notes,
            }
            for probability, lived, surgical, imputed, notes in zip(
                survival, self.lived.tolist(), lesion, self.imputed, self.notes, strict=True
            )
        ]
        if why := self.explanations:
            for answer, baseline, parts, given, interval, suggested in zip(
                answers,
                why.baseline.tolist(),
                why.contributions.tolist(),
                (~self.missing).tolist(),
                why.interval.tolist(),
                examine_next(why),
                strict=True,
            ):
                answer["baseline"] = baseline
                answer["contributions"] = dict(compress(zip(NAMES, parts, strict=True), given))
                answer["interval"], answer["examine_next"] = interval, suggested
        return answers


class Scorer:
    """Answers for one model."""

    def __init__(self, model: Model) -> None:
        self.model = model
        preparation = model.predictor.preparation
        unseen = [name for name in NAMES if name not in preparation.seen]
        self._unseen = list(map(NAMES.index, unseen))
        self._notes = _chooser(
            [_converted(finding) for finding in FINDINGS]
            + [
                f"{amount.finding} is beyond nearly all training cases and was held to their range"
                for amount in preparation.encoding.amounts
            ]
            + [f"{name} has no effect: this version never saw it" for name in unseen]
        )

    def answer(self, records: Records, explained: bool = False) -> Answers:
        scores = self.model.predictor.score(records.values)
        missing = np.isnan(records.values)
        noted = [records.converted, scores.design.held]
        if self._unseen:
            noted.append(~missing[:, self._unseen])
        return Answers(
            scores.survival,
            scores.surgical_lesion,
            missing,
            _names(missing),
            self._notes(np.concatenate(noted, axis=1)),
            explain(self.model.predictor, scores.design) if explained else None,
        )


def examine_next(explanations: Explanations) -> list[list[str]]:
    best = np.argsort(-explanations.potential, axis=1, kind="stable")[:, :_SUGGESTIONS]
    counts = (explanations.potential > 1e-12).sum(axis=1).tolist()
    return [
        names[:count] for names, count in zip(np.take(NAMES, best).tolist(), counts, strict=True)
    ]


def _converted(finding: object) -> str:
    if isinstance(finding, Measured) and finding.second_unit:
        return f"{finding.name} was read as {finding.second_unit.symbol}"
    return ""


def _chooser(texts: Sequence[str]) -> Callable[[Mask], list[tuple[str, ...]]]:
    """Return a function that gives, for each row of flags, the texts that are flagged.

    Rows share few patterns, so each is packed into bytes and spelled out once.
    """

    @lru_cache(maxsize=4096)
    def chosen(pattern: bytes) -> tuple[str, ...]:
        return tuple(compress(texts, np.unpackbits(np.frombuffer(pattern, np.uint8)).tolist()))

    def choose(flags: Mask) -> list[tuple[str, ...]]:
        packed = np.ascontiguousarray(np.packbits(flags, axis=1))
        return list(map(chosen, packed.view(f"S{packed.shape[1]}").ravel().tolist()))

    return choose


_names = _chooser(NAMES)

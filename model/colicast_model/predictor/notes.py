"""What an answer has to say about the values that it was given."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from colicast_data.arrays import Mask
from colicast_data.codebook.findings import Field, Graded, Measured
from colicast_data.reading.records import Records
from colicast_model.predictor.preparation import Design
from colicast_model.predictor.scoring import Predictor

_FOLLOWS_SEVERITY = 0.5
"""The loading from which the other findings say enough about an amount to question it."""
_BAD_FIT = 2.5
"""In standard deviations."""


class Note(NamedTuple):
    finding: Field
    says: str


class Notes:
    """Every note that a predictor can give, and which of them apply to each horse."""

    def __init__(self, predictor: Predictor) -> None:
        preparation, findings = predictor.preparation, predictor.codebook.findings
        encoding, imputer = preparation.encoding, preparation.imputer
        self._width = len(findings)
        self._convertible = _where(
            findings, lambda f: isinstance(f, Measured) and bool(f.second_unit)
        )
        self._unseen = _where(findings, lambda f: f.name not in preparation.seen)
        self._limited = _where(
            findings, lambda f: f.name in preparation.seen and _why_set_aside(f) != ""
        )
        self._checked = encoding.amounts[
            np.abs(imputer.loadings[encoding.amounts]) >= _FOLLOWS_SEVERITY
        ]
        self._checked_findings = encoding.sources[self._checked]
        self._loadings = imputer.loadings[self._checked, None]
        self._most_off = _BAD_FIT * np.sqrt(imputer.noise[self._checked, None])
        self.all = [
            *(
                Note(f, f"was read as {f.units[1].symbol}")
                for f in findings
                if isinstance(f, Measured) and f.second_unit
            ),
            *(
                Note(findings[i], "is beyond nearly all training cases and was held to their range")
                for i in encoding.sources[encoding.amounts]
            ),
            *(Note(findings[i], _why_set_aside(findings[i])) for i in self._limited),
            *(
                Note(
                    findings[i],
                    "fits the other findings badly: check it, and trust the estimate less",
                )
                for i in self._checked_findings
            ),
            *(Note(findings[i], "has no effect: this version never saw it") for i in self._unseen),
        ]

    def flags(self, records: Records, design: Design) -> Mask:
        """Return (notes, horses)."""
        off = np.abs(design.z.T[self._checked] - self._loadings * design.severity)
        unseen = records.entries.T[self._unseen]
        return np.concatenate(
            [
                records.converted.T[self._convertible],
                design.held.T,
                design.set_aside.T[self._limited],
                (off > self._most_off) & (design.missing.T[self._checked_findings] == 0),
                (unseen == unseen) | ~np.isnan(records.values.T[self._unseen]),
            ]
        )


def _where(findings: tuple[Field, ...], holds: Callable[[Field], bool]) -> np.ndarray:
    return np.flatnonzero(list(map(holds, findings)))


def _why_set_aside(finding: Field) -> str:
    if isinstance(finding, Graded):
        return (
            "was rare or unseen at this level in training, and counts as not examined"
            * finding.is_own
        )
    if np.isinf(finding.near_side).all():
        return ""
    side = "low" if np.isfinite(finding.near_side[0]) else "high"
    return (
        f"is so {side} that the model knows nothing of such horses. It counts as not examined, "
        "and the outlook may be worse than this estimate"
    )

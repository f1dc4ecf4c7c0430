"""From findings to the columns that the model weighs. A finding not examined stays NaN."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from colicast_data.arrays import Floats, Integers
from colicast_data.findings import AGE, COLUMN, FINDINGS, NAMES, Graded

_AGE, _YOUNG = COLUMN[AGE.name], AGE.labels.index("young") + 1
_CODES = 1 + max(len(finding.levels) for finding in FINDINGS if isinstance(finding, Graded))


@dataclass(frozen=True)
class Amount:
    """The column `sign * |value - ideal|`, held to `at_least` and `at_most` before the sign."""

    finding: str
    ideal: float = 0.0
    when_young: float = 1.0
    at_least: float = 0.0
    at_most: float = 1000.0
    sign: float = 1.0


@dataclass(frozen=True)
class Indicator:
    """The column that is 1 where the finding's code is one of `codes`, and otherwise 0."""

    finding: str
    codes: tuple[int, ...]


@dataclass(frozen=True)
class Encoding:
    """Each artifact stores its own, so editing the two below never changes a saved model."""

    amounts: tuple[Amount, ...]
    indicators: tuple[Indicator, ...] = ()

    def __post_init__(self) -> None:
        if unknown := {column.finding for column in self.amounts + self.indicators} - set(NAMES):
            raise ValueError(f"it uses a finding that this release lacks: {min(unknown)!r}")

    @cached_property
    def sources(self) -> Integers:
        """For each column, the finding that it comes from."""
        return np.array([COLUMN[column.finding] for column in self.amounts + self.indicators])

    @cached_property
    def membership(self) -> Floats:
        """Multiplying by this sums columns into their findings."""
        return np.eye(len(FINDINGS))[self.sources]

    @cached_property
    def by_code(self) -> Floats:
        """Each column's value (across) for each code (down). NaN for code 0, and for amounts."""
        table = np.full((_CODES, len(self.sources)), np.nan)
        for column, indicator in enumerate(self.indicators, len(self.amounts)):
            table[1:, column] = np.isin(np.arange(1, _CODES), indicator.codes)
        return table

    def encode_amounts(self, values: Floats) -> Floats:
        """Return a row for each amount, not each horse: numpy is quickest along long rows."""
        ideal, when_young, at_least, at_most, sign = self._amount_terms
        amounts: Floats = np.abs(values.T[self.sources[: len(ideal)]] - ideal)
        np.multiply(amounts, when_young, out=amounts, where=values[:, _AGE] == _YOUNG)
        return np.minimum(np.maximum(amounts, at_least), at_most) * sign

    def look_up(self, table: Floats, values: Floats) -> Floats:
        """Read each horse's columns from a table laid out like `by_code`."""
        # fmax turns NaN into code 0. An amount is no code, and only has to stay in bounds.
        codes = np.fmin(np.fmax(values, 0), _CODES - 1).astype(np.intp)
        cells = (codes * len(self.sources)).take(self.sources, axis=1)
        cells += self._columns
        return table.take(cells)

    @cached_property
    def _amount_terms(self) -> tuple[Floats, ...]:
        terms = [(a.ideal, a.when_young, a.at_least, a.at_most, a.sign) for a in self.amounts]
        return tuple(np.array(terms).reshape(-1, 5).T[:, :, None].copy())

    @cached_property
    def _columns(self) -> Integers:
        return np.arange(len(self.sources))


def _steps(finding: str, *steps: str) -> tuple[Indicator, ...]:
    """Make one indicator for each step up in severity, from the labels that have reached it."""
    declared = FINDINGS[COLUMN[finding]]
    assert isinstance(declared, Graded)
    return tuple(
        Indicator(finding, tuple(declared.labels.index(label) + 1 for label in step.split()))
        for step in steps
    )


# Every column rises with severity, so weights >= 0 mean that a worse finding is never good news.
CLINICAL = Encoding(
    amounts=(
        Amount("rectal_temp", ideal=38),
        # A healthy foal's heart and breathing run at about twice an adult's.
        Amount("pulse", when_young=0.5),
        Amount("respiratory_rate", when_young=0.5),
        Amount("nasogastric_reflux_ph"),
        # These two holds keep anaemia and dehydration from reading as good news.
        Amount("packed_cell_volume", at_least=38),
        Amount("total_protein", at_most=7, sign=-1),
        Amount("abdomo_protein"),
    ),
    indicators=(
        *_steps("age", "young"),
        *_steps("temp_of_extremities", "cool cold", "cold"),
        *_steps("peripheral_pulse", "reduced absent", "absent"),
        *_steps(
            "mucous_membrane",
            "pale_pink pale_cyanotic bright_red dark_cyanotic",
            "pale_cyanotic bright_red dark_cyanotic",
            "dark_cyanotic",
        ),
        *_steps("capillary_refill_time", "more_3_sec"),
        *_steps(
            "pain",
            "mild_pain depressed severe_pain extreme_pain",
            "depressed severe_pain extreme_pain",
            "extreme_pain",
        ),
        *_steps("peristalsis", "hypomotile absent", "absent"),
        *_steps("abdominal_distention", "slight moderate severe", "moderate severe", "severe"),
        *_steps("nasogastric_tube", "slight significant", "significant"),
        # The public copies disagree on which volume is which, so only presence counts.
        *_steps("nasogastric_reflux", "less_1_liter more_1_liter"),
        *_steps("rectal_exam_feces", "decreased absent", "absent"),
        *_steps("abdomen", "distend_large distend_small", "distend_small"),
        *_steps("abdomo_appearance", "cloudy serosanguinous", "serosanguinous"),
    ),
)

RAW = Encoding(amounts=tuple(Amount(name) for name in NAMES))

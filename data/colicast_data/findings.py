"""The one declaration of the findings.

The request models, the OpenAPI schema, the file reader, the form and the reference page are all
made from it.
"""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass

import numpy as np

from colicast_data.arrays import Floats, Integers


@dataclass(frozen=True)
class Unit:
    """A unit of measurement. `(value - zero) / per` is the value in the finding's main unit."""

    symbol: str
    spellings: tuple[str, ...] = ()
    per: float = 1
    zero: float = 0

    def to_main(self, value: float) -> float:
        return round((value - self.zero) / self.per, 6)

    def from_main(self, value: float) -> float:
        return round(value * self.per + self.zero, 6)


@dataclass(frozen=True, eq=False)
class Measured:
    """A finding that is a number from `low` to `high`, in its main `unit`."""

    name: str
    title: str
    unit: Unit
    low: float
    high: float
    _: KW_ONLY
    group: str = ""
    spellings: tuple[str, ...] = ()
    second_unit: Unit | None = None
    """Told by the value alone, so its range must not overlap the main unit's."""
    stated_units: tuple[Unit, ...] = ()
    """Read only where a header or a cell names them."""


@dataclass(frozen=True)
class Level:
    label: str
    title: str
    spellings: tuple[str, ...] = ()
    other_code: int | None = None


@dataclass(frozen=True)
class Measure:
    """A measurement that may be given in place of a level."""

    field: Measured
    to_code: Callable[[Floats], Integers]
    rule: str
    examples: tuple[float, ...]
    """An amount for each level. It stands for a label that is typed among the numbers."""


@dataclass(frozen=True, eq=False)
class Graded:
    """A finding that is one of a few levels, listed in code order from 1."""

    name: str
    title: str
    levels: tuple[Level, ...]
    _: KW_ONLY
    group: str
    spellings: tuple[str, ...] = ()
    measure: Measure | None = None
    remark: str = ""

    @property
    def labels(self) -> list[str]:
        return [level.label for level in self.levels]


Field = Measured | Graded


def _plain(*labels: str) -> tuple[Level, ...]:
    return tuple(Level(label, label.replace("_", " ").capitalize()) for label in labels)


_PER_MINUTE = ("/min", "per min", "per minute", "bpm")
_GRAMS_PER_DECILITRE = Unit("g/dL", ("g/100 mL", "gms/dL"))
_GRAMS_PER_LITRE = Unit("g/L", per=10)
_ABOVE_ZERO = 0.001

SURGERY = Graded(
    "surgery",
    "Had surgery",
    (Level("yes", "Yes", ("y", "true")), Level("no", "No", ("n", "false"))),
    group="Treatment",
    spellings=("surg", "operated"),
    remark=(
        "A treatment, chosen for the sicker horses. The default model gives it no weight, "
        "which would otherwise say that operating lowers the chance of survival."
    ),
)

AGE = Graded(
    "age",
    "Age",
    (Level("adult", "Adult"), Level("young", "Foal under 6 months", ("foal",), other_code=9)),
    group="The horse",
    spellings=("age group",),
    measure=Measure(
        Measured(
            "age_years",
            "Age in years",
            Unit("years", ("year", "yrs", "yr", "y", "yo")),
            0,
            60,
            stated_units=(
                Unit("months", ("month", "mths", "mth", "mos", "mo"), per=12),
                Unit("weeks", ("week", "wks", "wk"), per=365.25 / 7),
                Unit("days", ("day", "d"), per=365.25),
            ),
        ),
        lambda years: np.where(years < 0.5, 2, 1),
        "under 0.5 is young",
        (10, 0),
    ),
)

FINDINGS: tuple[Field, ...] = (
    SURGERY,
    AGE,
    Measured(
        "rectal_temp",
        "Rectal temperature",
        Unit("°C", ("celsius", "deg C")),
        32,
        43,
        group="Vital signs",
        spellings=(
            "temp",
            "temperature",
            "rect temp",
            "temp rectal",
            "body temp",
            "body temperature",
        ),
        second_unit=Unit("°F", ("fahrenheit", "deg F"), per=1.8, zero=32),
    ),
    Measured(
        "pulse",
        "Heart rate",
        Unit("beats/min", (*_PER_MINUTE, "beats per minute")),
        15,
        250,
        group="Vital signs",
        spellings=("HR", "pulse rate"),
    ),
    Measured(
        "respiratory_rate",
        "Respiratory rate",
        Unit("breaths/min", (*_PER_MINUTE, "brpm", "rpm", "breaths per minute")),
        4,
        150,
        group="Vital signs",
        spellings=("RR", "resp", "resp rate", "respiration", "respiration rate"),
    ),
    Graded(
        "temp_of_extremities",
        "Temperature of extremities",
        _plain("normal", "warm", "cool", "cold"),
        group="Circulation",
        spellings=("extremities", "extremity temp"),
    ),
    Graded(
        "peripheral_pulse",
        "Peripheral pulse",
        _plain("normal", "increased", "reduced", "absent"),
        group="Circulation",
        spellings=("pulse quality",),
    ),
    Graded(
        "mucous_membrane",
        "Mucous membranes",
        (
            Level("normal_pink", "Normal pink", ("pink", "normal")),
            *_plain("bright_pink", "pale_pink", "pale_cyanotic"),
            Level("bright_red", "Bright red", ("injected",)),
            Level("dark_cyanotic", "Dark cyanotic"),
        ),
        group="Circulation",
        spellings=("MM", "MMs", "membranes", "MM colour", "MM color"),
    ),
    Graded(
        "capillary_refill_time",
        "Capillary refill",
        (
            Level("less_3_sec", "Under 3 s", ("<3", "<3 s", "<3 sec", "<2", "<2 s", "<2 sec")),
            Level("more_3_sec", "3 s or more", ("3", ">3", ">3 s", ">3 sec"), other_code=3),
        ),
        group="Circulation",
        spellings=("CRT", "cap refill", "refill"),
        measure=Measure(
            Measured(
                "capillary_refill_seconds",
                "Capillary refill in seconds",
                Unit("seconds", ("s", "sec", "secs")),
                0.1,
                20,
            ),
            lambda seconds: np.where(seconds < 3, 1, 2),
            "3 or more is more_3_sec",
            (2, 3),
        ),
    ),
    Graded(
        "pain",
        "Pain",
        (
            Level("alert", "Alert, no pain", ("no pain",)),
            Level("depressed", "Depressed"),
            Level("mild_pain", "Mild, intermittent", ("mild",)),
            Level("severe_pain", "Severe, intermittent", ("severe",)),
            Level("extreme_pain", "Severe, continuous", ("extreme",)),
        ),
        group="The horse",
        spellings=("pain score", "pain level"),
    ),
    Graded(
        "peristalsis",
        "Gut sounds",
        _plain("hypermotile", "normal", "hypomotile", "absent"),
        group="Abdomen",
        spellings=("borborygmi", "gut motility"),
    ),
    Graded(
        "abdominal_distention",
        "Abdominal distension",
        _plain("none", "slight", "moderate", "severe"),
        group="Abdomen",
        spellings=("distention", "distension"),
    ),
    Graded(
        "nasogastric_tube",
        "Gas from the tube",
        _plain("none", "slight", "significant"),
        group="Nasogastric tube",
        spellings=("nasogastric gas", "NG tube", "NG gas"),
    ),
    Graded(
        "nasogastric_reflux",
        "Reflux",
        (
            Level("none", "None", ("nil",)),
            Level("more_1_liter", "Over 1 L", ("more 1 litre", ">1 L", ">1")),
            Level("less_1_liter", "Up to 1 L", ("less 1 litre", "<1 L", "<1")),
        ),
        group="Nasogastric tube",
        spellings=("NG reflux", "NGR"),
        measure=Measure(
            Measured(
                "reflux_litres",
                "Reflux in litres",
                Unit("litres", ("L", "liters", "litre", "liter")),
                0,
                50,
                spellings=("reflux liters",),
                stated_units=(Unit("mL", per=1000),),
            ),
            lambda litres: np.select([litres == 0, litres > 1], [1, 2], 3),
            "0 is none, over 1 is more_1_liter",
            (0, 2, 1),
        ),
    ),
    Measured(
        "nasogastric_reflux_ph",
        "Reflux pH",
        Unit("pH"),
        _ABOVE_ZERO,
        14,
        group="Nasogastric tube",
    ),
    Graded(
        "rectal_exam_feces",
        "Faeces in the rectum",
        _plain("normal", "increased", "decreased", "absent"),
        group="Rectal examination",
        spellings=("feces", "faeces", "rectal exam faeces"),
    ),
    Graded(
        "abdomen",
        "Rectal findings",
        (
            *_plain("normal", "other"),
            Level("firm", "Firm faeces in large intestine"),
            Level("distend_small", "Distended small intestine"),
            Level("distend_large", "Distended large intestine"),
        ),
        group="Rectal examination",
    ),
    Measured(
        "packed_cell_volume",
        "Packed cell volume",
        Unit("%", ("percent", "pct")),
        2,
        90,
        group="Blood",
        spellings=("PCV", "HCT", "haematocrit", "hematocrit"),
        second_unit=Unit("L/L", per=0.01),
    ),
    Measured(
        "total_protein",
        "Total protein",
        _GRAMS_PER_DECILITRE,
        2,
        15,
        group="Blood",
        spellings=("TP", "TPP", "TS", "total solids"),
        second_unit=_GRAMS_PER_LITRE,
    ),
    Graded(
        "abdomo_appearance",
        "Peritoneal fluid",
        (
            *_plain("clear", "cloudy"),
            Level("serosanguinous", "Serosanguinous", ("serosanguious", "serosanguineous")),
        ),
        group="Abdominocentesis",
        spellings=("abdominocentesis appearance", "peritoneal fluid appearance"),
    ),
    Measured(
        "abdomo_protein",
        "Peritoneal protein",
        _GRAMS_PER_DECILITRE,
        _ABOVE_ZERO,
        15,
        group="Abdominocentesis",
        spellings=tuple(
            f"{fluid} {protein}"
            for fluid in ("peritoneal", "peritoneal fluid", "abdominocentesis")
            for protein in ("TP", "total protein")
        ),
        stated_units=(_GRAMS_PER_LITRE,),
    ),
)

GROUPS = (
    *("The horse", "Vital signs", "Circulation", "Abdomen", "Nasogastric tube"),
    *("Rectal examination", "Blood", "Abdominocentesis", "Treatment"),
)
"""The order in which an examination goes."""

NAMES = tuple(finding.name for finding in FINDINGS)

POSITIONAL = 21
"""The 21-value form and the public files hold the first 21 findings, whatever is added later."""

MEASURES = {f: f.measure for f in FINDINGS if isinstance(f, Graded) and f.measure}
LEVELS_OF: dict[Field, Graded] = {measure.field: finding for finding, measure in MEASURES.items()}

FIELDS: tuple[Field, ...] = (*FINDINGS, *(measure.field for measure in MEASURES.values()))
"""All that can be entered by name: the findings, then the measurements that stand in for levels."""

COLUMN = {field.name: column for column, field in enumerate(FIELDS)}

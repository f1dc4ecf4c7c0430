"""The built-in codebook. Words beyond the public files' are model-labelled, from vets' use."""

from math import inf

from colicast_data.codebook.additions import OWN_GROUP
from colicast_data.codebook.codebook import Codebook
from colicast_data.codebook.findings import Graded, Level, Measure, Measured, Unit


def _level(label: str, *spellings: str) -> Level:
    return Level(label, label.replace("_", " ").capitalize(), spellings)


def _plain(*labels: str) -> tuple[Level, ...]:
    return tuple(_NORMAL if label == "normal" else _level(label) for label in labels)


_NORMAL = _level("normal", "WNL", "NAD")
_PER_MINUTE = ("/min", "per min", "per minute", "bpm")
_GRAMS_PER_DECILITRE = Unit("g/dL", ("g/100 mL", "gms/dL"))
_GRAMS_PER_LITRE = Unit("g/L", per=10)
_MILLIMOLAR = Unit("mmol/L", ("mmol", "mM"))
_LACTATE_BY_WEIGHT = Unit("mg/dL", ("mg/100 mL",), per=9.01)
_ABOVE_ZERO = 0.001

_AGE_YEARS = Measured(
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
)
_REFILL_SECONDS = Measured(
    "capillary_refill_seconds",
    "Capillary refill in seconds",
    Unit("seconds", ("s", "sec", "secs")),
    0.1,
    20,
)
_REFLUX_LITRES = Measured(
    "reflux_litres",
    "Reflux in litres",
    Unit("litres", ("L", "liters", "litre", "liter")),
    0,
    50,
    spellings=("reflux liters",),
    stated_units=(Unit("mL", per=1000),),
)

_FINDINGS = (
    Graded(
        "surgery",
        "Had surgery",
        (_level("yes", "y", "true", "surgical", "surgery"), _level("no", "n", "false", "medical")),
        group="Treatment",
        spellings=("surg", "operated"),
        loose_headings=("treatment",),
        remark=(
            "A treatment, chosen for the sicker horses. The default model gives it no weight, "
            "which would otherwise say that operating lowers the chance of survival."
        ),
    ),
    Graded(
        "age",
        "Age",
        (Level("adult", "Adult"), Level("young", "Foal under 6 months", ("foal",), other_code=9)),
        group="The horse",
        spellings=("age group",),
        measure=Measure(_AGE_YEARS, ((0, 2), (0.5, 1)), "under 0.5 is young"),
    ),
    Measured(
        "rectal_temp",
        "Rectal temperature",
        Unit("°C", ("celsius", "deg C")),
        32,
        43,
        group="Vital signs",
        spellings=(
            *("temp", "temperature", "rect temp", "temp rectal", "body temp", "body temperature"),
        ),
        telling_words=("°", "TPR"),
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
        telling_words=("heart", "beats", "bpm", "TPR"),
        near_side=(24, inf),
        near_side_when_young=40,
    ),
    Measured(
        "respiratory_rate",
        "Respiratory rate",
        Unit("breaths/min", (*_PER_MINUTE, "brpm", "rpm", "breaths per minute")),
        4,
        150,
        group="Vital signs",
        spellings=("RR", "resp", "resp rate", "respiration", "respiration rate"),
        telling_words=("respiratory", "respirations", "resps", "breaths", "breathing"),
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
            _level("normal_pink", "pink", "normal", *_NORMAL.spellings),
            _level("bright_pink"),
            _level("pale_pink", "pale"),
            _level("pale_cyanotic"),
            _level(
                *("bright_red", "injected", "congested", "hyperaemic", "hyperemic", "brick red"),
                *("toxic", "toxic line"),
            ),
            _level("dark_cyanotic", "purple"),
            Level("cyanotic", "Cyanotic", ("blue",), between=(4, 6)),
        ),
        group="Circulation",
        spellings=("MM", "MMs", "membranes", "MM colour", "MM color"),
        telling_words=("mucous", "mucus", "mucosa", "mucosae", "membrane", "gum", "gums"),
        asides=("moist", "tacky", "dry", "and"),
    ),
    Graded(
        "capillary_refill_time",
        "Capillary refill",
        (
            Level("less_3_sec", "Under 3 s"),
            Level("more_3_sec", "3 s or more", ("3",), other_code=3),
        ),
        group="Circulation",
        spellings=("CRT", "cap refill", "refill"),
        measure=Measure(_REFILL_SECONDS, ((0.1, 1), (3, 2)), "3 or more is more_3_sec"),
    ),
    Graded(
        "pain",
        "Pain",
        (
            Level("alert", "Alert, no pain", ("no pain", "none", "comfortable", "BAR", "QAR")),
            Level("depressed", "Depressed", ("dull",)),
            Level("mild_pain", "Mild, intermittent", ("mild",)),
            Level("severe_pain", "Severe, intermittent", ("severe",)),
            Level("extreme_pain", "Severe, continuous", ("extreme", "violent", "uncontrollable")),
            Level("moderate_pain", "Moderate", between=(3, 4)),
        ),
        group="The horse",
        spellings=("pain score", "pain level"),
    ),
    Graded(
        "peristalsis",
        "Gut sounds",
        (
            _level("hypermotile", "increased"),
            _NORMAL,
            _level("hypomotile", "reduced", "decreased"),
            _level("absent", "none", "silent"),
        ),
        group="Abdomen",
        spellings=("borborygmi", "gut motility"),
        telling_words=("gut", "motility", "GI sounds", "bowel sounds", "intestinal sounds"),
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
            Level("more_1_liter", "Over 1 L", ("more 1 litre", ">1")),
            Level("less_1_liter", "Up to 1 L", ("less 1 litre", "<1")),
        ),
        group="Nasogastric tube",
        spellings=("NG reflux", "NGR"),
        measure=Measure(
            _REFLUX_LITRES, ((0, 1), (1e-6, 3), (1 + 1e-6, 2)), "0 is none, over 1 is more_1_liter"
        ),
    ),
    Measured(
        "nasogastric_reflux_ph", "Reflux pH", Unit("pH"), _ABOVE_ZERO, 14, group="Nasogastric tube"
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
        spellings=("PCV", "HCT", "haematocrit", "hematocrit", "Hkt"),
        telling_words=("Ht", "packed"),
        second_unit=Unit("L/L", per=0.01),
        near_side=(25, inf),
    ),
    Measured(
        "total_protein",
        "Total protein",
        _GRAMS_PER_DECILITRE,
        2,
        15,
        group="Blood",
        spellings=("TP", "TPP", "TS", "total solids"),
        telling_words=("protein",),
        second_unit=_GRAMS_PER_LITRE,
        near_side=(-inf, 9),
    ),
    Graded(
        "abdomo_appearance",
        "Peritoneal fluid",
        (
            _level("clear", "straw", "clear yellow"),
            _level("cloudy", "turbid"),
            _level("serosanguinous", "serosanguious", "serosanguineous", "serosang"),
        ),
        group="Abdominocentesis",
        spellings=(
            "abdominocentesis appearance",
            *(f"peritoneal fluid {name}" for name in ("appearance", "colour", "color")),
        ),
        telling_words=("appearance", "colour", "color"),
    ),
    Measured(
        "abdomo_protein",
        "Peritoneal protein",
        _GRAMS_PER_DECILITRE,
        _ABOVE_ZERO,
        10.1,
        group="Abdominocentesis",
        spellings=tuple(
            f"{fluid} {name}"
            for fluid in ("peritoneal", "peritoneal fluid", "abdominocentesis")
            for name in ("TP", "total protein")
        ),
        telling_words=("protein", "TP", "TS", "solids"),
        second_unit=_GRAMS_PER_LITRE,
        usual_median=6,
    ),
    Measured(
        "blood_lactate",
        "Blood lactate",
        _MILLIMOLAR,
        0.05,
        40,
        group="Blood",
        spellings=("lactate", "lac", "L-lactate", "plasma lactate", "venous lactate"),
        telling_words=("lact",),
        stated_units=(_LACTATE_BY_WEIGHT,),
        usual_median=8,
    ),
    Measured(
        "peritoneal_lactate",
        "Peritoneal lactate",
        _MILLIMOLAR,
        0.05,
        40,
        group="Abdominocentesis",
        spellings=(
            *("peritoneal fluid lactate", "abdominocentesis lactate"),
            *("abdominal fluid lactate", "PF lactate", "abd lactate", "lactate (abd)"),
        ),
        telling_words=("lactate", "lact", "lac"),
        stated_units=(_LACTATE_BY_WEIGHT,),
        usual_median=12,
    ),
)

COLIC = Codebook(
    _FINDINGS,
    groups=(
        *("The horse", "Vital signs", "Circulation", "Abdomen", "Nasogastric tube"),
        *("Rectal examination", "Blood", "Abdominocentesis", OWN_GROUP, "Treatment"),
    ),
    specimens={
        "Blood": ("blood", "plasma", "serum", "venous"),
        "Abdominocentesis": (
            *("peritoneal", "abdominocentesis", "paracentesis", "abdominal fluid", "tap", "PF"),
        ),
        "Other": ("urine", "urinalysis", "CSF", "synovial", "pleural"),
    },
    treatments=("surgery",),
)

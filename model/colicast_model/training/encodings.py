"""The columns that a new model starts from, and those that it adds for further findings."""

from collections.abc import Iterator

import numpy as np

from colicast_data.arrays import Floats
from colicast_data.codebook.codebook import POSITIONAL, Codebook
from colicast_data.codebook.findings import Field, Graded
from colicast_model.predictor.encoding import Amount, Encoding, Grade

FEWEST_TO_LEARN = 15
"""How many cases must have a built-in finding that the base lacks, such as lactate."""

_CLEARLY_SKEWED = 1

_AMOUNTS = (
    Amount("rectal_temp", ideal=38),
    # A healthy foal's heart and breathing run at about twice an adult's.
    Amount("pulse", when_young=0.5),
    Amount("respiratory_rate", when_young=0.5),
    Amount("nasogastric_reflux_ph"),
    # These two holds keep anaemia and dehydration from reading as good news.
    Amount("packed_cell_volume", at_least=38),
    Amount("total_protein", at_most=7, sign=-1),
    Amount("abdomo_protein"),
)

# For each step up in severity, the labels that have reached it.
_STEPS = {
    "age": ["young"],
    "temp_of_extremities": ["cool cold", "cold"],
    "peripheral_pulse": ["reduced absent", "absent"],
    "mucous_membrane": [
        "pale_pink pale_cyanotic bright_red dark_cyanotic",
        "pale_cyanotic bright_red dark_cyanotic",
        "dark_cyanotic",
    ],
    "capillary_refill_time": ["more_3_sec"],
    "pain": [
        "mild_pain depressed severe_pain extreme_pain",
        "depressed severe_pain extreme_pain",
        "extreme_pain",
    ],
    "peristalsis": ["hypomotile absent", "absent"],
    "abdominal_distention": ["slight moderate severe", "moderate severe", "severe"],
    "nasogastric_tube": ["slight significant", "significant"],
    # The public copies disagree on which volume is which, so only presence counts.
    "nasogastric_reflux": ["less_1_liter more_1_liter"],
    "rectal_exam_feces": ["decreased absent", "absent"],
    "abdomen": ["distend_large distend_small", "distend_small"],
    "abdomo_appearance": ["cloudy serosanguinous", "serosanguinous"],
}


def clinical(codebook: Codebook) -> Encoding:
    """Every column rises with severity, so with weights >= 0 a worse finding is never good news."""
    steps = [
        Grade(finding.name, tuple(float(level.label in step.split()) for level in finding.coded))
        for finding in codebook.findings
        if isinstance(finding, Graded)
        for step in _STEPS.get(finding.name, [])
    ]
    return Encoding(codebook, (*_AMOUNTS, *steps), is_one_sided=True)


def raw(codebook: Codebook) -> Encoding:
    columns = (
        Grade(f.name, tuple(range(1, len(f.coded) + 1)))
        if isinstance(f, Graded)
        else Amount(f.name)
        for f in codebook.findings[:POSITIONAL]
    )
    return Encoding(codebook, tuple(columns), is_one_sided=False)


def further(encoding: Encoding, values: Floats) -> Encoding:
    """Return the columns of the findings that these cases have and `encoding` lacks.

    `values` is (findings, horses).
    """
    codebook, columns = encoding.codebook, list[Amount | Grade]()
    for i in range(POSITIONAL, len(values)):
        finding, known = codebook.findings[i], values[i][~np.isnan(values[i])]
        is_wanted = finding.is_own or (encoding.is_one_sided and len(known) >= FEWEST_TO_LEARN)
        if is_wanted and i not in encoding.sources and len(known) and np.ptp(known):
            columns += _columns_of(finding, known)
    return Encoding(codebook, tuple(columns), encoding.is_one_sided)


def _columns_of(finding: Field, known: Floats) -> Iterator[Amount | Grade]:
    if isinstance(finding, Graded):
        one_hot = np.eye(len(finding.levels)).tolist()
        yield from (Grade(finding.name, tuple(row)) for row in one_hot[len(one_hot) == 2 :])
        return
    # Laboratory values and durations act by their ratios, and one extreme must not set the weight.
    typical = float(np.median(np.abs(known[known != 0])))
    skew = _skew(known)
    is_helped = skew > _CLEARLY_SKEWED and _skew(np.arcsinh(known / typical)) < skew
    yield Amount(finding.name, log_above=typical if is_helped or not finding.is_own else 0)


def _skew(values: Floats) -> float:
    """Return the size of the skewness, which is 0 for values that rounding has made equal."""
    return float(abs(np.mean(((values - values.mean()) / (values.std() or 1)) ** 3)))

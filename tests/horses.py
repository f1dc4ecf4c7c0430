"""Horses and clinics to test and measure with, all drawn from the bundled cases."""

import csv
import io
import json
from dataclasses import replace

import numpy as np

from colicast_data.codebook.findings import Graded
from colicast_data.colic.bundled import bundled_cases
from colicast_data.colic.findings import COLIC
from colicast_data.limits import UNLIMITED
from colicast_data.reading.options import CaseOptions
from colicast_data.reading.sources.opening import File
from colicast_model.operations.evaluate import evaluate
from colicast_model.operations.options import TrainOptions
from colicast_model.operations.train import train

FINDINGS, NAMES, COLUMN = COLIC.findings, COLIC.names, COLIC.column
SEVEN = [
    *("age", "pulse", "respiratory_rate", "mucous_membrane"),
    *("capillary_refill_time", "pain", "packed_cell_volume"),
]


def by_name(row):
    return {
        finding.name: finding.labels[int(value) - 1] if isinstance(finding, Graded) else value
        for finding, value in zip(FINDINGS, row.tolist(), strict=True)
        if not np.isnan(value)
    }


def as_values(row):
    return [
        int(value) if value.is_integer() else value for value in np.nan_to_num(row[:21]).tolist()
    ]


def only(cases, names):
    """Return the cases as if no other finding had been examined."""
    return replace(cases, values=np.where(np.isin(NAMES, names), cases.values, np.nan))


def named_cases(cases):
    pairs = zip(cases.values, cases.lived, strict=True)
    return [by_name(row) | {"outcome": "lived" if lived else "died"} for row, lived in pairs]


def as_csv(records):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(key for record in records for key in record)))
    writer.writeheader()
    writer.writerows(records)
    return text.getvalue().encode()


def as_file(cases):
    """Return cases as a source for an operation, with their horses' numbers and any lesions."""
    horses = named_cases(cases)
    for row, horse in enumerate(horses):
        horse |= {"hospital_number": int(cases.horses[row]) + 1, "visit": row}
        if not np.isnan(lesion := cases.surgical_lesion[row]):
            horse["surgical_lesion"] = int(lesion)
    return File(io.BytesIO(json.dumps(horses).encode()))


def trained(cases=None, named_base=None, active=None, **options):
    return train(
        [] if cases is None else [as_file(cases)], TrainOptions(**options), named_base, active
    )


def evaluated(model, cases, **options):
    return evaluate(model, [as_file(cases)], CaseOptions(**options), UNLIMITED)


def clinic(count, seed=0):
    """Return a clinic's sheet of seven findings. A larger count adds to the same cases."""
    cases = only(bundled_cases(), SEVEN)
    return cases[np.random.default_rng(seed).permutation(len(cases))[:count]]


def varied(count, seed=0):
    """Draw many distinct horses: real ones, with measurements nudged and some findings lost."""
    random, real = np.random.default_rng(seed), bundled_cases()
    cases = real[random.integers(len(real), size=count)]
    for column, finding in enumerate(FINDINGS):
        values = cases.values[:, column]
        if not isinstance(finding, Graded):
            nudged = (values * random.normal(1, 0.01, count)).round(1)
            values[:] = nudged.clip(max(finding.low, 0.1), finding.high)
        if finding.name != "age":
            values[random.random(count) < 0.05] = np.nan
    return replace(cases, horses=np.arange(count))

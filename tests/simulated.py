"""Simulated horses, in vets' words. `python -m tests.simulated` writes the docs' two sheets."""

import csv
import io
from datetime import datetime, timedelta

import numpy as np

from colicast_model.regression.loss import sigmoid
from tests.harness import ROOT

# For each finding, its words from best to worst, and the severities at which the next one starts.
GRADES = {
    "MM": (["pink", "pale", "congested", "purple"], [0, 0.8, 1.9]),
    "Pain": (["comfortable", "mild", "moderate", "severe", "violent"], [-1.1, 0, 0.9, 1.8]),
    "Gut sounds": (["normal", "reduced", "absent"], [-0.6, 0.8]),
}


def examined(severity, random):
    """Return the findings of adults whose unseen severity is about standard normal, by heading."""

    def sign(loading):
        return loading * severity + random.normal(0, np.sqrt(1 - loading**2), len(severity))

    return {
        "HR": (28 + 28 * np.exp(0.55 * sign(0.75))).clip(max=140).round().astype(int),
        "RR": (8 + 14 * np.exp(0.6 * sign(0.45))).clip(max=90).round().astype(int),
        "Temp (C)": (37.9 + random.normal(0, 0.35 + 0.25 * sigmoid(severity))).round(1),
        **{h: np.take(words, np.digitize(sign(0.65), cuts)) for h, (words, cuts) in GRADES.items()},
        "CRT (s)": np.digitize(sign(0.6), [-0.8, 0.8, 1.7]) + 1,
        "PCV (%)": (20 + 21 * np.exp(0.3 * sign(0.7))).clip(26, 75).round().astype(int),
        "TP (g/dL)": (6.6 - 0.7 * sign(0.2)).clip(4, 8.8).round(1),
    }


def admissions(count, first_number, start, days, random):
    """Yield each admission's rows, one for each examination."""
    severity, ischaemia, delay = random.normal(size=(3, count))
    dies = random.random(count) < sigmoid(-1.9 + 1.9 * severity + 0.9 * ischaemia + 0.7 * delay)
    is_operated = random.random(count) < sigmoid(-0.8 + 1.2 * severity + 0.5 * ischaemia)
    is_foal = random.random(count) < 0.06
    arrivals = np.sort(random.integers(days * 24 * 12, size=count)) * 5
    visits = random.choice([1, 2, 3], count, p=[0.88, 0.09, 0.03])

    def sheet(hours):
        now = severity + hours * np.where(dies, 0.15, -0.15)
        findings = examined(now, random)
        for heading in ("HR", "RR"):
            findings[heading] = (findings[heading] * np.where(is_foal, 1.6, 1)).astype(int)
        return findings | {
            "Lactate (mmol/L)": np.exp(0.7 + 0.5 * now + 0.55 * ischaemia).round(1),
            "Duration of colic (h)": np.ceil(np.exp(1.8 + 0.7 * delay)).astype(int) + hours,
        }

    exams = {hours: sheet(hours) for hours in (0, 3, 6)}
    skipped = {"RR": 0.1, "Temp (C)": 0.08, "PCV (%)": 0.06, "TP (g/dL)": 0.1}
    skipped["Lactate (mmol/L)"] = 0.15
    for i in range(count):
        arrival = start + timedelta(minutes=int(arrivals[i]))
        rows = [
            {
                "Case No": f"C{first_number + i}",
                "Date": f"{arrival + timedelta(hours=hours):%Y-%m-%d %H:%M}",
                "Age": "foal" if is_foal[i] else "adult",
                **{h: "" if random.random() < skipped.get(h, 0) else c[i] for h, c in exam.items()},
            }
            for hours, exam in list(exams.items())[: visits[i]]
        ]
        treatment = "surgical" if is_operated[i] else "medical"
        outcome = random.choice(_OUTCOMES[treatment][int(dies[i])])
        yield [row | {"Treatment": treatment, "Outcome": outcome} for row in rows]


_OUTCOMES = {
    "medical": (["Discharged"], ["Euthanised", "Euthanised (poor prognosis)", "Died"]),
    "surgical": (
        ["Discharged", "Discharged", "Discharged (wound infection)"],
        ["PTS on table", "Died post-op", "Euthanised"],
    ),
}


def export(title, rows):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([[title], rows[0], *(r.values() for r in rows)])
    return text.getvalue()


def docs_sheets(seed=0):
    """Return the text of each of the docs' sheets, by name."""
    random = np.random.default_rng(seed)
    past = [
        row for rows in admissions(150, 1001, datetime(2023, 1, 1), 1095, random) for row in rows
    ]
    later = [
        {heading: cell for heading, cell in rows[0].items() if heading not in _KNOWN_AFTERWARDS}
        for rows in admissions(12, 1151, datetime(2026, 1, 1), 31, random)
    ]
    return {
        "clinic.csv": export("Colic admissions 2023-2025 (simulated: no real horses)", past),
        "next-month.csv": export(
            "Colic admissions January 2026 (simulated: no real horses)", later
        ),
    }


_KNOWN_AFTERWARDS = ("Treatment", "Outcome")

if __name__ == "__main__":
    for name, text in docs_sheets().items():
        (ROOT / "docs" / name).write_text(text, "utf-8")

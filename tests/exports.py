"""A simulated hospital's export, in words quite unlike the codebook's."""

from datetime import datetime, timedelta

import numpy as np

from tests.horses import as_csv

GRADES = ["grade 0", "grade 1", "grade 2", "grade 3"]
OPTIONS = {
    "column": ["Heart beats=pulse", "Lactate=blood_lactate (mg/dL)", "Result=outcome"],
    "word": [
        *(
            f"Pain:{g}={label}"
            for g, label in zip(GRADES, ["alert", "mild", "moderate", "severe"], strict=True)
        ),
        "Result:Went home=lived",
        "Result:Referred on=",
    ],
}
FLAGS = [
    word for name, values in OPTIONS.items() for value in values for word in (f"--{name}", value)
]


def export_rows(count=120, seed=0, start=datetime(2024, 1, 1, 9)):
    """Every third case is examined again, and by then shows its outcome. That row comes first."""
    random, rows = np.random.default_rng(seed), []
    for case in range(count):
        severity, acid, delay = random.normal(size=3)
        died = random.random() < 1 / (1 + np.exp(1.2 - 1.3 * severity - acid - 0.8 * delay))
        seen = start + timedelta(days=5 * case)
        first = {
            "Admission no": f"A{seed}-{case:04}",
            "Seen": f"{seen:%d/%m/%Y %H:%M}",
            "Horse": ["Ash", "Birch", "Cedar"][case % 3],
            "Heart beats": int(np.clip(62 + 16 * severity + random.normal(0, 6), 30, 140)),
            "Pain": GRADES[int(np.clip(1.5 + severity + random.normal(0, 0.5), 0, 3))],
            "Lactate": round(18 * np.exp(0.3 * severity + 0.4 * acid), 1),
            "Base excess (mmol/L)": round(-4 * delay, 1),
            "Yard": ["North", "South", "Hill Farm"][random.integers(3)]
            if case
            else "Private remark",
            "Nights in": 0 if died else int(random.integers(2, 9)),
            "Remarks": f"seen by the duty vet, bed {case}",
            "Result": "Referred on" if case == 1 else "PTS (cost)" if died else "Went home",
        }
        if case % 3 == 0:
            later = {
                "Seen": f"{seen + timedelta(hours=5):%d/%m/%Y %H:%M}",
                "Heart beats": 120 if died else 36,
            }
            rows.append(first | later)
            first["Result"] = ""
        rows.append(first)
    return rows


def export(*arguments, **keywords):
    return as_csv(export_rows(*arguments, **keywords))

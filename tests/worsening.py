"""Each finding from the best outlook to the worst, written out apart from the encoding."""

import numpy as np

from colicast_data.codebook.findings import Graded
from tests.horses import COLUMN, FINDINGS

WORSENING = {
    "rectal_temp": [38, 38.5, 37, 40, 35],
    "pulse": [40, 60, 100, 240],
    "respiratory_rate": [10, 40, 140],
    "temp_of_extremities": ["normal", "cool", "cold"],
    "peripheral_pulse": ["normal", "reduced", "absent"],
    "mucous_membrane": [
        *("normal_pink", "bright_pink", "pale_pink", "pale_cyanotic", "bright_red"),
        *("cyanotic", "dark_cyanotic"),
    ],
    "capillary_refill_time": ["less_3_sec", "more_3_sec"],
    "pain": ["alert", "mild_pain", "moderate_pain", "depressed", "severe_pain", "extreme_pain"],
    "peristalsis": ["normal", "hypomotile", "absent"],
    "abdominal_distention": ["none", "slight", "moderate", "severe"],
    "nasogastric_tube": ["none", "slight", "significant"],
    "nasogastric_reflux": ["none", "less_1_liter", "more_1_liter"],
    "nasogastric_reflux_ph": [3, 7],
    "rectal_exam_feces": ["normal", "decreased", "absent"],
    "abdomen": ["normal", "distend_large", "distend_small"],
    "packed_cell_volume": [38, 25, 50, 80],
    "total_protein": [7, 9, 5, 2.5],
    "abdomo_appearance": ["clear", "cloudy", "serosanguinous"],
    "abdomo_protein": [1, 4, 10],
}


def worsening(record, name, steps):
    """Return copies of a record in which this finding takes each of these steps."""
    finding, horses = FINDINGS[COLUMN[name]], np.tile(record, (len(steps), 1))
    is_graded = isinstance(finding, Graded)
    horses[:, COLUMN[name]] = [finding.labels.index(s) + 1 for s in steps] if is_graded else steps
    return horses

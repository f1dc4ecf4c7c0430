"""Hypothesis strategies."""

import numpy as np
from hypothesis import strategies as st

from colicast_data.findings import FINDINGS, Graded
from colicast_data.schema import HORSE_KEYS


def _value(finding):
    if isinstance(finding, Graded):
        return st.integers(1, len(finding.levels)).map(float)
    return st.floats(finding.low, finding.high)


records = (
    st.tuples(*(st.just(np.nan) | _value(finding) for finding in FINDINGS))
    .map(np.array)
    .filter(lambda record: not np.isnan(record[1:]).all())
)

_keys = st.sampled_from([*HORSE_KEYS, "instances", "labels", "inputs", "version"]) | st.text(
    max_size=5
)
_texts = st.text(st.characters(exclude_categories=[]), max_size=8) | st.sampled_from(
    ["adult", "lived"]
)
_scalars = st.none() | st.booleans() | st.integers() | st.floats() | _texts
json_values = st.recursive(
    _scalars | st.lists(_scalars, min_size=21, max_size=21),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_keys, inner, max_size=4),
)

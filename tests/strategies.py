"""Hypothesis strategies."""

import numpy as np
from hypothesis import strategies as st

from colicast_data.codebook.findings import Graded
from colicast_data.colic.findings import COLIC
from colicast_data.reading.sources.requests import OTHER_KEYS
from tests.horses import FINDINGS


def _value(finding):
    if isinstance(finding, Graded):
        return st.integers(1, len(finding.coded)).map(float)
    return st.floats(finding.low, finding.high)


records = (
    st.tuples(
        *(st.just(np.nan) | _value(finding) for finding in FINDINGS[:21]),
        *[st.just(np.nan)] * len(FINDINGS[21:]),
    )
    .map(np.array)
    .filter(lambda record: not np.isnan(record[1:]).all())
)

_keys = st.sampled_from(
    [*COLIC.fields, *OTHER_KEYS, "features", "instances", "labels", "inputs", "version"]
) | st.text(max_size=5)
_texts = st.text(st.characters(exclude_categories=[]), max_size=8) | st.sampled_from(
    ["adult", "lived"]
)
_scalars = st.none() | st.booleans() | st.integers() | st.floats() | _texts
json_values = st.recursive(
    _scalars | st.lists(_scalars, min_size=21, max_size=21),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_keys, inner, max_size=4),
)

"""Bring the plain data of an older artifact up to today's format."""

from typing import Any

from colicast_data.codebook.findings import Graded
from colicast_data.colic.findings import COLIC


def from_format_1(document: dict[str, Any]) -> dict[str, Any]:
    """Format 1 had no codebook, and listed amounts and then indicators.

    A `raw` model's amounts took in the graded findings too, by their codes.
    """
    preparation = document["predictor"]["preparation"]
    encoding, columns, kept = preparation["encoding"], [], []
    for i, column in enumerate(encoding["amounts"] + encoding["indicators"]):
        finding = COLIC.fields[column["finding"]]
        if isinstance(finding, Graded):
            codes = range(1, len(finding.coded) + 1)
            is_indicator = "codes" in column
            values = [float(code in column["codes"]) if is_indicator else code for code in codes]
            columns.append({"finding": finding.name, "values": values})
        else:
            columns.append(column)
            kept.append(i)
    is_clinical = document["card"]["options"]["encoding"] == "clinical"
    preparation["encoding"] = {"codebook": {}, "columns": columns, "is_one_sided": is_clinical}
    for edge in ("low", "high"):
        preparation[edge] = [preparation[edge][i] for i in kept]
    return document

"""A codebook as JSON Schema. The page builds its form from the `x-` keys."""

from collections.abc import Container
from typing import Any

from colicast_data.codebook.codebook import Codebook
from colicast_data.codebook.findings import Field, Graded


def describe(field: Field, codebook: Codebook) -> str:
    if isinstance(field, Graded):
        return f"{field.title}. {field.remark}".strip()
    finding = codebook.finding_of(field.name)
    if isinstance(finding, Graded) and finding.measure:
        return f"In place of `{finding.name}`: {field.ranges}; {finding.measure.rule}."
    return f"{field.title}: {field.ranges}."


def findings_schema(codebook: Codebook, unlearned: Container[str] = ()) -> dict[str, Any]:
    """Describe a horse's findings by name. A clinic's words are private, and are left out."""
    properties = {name: _property(field, codebook) for name, field in codebook.fields.items()}
    for name, schema in properties.items():
        if codebook.finding_of(name).name in unlearned:
            schema["x-learned"] = False
    return {"type": "object", "properties": properties}


def _property(field: Field, codebook: Codebook) -> dict[str, Any]:
    schema: dict[str, Any] = {
        "title": field.title,
        "description": describe(field, codebook),
    }
    if field.remark:
        schema["x-remark"] = field.remark
    if field.group:
        schema |= {"x-group": field.group, "x-step": codebook.groups.index(field.group)}
    else:
        schema["x-stands-for"] = codebook.finding_of(field.name).name
    if isinstance(field, Graded):
        levels = [{"label": level.label, "title": level.title} for level in field.in_order]
        labels = {} if field.is_own else {"enum": [*field.labels, None]}
        return schema | labels | {"type": ["string", "null"], "x-levels": levels}
    units = field.unstated_units
    ranges = [
        {"type": "number", "minimum": u.from_main(field.low), "maximum": u.from_main(field.high)}
        for u in units
    ]
    symbols = [unit.symbol for unit in units if unit.symbol]
    return schema | {"anyOf": [*ranges, {"type": "null"}], "x-units": symbols}

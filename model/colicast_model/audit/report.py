"""The audit as one HTML file, which needs no script and loads nothing. The page shows it too."""

import math
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from colicast_data.problems import counted, printable
from colicast_model.audit import charts, tables
from colicast_model.audit.subject import Subject
from colicast_model.audit.targets import LESION, SURVIVAL

POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'"
"""The report's Content-Security-Policy."""


def report(subject: Subject) -> str:
    return _template().render(subject=subject, audit=subject.audit)


@cache
def _template() -> Template:
    environment = Environment(
        loader=PackageLoader("colicast_model.audit"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        charts=charts,
        tables=tables,
        counted=counted,
        SURVIVAL=SURVIVAL,
        LESION=LESION,
        POLICY=POLICY,
    )
    environment.filters.update(printable=printable, log2=math.log2)
    return environment.get_template("report.html")

"""A codebook: the findings that a version knows, and a clinic's names and words for them."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from colicast_data.codebook.additions import Additions
from colicast_data.codebook.findings import Field, Graded, Measure

POSITIONAL = 21
"""The 21-value form and the public files hold the first 21 findings, whatever is added later."""


@dataclass(frozen=True, eq=False)
class Codebook:
    built_in: tuple[Field, ...]
    groups: tuple[str, ...]
    """The order in which an examination goes."""
    specimens: dict[str, tuple[str, ...]]
    """For each group of laboratory findings, the words that name its specimen in a heading."""
    treatments: tuple[str, ...]
    """Findings that are no evidence of how sick a horse is."""
    additions: Additions = field(default_factory=Additions)

    def with_additions(self, additions: Additions) -> Self:
        return replace(self, additions=additions)

    @cached_property
    def findings(self) -> tuple[Field, ...]:
        """The built-in findings, then the clinic's. A table of records has a column for each."""
        # A clinic keeps its own finding even if a later release builds in one of that name.
        own = {finding.name: finding.declared() for finding in self.additions.findings}
        return tuple(({finding.name: finding for finding in self.built_in} | own).values())

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(finding.name for finding in self.findings)

    @cached_property
    def measures(self) -> dict[Graded, Measure]:
        return {f: f.measure for f in self.findings if isinstance(f, Graded) and f.measure}

    @cached_property
    def fields(self) -> dict[str, Field]:
        """All that can be given by name: the findings, then the measurements that stand for one."""
        fields = [*self.findings, *(measure.field for measure in self.measures.values())]
        return {field.name: field for field in fields}

    @cached_property
    def column(self) -> dict[str, int]:
        return {name: column for column, name in enumerate(self.fields)}

    def finding_of(self, name: str) -> Field:
        """Return the field, or the finding that it stands for."""
        stood_for = (f for f, measure in self.measures.items() if measure.field.name == name)
        return next(stood_for, self.fields[name])

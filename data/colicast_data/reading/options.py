"""How to read an input. The query string and the command line's flags both come from here."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field


class ReadingOptions(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    codes: bool = Field(False, description="Numbers given for levels are the codebook's codes.")
    column: tuple[str, ...] = Field(
        (),
        description='Say what a column holds: "Heart beats=pulse", or with a unit, '
        '"Age=age_years (months)". May be repeated.',
    )
    word: tuple[str, ...] = Field(
        (),
        description='Say what a word means: "Pain:grade 3=severe_pain". With nothing after the = '
        "it is not examined, or a case to leave out. May be repeated.",
    )
    ignore: tuple[str, ...] = Field((), description="Do not read this column. May be repeated.")
    sheet: str | None = Field(None, description="The sheet to read, if a workbook has several.")

    @property
    def are_for_a_table(self) -> bool:
        """JSON that comes with one of these is read as a table, so that none goes unheeded."""
        return bool(self.column or self.word or self.ignore or self.sheet)


class CaseOptions(ReadingOptions):
    exams: Literal["first", "last", "all"] | None = Field(
        None,
        description="Which examinations of one case count. Unless given, the first by date and "
        "time. If given, rows that no date orders are taken in the sheet's order.",
    )
    hidden: Literal["skip", "read"] | None = Field(
        None, description="Whether a workbook's hidden or filtered rows count."
    )
    by: tuple[str, ...] = Field(
        (), description="Add the figures of each group: a heading, or year. May be repeated."
    )

    @property
    def are_for_a_table(self) -> bool:
        return super().are_for_a_table or bool(self.by)


class LearningOptions(CaseOptions):
    learn: tuple[str, ...] = Field(
        (),
        description='Make this column a finding: "HEADING", or "HEADING=name". It must be known '
        "at the examination. May be repeated.",
    )

    @property
    def are_for_a_table(self) -> bool:
        return super().are_for_a_table or bool(self.learn)


class Columns(BaseModel):
    """How a table's columns were taken."""

    read: dict[str, str] = Field(description="From each heading to what it was read as.")
    not_read: list[str]
    words: list[str] = Field(description="The named words that the table holds.")
    remembered: list[str] = Field(description="The headings and words that the version recalled.")

    def __or__(self, other: "Columns") -> "Columns":
        """Merge those of two tables."""
        lists = {
            name: list(dict.fromkeys(getattr(self, name) + getattr(other, name)))
            for name in ("not_read", "words", "remembered")
        }
        return Columns(read=self.read | other.read, **lists)

"""How to read an input. The query string and the command line's flags both come from here."""

from pydantic import BaseModel, ConfigDict, Field


class ReadingOptions(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    codes: bool = Field(False, description="Numbers given for levels are the codebook's codes.")
    column: tuple[str, ...] = Field(
        (), description='Read a table\'s column as a finding: "Heart beats=pulse". May be repeated.'
    )
    ignore: tuple[str, ...] = Field((), description="Do not read this column. May be repeated.")
    sheet: str | None = Field(None, description="The sheet to read, if a workbook has several.")

    @property
    def are_for_a_table(self) -> bool:
        """JSON that comes with one of these is read as a table, so that none goes unheeded."""
        return bool(self.column or self.ignore or self.sheet)


class Columns(BaseModel):
    """How a table's columns were taken."""

    read: dict[str, str] = Field(description="From each heading to what it was read as.")
    not_read: list[str]

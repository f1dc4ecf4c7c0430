"""An empty sheet with the right columns."""

import io

from colicast_data.findings import FINDINGS, MEASURES, Field, Graded
from colicast_data.schema import describe

_ROWS_WITH_LISTS = 10_000


def _fields() -> list[Field]:
    """List the findings, each followed by the measurement that may stand in for it."""
    fields: list[Field] = []
    for finding in FINDINGS:
        fields += [finding, MEASURES[finding].field] if finding in MEASURES else [finding]
    return fields


HEADINGS = ["id", "hospital_number", *(f.name for f in _fields()), "outcome", "surgical_lesion"]


def csv_template() -> bytes:
    return (",".join(HEADINGS) + "\n").encode()


def workbook_template() -> bytes:
    import xlsxwriter

    lists = {f.name: f.labels for f in FINDINGS if isinstance(f, Graded)}
    lists |= {"outcome": ["lived", "died", "euthanized"], "surgical_lesion": ["yes", "no"]}
    hints = {field.name: describe(field).replace("`", "") for field in _fields()}
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        sheet = book.add_worksheet("Horses")
        sheet.write_row(0, 0, HEADINGS, book.add_format({"bold": True}))
        sheet.freeze_panes(1, 1)
        as_text = book.add_format({"num_format": "@"})
        for column, name in enumerate(HEADINGS):
            keeps_zeros = name in ("id", "hospital_number")
            sheet.set_column(
                column, column, max(len(name) + 3, 15), as_text if keeps_zeros else None
            )
            rule = (
                {"validate": "list", "source": lists[name]}
                if name in lists
                else {"validate": "any"}
            )
            if name in lists or name in hints:
                hint = {"input_message": hints.get(name, "Known afterwards. For training.")}
                sheet.data_validation(1, column, _ROWS_WITH_LISTS, column, rule | hint)
    return file.getvalue()

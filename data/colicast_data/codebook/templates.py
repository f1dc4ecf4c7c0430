"""An empty sheet with a codebook's columns."""

import io

from colicast_data.codebook.codebook import Codebook
from colicast_data.codebook.findings import Graded
from colicast_data.codebook.schema import describe

_ROWS_WITH_LISTS = 10_000
_LONGEST_HINT = 255
_NARROWEST_COLUMN = 15
_IDS = ("id", "hospital_number")
_OUTCOMES = {"outcome": ["lived", "died", "euthanized"], "surgical_lesion": ["yes", "no"]}


def headings_of(codebook: Codebook) -> list[str]:
    """Each finding is followed by the measurement that may stand for it."""
    column = codebook.column
    fields = sorted(codebook.fields, key=lambda name: column[codebook.finding_of(name).name])
    return [*_IDS, *fields, *_OUTCOMES]


def csv_template(codebook: Codebook) -> bytes:
    return (",".join(headings_of(codebook)) + "\n").encode()


def workbook_template(codebook: Codebook) -> bytes:
    import xlsxwriter
    from xlsxwriter.utility import xl_range_abs

    headings = headings_of(codebook)
    lists = {f.name: f.labels for f in codebook.findings if isinstance(f, Graded)} | _OUTCOMES
    hints = dict.fromkeys(_OUTCOMES, "Known afterwards. For training.")
    hints |= {name: describe(f, codebook).replace("`", "") for name, f in codebook.fields.items()}
    file = io.BytesIO()
    options = {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    with xlsxwriter.Workbook(file, options) as book:
        # The lists go on a sheet, as one inside a validation rule cannot be long or hold commas.
        sheet, levels = book.add_worksheet("Horses"), book.add_worksheet("Levels")
        levels.hide()
        sheet.write_row(0, 0, headings, book.add_format({"bold": True}))
        sheet.freeze_panes(1, 1)
        as_text = book.add_format({"num_format": "@"})
        for column, name in enumerate(headings):
            width = max(len(name) + 3, _NARROWEST_COLUMN)
            sheet.set_column(column, column, width, as_text if name in _IDS else None)
            rule = {"validate": "any", "input_message": hints.get(name, "")[:_LONGEST_HINT]}
            if labels := lists.get(name):
                levels.write_column(0, column, labels)
                source = xl_range_abs(0, column, len(labels) - 1, column)
                rule |= {"validate": "list", "source": f"=Levels!{source}"}
            if name in hints:
                sheet.data_validation(1, column, _ROWS_WITH_LISTS, column, rule)
    return file.getvalue()

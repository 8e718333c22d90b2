"""The What if sheet: room for the steps and tables with which each budget follows an edit."""

from openpyxl import Workbook
from openpyxl.styles import Alignment, Border

from torquebudget.workbook.layout.naming import named_row
from torquebudget.workbook.style import add_sheet, put, put_title
from torquebudget.workbook.what_if import STEP_LIST, TABLE_LISTS, TITLE

TOP = 4
PRINT_SCALE = 68  # per cent, at which the steps and the narrow tables fill a page


def what_if_sheet(book: Workbook) -> None:
    widths = [58, 16, 11, *(w for count in TABLE_LISTS.values() for w in (2, *[17] * count))]
    sheet = add_sheet(book, TITLE, widths, landscape=True, long=True)
    # The tables run on over further pages: shrunk to the width of one, nothing could be read.
    sheet.sheet_properties.pageSetUpPr, sheet.page_setup.scale = None, PRINT_SCALE
    sheet.print_options.horizontalCentered = False
    note = (
        "How this budget follows an edit. Python wrote these steps and tables for this case, on "
        "the safe side. Edit the Inputs sheet, and leave this one alone."
    )
    put_title(sheet, TITLE, note)
    for column, heading in enumerate(("Step", "Value", "Unit"), 1):
        put(sheet, TOP, column, heading, "number header" if heading == "Value" else "header")
    styles = [("text", "@"), ("number", "General"), ("text", "@")]
    named_row(sheet, STEP_LIST, TOP + 1, 1, styles)
    left = len(styles) + 2
    for column in range(left, left + min(TABLE_LISTS.values())):
        put(sheet, TOP, column, "Tables" if column == left else None, "header")
    for name, count in TABLE_LISTS.items():
        for cell in named_row(sheet, name, TOP + 1, left, [("text", "General")] * count):
            cell.border, cell.alignment = Border(), Alignment("left", "center", indent=1)
        left += count + 1

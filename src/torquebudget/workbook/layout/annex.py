"""The sheets that make one file the whole case: its revisions, its files, and their data."""

from openpyxl import Workbook

from torquebudget.workbook.layout.naming import named, named_row
from torquebudget.workbook.style import add_sheet, colour_verdicts, put, put_header, put_title
from torquebudget.workbook.text_lists import TEXT_LISTS

TEXT = ("text", "@")


def revisions_sheet(book: Workbook) -> None:
    widths = TEXT_LISTS["revisions_list"].widths
    sheet = add_sheet(book, "Revisions", widths, landscape=True, long=True)
    put_title(
        sheet,
        "Revisions",
        "Each run of this workbook adds a line. An edit is not listed until the file is run again.",
    )
    put(sheet, 4, 1, "This revision", "strong text")
    named(sheet, "revision", 4, 2, "text", digits="0")
    put(sheet, 5, 1, "Run on", "strong text")
    named(sheet, "revision_date", 5, 2, "text", digits="@")
    put_header(sheet, 7, ("Revision", "Date", "What changed", "Margins that moved", "Verdict"))
    named_row(sheet, "revisions_list", 8, 1, [("text", "0"), *[TEXT] * 4])
    colour_verdicts(sheet, "E8:E500")


def files_sheet(book: Workbook) -> None:
    sheet = add_sheet(book, "Files", TEXT_LISTS["files_list"].widths, landscape=True, long=True)
    put_title(
        sheet,
        "Files",
        "The case names these files. What is carried travels inside this workbook, and is used "
        "wherever the file itself is not found.",
    )
    put_header(sheet, 4, ("File", "Named by", "Carried", "What is carried, or why not", "kB"), [5])
    named_row(sheet, "files_list", 5, 1, [*[TEXT] * 4, ("number", "#,##0.0")])


def stored_sheet(book: Workbook) -> None:
    sheet = add_sheet(book, "Stored", (20, 80), long=True)
    put_title(
        sheet,
        "Stored",
        "Leave this sheet alone: it holds the inputs as they were run, and the carried files.",
    )
    put_header(sheet, 4, ("Key", "Compressed data"))
    named_row(sheet, "stored_list", 5, 1, [("note", "General")] * 2)
    sheet.row_dimensions[5].height = 15  # fixed, so that no spreadsheet lays the data out
    sheet.sheet_state = "hidden"

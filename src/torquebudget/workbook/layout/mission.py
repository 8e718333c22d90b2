"""The Mission sheet: the phases against the margins, and the orbit's decay."""

from collections.abc import Sequence

from openpyxl import Workbook
from openpyxl.formatting.rule import FormulaRule
from openpyxl.styles import Font
from openpyxl.worksheet.worksheet import Worksheet

from torquebudget.analysis.budget.dumping import DECAY
from torquebudget.analysis.budget.margins import MARGINS
from torquebudget.case.validity import MOST_ROWS
from torquebudget.formulas.spelling import literal
from torquebudget.relations.torques import CLOSED_FORMS
from torquebudget.workbook import charts
from torquebudget.workbook.layout.naming import across, define, live, named, named_row
from torquebudget.workbook.mission_sheets import IN_HANDY_UNITS, MOST_PROFILE_ROWS
from torquebudget.workbook.style import (
    BAD,
    NAVY,
    RATIO,
    SCIENTIFIC,
    add_sheet,
    colour_verdicts,
    put,
    put_header,
    put_section,
    put_title,
    solid,
)
from torquebudget.xlsx.addresses import column_letters

WIDTH = 12
DAYS, KILOMETRES = "[<10]0.0#;#,##0", "#,##0"
END = "End of what the verdict covers"
DRIVING_FILL = "C9D7F0"

Column = tuple[str, str, str]  # heading, style and digits


def _in_handy_unit(sheet: Worksheet, name: str, row: int, column: int, style: str) -> None:
    cell, size = IN_HANDY_UNITS[name]
    formula = f'IF({cell}<>"",{cell}/{literal(size)},"")'
    named(sheet, name, row, column, style, formula=formula, digits=DAYS)


def mission_sheet(book: Workbook) -> None:
    sheet = add_sheet(book, "Mission", (24, *[13] * (WIDTH - 1)))
    put_title(sheet, "Mission", "The whole mission, from launch to re-entry.")
    live(sheet, 3, 1, "breakdown_freshness", "note")
    colour_verdicts(sheet, "A3")
    row = _phase_orbits(sheet, _phase_margins(sheet, 5))
    define(sheet, "phases_block", 5, 1, height=row - 5)
    charts_row = _decay_figures(sheet, row)
    profile_top = _profile(sheet, charts_row)
    define(sheet, "decay_block", row, 1, height=profile_top + 1 - row)
    sheet.print_area = f"A1:{column_letters(WIDTH)}{charts_row + 1}"


def _header(sheet: Worksheet, row: int, name: str, columns: Sequence[Column]) -> None:
    """And the first row of the list below it."""
    numeric = [at for at, (_, style, _) in enumerate(columns, 1) if "number" in style]
    put_header(sheet, row, [heading for heading, _, _ in columns], numeric)
    sheet.row_dimensions[row].height = 44
    named_row(sheet, name, row + 1, 1, [column[1:] for column in columns])


def _phase_table(
    sheet: Worksheet, top: int, name: str, title: str, columns: Sequence[Column], note: str
) -> int:
    """With room for as many phases as a case may have. Gives the row after it."""
    put_section(sheet, top, title, WIDTH)
    _header(sheet, top + 1, name, [("Phase", "text", "@"), *columns])
    room = MOST_ROWS["phases"] + 1  # an empty row ends a list
    define(sheet, f"{name}_block", top + 2, 1, height=room)
    end = top + 2 + room
    put(sheet, end, 1, note, "remark")
    across(sheet, end, WIDTH, 28)
    return end + 2


def _phase_margins(sheet: Worksheet, top: int) -> int:
    margins = [(margin.label, "number", RATIO) for margin in MARGINS.values()]
    columns = [("Required margin", "number", RATIO), *margins, ("Result", "text", "")]
    note = (
        "Each is the least in that phase. The Summary shows the one in bold on blue, which is the "
        "lowest against its own phase's required margin, so a phase that requires less may have "
        "a smaller one. Red marks a margin that is not met, and a dash one that is not assessed."
    )
    end = _phase_table(sheet, top, "phase_margins_list", "Margins in each phase", columns, note)
    first, last = top + 2, top + 1 + MOST_ROWS["phases"]
    for number, name in enumerate(MARGINS, 3):
        letter = column_letters(number)
        cell, cells = f"{letter}{first}", f"{letter}{first}:{letter}{last}"
        drives, fails = f"ABS({cell}/{name}_ratio-1)<1E-9", f"{cell}<$B{first}"
        for test, ink, paper, bold in (
            (f"AND({drives},{fails})", BAD[0], DRIVING_FILL, True),
            (fails, *BAD, False),
            (drives, NAVY, DRIVING_FILL, True),
        ):
            formula, font = f"IF(ISNUMBER({cell}),{test},FALSE)", Font(color=ink, bold=bold)
            rule = FormulaRule([formula], font=font, fill=solid(paper), stopIfTrue=True)  # type: ignore[no-untyped-call]
            sheet.conditional_formatting.add(cells, rule)
    results = column_letters(len(columns) + 1)
    colour_verdicts(sheet, f"{results}{first}:{results}{last}")
    return end


def _phase_orbits(sheet: Worksheet, top: int) -> int:
    altitudes = "Perigee as typed", "Apogee as typed", "Lowest perigee"
    columns = [
        ("Starts\ndays", "number", DAYS),
        ("Lasts\ndays", "number", DAYS),
        *((f"{label}\nkm", "number", KILOMETRES) for label in altitudes),
        *((f"{label}\nN m", "number", SCIENTIFIC) for label in CLOSED_FORMS.values()),
        ("Further loads\nN m", "number", SCIENTIFIC),
        ("Total\nN m", "strong number", SCIENTIFIC),
    ]
    note = (
        "The torques are the worst case in the orbit as typed, before any decay. The further loads "
        "are the other sources, and the allowances for pointing error and wind."
    )
    title = "Orbit and torques in each phase"
    return _phase_table(sheet, top, "phase_orbits_list", title, columns, note)


def _decay_figures(sheet: Worksheet, top: int) -> int:
    put_section(sheet, top, "Decay", WIDTH)
    handy = {cell: name for name, (cell, _) in IN_HANDY_UNITS.items()}
    units = {"m": "km", "s": "days"}
    blanks = {
        "lowest_altitude_reached": "Blank if the verdict is for the orbit as typed.",
        "holds_down_to": "In the last phase. Blank if a margin fails from its start.",
        "time_to_reentry": "From launch. Blank if it is over 100 years.",
        "yearly_delta_v": "Blank unless the orbit is maintained.",
    }
    for row, (name, (label, unit)) in enumerate(DECAY.items(), top + 1):
        texts = {
            1: (label, "text"),
            5: (units.get(unit, unit), "text"),
            6: (blanks[name], "remark"),
        }
        for column in range(1, WIDTH + 1):
            put(sheet, row, column, *texts.get(column, (None, "text")))
        if name in handy:
            _in_handy_unit(sheet, handy[name], row, 4, "strong number")
        else:
            live(sheet, row, 4, name, "strong number")
        sheet.merge_cells(start_row=row, end_row=row, start_column=1, end_column=3)
        sheet.merge_cells(start_row=row, end_row=row, start_column=6, end_column=WIDTH)
    note = (
        "The charts follow the last phase down with no thrust, from its start until it re-enters. "
        "The verdict does not cover the orbits to the right of the upright line."
    )
    put(sheet, row + 1, 1, note, "note")
    return row + 2


def _profile(sheet: Worksheet, charts_row: int) -> int:
    """Two charts, and their numbers below them. Gives the first row of those."""
    top = charts_row + 4
    columns = [
        ("Time from launch\ndays", "number", DAYS),
        ("Perigee\nkm", "number", KILOMETRES),
        ("Apogee\nkm", "number", KILOMETRES),
        ("Least margin", "number", "[>=100]0;[>=0.1]0.00;0.0E+00"),
        ("Required margin", "number", RATIO),
        ("End of verdict\nkm", "number", KILOMETRES),
        ("End of verdict\nmargin", "number", RATIO),
    ]
    _header(sheet, top - 1, "profile_list", columns)
    time, perigee, apogee, least, required, end_km, end_margin = (
        charts.column(sheet, number, top, top + MOST_PROFILE_ROWS - 1) for number in range(1, 8)
    )
    altitudes = [("Perigee", perigee), ("Apogee", apogee), (END, end_km)]
    margins = [("Least margin", least), (charts.LIMIT, required), (END, end_margin)]
    for row, title, unit, lines in (
        (charts_row, "Altitude", "km", altitudes),
        (charts_row + 1, "Least margin", "Available over demand", margins),
    ):
        is_log = lines is margins
        chart = charts.line_chart(
            title, "Days from launch", unit, time, lines, x_digits="#,##0", log=is_log
        )
        chart.series[-1].graphicalProperties.ln.solidFill = "000000"
        charts.place(sheet, chart, range(row, row + 1), range(1, WIDTH + 1))
        sheet.row_dimensions[row].height = 240
    define(sheet, "least_margin_block", charts_row + 1, 1)
    return top

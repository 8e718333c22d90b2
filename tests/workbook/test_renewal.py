"""The stored template, as companies may have edited it, under a release that has yet to be made.

That release adds a field, a term of the total, a margin and a table column. It relabels one step
and deletes another, and swaps one sheet for a new one. Its template is made here with openpyxl,
which shares no code with the merge.
"""

import re
from copy import copy
from pathlib import Path

import openpyxl
import pytest
import record_template
from numpy.testing import assert_allclose
from openpyxl.comments import Comment
from openpyxl.styles import Font
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.datavalidation import DataValidation

from support import office
from support.cases import swept_box, worked
from support.repair import faults
from torquebudget import run, write_workbook
from torquebudget.case.cells import TABLE_SHEETS
from torquebudget.workbook import budget, template
from torquebudget.workbook.renewal import record
from torquebudget.xlsx.addresses import Cell
from torquebudget.xlsx.package import Package

STORED = Path(__file__).parent.parent / "stored" / "format_1"
SLEWS = [{"name": "Turn", "angle": 30, "duration": 600}]
CASE = worked(wheel_torque=0.02, wheel_momentum=20, torquer_dipole=100, slews=SLEWS)
LEAK = 0.05  # N m: the new field and the new term, which is more than a wheel gives
PAUSE = 7  # in the new column


def define(book, name, cell):
    address = f"'{cell.parent.title}'!${cell.column_letter}${cell.row}"
    book.defined_names[name] = DefinedName(name, attr_text=address)


def insert_row(sheet, row):
    """An empty row, styled as the one above. openpyxl moves only the cells."""

    def moved(text):
        return re.sub(r"(?<=[A-Z$])\d+\b", lambda n: str(int(n[0]) + (int(n[0]) >= row)), str(text))

    sheet.insert_rows(row)
    for above in sheet[row - 1]:
        sheet.cell(row, above.column)._style = copy(above._style)
    for name in sheet.parent.defined_names.values():
        if name.value.replace("'", "").startswith(f"{sheet.title}!"):
            name.value = moved(name.value)
    for merged in sheet.merged_cells.ranges:
        merged.shift(row_shift=int(merged.min_row >= row))
    sheet.print_area = [moved(area) for area in re.findall(r"!([^,]+)", sheet.print_area or "")]
    for number in sorted((n for n in sheet.row_dimensions if n >= row), reverse=True):
        sheet.row_dimensions[number + 1] = sheet.row_dimensions.pop(number)
        sheet.row_dimensions[number + 1].index = number + 1
    for chart in sheet._charts:
        chart.anchor._from.row += chart.anchor._from.row + 1 >= row
        if chart.anchor.tagname == "twoCellAnchor":
            chart.anchor.to.row += chart.anchor.to.row >= row
        for series in (one for one in chart.series if one.val):  # those of bars
            for cells in (series.val.numRef, series.cat.strRef):
                cells.f = moved(cells.f)


def find(sheet, value):
    return next(cell for row in sheet.iter_rows() for cell in row if cell.value == value)


def add_below(cell, label, value):
    """A new row with a value in the cell's column, and a label to its left."""
    sheet, row = cell.parent, cell.row + 1
    insert_row(sheet, row)
    sheet.cell(row, cell.column - 1, label)
    return sheet.cell(row, cell.column, value)


def grow(book):
    summary, named = book["Summary"], lambda name: office.named(book, name)
    define(book, "leak", add_below(named("rho"), "Leak", 0))
    define(book, "leak_torque", add_below(named("aero_drag"), "Leak torque", "=leak"))
    for total in ("peak_bound", "total_worst_case"):
        named(total).value += "+leak_torque"
    [bars] = summary._charts[0].series
    last_bar = summary[bars.val.numRef.f.rpartition(":")[2].replace("$", "")]
    new_bar = add_below(last_bar, "Leak", "=leak_torque")
    for cells in (bars.val.numRef, bars.cat.strRef):
        cells.f = re.sub(r"\d+$", str(new_bar.row), cells.f)

    define(book, "valve_ratio", add_below(named("orbit_period_s"), "Valve", "=1/leak_torque"))
    last_margin = find(summary, "=thruster_ratio")
    summary.cell(add_below(last_margin, None, "=valve_ratio").row, 1, "Valve")

    slews = book["Slews"]
    width = slews["A4":"Z4"][0].index(next(c for c in slews[4] if c.value is None))
    for column in (width + 1,):
        slews.insert_cols(column)
        for row in (4, 5):
            slews.cell(row, column)._style = copy(slews.cell(row, column - 1)._style)
        slews.cell(4, column, "pause [s]")
    for name, left in (("slews_list", 1),):
        ends = (slews.cell(5, column).column_letter for column in (left, left + width))
        book.defined_names[name].value = "Slews!${}$5:${}$5".format(*ends)

    named("gravity_gradient").offset(column=-1).value = "Torque of the gravity gradient"
    for offset in (2, 1, -1, 0):
        named("aero_drag_share").offset(column=offset).value = None
    del book.defined_names["aero_drag_share"]

    del book.defined_names["torquers_list"]
    del book["Torquers"]

    extras = book.create_sheet("Extras", 3)
    extras["A1"], extras["B1"] = "Twice the total", "=2*total_worst_case"
    extras["B1"].font, extras["B1"].number_format = Font(color="123456"), "0.00000"
    define(book, "doubled", extras["B1"])


@pytest.fixture(scope="module")
def next_template(tmp_path_factory):
    book = openpyxl.load_workbook(template.SHIPPED)
    grow(book)
    book.save(path := tmp_path_factory.mktemp("next") / "budget.xlsx")
    return path


@pytest.fixture
def next_release(next_template, tmp_path, monkeypatch):
    """Call it to upgrade."""
    put_watches = budget.put_watches

    def fill_more(content, *others):
        content.cells["leak"] = LEAK
        content.sheets.add("Extras")
        for name in {"slews_list"} & content.lists.keys():
            content.lists[name] = [[*row, PAUSE] for row in content.lists[name]]
        put_watches(content, *others)

    def forget():
        for cached in (template.shipped, template._shipped_bytes, template.template_from):
            cached.cache_clear()

    def upgrade():
        (tmp_path / "record.json").write_bytes(record.RECORD.read_bytes())
        for module in (record, record_template):
            monkeypatch.setattr(module, "RECORD", tmp_path / "record.json")
        record_template.record_template(next_template)
        del TABLE_SHEETS["torquers"]
        monkeypatch.setattr(template, "SHIPPED", next_template)
        monkeypatch.setattr(budget, "put_watches", fill_more)
        forget()

    tables = dict(TABLE_SHEETS)
    yield upgrade
    TABLE_SHEETS.clear()  # so that they come back in their order
    TABLE_SHEETS.update(tables)
    forget()


def edited(tmp_path, edit, source=STORED / "template.xlsx"):
    book = openpyxl.load_workbook(source)
    edit(book)
    book.save(tmp_path / "company.xlsx")
    return tmp_path / "company.xlsx"


def written(tmp_path, company):
    """A budget of the next release, once its figures are found to be right."""
    path = write_workbook(CASE, tmp_path / "out.xlsx", company)
    live = office.recalculated(path)
    total = run(CASE).worst_case["total_worst_case"] + LEAK
    assert_allclose([live["total_worst_case"], live["doubled"]], [total, 2 * total], rtol=1e-12)
    assert_allclose(live["valve_ratio"], 1 / LEAK, rtol=1e-12)
    assert live["verdict"].startswith("FAIL")
    assert live == office.recalculated(write_workbook(CASE, tmp_path / "plain.xlsx")) | {
        name: live[name] for name in live if name.startswith(("warning", "checks_", "leak_own"))
    }
    assert faults(path) == []
    return openpyxl.load_workbook(path)


def texts(sheet):
    return [[value for value in row if value is not None] for row in sheet.values if any(row)]


def test_the_stored_template_gains_all_that_the_release_does(tmp_path, next_release):
    assert run(CASE).passes
    next_release()

    book = written(tmp_path, STORED / "template.xlsx")

    plain = openpyxl.load_workbook(tmp_path / "plain.xlsx")
    assert book.sheetnames == ["Cover", *plain.sheetnames]
    for title in ("Summary", "Worst case", "Slews", "Extras", "Method"):
        assert texts(book[title]) == texts(plain[title])
    assert office.named(book, "mass").parent.title == "Cover"
    assert len(book["Cover"]._images) == 1
    assert (book["Extras"]["B1"].font.color.rgb, book["Extras"]["B1"].number_format) == (
        "00123456",
        "0.00000",
    )
    [bars] = book["Summary"]._charts[0].series
    assert bars.val.numRef.f.endswith(f"${find(book['Summary'], '=leak_torque').row}")


def test_what_the_company_added_and_restyled_follows_our_cells(tmp_path, next_release):
    def edit(book):
        summary, total = book["Summary"], office.named(book, "total_worst_case")
        summary["A1"] = "Acme torque budget"
        for row in range(8, 14):
            summary.cell(row, 1).font = Font("Arial")
        insert_row(summary, 3)
        summary["A3"], summary["H9"] = "Prepared by", "=total_worst_case"
        total.offset(column=3).value = "Agreed at the review"
        book["Cover"]["D1"] = f"=2*'Worst case'!{total.coordinate}"
        book["Cover"]["D2"] = "=MIN(Summary!E9:E14)"
        book["Cover"]["D3"], book["Cover"]["D4"] = 5, "=3*leak"
        define(book, "leak", book["Cover"]["D3"])
        book["Slews"].insert_cols(2)
        book["Slews"]["B4"] = "# owner"
        book.defined_names["slews_list"].value = "Slews!$A$5:$E$5"
        book.defined_names["slews_as_run"].value = "Slews!$G$5:$J$5"
        rule = DataValidation("decimal", formula1=0, formula2=9, error="Acme's limit")
        rule.add(office.named(book, "wheel_torque"))
        book["Inputs"].add_data_validation(rule)

    company = edited(tmp_path, edit)
    next_release()

    book = written(tmp_path, company)

    summary, cover, total = book["Summary"], book["Cover"], office.named(book, "total_worst_case")
    assert summary["A1"].value == "Acme torque budget"
    assert 2 < find(summary, "Prepared by").row < office.named(book, "verdict").row
    assert summary[find(summary, "=wheel_torque_ratio").row][-1].value == "=total_worst_case"
    assert find(summary, "Valve").font.name == "Arial"
    assert find(total.parent, "Agreed at the review").row == total.row
    assert cover["D1"].value == f"=2*'Worst case'!{total.coordinate}"
    first, last = re.findall(r"\d+", cover["D2"].value)
    assert int(first) <= find(summary, "=wheel_torque_ratio").row
    assert int(last) >= find(summary, "=valve_ratio").row
    assert (cover["D3"].value, cover["D4"].value) == (5, "=3*leak_own")
    columns = {column[3].value: column[4].value for column in book["Slews"].columns}
    assert (columns["angle [deg]"], columns["pause [s]"], columns["# owner"]) == (30, PAUSE, None)
    wheel = office.named(book, "wheel_torque").coordinate
    rules = book["Inputs"].data_validations.dataValidation
    assert [rule.error for rule in rules if wheel in rule.sqref] == ["Acme's limit"]


def test_a_comment_and_a_filled_down_formula_follow_their_cells(tmp_path, next_release):
    def edit(book):
        office.named(book, "total_worst_case").comment = Comment("Check this", "Acme")
        book["Cover"]["D1"], book["Cover"]["D2"] = "=Summary!$E13+D9", "=later"

    company = edited(tmp_path, edit)
    package = Package(company.read_bytes(), "")
    first, second = (package.element(Cell("Cover", row, 4))[0] for row in (1, 2))
    first.attrib.update({"t": "shared", "si": "0", "ref": "D1:D2"})  # as Excel stores them
    second.attrib.update({"t": "shared", "si": "0"})
    second.text = None
    company.write_bytes(package.saved())
    next_release()

    book = openpyxl.load_workbook(write_workbook(CASE, tmp_path / "out.xlsx", company))

    assert office.named(book, "total_worst_case").comment.text == "Check this"
    required = office.named(book, "required_margin_si")  # which Summary!E14 used to show
    assert book["Cover"]["D2"].value == f"='Worst case'!${required.coordinate}+D10"


def test_a_formula_that_both_have_changed_is_ours_and_the_summary_says_so(tmp_path, next_release):
    def edit(book):
        office.named(book, "total_worst_case").value += "+0.00001"
        book["Cover"]["D1"] = "=100*aero_drag_share"

    company = edited(tmp_path, edit)
    next_release()

    book = written(tmp_path, company)

    first, second = office.named(book, "warning_1"), office.named(book, "warning_2")
    assert re.search(r"formula for total_worst_case is not used.*\+0.00001$", first.value)
    assert "Cover!D1 in your template uses aero_drag_share" in second.value
    assert not book["Summary"].row_dimensions[first.row].hidden


@pytest.mark.parametrize("name", ["total_worst_case", "leak_torque"])
def test_an_edit_of_the_new_formula_is_kept(tmp_path, next_release, next_template, name):
    def edit(book):
        office.named(book, name).value += "+1"

    next_release()
    path = write_workbook(CASE, tmp_path / "out.xlsx", edited(tmp_path, edit, next_template))

    total = run(CASE).worst_case["total_worst_case"] + LEAK + 1
    assert_allclose(office.recalculated(path)["total_worst_case"], total, rtol=1e-12)
    assert "template" not in str(office.stored(path)["warning_1"])


def test_an_edit_that_a_result_no_longer_rests_on_is_not_kept_in_silence(tmp_path):
    def edit(book):  # time_to_dump followed from it when the template was stored
        office.named(book, "usable_dipole").value += "*2"

    stored = office.stored(write_workbook(CASE, tmp_path / "out.xlsx", edited(tmp_path, edit)))

    assert "formula for usable_dipole is not used" in stored["warning_1"]
    assert stored["usable_dipole"] == run(CASE).cells["usable_dipole"]


def test_a_torque_that_a_stored_template_adds_to_the_total_reaches_the_margins(tmp_path):
    def edit(book):
        office.named(book, "total_worst_case").value += "+1"

    path = write_workbook(CASE, tmp_path / "out.xlsx", edited(tmp_path, edit))

    assert office.recalculated(path)["wheel_torque_required"] > 1


def test_a_summary_in_another_order_takes_its_chart_and_references_along(tmp_path):
    def edit(book):
        """As if the stored release had had the margins at the foot."""
        summary = book["Summary"]
        summary.move_range("A7:F14", rows=40)
        book["Cover"]["D1"] = "=Summary!B17+Summary!E48"

    path = write_workbook(CASE, tmp_path / "out.xlsx", edited(tmp_path, edit))

    book = openpyxl.load_workbook(path)
    torque = office.named(book, "gravity_gradient").coordinate
    margin = find(book["Summary"], "=wheel_torque_ratio").coordinate
    assert book["Cover"]["D1"].value == f"='Worst case'!{torque}+'Summary'!{margin}"
    plain = openpyxl.load_workbook(write_workbook(CASE, tmp_path / "plain.xlsx"))
    assert texts(book["Summary"]) == texts(plain["Summary"])
    assert len(book["Summary"]._charts) == 2


def test_a_stored_budget_serves_as_a_template(tmp_path, next_release):
    next_release()
    book = written(tmp_path, STORED / "budget.xlsx")
    plain = openpyxl.load_workbook(tmp_path / "plain.xlsx")
    assert [texts(sheet) for sheet in book] == [texts(sheet) for sheet in plain]


def test_sheets_that_a_finished_budget_lacks_come_back(tmp_path):
    first = write_workbook(worked(), tmp_path / "first.xlsx")
    case = swept_box(slews=SLEWS, orbit_maintained=True)

    path = write_workbook(case, tmp_path / "out.xlsx", first)

    book = openpyxl.load_workbook(path)
    plain = openpyxl.load_workbook(write_workbook(case, tmp_path / "plain.xlsx"))
    assert [texts(sheet) for sheet in book] == [texts(sheet) for sheet in plain]
    assert len(book["Geometry"]._images) == 1
    assert faults(path) == []


@office.needs_libreoffice
def test_templates_saved_by_libreoffice(tmp_path, next_release):
    saved = office.resaved([STORED / "template.xlsx", STORED / "budget.xlsx"], tmp_path / "saved")
    next_release()
    for company in saved:
        (folder := tmp_path / company.stem).mkdir()
        book, plain = written(folder, company), openpyxl.load_workbook(folder / "plain.xlsx")
        for title in ("Summary", "Worst case", "Slews", "Checks"):
            assert texts(book[title]) == texts(plain[title])

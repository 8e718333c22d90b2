"""A budget that comes back: `run` tells of damage to it, and the next revision keeps its notes."""

import io
import shutil
from pathlib import Path

import openpyxl
import pytest
from numpy.testing import assert_allclose
from openpyxl.comments import Comment
from openpyxl.drawing.image import Image
from openpyxl.styles import Font
from PIL import Image as Pillow

from support import office
from support.cases import command, worked
from support.edits import Sheet
from support.repair import faults
from torquebudget import load_case, run, write_workbook
from torquebudget.workbook.template import SHIPPED

STORED = Path(__file__).parent.parent / "stored" / "format_1"
SLEWS = [{"name": "A", "angle": 10, "duration": 600}, {"name": "B", "angle": 20, "duration": 900}]
CASE = worked(rho=None, slews=SLEWS, required_margin=3)


@pytest.fixture(scope="module")
def sent(tmp_path_factory):
    return write_workbook(CASE, tmp_path_factory.mktemp("sent") / "sent.xlsx")


def edited(source, target, edit):
    book = openpyxl.load_workbook(source)
    edit(book)
    book.save(target)
    return target


def find(sheet, value):
    return next(cell for row in sheet.iter_rows() for cell in row if cell.value == value)


def damage(path):
    return [text for _, text in run(path).checks if "workbook" in text]


def review(book):
    notes, picture = book.create_sheet("Review"), io.BytesIO()
    notes["A1"], notes["B1"] = "Twice the total", "=2*total_worst_case"
    notes["A1"].font, notes["A1"].comment = Font(color="123456"), Comment("Agreed", "Reviewer")
    Pillow.new("RGB", (9, 9)).save(picture, "png")
    notes.add_image(Image(picture), "D4")
    area = office.named(book, "drag_area")
    area.value, area.comment = 1.5, Comment("From the new drawing", "Reviewer")
    area.offset(column=8).value = "Ask structures"
    office.named(book, "rho_source").value = "Checked against the handbook"
    book["Summary"]["J8"] = "Too tight"
    slews = book["Slews"]
    slews["J4"], slews["J5"], slews["J9"] = "# owner", "Payload", "Safety"
    slews["A9"], slews["B9"], slews["C9"] = "C", 30, 1200
    slews["B9"].comment = Comment("New", "Reviewer")
    book["Inputs"]["A130"], book["Inputs"]["B130"] = "dump_interval", 7000


def assert_keeps_the_review(path, book, reviewed):
    """``reviewed`` is the budget of the file that came back."""
    live = office.recalculated(path)
    notes, area, slews = book["Review"], office.named(book, "drag_area"), book["Slews"]
    assert (notes["B1"].value, notes["A1"].comment.text) == ("=2*total_worst_case", "Agreed")
    assert (notes["A1"].font.color.rgb[2:], len(notes._images)) == ("123456", 1)
    assert (area.comment.text, area.comment.author) == ("From the new drawing", "Reviewer")
    assert find(area.parent, "Ask structures").row == area.row
    assert (live["rho_source"], live["rho_origin"]) == ("Checked against the handbook", "derived")
    assert find(book["Summary"], "Too tight").row == 8
    owners = {row[0].value: row[find(slews, "# owner").column - 1].value for row in slews["5:7"]}
    assert owners == {"A": "Payload", "B": None, "C": "Safety"}
    assert slews["B7"].comment.text == "New"
    assert load_case(path) == reviewed.case
    assert live["verdict"] == reviewed.cells["verdict"]
    assert_allclose(live["total_worst_case"], reviewed.cells["total_worst_case"], rtol=1e-12)
    assert faults(path) == []
    assert damage(path) == []


@pytest.mark.parametrize("has_template", [False, True])
def test_each_revision_keeps_what_the_reviewer_added(sent, tmp_path, has_template):
    def brand(book):
        book["Summary"]["A1"], book.create_sheet("Cover", 0)["A1"] = "Acme's budget", "Acme"

    template = edited(SHIPPED, tmp_path / "acme.xlsx", brand) if has_template else None
    returned = edited(sent, tmp_path / "back.xlsx", review)

    options = ["--template", template] if template else []
    command("run", returned, "-o", tmp_path / "second.xlsx", *options)
    budget = run(shutil.copy(tmp_path / "second.xlsx", tmp_path / "moved.xlsx"))
    (tmp_path / "moved.xlsx").unlink()
    third = write_workbook(budget, tmp_path / "third.xlsx", template)

    reviewed = run(load_case(returned))
    titles = openpyxl.load_workbook(returned, read_only=True).sheetnames
    for path in (tmp_path / "second.xlsx", third):
        book = openpyxl.load_workbook(path)
        assert_keeps_the_review(path, book, reviewed)
        assert (book["Summary"]["A1"].value == "Acme's budget") == has_template
        assert book.sheetnames.count("Cover") == has_template
        assert len(book.sheetnames) == len(titles) + has_template


@office.needs_libreoffice
def test_a_review_saved_by_libreoffice(sent, tmp_path):
    [returned] = office.resaved([edited(sent, tmp_path / "back.xlsx", review)], tmp_path / "saved")
    verdict = run(returned).cells["verdict"]
    assert damage(returned) == []
    for name, template in (("plain.xlsx", None), ("branded.xlsx", SHIPPED)):
        path = write_workbook(returned, tmp_path / name, template)
        book = openpyxl.load_workbook(path)
        assert book["Review"]["A1"].value == "Twice the total"
        assert office.named(book, "drag_area").comment.text == "From the new drawing"
        assert office.recalculated(path)["verdict"] == verdict
        assert faults(path) == []


def test_overwritten_formulas_are_reported_and_put_back(sent, tmp_path):
    def overwrite(book):
        office.named(book, "aero_drag").value = 0
        office.named(book, "gravity_gradient").value += "/2"
        find(book["Summary"], "=torquer_status").value = "PASS"

    returned = edited(sent, tmp_path / "back.xlsx", overwrite)

    found = " ".join(warnings := damage(returned))
    assert len(warnings) == 3
    assert "held 0 in place of our formula for aero_drag" in found
    assert "/2 in place of our formula for gravity_gradient" in found
    assert "held PASS in place of our formula =torquer_status" in found
    path = write_workbook(run(returned), tmp_path / "next.xlsx")
    live = office.recalculated(path)
    assert "in place of our formula" in live["warning_1"]
    assert_allclose(live["total_worst_case"], run(CASE).cells["total_worst_case"], rtol=1e-12)
    assert damage(path) == []


def test_a_deleted_row_is_reported_and_comes_back(sent, tmp_path):
    sheet = Sheet(sent)
    sheet.shift_rows(*sheet.cell("required_margin")[:2], -1)
    returned = sheet.save(tmp_path / "back.xlsx")

    warning = damage(returned)[0]  # others follow, as ironcalc respells some formulas
    assert "required_margin was deleted" in warning
    assert "the default, 2" in warning
    path = write_workbook(returned, tmp_path / "next.xlsx")
    assert office.recalculated(path)["required_margin_si"] == 2


def test_the_first_release_s_formulas_are_no_damage_and_its_notes_are_kept(tmp_path):
    def annotate(book):
        book.create_sheet("Review")["A1"] = "Seen"
        office.named(book, "aero_drag").value = "=1E-9"
        office.named(book, "mass").comment = Comment("Weighed", "Reviewer")

    shutil.copy(STORED / "antenna.geom", tmp_path)
    budget = run(edited(STORED / "budget.xlsx", tmp_path / "back.xlsx", annotate))

    [warning] = [text for _, text in budget.checks if "workbook" in text]
    assert "for aero_drag" in warning
    path = write_workbook(budget, tmp_path / "next.xlsx")
    book = openpyxl.load_workbook(path)
    assert office.named(book, "revision").value == 2
    assert (book["Review"]["A1"].value, office.named(book, "mass").comment.text) == (
        "Seen",
        "Weighed",
    )
    assert office.recalculated(path)["verdict"] == budget.cells["verdict"]
    assert faults(path) == []

"""The budget workbook: live, stored, guarded, and itself a case."""

import io
import math
import re
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from support import office
from support.cases import WORKED_EXAMPLE, assert_same_budget, random_worst_case, worked
from support.repair import faults
from support.validation import Comparison
from torquebudget import InputError, load_case, new_case, run, write_workbook
from torquebudget.analysis.budget.dumping import DECAY
from torquebudget.analysis.budget.run import run as budget_of
from torquebudget.analysis.budget.span import STEPS
from torquebudget.core.resources import EXAMPLE_CASES
from torquebudget.workbook.case_sheets import fingerprint

SEEDS = range(12)
# The cubic's working rows can be all rounding, where the mean cancels; their result is compared.
COMPARED = [step.name for step in STEPS if not step.name.startswith(("cubic_", "excess_"))]
NEEDED = [
    "altitude", "i_xx", "i_yy", "i_zz", "i_xy", "theta", "solar_area", "cos_incidence",
    "solar_lever", "reflectivity", "solar_pressure_input", "residual_dipole", "b_field", "rho",
    "drag_cd", "drag_area", "drag_lever",
]  # fmt: skip


def assert_agrees(found, budget, engine=None):
    """After an edit, what only Python can work out must be blank."""
    for name in COMPARED:
        expected = math.nan if found["edits"] and name in DECAY else budget.cells[name]
        if found["edits"] and name == "breakdown_freshness":
            assert found[name].startswith("STALE")
            continue
        if isinstance(expected, str | bool):
            assert (found[name] or type(expected)()) == expected, name
        elif math.isnan(expected):
            assert found[name] in (None, ""), name
        else:
            assert_allclose(found[name], expected, rtol=1e-12, err_msg=name)
            if engine:
                Comparison(f"Workbook in {engine}", "Python").close(found[name], expected, 1e-12)


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    return write_workbook(WORKED_EXAMPLE, tmp_path_factory.mktemp("example") / "example.xlsx")


@pytest.fixture(scope="module")
def random_books(tmp_path_factory):
    """For each seed: the file, its budget, changes to its inputs, and the budget with those."""
    folder, books = tmp_path_factory.mktemp("random"), []
    for seed in SEEDS:
        case = random_worst_case(seed)
        changes = {
            "drag_area": 1.7 * case["drag_area"],
            "wheel_torque": 0.003,
            "required_margin": 1.25,
        }
        path = write_workbook(case, folder / f"{seed}.xlsx")
        books.append((path, run(case), changes, run(case | changes)))
    return books


@pytest.mark.parametrize("seed", SEEDS)
def test_stored_values_and_ironcalc_agree_with_python_before_and_after_an_edit(random_books, seed):
    path, budget, changes, edited_budget = random_books[seed]
    sheet = office.Recalculation(path)
    assert faults(path) == []
    assert_agrees(office.stored(path), budget)
    assert_agrees(sheet.after(), budget)
    assert_agrees(sheet.after(**changes), edited_budget, "ironcalc")


@office.needs_libreoffice
def test_libreoffice_agrees_with_python_and_its_files_read_back(random_books, example, tmp_path):
    books = random_books[:3]  # each way of giving the orbit
    stripped = [office.edited(path, tmp_path / path.name) for path, *_ in books]
    edited = [
        office.edited(path, tmp_path / f"edited {path.name}", **changes)
        for path, _, changes, _ in books
    ]
    bad = {"blank": {"drag_area": None}, "text": {"rho": "n/a"}, "true": {"cos_incidence": True}}
    bad |= {"no orbit": {"altitude": None}, "no sun": {"solar_lever": None}}
    spoilt = [
        office.edited(example, tmp_path / f"{name}.xlsx", **edit) for name, edit in bad.items()
    ]

    saved = office.resaved([*stripped, *edited, *spoilt], tmp_path / "saved")

    budgets = [book[1] for book in books] + [book[3] for book in books]
    for path, budget in zip(saved, budgets, strict=False):
        assert_agrees(office.stored(path), budget, "LibreOffice")
        assert_same_budget(budget_of(load_case(path)).worst_case, budget.worst_case, 1e-12)
    for path in saved[len(budgets) :]:
        assert office.stored(path)["total_worst_case"].startswith("#"), path.name


def test_a_blank_text_or_impossible_input_gives_an_error_in_the_total(example):
    sheet = office.Recalculation(example)
    edits = [{name: value} for name in NEEDED for value in (None, "n/a", True)]
    edits += [
        {"rho": -1e-12},
        {"cos_incidence": 2},
        {"i_xx": 1},
        {"i_xy": 1},
        {"altitude_unit": "m"},
    ]
    edits += [{"perigee_altitude": 300, "apogee_altitude": 500}, {"radius": 7000}]
    edits += [{"altitude": None, "perigee_altitude": 500, "apogee_altitude": 400}]
    edits += [{"altitude": None, "perigee_altitude": 500}]
    assert_allclose(sheet.after()["total_worst_case"], 1.876372e-4, rtol=5e-7)
    for edit in edits:
        found = sheet.after(**edit)
        assert str(found["total_worst_case"]).startswith("#"), edit
        assert str(found["verdict"]).startswith(("#", "STALE")), edit


def test_the_verdict_follows_a_rating(example):
    sheet = office.Recalculation(example)
    assert sheet.after(torquer_dipole=10)["verdict"].startswith("FAIL")
    in_python = run(worked(wheel_momentum=4)).margins["wheel_momentum"].ratio
    assert_allclose(sheet.after(wheel_momentum=4)["wheel_momentum_ratio"], in_python, rtol=1e-9)
    assert "Torquers." in sheet.after(torquer_dipole=None)["margins_unassessed"]


def test_an_edit_that_run_might_refuse_makes_the_verdict_stale_and_the_total_follows(example):
    sheet = office.Recalculation(example)
    for edit in ({"b_field": 3e-5}, {"rho": 3e-15}, {"b_field_min": 31}, {"altitude": 160}):
        found = sheet.after(**edit)
        assert found["verdict"].startswith("STALE"), edit
        assert found["total_worst_case"] > 8e-5
    assert sheet.after(rho=2e-12, b_field=40, b_field_min=20)["verdict"].startswith("PASS")


def test_an_edit_that_only_python_can_follow_makes_the_verdict_stale(tmp_path):
    case = worked(rho=None, residual_dipole=None, mass=50, wheel_layout="pyramid")
    sheet = office.Recalculation(write_workbook(case, tmp_path / "derived.xlsx"))
    for edit, named in (
        ({"altitude": 900}, "Altitude"),
        ({"wheel_layout": "cube"}, "Wheel layout"),
        ({"activity_f107": 200}, "Daily F10.7"),
        ({"mass_unit": "t"}, "Mass"),
    ):
        found = sheet.after(**edit)
        assert found["verdict"].startswith(f"STALE: {named} "), edit
        assert found["wheel_torque_status"] == "STALE"
    assert sheet.after(i_zz=65, rho=1e-11)["stale_inputs"] == 0


def test_pandas_reads_numbers_and_the_chart_stores_its_bars(example):
    sheets = pd.read_excel(example, sheet_name=None, header=None)
    assert list(sheets) == [
        "Summary",
        "Mission",
        "Inputs",
        "Worst case",
        "Sizing",
        "Breakdown",
        "What if",
        "Checks",
        "Revisions",
        "Method",
        "As run",
        "Behind Summary",
        "Stored",
    ]
    summary = sheets["Summary"].set_index(0)[1]
    assert summary["Gravity gradient"] == "76.8 µN m"
    workings = sheets["Worst case"].set_index(9)[7]
    assert_allclose(workings["total_worst_case"], 1.876372e-4, rtol=5e-7)
    assert summary["Dominant source"] == "Aerodynamic drag"

    with zipfile.ZipFile(example) as archive:
        chart = archive.read("xl/charts/chart1.xml").decode()
        bars = re.search("<numCache>.*</numCache>", chart)[0]
        assert not [
            name for name in archive.namelist() if re.search("vba|externalLink|media", name)
        ]
    shares = np.array([float(value) for value in re.findall("<v>(.*?)</v>", bars)])
    torques = shares[[0, 1, 3, 4]] * 3e-6 / shares[3]
    assert_allclose(torques, [7.680409e-5, 1.08e-5, 3e-6, 9.703316e-5], rtol=5e-7)


def test_each_input_is_marked_and_keeps_its_source(tmp_path):
    case = worked(rho=None, altitude={"value": 400, "unit": "km", "source": "=MRD <3.2> & co"})
    path = write_workbook(case, tmp_path / "marked.xlsx")
    cells = office.stored(path)
    assert [cells[f"{name}_origin"] for name in ("altitude", "rho", "theta")] == [
        "typed",
        "derived",
        "default",
    ]
    assert load_case(path).sources == {"altitude": "=MRD <3.2> & co"}


def test_a_returned_budget_derives_again_what_nobody_typed_over(tmp_path):
    path = write_workbook(worked(rho=None, b_field=None, b_field_min=None), tmp_path / "sent.xlsx")
    returned = office.edited(
        path, tmp_path / "back.xlsx", altitude=300, b_field=60, theta=30, drag_area="2 m2"
    )

    expected = worked(
        rho=None, b_field="60 uT", b_field_min=None, altitude="300 km", theta=30, drag_area=2
    )
    assert load_case(returned) == load_case(expected)


def test_a_returned_budget_names_the_cell_at_fault(example, tmp_path):
    returned = office.edited(
        example, tmp_path / "back.xlsx", altitude="400 kg", theta="=2*10", rho="#REF!"
    )
    with pytest.raises(InputError) as raised:
        load_case(returned)
    first, second, third = raised.value.problems
    assert re.search(r"Inputs!B\d+ \(altitude\): expected a number", first)
    assert "a formula with no stored value" in second
    assert "the error #REF!" in third


@pytest.mark.parametrize("example", sorted(path.stem for path in EXAMPLE_CASES.glob("*.yaml")))
def test_a_starter_workbook_is_the_same_case_as_its_yaml(example, tmp_path):
    path = new_case(tmp_path / "case.xlsx", example)
    assert faults(path) == []
    assert fingerprint(load_case(path)) == fingerprint(
        load_case(new_case(tmp_path / "c.yaml", example))
    )


def test_the_fingerprint_follows_values_and_not_their_spelling():
    prints = [
        fingerprint(load_case(worked(**c)))
        for c in ({}, {"altitude": 4e5, "name": "x"}, {"i_xx": 50.001})
    ]
    assert prints[0] == prints[1] != prints[2]


@pytest.mark.parametrize("name", ["=1+1", "+cmd|' /C calc'!A0", "<b>&amp;\x07", "#N/A", "007"])
def test_a_name_stays_text(name, tmp_path):
    path = write_workbook(worked(name=name), tmp_path / "named.xlsx")
    cell = office.named(openpyxl.load_workbook(path), "name")
    assert (cell.data_type, cell.value) == ("s", name.removesuffix("\x07"))
    assert faults(path) == []


SUMMARY, INPUTS, BOOK = "xl/worksheets/sheet1.xml", "xl/worksheets/sheet3.xml", "xl/workbook.xml"


@pytest.mark.parametrize(
    ("part", "old", "new", "fault"),
    [
        (SUMMARY, "<sheetData>", "<pageMargins/><sheetData>", "out of order"),
        (SUMMARY, '<c r="B13"', '<c r="A13"/><c r="B13"', "cells are repeated"),
        (SUMMARY, '<row r="9"', '<row r="8"', "rows are repeated"),
        (SUMMARY, '<c r="B13" s="', '<c r="B13" s="99', "missing style"),
        (INPUTS, "<v>0.2</v>", "<v>nan</v>", "holds 'nan'"),
        (INPUTS, "<v>0.2</v>", "<v>1e999</v>", "holds '1e999'"),
        (SUMMARY, '<mergeCell ref="A1:H1"', '<mergeCell ref="A1:H2"', "merged cells overlap"),
        (SUMMARY, "<f>name</f>", "<f>=name</f>", "malformed formula"),
        (SUMMARY, "<f>name</f>", "<f>SUM(name</f>", "malformed formula"),
        (SUMMARY, "Worked example", "Worked\x01", "is not XML"),
        (SUMMARY, 'dxfId="', 'dxfId="99', "has no style"),
        (SUMMARY, 'id="rId1"', 'id="rId7"', "missing link"),
        (BOOK, 'name="rho"', 'name="F107"', "'F107' is illegal"),
        (BOOK, 'name="rho"', 'name="THETA"', "defined twice"),
        (BOOK, 'name="Checks"', 'name="Checks/Notes"', "is illegal"),
        (BOOK, 'localSheetId="0"', 'localSheetId="40"', "missing sheet"),
        ("[Content_Types].xml", "/xl/styles.xml", "/xl/style.xml", "names the missing"),
        ("xl/charts/chart1.xml", "<v>0.0</v>", "<v>nan</v>", "not a number"),
    ],
)
def test_the_repair_check_finds_planted_faults(example, part, old, new, fault):
    spoilt = io.BytesIO()
    with zipfile.ZipFile(example) as source, zipfile.ZipFile(spoilt, "w") as target:
        assert old.encode() in source.read(part)
        for name in source.namelist():
            data = source.read(name)
            target.writestr(
                name, data.replace(old.encode(), new.encode(), 1) if name == part else data
            )
    assert fault in " ".join(faults(spoilt.getvalue()))

"""A swept budget's workbook: what Python worked out is there, and knows when it is stale."""

import io
import zipfile

import numpy as np
import openpyxl
import pytest
from numpy.testing import assert_allclose
from PIL import Image

from support import office
from support.cases import command, swept_box
from support.repair import faults
from torquebudget import load_case, run, write_workbook
from torquebudget.analysis.budget.allowance import SEARCH_ALLOWANCE
from torquebudget.core.resources import EXAMPLE_CASES
from torquebudget.workbook.case_sheets import fingerprint

SMALLSAT = EXAMPLE_CASES / "smallsat.yaml"


@pytest.fixture(scope="module")
def smallsat(tmp_path_factory):
    budget = run(load_case({"wheel_momentum": 4, "torquer_dipole": 15}, base=SMALLSAT))
    return budget, write_workbook(budget, tmp_path_factory.mktemp("swept") / "smallsat.xlsx")


def test_the_margins_take_their_demand_from_the_sweep(smallsat):
    budget, _ = smallsat
    held = SEARCH_ALLOWANCE * budget.sweep.dumped_momentum.value
    smallest, _, largest = np.linalg.eigvalsh(budget.case.inertia)
    turning_with_orbit = (largest - smallest) * budget.worst_case["mean_motion_rad_s"]
    slew = 2 * largest * np.radians(30) / 90 + turning_with_orbit
    tip_off = largest * np.radians(2)

    demand = budget.margins["wheel_momentum"].required
    assert_allclose(demand, held + max(slew, tip_off), rtol=1e-9)
    assert_allclose(budget.cells["momentum_beside_slew"], held + turning_with_orbit, rtol=1e-9)
    assert_allclose(budget.margins["wheel_momentum_one_failed"].available, 4 * 0.8164966, rtol=1e-6)
    assert (budget.margins["torquer"].available, budget.margins["torquer"].unit) == (
        15 * 0.8,
        "A m2",
    )


def test_the_sheets_hold_the_sweep_the_picture_and_stored_charts(smallsat):
    budget, path = smallsat
    book = openpyxl.load_workbook(path, data_only=True)
    labels, *rows = book["Modes"].iter_rows(min_row=5, values_only=True)
    (column,) = (n for n, label in enumerate(labels) if "total" in str(label).lower())
    totals = [row[column] for row in rows]

    assert faults(path) == []
    assert totals == [row["peak_torque"]["total"] for row in budget.orbit]
    assert office.stored(path)["peak_total"] == max(totals)
    areas = [row[4] for row in book["Geometry"].iter_rows(min_row=6, values_only=True)]
    assert_allclose(areas, [3.44, np.pi * 0.3 * (0.25 + 0.15), 1.2], rtol=0.01)  # a polygon's
    with zipfile.ZipFile(path) as archive:
        (picture,) = [archive.read(name) for name in archive.namelist() if "media/" in name]
        charts = [archive.read(name) for name in archive.namelist() if "charts/" in name]
        (torques,) = [chart for chart in charts if b"Torque by source" in chart]
        assert torques.count(b"<pt ") > 1000
    assert len(Image.open(io.BytesIO(picture)).convert("RGB").getcolors(1 << 24)) > 5


def test_ratings_stay_live_and_other_edits_are_flagged(smallsat):
    budget, path = smallsat
    sheet = office.Recalculation(path)
    assert sheet.after()["verdict"] == budget.cells["verdict"]

    bigger = sheet.after(wheel_torque=1, wheel_momentum=8, torquer_dipole=60, required_margin=2.5)
    assert bigger["verdict"].startswith("PASS")
    assert_allclose(bigger["wheel_momentum_ratio"], 2 * budget.margins["wheel_momentum"].ratio)
    edits = [{"altitude": 500}, {"i_xx": 25}, {"residual_dipole": 1}, {"dump_interval": 9000}]
    for edit in edits:
        assert sheet.after(**edit)["freshness"].startswith("Warning: the sweep is from before"), (
            edit
        )
    edits = [{"center_of_mass": "0, 0, 0.1"}, {"parts_list": "other"}, {"slews_list": None}]
    edits += [{"drag_lever": 0.1}, {"center_of_mass_unit": "mm"}]
    for edit in edits:
        assert sheet.after(**edit)["freshness"].startswith("STALE"), edit


@office.needs_libreoffice
def test_saved_again_by_libreoffice_it_is_fresh_and_the_same_case(smallsat, tmp_path):
    budget, path = smallsat
    (saved,) = office.resaved([office.edited(path, tmp_path / "sent.xlsx")], tmp_path / "saved")

    assert office.stored(saved)["verdict"] == budget.cells["verdict"]
    assert fingerprint(load_case(saved)) == fingerprint(budget.case)


def test_a_budget_finds_its_mesh_from_another_folder(tmp_path):
    (tmp_path / "cad").mkdir()
    (tmp_path / "cad" / "sail.geom").write_text("0 0 1 2 0.1 0 0\n0 0 -1 2 0.1 0 0\n")
    (tmp_path / "sail.yaml").write_text(
        "altitude: 800 km\ni_xx: 1\ni_yy: 1\ni_zz: 2\nmass: 5\ncenter_of_mass: [0, 0, 0]\n"
        "parts:\n  - {shape: table, file: cad/sail.geom}\n"
    )
    sent = tmp_path / "out" / "sail.xlsx"
    assert command("run", tmp_path / "sail.yaml", "-o", sent).exit_code == 0

    assert openpyxl.load_workbook(sent)["Parts"]["I5"].value == "../cad/sail.geom"
    assert fingerprint(load_case(sent)) == fingerprint(load_case(tmp_path / "sail.yaml"))


def test_a_unit_changed_in_a_tables_header_is_flagged(smallsat, tmp_path):
    book = openpyxl.load_workbook(smallsat[1])
    assert book["Slews"]["B4"].value == "angle [deg]"
    book["Slews"]["B4"] = "angle [rad]"
    book.save(tmp_path / "edited.xlsx")
    assert office.recalculated(tmp_path / "edited.xlsx")["verdict"].startswith("STALE")


def test_a_derived_area_that_is_raised_raises_the_term_in_the_sheet_and_when_run(tmp_path):
    budget = run(swept_box(orbit_maintained=True))
    path = write_workbook(budget, tmp_path / "box.xlsx")
    area = 2 * budget.cells["drag_area_si"]
    edited = office.edited(path, tmp_path / "edited.xlsx", drag_area=area)

    found = [office.recalculated(edited)["aero_drag"], run(edited).worst_case["aero_drag"]]
    assert_allclose(found, 2 * budget.worst_case["aero_drag"], rtol=1e-12)

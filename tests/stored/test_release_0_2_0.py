"""Files as release 0.2.0 wrote them, which every later one must open. Never rebuild them."""

import shutil
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from numpy.testing import assert_allclose

from support import mass_reports, office
from support.repair import faults
from torquebudget import batch, load_case, run, write_workbook
from torquebudget.readers.case_workbook import case_sheets
from torquebudget.readers.stored import listed_rows
from torquebudget.workbook.case_sheets import fingerprint

STORED = Path(__file__).parent / "release_0_2_0"
FORMS = ["{}.yaml", "{}_case.xlsx", "{}_budget.xlsx"]


def opened(form, name, folder):
    """A budget is opened far from the files that its case names, since it carries them."""
    path = STORED / form.format(name)
    case = load_case(shutil.copy(path, folder) if "budget" in form else path, complete=True)
    assert fingerprint(case) == office.stored(STORED / f"{name}_budget.xlsx")["fingerprint"]
    return case


@pytest.mark.parametrize("form", FORMS)
def test_the_swept_case_opens_whole(form, tmp_path):
    case = opened(form, "swept", tmp_path)

    modes = {mode.pointing: mode for mode in case.modes}
    (slew,), (burn,), (bus, wing) = case.slews, case.burns, case.parts
    assert len(modes) == 8
    assert (case.mass, case.wind, case.remarks) == (96, 300, "Kept to test later releases.")
    assert (modes["sun"].secondary, modes["target"].slew_time) == ("nadir", 120)
    assert_allclose(modes["spin"].rate, np.pi / 60)
    assert_allclose(modes["yaw_steering"].max_rate, np.radians(0.2))
    assert modes["timeline"].file.content.seconds.tolist() == [0, 300, 600]
    assert (slew.modes, slew.settle) == (("cruising", "held"), 10)
    assert (burn.force, burn.position, burn.duration) == (2, (0, 0, -0.35), 60)
    assert wing.hinge == (0.05, 0.5, 0)
    assert_allclose(np.ptp(bus.file.content.triangles, axis=(0, 1)), [0.5, 0.6, 0.7])
    assert_allclose(np.degrees(case.orbit_from_file.inclination), 53, atol=0.1)


@pytest.mark.parametrize("form", FORMS)
def test_the_typed_case_opens_whole(form, tmp_path):
    case = opened(form, "typed", tmp_path)

    waiting, at_the_moon = case.phases
    assert (case.semi_major_axis, case.ltdn) == (6_978e3, 10.5 * 3600)
    assert (case.momentum_bias, case.solar_lever) == ((0, -1, 0), 0.3)
    assert_allclose(case.mass, mass_reports.MASS)
    assert (waiting.duration, waiting.lowest_altitude) == (90 * 86_400, 450e3)
    assert (at_the_moon.central_body, at_the_moon.required_margin) == ("moon", 1.5)
    assert case.space_weather is not None


def test_a_stored_budget_keeps_its_revisions_and_gains_the_next(tmp_path):
    sent_back = shutil.copy(STORED / "revised_budget.xlsx", tmp_path)
    earlier = listed_rows(case_sheets(Path(sent_back)), "revisions_list")

    path = write_workbook(sent_back, tmp_path / "next.xlsx")

    *kept, newest = listed_rows(case_sheets(path), "revisions_list")
    assert kept == earlier
    assert kept[1][2] == "wheel_momentum: 8 N m s → 10 N m s"
    assert (newest[0], newest[2]) == (3, "No input changed")
    assert faults(path) == []


def test_a_stored_template_is_filled_and_keeps_what_the_company_added(tmp_path):
    budget = run(STORED / "typed.yaml")

    path = write_workbook(budget, tmp_path / "out.xlsx", STORED / "template.xlsx")

    cover = openpyxl.load_workbook(path, data_only=True)["Cover"]
    total = office.recalculated(path)["total_worst_case"]
    assert cover["B2"].value == "Stored typed case"
    assert_allclose([cover["B3"].value, total], budget.worst_case["total_worst_case"], rtol=1e-12)
    assert faults(path) == []


def test_a_stored_batch_is_known_by_its_seals_and_so_is_replaced(tmp_path):
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)
    (tmp_path / "cases.csv").write_text("name,drag_area [m2]\nDeployed,2\n")

    batch(tmp_path / "cases.csv", tmp_path / "batch", tmp_path / "typed.yaml")

    names = {path.name for path in (tmp_path / "batch").iterdir()}
    assert names == {"Deployed.xlsx", "summary.xlsx", "summary.csv"}

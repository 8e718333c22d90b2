"""The workbook of a mission with phases, or with an orbit that decays."""

from functools import cache

import openpyxl
import pytest
from numpy.testing import assert_allclose

from support import office
from support.cases import worked
from support.phased import DECAYING, PHASED
from support.repair import faults
from torquebudget import load_case, run, write_workbook
from torquebudget.analysis.budget.margins import HARDWARE
from torquebudget.analysis.budget.span import STEPS

FALLING = DECAYING | {"altitude": "330 km"}
OWN_RATING = PHASED | {
    "phases": [
        PHASED["phases"][0] | {"wheel_torque": 0.05, "required_margin": 3},
        *PHASED["phases"][1:],
    ]
}
GEOSTATIONARY = {"altitude": "35786 km", "lifetime": "15 yr", "rho": None}
GEOSTATIONARY = worked(**GEOSTATIONARY, b_field=None, b_field_min=None, torquer_dipole=None)
CASES = {
    "decaying": DECAYING,
    "falling": FALLING,
    "phased": PHASED,
    "own rating": OWN_RATING,
    "no air": GEOSTATIONARY,
    "no lifetime": worked(),
}


@pytest.fixture(scope="module")
def books(tmp_path_factory):
    folder = tmp_path_factory.mktemp("missions")
    return {name: write_workbook(case, folder / f"{name}.xlsx") for name, case in CASES.items()}


@cache
def opened(path):
    return openpyxl.load_workbook(path, data_only=True)


def shown_rows(path, title):
    """The values in each row that is not hidden, by its first."""
    sheet = opened(path)[title]
    rows = [r for r in sheet.iter_rows() if not sheet.row_dimensions[r[0].row].hidden]
    return [[cell.value for cell in row] for row in rows if row[0].value is not None]


@pytest.mark.parametrize("name", CASES)
def test_recalculated_figures_are_pythons_and_the_file_is_the_case(books, name):
    found, budget = office.recalculated(books[name]), run(CASES[name])
    assert faults(books[name]) == []
    assert (found["stale_inputs"], found["edits"]) == (0, 0)
    for cell in (s.name for s in STEPS if not s.name.startswith(("cubic_", "excess_"))):
        expected = budget.cells[cell]
        if isinstance(expected, str | bool):
            assert (found[cell] or type(expected)()) == expected, cell
        elif expected == expected:
            assert_allclose(found[cell], expected, rtol=1e-11, err_msg=cell)
        else:
            assert found[cell] in (None, ""), cell
    assert run(books[name]).verdict == budget.verdict


def test_inputs_has_the_missions_case_and_the_workings_have_the_shown_phase(books):
    found = office.recalculated(books["phased"])
    assert (found["altitude"], found["i_zz"]) == (560, 60)
    assert (found["perigee_altitude_si"], found["i_zz_si"], found["drag_area_si"]) == (450e3, 65, 4)
    assert found["altitude_si"] in (None, "")
    assert "Deployed" in found["what_is_shown"]
    assert load_case(books["phased"]).drag_area is None


@pytest.mark.parametrize("name", ["decaying", "phased"])
def test_a_rating_and_the_required_margin_stay_live(books, name):
    edit = {"wheel_momentum": 7, "torquer_dipole": 40, "required_margin": 1.2}
    found, budget = office.Recalculation(books[name]).after(**edit), run(CASES[name] | edit)
    assert found["verdict"] == budget.cells["verdict"]
    for margin in budget.margins.keys() & HARDWARE:
        assert_allclose(found[f"{margin}_ratio"], budget.margins[margin].ratio, rtol=1e-11)
    assert {found[cell] for cell in ("holds_down_to", "days_to_reentry")} <= {None, ""}
    assert found["breakdown_freshness"].startswith("STALE")


@pytest.mark.parametrize(
    ("name", "edit"),
    [
        ("decaying", {"drag_area": 2.1}),
        ("phased", {"torquer_dipole": None}),
        ("phased", {"thruster_force": 1, "thruster_lever": 1, "thruster_isp": 70}),
        ("phased", {"i_zz": 61}),
        ("phased", {"i_zz_of_phase": 61}),
        ("own rating", {"wheel_torque": 0.3}),
        ("own rating", {"required_margin": 1.1}),
        ("no lifetime", {"lifetime": 6}),
        ("no lifetime", {"lifetime_origin": "typed"}),
    ],
)
def test_an_edit_that_the_margins_cannot_follow_is_stale(books, name, edit):
    assert office.Recalculation(books[name]).after(**edit)["verdict"].startswith("STALE")


def test_with_no_air_a_lifetime_leaves_the_inputs_live(books):
    assert office.Recalculation(books["no air"]).after(solar_area=2.5)["stale_inputs"] == 0
    assert "Mission" not in office.Recalculation(books["no air"]).titles


def test_the_mission_sheet_has_each_phase_and_no_spare_row(books):
    rows = shown_rows(books["own rating"], "Mission")
    margins, orbit = (row for row in rows if row[0] == "Stowed")
    alone = DECAYING | {"drag_area": 1, "wheel_torque": 0.05, "tip_off_rate": "1 deg/s"}
    expected = run(alone | {"lifetime": "792.5 d", "orbit_maintained": True})
    assert_allclose(margins[1:3], [3, expected.margins["wheel_torque"].ratio], rtol=1e-2)
    assert orbit[1:5] == [0, 2, 560, 560]
    assert [row[1:3] for row in rows if row[0] == "Operations"][1] == [62, 730.5]


def test_a_phases_torques_add_up_to_its_total(books):
    for name, phase in run(PHASED).phases.items():
        _, orbit = (row for row in shown_rows(books["phased"], "Mission") if row[0] == name)
        assert_allclose([sum(orbit[6:11]), orbit[11]], sum(phase.torques.values()), rtol=1e-12)


def test_the_charts_mark_the_day_on_which_the_lifetime_ends(books):
    rows = shown_rows(books["decaying"], "Mission")
    marked = [row[0] for row in rows if isinstance(row[0], float) and row[5] is not None]
    # The day is interpolated between the steps of the fall.
    assert_allclose(marked, [load_case(DECAYING).lifetime / 86_400] * 2, rtol=0.02)


def test_a_driver_says_nothing_of_what_did_not_happen(books):
    found = office.recalculated(books["phased"])
    assert {found["time_in_orbit_driver"], found["excursion_driver"]} <= {None, ""}
    brief = run(DECAYING | {"altitude": "550 km", "lifetime": "10 d"})
    assert 549.5e3 < brief.sizing["lowest_altitude_reached"] < 549.9e3
    assert brief.margins["torquer"].driver == "Worst-case total"


def test_what_a_case_lacks_is_hidden(books):
    def labels(name, title):
        return {row[0] for row in shown_rows(books[name], title)}

    assert "Time in orbit" in labels("falling", "Summary") - labels("decaying", "Summary")
    assert "Wheel torque: demand" in labels("phased", "Sizing") - labels("no lifetime", "Sizing")
    assert "Phase" in labels("phased", "Mission") - labels("decaying", "Mission")

    sheet = opened(books["phased"])["Phases"]
    is_hidden = {
        c.value.split()[0]: sheet.column_dimensions[c.column_letter].hidden for c in sheet[4]
    }
    assert [is_hidden[key] for key in ("mass", "drag_area", "solar_area")] == [False, False, True]


def test_the_chart_of_the_least_margin_is_folded_away_if_there_is_no_actuator(books, tmp_path):
    bare = write_workbook(worked(wheel_torque=None, torquer_dipole=None), tmp_path / "bare.xlsx")

    def folded(path):
        sheet = openpyxl.load_workbook(path)["Mission"]
        return [sheet.row_dimensions[c.anchor._from.row + 1].hidden for c in sheet._charts]

    assert [folded(books["no lifetime"]), folded(bare)] == [[False, False], [False, True]]


def test_a_returned_mission_makes_a_shorter_one_with_nothing_left_over(books, tmp_path):
    path = write_workbook(DECAYING, tmp_path / "next.xlsx", template=books["phased"])
    assert office.recalculated(path)["verdict"].startswith("PASS")
    assert shown_rows(path, "Mission") == shown_rows(books["decaying"], "Mission")

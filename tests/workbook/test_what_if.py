"""An edit in a workbook gives figures that are no milder than a new run's, and close to them."""

import random
from itertools import chain, cycle, islice
from pathlib import Path

import openpyxl
import pytest
import yaml
from numpy.testing import assert_allclose

from support import office
from support.cases import swept_box, worked
from support.edits import Sheet, harshness, what_if
from support.phased import DECAYING, PHASED
from support.recombination import ESTIMATED, estimated_edits
from support.repair import faults
from torquebudget import InputError, load_case, run, write_workbook
from torquebudget.analysis.budget.run import run as budget_of
from torquebudget.core.resources import EXAMPLE_CASES

STARTER = yaml.safe_load((EXAMPLE_CASES / "starter.yaml").read_text())
COMPANY_TEMPLATE = Path(__file__).parents[1] / "stored" / "format_1" / "template.xlsx"
SLEWS = [
    {"name": "Roll", "angle": 25, "duration": 200, "axis": [1, 0.3, 0], "settle": 8},
    {"name": "Any", "angle": 30, "duration": 260, "max_rate": "0.4 deg/s"},
]
WHEELS = [
    {"axis": axis, "torque": torque, "momentum": 90 * torque}
    for axis, torque in (("x", 0.05), ("y", 0.04), ("z", 0.06), ([1, 1, 2], 0.03))
]
TORQUERS = [{"axis": axis, "dipole": 30} for axis in ("x", "y", "z", [1, -1, 0])]
LISTED = {"wheels": WHEELS, "torquers": TORQUERS, "slews": SLEWS}
LISTED |= dict.fromkeys(("wheel_layout", "wheel_torque", "wheel_momentum", "torquer_dipole"))
BURN = {"force": 0.1, "position": [0, 0, -0.5], "direction": "z", "misalignment": 1, "duration": 99}
BURNING = {"burns": [BURN], "center_of_mass": [0, 0, 0], "center_of_mass_uncertainty": 0.01}
BOX = swept_box(orbit_maintained=True)
TURNING = [
    {"name": "track", "pointing": "target", "axis": "z", "off_nadir": 30},
    {"name": "spin", "pointing": "spin", "axis": "x", "rate": "6 deg/s"},
]

SIZING = ["tip_off_rate", "required_margin", "torquer_duty", "wheel_redundancy"]
RATINGS = ["wheel_torque", "wheel_momentum", "torquer_dipole", "wheel_layout"]
OF_SLEWS = ["slews.0.angle", "slews.0.duration", "slews.0.max_rate", "slews.1.settle"]
OF_ROWS = [f"wheels.{row}.{kind}" for row in (0, 3) for kind in ("torque", "momentum")]
OF_ROWS += ["torquers.1.dipole"]
SPACECRAFT = ["mass", "i_xx", "i_yy", "i_zz", "solar_area", "drag_area", "drag_lever"]
USUAL = [*SIZING, *SPACECRAFT, "activity", "dump_interval"]
LOADS = ["residual_dipole", "solar_area", "solar_lever", "drag_lever", "dump_interval", "i_zz"]
ORBIT = ["altitude", "inclination"] * 3
ELLIPSE = {"altitude": None, "perigee_altitude": "420 km", "apogee_altitude": "1300 km"}

# Each budget, the cells that are edited in it, and how many edited files are run.
BUDGETS = {
    "typed": (worked(), [*USUAL, "altitude", "inclination", "residual_dipole", *RATINGS[::2]], 10),
    "derived": (
        STARTER | {"residual_dipole": None, "slews": SLEWS},
        [*USUAL, *ORBIT, *RATINGS, *OF_SLEWS],
        20,
    ),
    "listed": (
        STARTER | LISTED | {"inclination": None, "ltan": "10:30", "activity": "mean"},
        [*USUAL, "altitude", "altitude", *OF_SLEWS, *OF_ROWS * 2],
        15,
    ),
    "elliptic": (
        STARTER | ELLIPSE | {"i_xy": 0.3, "products": "integral", "slews": SLEWS},
        [*USUAL, "perigee_altitude", "apogee_altitude", "inclination", "i_xy", *RATINGS],
        12,
    ),
    "turning": (STARTER | {"modes": TURNING, "slews": SLEWS}, [*USUAL, *ORBIT, *RATINGS], 12),
    "biased": (
        STARTER | BURNING | {"momentum_bias": [0, -0.5, 0]},
        [*SPACECRAFT, *ORBIT, "activity", "tip_off_rate", "wheel_momentum"],
        8,
    ),
    "shaped": (
        BOX | {"inclination": None, "slews": SLEWS, "wheel_torque": 0.05, "torquer_dipole": 90},
        [*SIZING, "altitude", "altitude", "activity", "activity", "i_yy", "dump_interval"],
        8,
    ),
    "decaying": (
        DECAYING | {"slews": SLEWS, "wheel_layout": "pyramid"},
        [*SIZING, *LOADS, *RATINGS, *OF_SLEWS],
        10,
    ),
    "phased": (PHASED, ["dump_interval", "torquer_duty", *RATINGS[:3], *LOADS[:-1]], 8),
    "swept": (
        BOX
        | {
            "slews": SLEWS,
            "wheel_layout": "skew",
            "wheel_torque": 0.05,
            "wheel_momentum": 3,
            "torquer_dipole": 20,
        },
        [*SIZING, *RATINGS, *OF_SLEWS],
        15,
    ),
    "swept, listed": (BOX | LISTED, [*SIZING, *OF_SLEWS, *OF_ROWS], 10),
}
ROUNDING = 1e-9


def given(case):
    return {name: value for name, value in case.items() if value is not None}


def assert_safe_and_close(value_of, path, edits, within=0.03):
    assert not value_of("verdict").startswith(("STALE", "#")), (edits, value_of("verdict"))
    for name, ratio in harshness(value_of, path).items():
        assert 1 - ROUNDING <= ratio <= 1 + within, (edits, name, ratio)


def dealt(cells, count, rng):
    """Sets of one to six cells, in which each cell comes up at least once."""
    sizes = list(islice(cycle([1, 2, 3, 6]), count))
    assert sum(sizes) >= len(cells)
    deck = chain.from_iterable(rng.sample(cells, len(cells)) for _ in sizes)
    return [list(islice(deck, size)) for size in sizes]


@pytest.fixture(scope="module")
def sheets(tmp_path_factory):
    """Each budget's file and the same in ironcalc, made when it is first asked for."""
    folder, made = tmp_path_factory.mktemp("what if"), {}

    def sheet(name):
        if name not in made:
            path = write_workbook(given(BUDGETS[name][0]), folder / f"{name}.xlsx")
            made[name] = path, Sheet(path)
        return made[name]

    return sheet


@pytest.mark.parametrize("name", BUDGETS)
def test_random_edits_are_never_milder_than_a_new_run_and_within_three_percent(
    sheets, name, tmp_path
):
    (_, cells, count), (path, sheet), rng = BUDGETS[name], sheets(name), random.Random(name)
    assert faults(path) == []
    assert name.startswith("swept") or path.stat().st_size < 150_000
    with sheet.typed_in({}):
        assert sheet.value("edits") == 0
        assert_safe_and_close(sheet.value, path, "none", within=ROUNDING)
    for chosen in dealt(cells, count, rng):
        edits = {cell: what_if(sheet, cell, rng) for cell in chosen}
        with sheet.typed_in(edits):
            within = ROUNDING if name.startswith("swept") else 0.03
            (edited := tmp_path / "edited.xlsx").write_bytes(sheet.saved())
            assert_safe_and_close(sheet.value, edited, edits, within)


def test_a_sweep_s_estimates_are_marked_never_milder_and_within_thirty_percent(sheets, tmp_path):
    case, (_, sheet), rng = load_case(BUDGETS["swept"][0]), sheets("swept"), random.Random(1)
    for kinds in (["altitude"], ["inertia", "residual_dipole"], ESTIMATED):
        edits = estimated_edits(sheet, case, kinds, rng) | {"wheel_momentum": rng.uniform(1, 9)}
        with sheet.typed_in(edits):
            assert sheet.value("verdict").endswith("(a safe estimate)"), edits
            assert_safe_and_close(sheet.value, sheet.save(tmp_path / "edited.xlsx"), edits, 0.3)


@office.needs_libreoffice
def test_libreoffice_follows_edits_too_and_run_still_derives_what_it_derived(sheets, tmp_path):
    edits = {
        "derived": {"altitude": 410, "mass": 140, "wheel_layout": "skew", "activity": "low"},
        "listed": {"altitude": 700, "i_yy": 7.4, "wheel_redundancy": "false"},
        "turning": {"altitude": 480, "inclination": 0},
        "decaying": {"residual_dipole": 3, "i_zz": 62, "wheel_layout": "skew"},
        "swept": {"altitude": 530, "center_of_mass": "0.035,0.02,3.3e-2"},
    }
    files = [office.edited(sheets(n)[0], tmp_path / f"{n}.xlsx", **edits[n]) for n in edits]
    files.append(office.edited(sheets("derived")[0], tmp_path / "far.xlsx", altitude=1200))

    *followed, beyond = office.resaved(files, tmp_path / "saved")

    for path, (name, edit) in zip(followed, edits.items(), strict=True):
        assert_safe_and_close(office.stored(path).get, path, edit, 0.3 if name == "swept" else 0.03)
        assert {"rho", "b_field", "b_field_min"} <= set(budget_of(load_case(path)).derived)
    assert office.stored(beyond)["verdict"].startswith("STALE: Altitude is beyond")
    assert load_case(beyond).rho is None


def test_a_derived_input_shows_the_value_in_use_until_it_is_typed_over(sheets, tmp_path):
    path, sheet = sheets("derived")
    with sheet.typed_in({"mass": 140, "altitude": 500, "b_field": 48}):
        assert_allclose(sheet.value("residual_dipole"), 1.4)  # 10 mA m2 for each kg
        assert sheet.value("rho") == sheet.value("rho_si")
        case = load_case(sheet.save(tmp_path / "back.xlsx"))
    assert (case.residual_dipole, case.rho, case.b_field_min) == (None, None, None)
    assert_allclose(case.b_field, 48e-6)
    assert load_case(office.edited(path, tmp_path / "uncalculated.xlsx", mass=140)).rho is None
    with pytest.raises(InputError, match=r"rho.*a formula with no stored value"):
        load_case(office.edited(path, tmp_path / "own formula.xlsx", rho="=2*3e-12"))


@pytest.mark.parametrize(
    ("name", "edits", "reason"),
    [
        ("derived", {"altitude": 951}, "Altitude is beyond"),
        ("derived", {"altitude": 299}, "Altitude is beyond"),
        ("derived", {"altitude": "low"}, "Altitude is missing"),
        ("derived", {"activity": "stormy"}, "Solar activity is not one"),
        ("derived", {"rho": 1e-6}, "Air density is unlikely"),
        ("derived", {"epoch": "2040-01-01"}, "Epoch has changed"),
        ("derived", {"slews.1.duration": 70}, "Row 2 of Slews"),  # 30 deg at 0.4 deg/s takes 75 s
        ("derived", {"slews.0.angle": 400}, "Row 1 of Slews"),
        ("derived", {"slews.0.angle": None}, "Row 1 of Slews"),
        ("derived", {"slews.0.axis": "y"}, "Row 1 of Slews"),
        ("derived", {"slews.2.name": "Half done", "slews.2.angle": 40}, "Row 3 of Slews"),
        ("derived", {"slews.3.angle": 40}, "Slews has a new row"),
        ("listed", {"inclination": 50}, "Inclination has changed"),
        ("listed", {"wheel_torque": 0.5}, "Wheel torque has changed"),
        ("listed", {"wheels.2.momentum": "TBD"}, "Row 3 of Wheels"),
        ("listed", {"wheel_layout": "skew"}, "Wheel layout has changed"),
        ("decaying", {"mass": 300}, "Mass has changed"),
        ("phased", {"i_xx": 52}, "Moment Ixx has changed"),  # a phase has its own Izz
        ("swept", {"altitude": 439}, "Altitude is beyond the range of the estimates"),
        ("swept", {"residual_dipole": 1.1}, "Residual dipole is beyond"),
        ("swept", {"i_yy": 13}, "Moment Iyy is beyond"),
        ("swept", {"dump_interval": 60}, "Time between dumps is beyond"),
        ("swept", {"center_of_mass": "0.03, 0.02, 0.07"}, "Centre of mass is beyond"),
        ("swept", {"center_of_mass": "0.03, 0.02, 0.04 mm"}, "Centre of mass is beyond"),
        ("swept", {"center_of_mass": "0.03, 0.02, 0.04, 0"}, "Centre of mass is beyond"),
        ("swept", {"center_of_mass": "0.03,0.02, 0.04"}, "Centre of mass is beyond"),
        ("swept", {"center_of_mass_uncertainty": None}, "Centre of mass uncertainty is beyond"),
        ("swept", {"parts.0.size": "2, 2, 2"}, "Row 1 of Parts"),
    ],
)
def test_stale_names_the_input(sheets, name, edits, reason):
    with sheets(name)[1].typed_in(edits) as sheet:
        assert sheet.value("verdict").startswith(f"STALE: {reason}")


def test_a_slew_in_the_spare_row_counts(sheets, tmp_path):
    edits = {"slews.2.name": "Quick", "slews.2.angle": 40, "slews.2.duration": 60}
    with sheets("derived")[1].typed_in(edits) as sheet:
        assert_safe_and_close(sheet.value, sheet.save(tmp_path / "more.xlsx"), edits, ROUNDING)
        assert sheet.value("wheel_torque_driver") == "Slew: Quick"


def test_a_swept_mission_with_no_field_keeps_the_torquers_demand_in_newton_metres(tmp_path):
    phases = [{"name": "Early", "duration": "1 d"}, {"name": "Late", "duration": "1 d"}]
    lunar = BOX | {"central_body": "moon", "activity": None, "lifetime": None, "phases": phases}
    sheet = Sheet(write_workbook(given(lunar), tmp_path / "lunar.xlsx"))
    sheet.model.evaluate()
    assert sheet.value("torquer_unit") == "N m"


def test_beyond_a_table_the_total_is_an_error_and_not_the_table_s_last_row(sheets):
    for altitude in (299, 951):
        with sheets("derived")[1].typed_in({"altitude": altitude}) as sheet:
            assert sheet.value("total_worst_case").startswith("#")


def test_an_edit_to_the_tables_is_stale(sheets):
    _, sheet = sheets("derived")
    page, row, column = sheet.cell("narrow_tables_list")
    cell = page, row + 20, column + 5
    with sheet.typed_in({cell: 0.9 * sheet.model.get_cell_value(*cell)}):
        assert sheet.verdict().startswith("STALE")


def test_a_stored_company_template_and_the_next_revision_follow_edits(tmp_path):
    first = write_workbook(STARTER, tmp_path / "first.xlsx", template=COMPANY_TEMPLATE)
    returned = office.edited(first, tmp_path / "returned.xlsx", altitude=600)
    budget = run(returned)
    assert not [check for check in budget.checks if "our formula" in check.message]
    second = write_workbook(budget, tmp_path / "second.xlsx")
    assert "What if" in openpyxl.load_workbook(second, read_only=True).sheetnames
    for path in (first, second):
        with Sheet(path).typed_in(edits := {"altitude": 470, "wheel_layout": "skew"}) as sheet:
            assert_safe_and_close(sheet.value, sheet.save(tmp_path / "edited.xlsx"), edits)

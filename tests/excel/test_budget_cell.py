"""``BUDGET``: its results, its errors, and what it remembers."""

import os
import shutil

import pytest
from numpy.testing import assert_allclose

from support.com_stand_in import OMITTED, com_error
from torquebudget.core.resources import EXAMPLE_CASES
from torquebudget.excel import budget_cell
from torquebudget.excel.evaluate import evaluator
from torquebudget.readers import mass_report
from torquebudget.studies import single

NUM, VALUE, NOT_AVAILABLE = "#NUM! (2036) ", "#VALUE! (2015) ", "#N/A (2042) "
TOTAL, DRAG = 1.876372e-4, 9.703316e-5  # of the published worked example
ROWS = (
    ("Altitude", 400.0, "km"),
    (None, None, None),
    *((name, value, None) for name, value in (("i_xx", 60.0), ("i_yy", 20.0), ("i_zz", 50.0))),
    *((name, 2.0, None) for name in ("solar_area", "solar_lever", "drag_cd", "drag_area")),
    ("drag_lever", "50 cm", ""),
    ("residual_dipole", 0.1, None),
    ("b_field_uT", 30.0, None),
)


@pytest.fixture
def book(tmp_path):
    shutil.copy(EXAMPLE_CASES / "worked_example.yaml", tmp_path / "sat.yaml")
    return tmp_path / "study.xlsx"


@pytest.fixture
def cell(udf, book):
    """Through xlwings, from a cell of a workbook that is saved beside the case."""
    return lambda case, key, overrides=OMITTED: udf("BUDGET", case, key, overrides, str(book))


@pytest.fixture
def runs(monkeypatch):
    made, run = [], single.run
    monkeypatch.setattr(single, "run", lambda case: made.append(case) or run(case))
    monkeypatch.setattr(budget_cell, "_runs", {})
    return made


def here(book, case, key, overrides=((None, None),)):
    return evaluator(budget_cell.budget)(case, key, overrides, str(book))[0][0]


def test_a_file_gives_the_published_figures(cell, book):
    assert_allclose(cell("sat.yaml", "worst_case.total_worst_case"), TOTAL, rtol=1e-6)
    assert_allclose(cell(str(book.with_name("sat.yaml")), " Aero_drag "), DRAG, rtol=1e-6)
    assert cell("sat.yaml", "verdict").startswith("PASS")
    assert cell("sat.yaml", "passes") is True


def test_a_range_is_a_case_with_units_in_any_of_three_places(cell):
    assert_allclose(cell(ROWS, "magnetic_residual"), 0.1 * 30e-6)
    assert_allclose(cell(ROWS, "orbit_period_s"), 5553.455897)


def test_overrides_take_the_place_of_the_cases_own_values(cell):
    assert_allclose(cell("sat.yaml", "aero_drag", (("drag_lever", "100 cm"),)), 2 * DRAG, 1e-6)
    assert cell("sat.yaml", "passes", ("wheel_torque", 1e-5)) is False  # an array constant
    stationary = (("radius", 42_164.0, "km"), ("b_field", 100.0, "nT"))
    assert_allclose(cell(ROWS, "orbit_period_s", stationary), 86_164, rtol=2e-5)


def test_keys_in_a_range_keep_its_shape_and_a_group_spills(cell):
    (drag, wrong), (blank, error) = cell("sat.yaml", (("aero_drag", "x"), (None, com_error(2007))))
    assert_allclose(drag, DRAG, rtol=1e-6)
    assert (wrong[:4], blank[:7], error[:7]) == ("#N/A", "#VALUE!", "#DIV/0!")
    margin = dict(cell("sat.yaml", "margins.wheel_torque"))
    assert_allclose(margin["ratio"], 0.2 / margin["required"])
    assert [name for name, _ in cell("sat.yaml", "by_axis.torque")] == ["x", "y", "z"]
    assert cell("sat.yaml", "checks.1.level") in ("warning", "note")


@pytest.mark.parametrize(
    ("case", "key", "overrides", "start", "words"),
    [
        ("sat.yaml", "verdikt", OMITTED, NOT_AVAILABLE, "Did you mean 'verdict'"),
        ("sat.yaml", "margins.thruster.ratio", OMITTED, NOT_AVAILABLE, "margins has wheel_torque"),
        ("sat.yaml", (("x",),) * 2001, OMITTED, VALUE, "over 2,000 cells"),
        ("gone.yaml", "verdict", OMITTED, NUM, "gone.yaml"),
        ("//elsewhere/share/sat.yaml", "verdict", OMITTED, NUM, "another computer"),
        (None, "verdict", OMITTED, VALUE, "case_given is blank"),
        (ROWS[:1], "verdict", OMITTED, NUM, "missing"),
        ("sat.yaml", "verdict", (("mass", None),), VALUE, "value in overrides row 1 is blank"),
        ("sat.yaml", "verdict", ((None, 3.0),), VALUE, "name in overrides row 1 is blank"),
        ("sat.yaml", "verdict", (("mass", com_error(2042)),), NOT_AVAILABLE, "already an error"),
        ("sat.yaml", "verdict", (("mass", -1.0),), NUM, "overrides row 1 (mass)"),
        ("sat.yaml", "verdict", (("altitud", "500 km"),), NUM, "Did you mean 'altitude'"),
        ("sat.yaml", "verdict", (("mass", 1.0), ("mass", 2.0)), NUM, "twice"),
        ("sat.yaml", "verdict", "mass", VALUE, "a column of names"),
    ],
)
def test_bad_input_is_one_error_that_says_why(cell, case, key, overrides, start, words):
    shown = cell(case, key, overrides)
    assert shown.startswith(start)
    assert words in shown


def test_a_file_is_never_looked_for_in_pythons_own_folder(book, monkeypatch):
    monkeypatch.chdir(book.parent)
    assert "Book1 has never been saved" in here("Book1", "sat.yaml", "verdict")


def test_many_cells_cost_one_run_until_the_file_changes(book, runs):
    for key in ("verdict", "aero_drag", "margins.torquer.ratio"):
        here(book, "sat.yaml", key)
    assert len(runs) == 1
    case = book.with_name("sat.yaml")
    before = case.stat()
    case.write_text(case.read_text().replace("drag_lever: 0.5", "drag_lever: 1.0"))
    os.utime(case, ns=(before.st_atime_ns, before.st_mtime_ns + 1000))
    assert_allclose(here(book, "sat.yaml", "aero_drag"), 2 * DRAG, rtol=1e-6)
    case.unlink()
    assert here(book, "sat.yaml", "aero_drag").startswith(NUM)


def test_a_change_to_a_file_that_the_case_names_is_noticed(book, runs):
    rows = (*(row for row in ROWS if "i_" not in str(row[0])), ("mass_properties", "m.txt", None))
    report = shutil.copy(EXAMPLE_CASES / "imager" / "mass.txt", book.with_name("m.txt"))
    assert here(book, rows, "gravity_gradient") == here(book, rows, "gravity_gradient") > 0
    assert len(runs) == 1
    report.write_text("no report")
    assert "m.txt" in here(book, rows, "gravity_gradient")


@pytest.mark.parametrize("is_in_a_file", [True, False])
def test_a_change_just_after_a_named_file_is_read_is_noticed(book, monkeypatch, is_in_a_file):
    rows = (*(row for row in ROWS if "i_" not in str(row[0])), ("mass_properties", "m.txt", None))
    book.with_name("c.yaml").write_text(
        "altitude: 400 km\nsolar_area: 1\nsolar_lever: 0.1\ndrag_area: 1\ndrag_lever: 0.1\n"
        "drag_cd: 2.2\nmass_properties: m.txt"
    )
    report = shutil.copy(EXAMPLE_CASES / "imager" / "mass.txt", book.with_name("m.txt"))
    read = mass_report.read_mass_report

    def read_and_spoil(path):
        found = read(path)
        report.write_text("no report")
        return found

    monkeypatch.setattr(mass_report, "read_mass_report", read_and_spoil)
    case = "c.yaml" if is_in_a_file else rows
    assert here(book, case, "gravity_gradient") > 0
    assert "m.txt" in here(book, case, "gravity_gradient")


def test_true_is_not_taken_for_a_remembered_one(book, runs):
    assert here(book, "sat.yaml", "aero_drag", (("drag_lever", 1.0),)) > 0
    assert here(book, "sat.yaml", "aero_drag", (("drag_lever", True),)).startswith(NUM)


def test_the_run_that_was_used_longest_ago_is_forgotten(book, runs, monkeypatch):
    monkeypatch.setattr(budget_cell, "MOST_RUNS", 2)
    for lever in (1.0, 2.0, 1.0, 3.0, 1.0, 2.0):
        here(book, "sat.yaml", "verdict", (("drag_lever", lever),))
    assert [case.drag_lever for case in runs] == [1, 2, 3, 2]

"""Comparing revisions."""

import json

import openpyxl
from numpy.testing import assert_allclose

from support.cases import WORKED_EXAMPLE, command, worked
from support.repair import faults
from torquebudget import diff, write_workbook
from torquebudget.studies.diff import run as module


def test_only_real_changes_are_listed():
    slew = {"name": "turn", "angle": 30, "duration": 600}
    new = worked(altitude=400_000, residual_dipole=20, slews=[slew | {"angle": 40}])
    found = diff(worked(slews=[slew]), new)
    expected = [("residual_dipole", 0.1, 20), ("slews, turn: angle", 30, 40)]
    assert [change[:3] for change in found.inputs] == expected
    assert_allclose(found.new.figures["magnetic_residual"], 20 * 30e-6)
    assert found.flipped == {"torquer": ("PASS", "FAIL")}


def test_an_attached_file_is_compared_by_its_content(tmp_path):
    def with_panel(folder, area):
        file = tmp_path / folder / "panel.geom"
        file.parent.mkdir()
        file.write_text(f"1 0 0 {area} 0 0.5 0\n")
        part = {"name": "panel", "shape": "table", "file": str(file)}
        unswept = dict.fromkeys(("solar_area", "solar_lever", "inclination"))
        return worked(**unswept, center_of_mass=[0, 0, 0], parts=[part])

    old = with_panel("old", 1)
    assert diff(old, with_panel("moved", 1)).inputs == []
    found = diff(old, with_panel("doubled", 2))
    (change,) = [change for change in found.inputs if change.note != "derived"]
    assert (change.input, change.note) == ("parts, panel: file", "the file's content differs")
    assert found.new.figures["solar_pressure"] > 1.9 * found.old.figures["solar_pressure"]


def test_a_workbook_gives_the_results_it_was_issued_with(tmp_path, monkeypatch):
    old, today = write_workbook(worked(), tmp_path / "old.xlsx"), module.figures_of
    monkeypatch.setattr(module, "figures_of", lambda b: today(b) | {"magnetic_residual": 1.0})
    found = diff(old, worked())
    assert_allclose(found.old.figures["magnetic_residual"], 3e-6)
    assert found.inputs == []
    assert "shown as issued" in found.checks[0].message


def test_an_edited_workbook_is_run_again(tmp_path):
    book = openpyxl.load_workbook(write_workbook(worked(), tmp_path / "a.xlsx"), data_only=True)
    ((sheet, cell),) = book.defined_names["torquer_dipole"].destinations
    book[sheet][cell] = 3
    book.save(tmp_path / "b.xlsx")
    options = "-o", tmp_path / "d.xlsx", "--json", "--strict"
    done = command("diff", WORKED_EXAMPLE, tmp_path / "b.xlsx", *options)
    assert (done.exit_code, json.loads(done.stdout)["flipped"]) == (
        1,
        {"torquer": ["PASS", "FAIL"]},
    )
    assert faults(tmp_path / "d.xlsx") == []


def test_an_input_is_never_replaced(tmp_path):
    old = write_workbook(worked(), tmp_path / "old.xlsx")
    assert command("diff", old, WORKED_EXAMPLE, "-o", old).exit_code == 2

"""A result on disk is shared only by cases for which it is the same."""

import json
import shutil
import subprocess
import sys
from collections import Counter
from dataclasses import replace

import pytest
from analysis.budget.test_unused import NOT_TRIED, TRIALS

from support.cases import swept_box, worked
from torquebudget import load_case, run, write_workbook
from torquebudget.analysis.budget.span import is_swept
from torquebudget.analysis.flight.shape import surfaces_of
from torquebudget.case import kept
from torquebudget.case.field import Feeds
from torquebudget.case.model import FIELDS, TABLES
from torquebudget.core.resources import EXAMPLE_CASES
from torquebudget.environment.clock import seconds_of
from torquebudget.output.cache import digest
from torquebudget.workbook import what_if
from torquebudget.workbook.budget import budget_workbook
from torquebudget.workbook.template import SHIPPED, Template

PLATES = [{"shape": "plate", "size": [3, 3], "center": [0, 0.5, 0]}]  # only the inertia shows a bus
NADIR = {"modes": [{"pointing": "nadir"}], "activity": "high"}
OPEN = {"residual_dipole": None, "mass": 100, "center_of_mass_uncertainty": None, "parts": PLATES}
BASES = {
    "swept": swept_box(**NADIR, orbit_maintained=True),
    "with little given": swept_box(**NADIR, **OPEN, **{"aero.law": "cosine"}),
    "decaying": swept_box(**NADIR, inclination=None, lifetime="1 d", mass=None),
}
NO_RATINGS = dict.fromkeys(("wheel_torque", "wheel_momentum", "wheel_layout", "torquer_dipole"))
BURN = {"position": [0, 0.1, -1], "direction": "z", "misalignment": 0, "duration": "60 s"}
ROWS = {
    "wheels": lambda n: [{"axis": axis, "torque": n, "momentum": n} for axis in "xyz"],
    "torquers": lambda n: [{"axis": axis, "dipole": n} for axis in "xyz"],
    "slews": lambda n: [{"angle": f"{n} deg", "duration": "60 s"}],
    "burns": lambda n: [BURN | {"force": n}],
    "modes": lambda n: [{"pointing": "nadir", "roll": f"{10 * n} deg"}],
    "parts": lambda n: [{"shape": "box", "size": [1, 1, n]}],
    "materials": lambda n: [{"name": "own", "ca": n / 4, "cs": 1 - n / 4, "cd": 0}],
}


def pairs(base):
    """Two cases that differ in one field or table, for each of them."""
    for name, (first, second, *others) in TRIALS.items():
        yield name, [base | dict(*others) | {FIELDS[name].key: v} for v in (first, second)]
    for name, rows in ROWS.items():
        others = NO_RATINGS if name in ("wheels", "torquers") else {}
        yield name, [base | others | {name: rows(n)} for n in (1, 2)]


@pytest.mark.parametrize("base", BASES.values(), ids=BASES)
def test_a_change_to_any_field_changes_the_key_or_leaves_the_result(base, monkeypatch, tmp_path):
    results, shared, asked = {}, set(), Counter()

    def audited(key, work, given):
        """Does the work every time, and compares it with what the disk would have given."""
        result = work()
        asked[digest(key()), key()[1]] += 1
        assert results.setdefault(digest(key()), digest(result)) == digest(result), (name, key()[1])
        return result

    monkeypatch.setattr(kept, "remembered", audited)
    # The shape's key is the narrower, and is tried where there is no sweep to wait for.
    feeds = kept.FLIGHT if is_swept(load_case(base)) else Feeds.SHAPE
    for name, sources in pairs(base):
        cases = [load_case(source) for source in sources]
        if len({digest(kept.key_of(case, feeds)) for case in cases}) == 1:
            shared.add(name)
            for case in cases:
                run(case)
            assert surfaces_of(cases[0]) is surfaces_of(cases[1]), name  # and so is the picture
    assert {"wheel_torque", "wheel_layout", "required_margin", "wheels", "slews"} <= shared
    assert not {"altitude", "parts", "materials", "srp_optics"} & shared

    if base is BASES["swept"]:  # what only a workbook asks for is slow: change all of them at once
        name = "all that are shared"
        for side in (0, 1):
            values = {FIELDS[n].key: TRIALS[n][side] for n in shared & TRIALS.keys()}
            write_workbook(base | values, tmp_path / "budget.xlsx")
        assert [count for (_, work), count in asked.items() if work == "tables"] == [2]


def test_what_is_not_tried_is_only_words_or_is_in_every_key():
    in_key = {name for name, *_ in kept.key_of(load_case(BASES["swept"]), Feeds.SHAPE)}
    assert (NOT_TRIED | TABLES.keys() - ROWS.keys()) - in_key == {
        *("format", "name", "remarks"),
        "phases",  # each is run as a case of its own
    }


def test_a_file_counts_by_what_was_read_from_it(tmp_path):
    orbit = shutil.copy(EXAMPLE_CASES / "imager" / "orbit.oem", tmp_path / "orbit.oem")
    panels = tmp_path / "panels.csv"
    source = {"ephemeris": str(orbit), "parts": [{"shape": "table", "file": str(panels)}]}

    def case(area):
        panels.write_text(f"nx,ny,nz,area,cx,cy,cz\n1,0,0,{area},0,0,0\n")
        return load_case(source | {"center_of_mass": [0, 0, 0]})

    def key(case):
        return digest(kept.key_of(case, kept.FLIGHT))

    used = case(1)
    assert used.orbit_from_file.rates  # what it works out on the way does not count
    assert key(used) == key(case(1)) != key(case(2))
    part = used.ephemeris.content.during(0.0, seconds_of(used.start) + 600)
    assert key(replace(used, ephemeris=replace(used.ephemeris, content=part))) != key(used)


def test_a_mesh_is_read_again_when_its_bytes_or_its_unit_change(tmp_path):
    def width(length, unit):
        corners = f"v 0 0 0\nv {length} 0 0\nv 0 1 0\nv 0 0 1\n"
        (tmp_path / "bus.obj").write_text(corners + "f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n")
        part = {"shape": "mesh", "file": str(tmp_path / "bus.obj"), "unit": unit}
        case = load_case({"parts": [part], "center_of_mass": [0, 0, 0]})
        return case.parts[0].file.content.triangles[..., 0].max()

    found = [width(*trial) for trial in ((2, "m"), (3, "m"), (3, "cm"), (2, "m"))]
    assert found == pytest.approx([2, 3, 0.03, 2])


def test_a_template_that_was_prepared_in_an_earlier_run_gives_the_same_file(tmp_path, monkeypatch):
    def written(**changes):
        template = Template(SHIPPED.read_bytes(), SHIPPED.name)  # which has prepared nothing
        return budget_workbook(run(worked(**changes)), template, tmp_path)

    other_shape = {"slews": ROWS["slews"](20)}
    expected = [written(wheel_torque=0.3), written(**other_shape)]
    monkeypatch.setenv("TORQUEBUDGET_CACHE", str(tmp_path))
    written()
    assert written(**other_shape) == expected[1]
    monkeypatch.delattr(Template, "_prepare")
    monkeypatch.setattr(Template, "_surveyed", None)
    monkeypatch.delattr(what_if, "_plan")
    assert written(wheel_torque=0.3) == expected[0]


AGAIN = """
import json, sys
from torquebudget import run, write_workbook
budget = run(json.loads(sys.argv[1]))
write_workbook(budget, sys.argv[2])
heavy = sorted({"numba", "pandas", "scipy"} & sys.modules.keys())
print(json.dumps([budget.to_dict(), heavy]))
"""


def test_other_ratings_in_another_process_need_no_sweep_and_agree_with_one(tmp_path):
    first = BASES["swept"] | {"wheel_momentum": 2, "slews": ROWS["slews"](10)}
    write_workbook(first, tmp_path / "first.xlsx")
    second = first | {"wheel_momentum": 3, "wheel_layout": "skew", "slews": ROWS["slews"](20)}
    command = [sys.executable, "-c", AGAIN, json.dumps(second), str(tmp_path / "second.xlsx")]
    found, heavy = json.loads(subprocess.check_output(command))
    assert heavy == []
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TORQUEBUDGET_CACHE", "off")
        assert found == json.loads(json.dumps(run(second).to_dict()))

"""``new`` and ``run``, and what they do and do not import."""

import contextlib
import json
import subprocess
import sys

import pandas as pd
import pytest
from numpy.testing import assert_allclose

from support.cases import WORKED_EXAMPLE, command
from torquebudget import run
from torquebudget.core.resources import EXAMPLE_CASES


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path):
    with contextlib.chdir(tmp_path):  # monkeypatch would switch the cache off
        yield


def test_run_prints_the_worked_example(tmp_path):
    done = command("run", WORKED_EXAMPLE)
    assert done.exit_code == 0
    for figure in ("1.876372e-04", "Aerodynamic drag (dominant)", "1.042035", "1065.886", "4.796"):
        assert figure in done.stdout
    assert "warning: rho is typed" in done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["worked_example_budget.xlsx"]


def test_json_is_all_that_standard_output_holds():
    result = json.loads(command("run", WORKED_EXAMPLE, "--json").stdout)
    assert {"name", "worst_case", "margins", "orbit", "checks"} <= result.keys()
    assert_allclose(result["simple_margins"]["wheel_torque"], 1065.886478, rtol=1e-9)
    assert result["margins"]["torquer"]["passes"] is True
    assert result["checks"][0].keys() == {"level", "message"}


@pytest.mark.parametrize("name", ["case.yaml", "case.xlsx", "deep/Case.XLSX"])
def test_a_new_case_runs_as_it_is(name):
    assert command("new", name).exit_code == 0
    assert command("run", name, "--strict").exit_code == 0


def test_strict_exits_with_1_on_a_failed_margin(tmp_path):
    (tmp_path / "weak.yaml").write_text(WORKED_EXAMPLE.read_text().replace("30 A m2", "10 A m2"))
    assert [command("run", "weak.yaml", *flag).exit_code for flag in ([], ["--strict"])] == [0, 1]


def test_the_driving_orbit_goes_to_csv():
    case = EXAMPLE_CASES / "cubesat_6u.yaml"
    assert command("run", case, "--series", "orbit.csv").exit_code == 0
    pd.testing.assert_frame_equal(pd.read_csv("orbit.csv"), run(case).series(), atol=0)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "absent.yaml"], "absent.yaml: it cannot be read"),
        (["run", "mine.csv"], "use batch"),
        (["run", "mine.yaml"], "expected lines of 'name: value'"),
        (["run", "mine.xlsx"], "not a workbook that we can read"),
        (["run", WORKED_EXAMPLE, "-o", "mine.xlsx"], "--force"),
        (["run", WORKED_EXAMPLE, "--template", "mine.xlsx"], "not a workbook that we can read"),
        (["run", WORKED_EXAMPLE, "--series", "a.csv"], "no time series"),
        (["new", "mine.yaml"], "--force"),
        (["new", "case.txt"], "must end in .xlsx or .yaml"),
        (["new", "case.yaml", "--example", "smalsat"], "Did you mean 'smallsat'"),
    ],
)
def test_bad_input_exits_with_2_and_changes_nothing(tmp_path, arguments, message):
    mine = [tmp_path / f"mine.{ending}" for ending in ("csv", "xlsx", "yaml")]
    for path in mine:
        path.write_text("my work")

    done = command(*arguments)

    assert (done.exit_code, done.stdout) == (2, "")
    assert message in done.stderr
    assert {path: path.read_text() for path in tmp_path.iterdir()} == dict.fromkeys(mine, "my work")


def test_a_result_prints_in_a_notebook_with_its_name_as_text():
    page = run(
        {
            "name": "<b>",
            "altitude": "36000 km",
            "Ixx": 1,
            "Iyy": 1,
            "Izz": 2,
            "mass": 1,
            "srp.enabled": False,
        }
    )._repr_html_()
    assert "&lt;b&gt;" in page
    assert "<td>Total</td>" in page


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["--help"], {"numpy", "lxml", "yaml"}),
        (
            ["run", str(EXAMPLE_CASES / "starter.yaml")],
            {"numba", "trimesh", "scipy", "pandas", "xlwings", "openpyxl"},
        ),
    ],
)
def test_a_command_imports_only_what_it_needs_and_opens_no_socket(arguments, unwanted):
    script = (
        "import sys\n"
        "sys.addaudithook(lambda event, _: event.startswith('socket.') and sys.exit(event))\n"
        "from torquebudget.__main__ import main\n"
        f"main({arguments}, standalone_mode=False)\n"
        "print(*sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert unwanted.isdisjoint(done.stdout.splitlines()[-1].split())

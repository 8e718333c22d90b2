"""Trades against closed forms and single runs."""

import json

import openpyxl
import pytest
from numpy.testing import assert_allclose

from support.cases import WORKED_EXAMPLE, command, four_torques, swept_box, worked
from support.repair import faults
from torquebudget import InputError, run, trade, write_trade


def test_each_point_is_the_budget_of_that_case(tmp_path):
    found = trade(worked(), {"wheel_layout": "pyramid,skew", "altitude": "350:450:3 km"})
    assert [point["altitude"] for point in found.points] == [350e3, 400e3, 450e3] * 2
    for point in found.points:
        alone = run(worked(altitude=point["altitude"], wheel_layout=point["wheel_layout"]))
        assert_allclose(point["wheel_torque_ratio"], alone.margins["wheel_torque"].ratio)
    assert any("rho is typed" in message for _, message in found.checks)
    assert faults(write_trade(found, tmp_path / "t.xlsx")) == []


def test_a_crossing_is_where_the_closed_form_puts_it():
    case = four_torques(thruster_force=1, thruster_lever=1e-3, thruster_isp=60)
    others = run(case | {"residual_dipole": 0}).worst_case["total_worst_case"]
    (crossing,) = trade(case, {"residual_dipole": "0:40:3"}).crossings
    assert (crossing.margin, crossing.passes_above, crossing.solved) == ("thruster", False, True)
    assert_allclose(crossing.value, (1e-3 / 2 - others) / 30e-6, rtol=1e-8)


def test_a_swept_crossing_is_interpolated_to_where_a_run_just_passes():
    case = swept_box(wheel_torque=1.5e-4, orbit_maintained=True)
    (crossing,) = trade(case, {"altitude": "470,520 km"}).crossings
    assert (crossing.passes_above, crossing.solved) == (True, False)
    there = run(case | {"altitude": crossing.value}).margins["wheel_torque"].ratio
    assert_allclose(there, 2, rtol=0.02)  # the sweep's own convergence


def test_a_trade_of_choices_gives_each_verdict_on_its_summary(tmp_path):
    case = worked(wheel_redundancy=True)
    path = write_trade(trade(case, {"wheel_layout": "orthogonal,pyramid"}), tmp_path / "t.xlsx")
    verdicts = {row[0]: row[3] for row in openpyxl.load_workbook(path)["Summary"].values}
    assert (verdicts["orthogonal"], verdicts["pyramid"]) == ("FAIL", "PASS")
    assert faults(path) == []


def test_ctrl_c_keeps_the_finished_points():
    def interrupt(_):
        raise KeyboardInterrupt

    found = trade(worked(), {"activity": ["low", "high"]}, progress=interrupt)
    assert [point["verdict"] for point in found.points] == ["PASS", "not reached"]
    assert not found.passes


def test_the_command_reports_an_invalid_point(tmp_path):
    options = "--vary", "altitude=50,400 km", "-o", tmp_path / "t.xlsx", "--json", "--strict"
    done = command("trade", WORKED_EXAMPLE, *options)
    assert [point["verdict"] for point in json.loads(done.stdout)["points"]] == ["invalid", "PASS"]
    assert (done.exit_code, len((tmp_path / "t.csv").read_text().splitlines())) == (1, 3)


@pytest.mark.parametrize(
    ("vary", "message"),
    [
        ({"altitud": [1]}, "Did you mean"),
        ({"altitude": "300:800:11"}, "no point is valid"),
        ({"altitude": "300:800:999999 km"}, "more than 10,000"),
        ({"altitude": "300,400 kg"}, "expected a number"),
        ({"center_of_mass": [1]}, "one component"),
        ({"altitude": [4e5], "altitude_km": [400]}, "twice"),
    ],
)
def test_bad_input_is_refused(vary, message):
    with pytest.raises(InputError, match=message):
        trade(worked(), vary)

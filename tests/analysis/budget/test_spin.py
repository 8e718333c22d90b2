"""A spinner: its mean torques against closed forms, and its precession against a drift."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import torquebudget
from support.cases import worked
from torquebudget.core.constants import EARTH_MU, EARTH_RADIUS_M, SOLAR_PRESSURE_1AU_PA

RATE, I_SPIN, I_ACROSS = np.pi / 30, 120.0, 85.0  # 1 rpm
SPIN = {"name": "spin", "pointing": "spin", "axis": "+z", "rate": "1 rpm"}
THRUSTERS = {"thruster_force": 1, "thruster_lever": 0.9, "thruster_isp": 220}


def spinner(**changes):
    return {
        "altitude": "35786 km", "inclination": 30, "epoch": "2026-01-03", "lifetime": "2 d",
        "i_xx": I_ACROSS, "i_yy": I_ACROSS, "i_zz": I_SPIN, "residual_dipole": 0,
        "center_of_mass": [0, 0, 0], "center_of_mass_uncertainty": 0, "srp.earth": False,
        "parts": [{"shape": "sphere", "size": [2], "material": "absorber"}], "modes": [SPIN],
    } | THRUSTERS | changes  # fmt: skip


def test_the_gravity_gradient_precesses_it_at_the_textbook_rate():
    fields = spinner(altitude="3000 km", i_xx=80, i_yy=90) | {"srp.enabled": False}
    n_squared = EARTH_MU / (EARTH_RADIUS_M + 3e6) ** 3
    # The mean torque is 3/4 n2 (C - A) sin(2 tilt), with A the mean of the moments across.
    expected = 0.75 * n_squared * (I_SPIN - I_ACROSS) / (I_SPIN * RATE)
    assert_allclose(torquebudget.run(fields).sizing["precession_rate"], expected, rtol=0.01)


def test_only_the_lever_along_the_axis_is_left_and_a_drift_agrees():
    ball = {"shape": "sphere", "size": [2], "material": "absorber", "center": [0.7, 0, 0.5]}
    fields = spinner(parts=[ball], pointing_error=0.05, i_xx=119, i_yy=119)
    budget = torquebudget.run(fields)
    torque = SOLAR_PRESSURE_1AU_PA / 0.9833**2 * np.pi * 0.5  # at perihelion
    assert_allclose(budget.sizing["precession_rate"], torque / (I_SPIN * RATE), rtol=0.02)
    assert_allclose(budget.margins["thruster"].required, 1.05 * torque, rtol=0.02)

    drift = torquebudget.drift(fields, "2 h", mode="spin", angle=0.05).summary
    assert_allclose(drift.final_pointing_error / 7200, budget.sizing["precession_rate"], rtol=0.05)
    assert_allclose(drift.time_to_angle, budget.sizing["time_to_drift"], rtol=0.05)


def test_the_torque_that_holds_the_axis_keeps_its_allowance_beside_a_slew():
    ball = {"shape": "sphere", "size": [2], "material": "absorber", "center": [0.7, 0, 0.5]}
    fields = spinner(parts=[ball], pointing_error=0.05, i_xx=119, i_yy=119)
    demands = torquebudget.run(fields | {"slews": [{"angle": 90, "duration": 6000}]}).demands
    torque = SOLAR_PRESSURE_1AU_PA / 0.9833**2 * np.pi * 0.5  # at perihelion
    assert_allclose(demands["spin_thrust"] - demands["spin_slew_torque"], 1.05 * torque, rtol=0.02)


def test_wheels_do_not_hold_the_spin_and_torquers_hold_the_axis_all_the_same():
    spinning = torquebudget.run(worked(modes=[SPIN]))
    plain = torquebudget.run(worked())
    wheelless = torquebudget.run(worked(modes=[SPIN], wheel_torque=None, wheel_momentum=None))
    assert spinning.cells["momentum_demand"] == plain.cells["momentum_demand"]
    assert spinning.margins["torquer"].required >= plain.cells["peak_bound"] * (1 - 1e-12)
    assert wheelless.margins["torquer"].required >= spinning.margins["torquer"].required
    assert "precession_rate" not in plain.sizing


@pytest.mark.parametrize(("modes", "share"), [(["spin"], 1), (["hold"], 0)])
def test_a_slew_of_the_axis_must_turn_the_spins_momentum(modes, share):
    slew = {"angle": 90, "duration": 6000, "modes": modes}
    hold = {"name": "hold", "pointing": "nadir"}
    budget = torquebudget.run(worked(modes=[SPIN, hold], slews=[slew], **THRUSTERS))
    turning = budget.case.i_zz * RATE * np.pi / 6000  # the rate peaks at twice its mean
    assert_allclose(budget.cells["spin_slew_torque"], share * turning, rtol=0.01)
    assert budget.margins["thruster"].required >= share * turning


def test_the_flight_turns_the_spins_momentum_with_the_thrusters():
    fields = spinner(slews=[{"angle": 90, "duration": 600, "axis": "+x"}])
    turning = I_SPIN * RATE * np.pi / 600
    assert_allclose(max(p.value for p in torquebudget.fly(fields, "3 h").peaks), turning, rtol=0.01)
    assert turning <= torquebudget.run(fields).margins["thruster"].required <= 1.1 * turning

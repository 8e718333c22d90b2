"""Where total times period, or the total alone, misleads about the wheels."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from support.cases import worked
from support.reference import cases
from torquebudget import run

SPACECRAFT = [case for case in cases("traps", "total_times_period") if "box_m" in case["inputs"]]


@pytest.mark.parametrize("trap", SPACECRAFT, ids=lambda trap: trap["id"])
def test_the_swept_momentum_covers_one_simulated_orbit_and_is_below_total_times_period(trap):
    given = trap["inputs"]
    squares = np.square(given["box_m"])
    moments = given["mass_kg"] * (squares.sum() - squares) / 12
    modes = {
        "nadir": {"pointing": "nadir", "pitch": given["pitch_deg"]},
        "inertial": {"pointing": "inertial", "quaternion": [1, 0, 0, 0]},
    }
    case = {name: given[name] for name in ("altitude_km", "inclination_deg", "raan_deg")} | {
        **dict(zip(("i_xx", "i_yy", "i_zz"), moments, strict=True)),
        "epoch": "2025-03-20",  # the Sun is on +x
        "lifetime": "1 d",
        "orbit_maintained": True,
        "activity": "mean",
        "center_of_mass": given["cm_m"],
        "center_of_mass_uncertainty": 0,
        "residual_dipole": given["dipole"],
        "materials": [
            {"name": "skin", **dict(zip(("ca", "cs", "cd"), given["optics"], strict=True))}
        ],
        "parts": [{"shape": "box", "size": given["box_m"], "material": "skin"}],
        "modes": [modes[given["pointing"]]],
    }

    assert trap["true_value"] < run(case).sweep.wheel_momentum.value < trap["simple_value"] / 2


def test_wheels_must_also_turn_what_they_store():
    """Along the orbit normal stored momentum needs no turning; across it, it needs n h."""
    (trap,) = cases("traps", "stored_momentum_torque")
    most = trap["true_over_simple"]  # 1 + 2 pi, if all of an orbit's impulse lay across the normal
    shape = {"parts": [{"shape": "box", "size": [1, 1, 1]}], "center_of_mass": [0, 0, 0]}
    still = worked(**shape, inclination=90, rho=0, srp={"enabled": False}, lifetime="1 d")
    still |= {"pointing_error": 0, "orbit_maintained": True}

    def wheel_over_disturbance(pitch, dipole):
        modes = [{"pointing": "nadir", "pitch": pitch}]
        sweep = run(still | {"modes": modes, "residual_dipole": dipole}).sweep
        return sweep.wheel_torque.value / sweep.peak_torque.value

    assert_allclose(wheel_over_disturbance(45, 0), 1, rtol=1e-6)
    assert 1 < wheel_over_disturbance(0, [1, 1, 1]) < most

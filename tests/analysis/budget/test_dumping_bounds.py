"""The bounds for typed areas cover a closed loop under a steady torque in its hardest direction."""

import numpy as np
import pytest
from scipy.integrate import solve_ivp
from scipy.interpolate import make_interp_spline

import torquebudget as tb
from support.spacecraft import NO_LOADS, PERIOD, assert_covers
from torquebudget.analysis.flight.mission import mission_of
from torquebudget.analysis.flight.spacecraft import spacecraft_of
from torquebudget.core.frames import norm, unit

TORQUE, ORBITS = 1e-4, 40


@pytest.mark.parametrize(
    ("altitude_km", "inclination"), [(400, 0), (400, 20), (700, 98), (20_200, 55), (35_786, 0)]
)
def test_the_smallest_torquers_keep_the_momentum_within_its_bound(altitude_km, inclination):
    case = tb.load_case({
        "altitude_km": altitude_km, "inclination": inclination, "i_xx": 1e-6, "i_yy": 1e-6,
        "i_zz": 1e-6, "residual_dipole": 0, "rho": 0, "srp.enabled": False, "required_margin": 1,
        "body_torque": [0, 0, TORQUE], "wheel_torque": 1, "torquer_dipole": 1,
    })  # fmt: skip
    smallest, mission = tb.run(case).smallest, mission_of(case)
    time = np.linspace(0, ORBITS * mission.period, 48 * ORBITS)
    field = spacecraft_of(case).torquer_field(mission.conditions(mission.start + time).field)
    hardest = np.linalg.eigh(unit(field).T @ unit(field))[1][:, -1]
    field_at, gain = make_interp_spline(time, field), 4 * np.pi / mission.period

    def change(t, momentum):
        b = field_at(t)
        dipole = gain * np.cross(momentum, b) / (b @ b)
        dipole *= min(1, smallest["torquer"] / (norm(dipole) + 1e-30))
        return TORQUE * hardest + np.cross(dipole, b)

    after_one_orbit = TORQUE * hardest * mission.period
    flight = solve_ivp(change, (mission.period, time[-1]), after_one_orbit, max_step=time[3])

    assert norm(flight.y.T).max() < smallest["wheel_momentum"]


def test_rare_dumps_by_strong_torquers_leave_a_tenth_that_the_wheels_still_hold():
    """Each peak is a tenth of the last, and what has built up since: T t / 0.9 in the end."""
    interval = 100 * PERIOD
    case = NO_LOADS | {"parts": None, "inclination": 90, "body_torque": [0, TORQUE, 0]}
    case |= {"wheel_momentum": 1e3, "torquer_dipole": 1e5, "dump_interval": interval}

    demand = tb.run(case).margins["wheel_momentum"].required
    flown = norm(tb.fly(case, 3.5 * interval, seed=1).wheel_momentum).max()

    assert_covers(demand, TORQUE * interval / 0.9, within=1.01)
    assert_covers(demand, flown, within=1.1)

"""Loads that a budget could overlook, each alone, against its closed form or a plain flight."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.integrate import solve_ivp

from support.cases import four_torques
from support.magnetic_control import circular_track, wheel_peaks
from support.spacecraft import MU, NO_LOADS, PERIOD, RADIUS, RATE, assert_covers
from torquebudget import load_case, montecarlo, run
from torquebudget.analysis.budget.allowance import search_allowance
from torquebudget.analysis.budget.sampling import ALLOWANCE

GEO = 42_164e3
WHEELS = {"wheel_torque": 1, "wheel_momentum": 1}
# A plate that meets the air face-on, half a metre to the side of the centre of mass.
PLATE = NO_LOADS | {
    "parts": [{"shape": "plate", "size": [1, 2], "center": [0, 0.5, 0], "rotation": [0, 90, 0]}],
    "inclination": 0,
    "aero.law": "cosine",
    "rho": None,
}
SAIL = NO_LOADS | {
    "parts": [{"shape": "plate", "size": [1, 2], "center": [0, 0.5, 0], "material": "absorber"}],
    "modes": [{"pointing": "sun", "axis": "z"}],
    "srp.enabled": True,
    "srp.earth": False,
}
MAGNET = NO_LOADS | {"residual_dipole": 2}
AIR_SPEED = (RATE - 7.292115e-5) * RADIUS  # the air turns with the Earth


@pytest.mark.parametrize(
    ("case", "name", "source"),
    [
        (PLATE, "rho", "aero_drag"),
        (PLATE, "drag_area", "aero_drag"),
        (PLATE, "drag_lever", "aero_drag"),
        (SAIL, "solar_pressure", "solar_pressure"),
        (SAIL, "solar_area", "solar_pressure"),
        (SAIL, "solar_lever", "solar_pressure"),
        (MAGNET, "b_field", "magnetic_residual"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_typed_value_that_is_harsher_than_the_models_scales_the_sweep(case, name, source):
    modelled = run(case | WHEELS)

    harsher = run(case | WHEELS | {name: 1.5 * modelled.cells[f"{name}_si"]})

    assert_allclose(harsher.sweep.peaks[source], 1.5 * modelled.sweep.peaks[source], rtol=1e-6)
    assert_allclose(harsher.cells["peak_disturbance"], 1.5 * modelled.cells["peak_disturbance"])
    assert harsher.margins["wheel_momentum"].ratio < modelled.margins["wheel_momentum"].ratio / 1.4


def test_a_typed_value_that_is_milder_leaves_the_swept_demands_as_they_are():
    modelled = run(PLATE | WHEELS)
    milder = run(PLATE | WHEELS | {"rho": modelled.cells["rho_si"] / 2})

    assert milder.sweep.peaks == modelled.sweep.peaks
    for name, margin in milder.margins.items():
        assert margin.required >= modelled.margins[name].required


def test_a_typed_weakest_field_scales_the_dipole_that_dumps():
    case = NO_LOADS | WHEELS | {"body_torque": [0, 1e-4, 0], "torquer_dipole": 1}
    modelled = run(case)

    weaker = run(case | {"b_field_min": modelled.cells["b_field_min_si"] / 2})

    assert_allclose(weaker.margins["torquer"].required, 2 * modelled.margins["torquer"].required)


def test_a_tolerance_scales_the_sweep():
    case = PLATE | {"thruster_force": 1, "thruster_lever": 1, "thruster_isp": 60}
    nominal = run(case)

    found = montecarlo(case, {"rho": "+50%:+200%"}, samples=2)

    factors = found.inputs["rho"] / nominal.cells["rho_si"]
    assert factors.min() >= 1.5
    expected = nominal.margins["thruster"].ratio / factors
    assert_allclose(found.figures["thruster_ratio"], expected / ALLOWANCE, rtol=1e-6)


def test_torquers_with_no_wheels_must_cancel_the_dipole_and_are_said_to_miss_an_axis():
    """Only an equal and opposite dipole cancels one across the field."""
    budget = run(MAGNET | {"torquer_dipole": 3})

    assert_covers(budget.margins["torquer"].required, 2, within=1.07)
    assert budget.fails
    assert any("no torque about the field line" in text for _, text in budget.checks)


def test_torquers_with_no_wheels_and_typed_areas_must_cancel_the_dipole_too():
    budget = run(MAGNET | {"parts": None, "modes": None, "torquer_dipole": 3})
    assert budget.margins["torquer"].ratio < 3 / 2


def test_no_inclination_is_the_worst_inclination():
    def ratios(inclination):
        own_field = {"b_field": None, "b_field_min": None, "inclination": inclination}
        case = four_torques(**own_field, wheel_momentum=4, torquer_dipole=30)
        return [margin.ratio for margin in run(case).margins.values()]

    least = np.min([ratios(inclination) for inclination in range(0, 181, 10)], axis=0)

    assert np.all(ratios(None) <= least)
    assert np.all(ratios(None) > least / 1.5)


def test_typed_areas_count_the_torque_that_turns_stored_momentum():
    """A torque fixed in space stores T t, and a body that points at nadir turns that at n."""
    case = NO_LOADS | WHEELS | {"parts": None, "modes": None, "radius": GEO, "srp.enabled": True}
    case |= {"solar_area": 60, "solar_lever": 0.2, "solar_pressure": 5e-6, "srp.earth": False}
    torque = 2 * 5e-6 * 60 * 0.2

    assert_allclose(run(case).margins["wheel_torque"].required, torque * (1 + 2 * np.pi))


@pytest.mark.parametrize("parts", [NO_LOADS["parts"], None], ids=["swept", "typed"])
def test_the_varying_rate_of_an_eccentric_orbit_takes_torque(parts):
    perigee, apogee = 7_000e3, 14_000e3
    e, anomaly = (apogee - perigee) / (apogee + perigee), np.linspace(0, np.pi, 2000)
    radius = perigee * (1 + e) / (1 + e * np.cos(anomaly))
    fastest_change = np.max(2 * e * MU / radius**3 * np.sin(anomaly))
    orbit = {
        "radius": None,
        "perigee_altitude": perigee - 6378e3,
        "apogee_altitude": apogee - 6378e3,
    }

    budget = run(NO_LOADS | WHEELS | orbit | {"parts": parts})

    needed = NO_LOADS["i_yy"] * fastest_change
    assert_covers(budget.margins["wheel_torque"].required, needed, within=1.06 if parts else 2)


def test_typed_areas_count_the_earths_radiation():
    """A mirror that faces the Earth at noon meets 2/3 (1 - cos^3) of what leaves the ground."""
    case = NO_LOADS | {"parts": None, "modes": None, "srp.enabled": True, "solar_pressure": 5e-6}
    leaving = 0.34 * 5e-6 + 0.68 * 4.56e-6 / 4  # albedo and infrared
    cos_of_limb = np.sqrt(1 - (6378e3 / RADIUS) ** 2)
    earth = 2 * leaving * 2 / 3 * (1 - cos_of_limb**3) * 2 * 0.5

    peak = run(case | {"solar_area": 2, "solar_lever": 0.5}).cells["peak_disturbance"]

    assert_covers(peak - 2 * 5e-6 * 2 * 0.5, earth, within=2.1)


def test_a_storms_field_adds_to_the_disturbance_and_takes_from_the_torquers():
    """In a geostationary orbit the Earth's own field is 100 to 115 nT, and a storm's is 100."""
    case = NO_LOADS | {"radius": GEO, "inclination": 0, "torquer_dipole": 1}

    disturbance = run(case | {"residual_dipole": 2}).sweep.peak_torque.value
    dipole = run(case | {"body_torque": [1e-5, 0, 0]}).margins["torquer"].required

    assert 2 * (100e-9 + 100e-9) < disturbance < 2 * (115e-9 + 100e-9)
    assert dipole > 1e-5 / (100e-9 / 2)  # the storm is taken to leave half


NO_SHAPE_IN_GEO = NO_LOADS | {
    "radius": GEO, "parts": None, "modes": None, "residual_dipole": 1, "torquer_dipole": 1e6,
}  # fmt: skip


@pytest.mark.parametrize(
    ("changes", "passes"),
    [
        ({}, False),
        ({"radius": None, "perigee_altitude": 600e3, "apogee_altitude": 35_786e3}, False),
        ({"radius": 26_560e3}, True),
        ({"wheel_torque": 1, "wheel_momentum": 1}, True),
        ({"thruster_force": 1, "thruster_lever": 1, "thruster_isp": 200}, True),
        ({"modes": [{"pointing": "spin", "axis": "z", "rate": "5 rpm"}]}, True),
    ],
    ids=["geostationary", "transfer", "navigation", "wheels", "thrusters", "spinner"],
)
def test_no_torquer_holds_attitude_alone_where_a_storm_can_cancel_the_field(changes, passes):
    """The dipole's field is 30 uT over the radius cubed: 104 nT in GEO, and 415 nT at 26,560 km."""
    margin = run(NO_SHAPE_IN_GEO | changes).margins["torquer"]

    assert margin.passes == passes
    assert ("A storm can cancel the field" in margin.driver) != passes


def test_the_demands_cover_what_the_tables_hide_of_two_balanced_wings():
    """The air on a box and two plates is worked out exactly. A pea on the box needs the tables."""
    wing = {"shape": "plate", "size": [0.8, 3.67], "tracks_sun_about": "y"}
    parts = [{"shape": "box", "size": [0.73, 1.19, 0.72]}]
    parts += [wing | {"center": [0, y, 0]} for y in (2.63, -2.63)]
    pea = {"shape": "sphere", "size": 0.005, "center": [0, 0, 0.37]}
    case = NO_LOADS | WHEELS | {"radius": 6750e3, "inclination": 39, "activity": "high"}
    case |= dict.fromkeys(("rho", "wind", "pointing_error", "center_of_mass_uncertainty"))
    wings_first = case | {"modes": [{"pointing": "nadir", "yaw": 90}]}

    exact = run(wings_first | {"parts": parts}).sweep
    tabulated = run(wings_first | {"parts": [*parts, pea]}).demands

    assert_covers(tabulated["holding_torque"], exact.wheel_torque.value, within=1.3)
    assert_covers(tabulated["holding_momentum"], exact.wheel_momentum.value, within=1.4)
    wings_aside = load_case(case | {"parts": [*parts, pea]})
    assert search_allowance(wings_aside, exact) == 1.05


def test_a_slew_turns_the_momentum_that_the_wheels_already_hold():
    """Euler's equation for the wheels, in a slew about x with an orbit's momentum about y."""
    angle, duration, moment, torque = np.pi / 2, 60, NO_LOADS["i_xx"], 1e-3
    held = {"pointing": "inertial", "quaternion": [1, 0, 0, 0]}
    slew = {"angle": 90, "duration": duration, "axis": "x"}
    acceleration, x = 4 * angle / duration**2, np.eye(3)[0]

    def motor(time, stored):
        rate = acceleration * time * x
        own = moment * acceleration * x + np.cross(rate, moment * rate + stored)
        return np.array([0, torque, 0]) - own

    flown = solve_ivp(motor, [0, duration / 2], [0, torque * PERIOD, 0], rtol=1e-9, atol=1e-12)
    needed = np.linalg.norm(motor(duration / 2, flown.y[:, -1]))

    budget = run(
        NO_LOADS | WHEELS | {"body_torque": [0, torque, 0], "modes": [held], "slews": [slew]}
    )

    assert needed > 10 * moment * acceleration
    assert_covers(budget.margins["wheel_torque"].required, needed, within=1.06)


@pytest.mark.parametrize("parts", [NO_LOADS["parts"], None], ids=["swept", "typed"])
def test_torquers_near_the_equator_are_not_believed_to_dump_every_ten_minutes(parts):
    track, torque = circular_track(0, 46), 1e-4
    case = NO_LOADS | WHEELS | {"inclination": 0, "epoch": "2025-01-01", "parts": parts}
    case |= {"body_torque": [0, torque, 0], "torquer_dipole": 1, "dump_interval": "10 min"}

    budget = run(case)

    along_normal = torque * track.nadir_attitude[0, 0, :, 1]
    dipole = np.array([1 / budget.margins["torquer"].ratio])
    stored = wheel_peaks(track, along_normal, dipole).max()
    assert stored > 10 * torque * 600
    assert_covers(budget.margins["wheel_momentum"].required, stored, within=3)
    assert any("every 600 s" in text for _, text in budget.checks)


@pytest.mark.parametrize("parts", [NO_LOADS["parts"], None], ids=["swept", "typed"])
def test_a_body_torque_is_a_load(parts):
    """About the pitch axis, all of it builds up. The wheels also hold the body's own momentum."""
    margins = run(NO_LOADS | WHEELS | {"body_torque": [0, 3.4e-3, 0], "parts": parts}).margins

    stored = 3.4e-3 * PERIOD + NO_LOADS["i_yy"] * RATE
    assert_covers(margins["wheel_momentum"].required, stored, within=1.06)
    assert margins["wheel_torque"].required >= 3.4e-3


@pytest.mark.parametrize("typed", [None, 5])
def test_a_pointing_error_gives_gravity_gradient_at_nadir(typed):
    budget = run(NO_LOADS | WHEELS | {"i_xx": 50, "i_yy": 60, "i_zz": 20, "pointing_error": typed})

    error = np.radians(typed or 1)
    in_roll, in_pitch = 1.5 * RATE**2 * np.array([60 - 20, 50 - 20]) * np.sin(2 * error)
    assert_allclose(budget.sweep.peak_torque.value, in_roll, rtol=1e-3)
    assert_allclose(budget.sweep.secular_momentum.value, in_pitch * PERIOD, rtol=5e-3)


def test_a_storms_wind_counts_in_full_for_the_peak_and_in_part_round_an_orbit():
    calm, windy, left_open = (run(PLATE | {"wind": wind}).sweep for wind in (0, 800, None))

    headwind = (1 + 800 / AIR_SPEED) ** 2
    assert_allclose(windy.peak_torque.value / calm.peak_torque.value, headwind, rtol=5e-3)
    assert left_open.peak_torque.value > 1.1 * calm.peak_torque.value
    assert 1.02 < windy.rows[0].cyclic_momentum / calm.rows[0].cyclic_momentum < headwind**0.5


def test_typed_areas_meet_a_storms_wind_head_on():
    drag = 0.5 * 3e-12 * 2.2 * 1 * 0.5 * np.square([RATE * RADIUS, RATE * RADIUS + 800])
    calm, windy = (run(four_torques(wind=wind)).cells["peak_disturbance"] for wind in (0, 800))
    assert_allclose(windy - calm, drag[1] - drag[0], rtol=1e-9)

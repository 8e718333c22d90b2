"""From a case to its reported figures, beside a plain simulation that shares no code with ours.

The simulation flies every orbit of a one-day mission and sums the laws face by face, with the
field from ppigrf, the air from pymsis, and the Sun and the Earth's turning from pyerfa.
"""

from datetime import datetime, timedelta
from typing import NamedTuple

import erfa
import numpy as np
import ppigrf
import pymsis
import pytest
from scipy.integrate import cumulative_trapezoid, solve_ivp
from scipy.spatial.transform import Rotation
from scipy.special import erfc
from sgp4.api import WGS72, Satrec
from sgp4.exporter import export_tle

import torquebudget
from support.validation import Comparison

MU, RADIUS, J2, SPIN, SUNLIGHT = 3.986004418e14, 6378137.0, 1.08262668e-3, 7.292115e-5, 4.56e-6
EPOCH = datetime(2026, 5, 10)
STEPS = 120  # in an orbit
SOLAR, INFRARED = (0.3, 0.5, 0.2), (0.85, 0.0, 0.15)
INERTIA = np.array([[24, 1.5, -2.0], [1.5, 17, 0.9], [-2.0, 0.9, 19]])
CENTER, DIPOLE = np.array([0.05, -0.08, 0.11]), np.array([0.4, -0.9, 0.6])
BUS = {"shape": "box", "size": [0.6, 0.8, 1.1], "rotation": [10, -20, 35]}
WING = {"shape": "plate", "size": [0.8, 1.5], "center": [0.2, 1.6, -0.3]}
HELD = Rotation.random(random_state=3)
MODES = [
    {"name": "nadir", "pointing": "nadir", "roll": 25, "pitch": -15, "yaw": 50},
    {"name": "held", "pointing": "inertial", "quaternion": list(np.roll(HELD.as_quat(), 1))},
    {"name": "sun", "pointing": "sun", "axis": [0.6, 0, -0.8]},
]
ORBITS = {
    "sun-synchronous": {"altitude_km": 520, "ltan": "09:30", "products": "tensor"},
    "eccentric": {
        "perigee_altitude_km": 400,
        "apogee_altitude_km": 1500,
        "inclination": 40,
        "raan": 70,
        "arg_perigee": 200,
        "products": "integral",
    },
}


def case_of(orbit):
    sign = 1 if orbit["products"] == "tensor" else -1
    return orbit | {
        "epoch": EPOCH.isoformat(),
        "lifetime": "1 d",
        "activity": "mean",
        **{f"i_{'xyz'[i] * 2}": INERTIA[i, i] for i in range(3)},
        **{f"i_{'xyz'[i]}{'xyz'[j]}": sign * INERTIA[i, j] for i, j in ((0, 1), (0, 2), (1, 2))},
        "center_of_mass": list(CENTER),
        "center_of_mass_uncertainty": 0,
        "pointing_error": 0,
        "wind": 0,
        "residual_dipole": list(DIPOLE),
        "self_shadowing": False,
        "materials": [dict(zip(("name", "ca", "cs", "cd"), ("skin", *SOLAR), strict=True))],
        "srp.optics": "skin",
        "parts": [BUS, WING | {"tracks_sun_about": [0, 1, 0]}],
        "modes": MODES,
    }


def length(vectors):
    return np.linalg.norm(vectors, axis=-1, keepdims=True)


def unit(vectors):
    return vectors / length(vectors)


def dot(a, b):
    return (a * b).sum(axis=-1, keepdims=True)


def julian(time):
    return sum(erfa.cal2jd(EPOCH.year, EPOCH.month, EPOCH.day)), time / 86400


def fly(orbit, orbits, perigee_drifts=True):
    """Times, positions and velocities on a Kepler ellipse that J2 turns."""
    low, high = (
        6378e3 + 1e3 * orbit.get(f"{end}_altitude_km", orbit.get("altitude_km"))
        for end in ("perigee", "apogee")
    )
    a, e = (low + high) / 2, (high - low) / (high + low)
    n = np.sqrt(MU / a**3)
    drift = 1.5 * J2 * n * (RADIUS / (a * (1 - e * e))) ** 2
    if "ltan" in orbit:  # the mean Sun is at noon, and 09:30 is 37.5 degrees west of it
        tilt = np.arccos(-2 * np.pi / (365.2422 * 86400) / drift)
        node = erfa.era00(*julian(0)) + np.pi - np.radians(37.5)
    else:
        tilt, node = np.radians([orbit["inclination"], orbit["raan"]])
    time = np.arange(orbits * STEPS + 1) * 2 * np.pi / n / STEPS
    anomaly = n * time
    for _ in range(30):
        anomaly = n * time + e * np.sin(anomaly)
    cos, sin, flat = np.cos(anomaly), np.sin(anomaly), np.sqrt(1 - e * e)
    advance = perigee_drifts * drift * (2 - 2.5 * np.sin(tilt) ** 2) * time
    perigee = np.radians(orbit.get("arg_perigee", 0)) + advance
    angles = node - drift * np.cos(tilt) * time, tilt, perigee
    plane = Rotation.from_euler("ZXZ", np.column_stack(np.broadcast_arrays(*angles)))
    position = np.column_stack([a * (cos - e), a * flat * sin, 0 * time])
    velocity = np.column_stack([-sin, flat * cos, 0 * time]) * (a * n / (1 - e * cos))[:, None]
    return time, plane.apply(position), plane.apply(velocity)


def fly_elements(path):
    """One orbit of an element set, which is written to ``path``."""
    satellite, day = Satrec(), julian(0)[0]
    orbit = 0.01, 1.0, np.radians(63), 2.0, 15.2 * 2 * np.pi / 1440, 4.0
    satellite.sgp4init(WGS72, "i", 12345, day - 2433281.5, 1e-5, 0, 0, *orbit)
    lines = export_tle(satellite)
    path.write_text("\n".join(lines))
    time = np.linspace(0, 5700, STEPS + 1)
    _, *states = Satrec.twoline2rv(*lines).sgp4_array(day + 0 * time, time / 86400)
    fixed_from_teme = Rotation.from_euler("z", -erfa.gmst82(*julian(time))[:, None])
    turn = fixed_from_inertial(time).inv() * fixed_from_teme
    return time, *(turn.apply(1e3 * state) for state in states)


def fixed_from_inertial(time):
    return Rotation.from_matrix(erfa.c2t00b(*julian(time), *julian(time), 0, 0))


class Flight(NamedTuple):
    time: np.ndarray
    position: np.ndarray
    velocity: np.ndarray
    sun: np.ndarray
    pressure: np.ndarray
    lit: np.ndarray
    field: np.ndarray
    density: np.ndarray
    temperature: np.ndarray
    thermal_speed: np.ndarray


def flight(time, position, velocity):
    days = np.linspace(time[0], time[-1], 25)
    earth = erfa.epv00(*julian(days))[0]["p"]
    sun = -np.column_stack([np.interp(time, days, column) for column in earth.T])
    along = dot(position, unit(sun))
    lit = (along > 0) | (length(position - along * unit(sun)) > RADIUS)

    turn = fixed_from_inertial(time)
    fixed = turn.apply(position)
    up = unit(fixed)
    east = unit(np.cross([0, 0, 1], up))
    lon, lat, height = erfa.gc2gd(1, fixed)
    place = length(fixed)[:, 0] / 1e3, np.degrees(np.arccos(up[:, 2])), np.degrees(lon)
    b_up, b_south, b_east = (1e-9 * part.T for part in ppigrf.igrf_gc(*place, EPOCH))
    field = turn.inv().apply(b_up * up + b_south * np.cross(east, up) + b_east * east)

    dates, flux = [EPOCH + timedelta(seconds=t) for t in time], np.full(len(time), 140.0)
    place = np.degrees(lon), np.degrees(lat), height / 1e3
    air = pymsis.calculate(dates, *place, flux, flux, np.full((len(time), 7), 15.0), version=0)
    air = air.astype(float)
    density, temperature = air[:, :1], air[:, 10:]
    molecule = density / np.nansum(air[:, 1:10], axis=1, keepdims=True)
    thermal = np.sqrt(2 * 1.380649e-23 * temperature / molecule)
    light = unit(sun), SUNLIGHT / dot(sun, sun), lit
    return Flight(time, position, velocity, *light, field, density, temperature, thermal)


def faces(sun):
    """Normal, area and arm of each face, in body axes."""
    axes = Rotation.from_euler("ZYX", BUS["rotation"][::-1], degrees=True).as_matrix().T
    for side in (1, -1):
        for axis, size in zip(axes, BUS["size"], strict=True):
            yield side * axis, np.prod(BUS["size"]) / size, side * axis * size / 2 - CENTER
        yield side * unit(sun * [1, 0, 1]), np.prod(WING["size"]), WING["center"] - CENTER


def light_force(source, normal, shares):
    (ca, cs, cd), cos = shares, np.maximum(dot(source, normal), 0)
    return -cos * ((ca + cd) * source + 2 * (cs * cos + cd / 3) * normal)


def air_force(flow, normal, s, wall_over_air):
    """Sentman's law as pressure and shear, at an accommodation of 0.9."""
    cos = dot(flow, normal)
    g, leaving = s * cos, np.sqrt(0.9 * wall_over_air + 0.1 * s * s / 2)
    bell, step, root = np.exp(-g * g), erfc(-g), np.sqrt(np.pi)
    pressure = (g / root + leaving / 2) * bell + (0.5 + g * g + leaving * root * g / 2) * step
    shear = (bell + root * g * step) / (s * root)
    return -pressure / s**2 * normal - shear * (flow - cos * normal)


def earth_cells(position):
    """The visible ground in cells: each one's normal, the way to it, and its solid angle / pi."""
    up = unit(position)
    east = unit(np.cross([0, 0, 1], up))
    horizon = np.arccos(6378e3 / length(position))
    ring, weight = np.polynomial.legendre.leggauss(6)
    angle = horizon * (ring[:, None, None, None] + 1) / 2
    around = np.linspace(0, 2 * np.pi, 12, endpoint=False)[:, None, None]
    level = np.cos(around) * east + np.sin(around) * np.cross(up, east)
    ground = np.cos(angle) * up + np.sin(angle) * level
    ray = 6378e3 * ground - position
    area = 6378e3**2 * np.sin(angle) * horizon * weight[:, None, None, None] / 12
    return ground, unit(ray), area * dot(ground, -unit(ray)) / dot(ray, ray)


def torques(at, attitude, earth=True):
    """By source, in body axes. ``attitude`` turns body axes into inertial ones."""
    matrix = attitude.as_matrix()

    def body(vectors):
        return (vectors[..., None, :] @ matrix)[..., 0, :]

    position, sun = body(at.position), body(at.sun)
    wind = body(at.velocity - np.cross([0, 0, SPIN], at.position))
    gradient = 3 * MU / length(position) ** 5 * np.cross(position, position @ INERTIA)
    found = {"gravity_gradient": gradient, "magnetic_residual": np.cross(DIPOLE, body(at.field))}
    ground, rays, view = earth_cells(position) if earth else (sun, sun, np.zeros((1, 1, 1, 1)))
    albedo = 0.34 * at.pressure * np.maximum(dot(ground, sun), 0)
    for normal, area, arm in faces(sun):
        glow = albedo * light_force(rays, normal, SOLAR)
        glow += 0.68 * SUNLIGHT / 4 * light_force(rays, normal, INFRARED)
        air = air_force(unit(wind), normal, length(wind) / at.thermal_speed, 300 / at.temperature)
        for source, force in (
            ("solar_pressure", at.pressure * at.lit * light_force(sun, normal, SOLAR)),
            ("earth_radiation", (view * glow).sum(axis=(0, 1))),
            ("aero_drag", at.density * dot(wind, wind) / 2 * air),
        ):
            found[source] = found.get(source, 0) + np.cross(arm, area * force)
    return found | {"total": sum(found.values())}


def attitudes(mode, at):
    """Each attitude history that the mode allows."""
    if mode["pointing"] == "nadir":
        z, y = -unit(at.position), -unit(np.cross(at.position, at.velocity))
        frame = Rotation.from_matrix(np.stack([np.cross(y, z), y, z], axis=-1))
        angles = mode["yaw"], mode["pitch"], mode["roll"]
        return [frame * Rotation.from_euler("ZYX", angles, degrees=True)]
    if mode["pointing"] == "inertial":
        return [HELD]
    first = Rotation.align_vectors([at.sun[0]], [mode["axis"]])[0]
    turns = np.linspace(0, 2 * np.pi, 12, endpoint=False)
    return [Rotation.from_rotvec(turn * at.sun[0]) * first for turn in turns]


def figures(at, attitude):
    """The largest of each figure, over orbits that start at every fourth sample."""
    acting, time = torques(at, attitude), at.time
    rate = np.zeros_like(at.position)
    if not attitude.single:
        turned = (attitude[2:] * attitude[:-2].inv()).as_rotvec() / (2 * time[1])
        rate = np.pad(turned, ((1, 1), (0, 0)), "reflect", reflect_type="odd")
    own = attitude.apply(attitude.inv().apply(rate) @ INERTIA)
    torque = attitude.apply(acting["total"])
    impulse = cumulative_trapezoid(torque, time, axis=0, initial=0)
    orbit = np.arange(2, len(time) - STEPS - 2, 4)[:, None] + np.arange(STEPS + 1)
    wheels = (impulse - own)[orbit] - (impulse - own)[orbit[:, :1]]
    swing = (wheels - np.linspace(0, 1, STEPS + 1)[:, None] * wheels[:, -1:])[:, :-1]
    # The wheels start empty, or have just brought the body from rest to its rate.
    stored = np.array([wheels, wheels - own[orbit[:, :1]]])
    motor = (torque - np.gradient(own, time, axis=0))[orbit] - np.cross(rate[orbit], stored)
    acting |= {
        "secular": wheels[:, -1],
        "cyclic": swing - swing.mean(axis=1, keepdims=True),
        "wheel_torque": motor,
        "wheel_momentum": stored,
    }
    return {name: length(vectors).max() for name, vectors in acting.items()}


@pytest.mark.parametrize(
    ("orbit", "mode"),
    [("sun-synchronous", 0), ("eccentric", 0), ("eccentric", 1), ("sun-synchronous", 2)],
)
def test_the_sweep_reports_what_a_simulated_day_meets(orbit, mode):
    at = flight(*fly(ORBITS[orbit], 15, perigee_drifts=False))  # the sweep moves it day by day
    met = [figures(at, attitude) for attitude in attitudes(MODES[mode], at)]
    budget = torquebudget.run(
        case_of(ORBITS[orbit]) | {"modes": [MODES[mode]], "orbit_maintained": True}
    )
    (row,) = budget.sweep.rows
    reported = row.peak_torque | {
        "secular": row.secular_momentum,
        "cyclic": row.cyclic_momentum,
        "wheel_torque": budget.sweep.wheel_torque.value,
        "wheel_momentum": budget.sweep.wheel_momentum.value,
    }
    for name, value in reported.items():
        most = max(history[name] for history in met)
        Comparison("Swept peaks and momentum", "a plain simulation").close(value, most, 0.03)


def test_a_timeline_asks_of_the_wheels_what_its_turning_takes(tmp_path):
    at = flight(*fly(ORBITS["eccentric"], 2))
    nodding = Rotation.from_euler("x", 0.5 * np.sin(at.time / 500)[:, None])
    attitude = attitudes(MODES[0], at)[0] * nodding
    rows = np.column_stack([at.time, attitude.as_quat()])
    np.savetxt(tmp_path / "q.csv", rows, delimiter=",", header="time,qx,qy,qz,qw", comments="")
    mode = {"name": "nodding", "pointing": "timeline", "file": str(tmp_path / "q.csv")}
    whole_mission = {"modes": [mode], "lifetime": f"{at.time[-1]} s"}
    sweep = torquebudget.run(case_of(ORBITS["eccentric"]) | whole_mission).sweep
    met = figures(at, attitude)
    comparison = Comparison("Swept peaks and momentum", "a plain simulation")
    comparison.close(sweep.peak_torque.value, met["total"], 0.03)
    comparison.close(sweep.wheel_torque.value, met["wheel_torque"], 0.03)


def test_panels_gives_the_simulated_torques():
    at = flight(*fly(ORBITS["eccentric"], 1))
    attitude = Rotation.random(len(at.time), random_state=1)
    expected, body = torques(at, attitude, earth=False), attitude.inv().apply
    wind = body(at.velocity - np.cross([0, 0, SPIN], at.position))
    loads = torquebudget.panels(
        torquebudget.load_case(case_of(ORBITS["eccentric"])),
        body(at.sun),
        wind,
        at.density[:, 0],
        speed_ratio=(length(wind) / at.thermal_speed)[:, 0],
        wall_over_air_temperature=300 / at.temperature[:, 0],
    )
    sunlight = loads.radiation.torque * at.lit * at.pressure / SUNLIGHT
    comparison = Comparison("Torque on parts", "a plain simulation")
    comparison.close(sunlight, expected["solar_pressure"], 1e-9)
    comparison.close(loads.aero.torque, expected["aero_drag"], 1e-9)


@pytest.mark.parametrize("orbit", ["eccentric", "element set"])
def test_a_drift_has_the_simulated_torques_and_follows_them(orbit, tmp_path):
    if orbit in ORBITS:
        at, case = flight(*fly(ORBITS[orbit], 1)), case_of(ORBITS[orbit])
    else:
        at = flight(*fly_elements(tmp_path / "sat.tle"))
        case = case_of({"tle": str(tmp_path / "sat.tle"), "products": "tensor"})
    drift = torquebudget.drift(case, at.time[-1], mode="nadir", samples=len(at.time))
    attitude = Rotation.from_quat(np.roll(drift.quaternion, -1, axis=1))
    assert (attitude[0].inv() * attitudes(MODES[0], at)[0][0]).magnitude() < 1e-5
    expected = torques(at, attitude)
    for source, torque in expected.items():
        comparison = Comparison("Signed torques in a drift", "a plain simulation")
        # The Earth's light comes from coarse tables, and here from few cells.
        comparison.close(
            drift.torque[source], torque, 0.03 if source == "earth_radiation" else 0.01
        )

    def euler(time, rate):
        torque = [np.interp(time, at.time, column) for column in expected["total"].T]
        return np.linalg.solve(INERTIA, torque - np.cross(rate, INERTIA @ rate))

    rate = solve_ivp(euler, at.time[[0, -1]], drift.rate[0], t_eval=at.time, rtol=1e-6, atol=1e-10)
    Comparison("Rate in a drift", "a plain simulation").close(drift.rate, rate.y.T, 0.03)

"""The sweep against closed forms, against plain flights through its mission, and against itself."""

import socket
import threading
from dataclasses import asdict, replace

import numpy as np
import pytest
import yaml
from numpy.testing import assert_allclose
from scipy.integrate import cumulative_trapezoid

from support.reference import cases
from support.spacecraft import random_case
from support.validation import Comparison
from torquebudget import load_case, run
from torquebudget.analysis.flight.mission import mission_of
from torquebudget.analysis.flight.spacecraft import spacecraft_of
from torquebudget.analysis.flight.torques import torques
from torquebudget.analysis.sweep import sweep
from torquebudget.analysis.sweep.demands import sweep_of
from torquebudget.core import threads
from torquebudget.core.constants import EARTH_MU
from torquebudget.core.frames import matrix_from_quaternion, norm, roll_pitch_yaw, unit
from torquebudget.core.resources import EXAMPLE_CASES
from torquebudget.environment.flashes import Flashes

CLOSED_FORM = Comparison("Orbit sweep", "Closed forms")
RADIUS = 6_778e3
RATE = np.sqrt(EARTH_MU / RADIUS**3)
PERIOD = 2 * np.pi / RATE
NADIR, ANY = {"name": "nadir", "pointing": "nadir"}, {"name": "any", "pointing": "any"}
HELD = {"name": "held", "pointing": "inertial", "quaternion": [0.8, 0.2, -0.4, 0.4]}
GRAVITY_ALONE = {
    "radius": RADIUS,
    "inclination": 51.6,
    "i_xx": 50,
    "i_yy": 20,
    "i_zz": 60,
    "parts": [{"shape": "box", "size": [1, 1.2, 0.8]}],
    "center_of_mass": [0, 0, 0],
    "center_of_mass_uncertainty": 0,
    "residual_dipole": 0,
    "pointing_error": 0,
    "srp.enabled": False,
    "rho": 0,
    "activity": "mean",
    "modes": [NADIR],
}
LOPSIDED = {
    "altitude": "450 km",
    "inclination": 63,
    "i_xx": 6,
    "i_yy": 4,
    "i_zz": 5,
    "center_of_mass": [0.03, -0.02, 0.05],
    "residual_dipole": 0.4,
    "parts": [
        {"shape": "box", "size": [0.5, 0.6, 0.9], "material": "mli"},
        {"shape": "plate", "size": [0.6, 1], "center": [0, 0.9, 0.2], "rotation": [20, 30, 0]},
    ],
    "activity": "mean",
    "modes": [NADIR | {"roll": 25}],
}


def swept(base, fineness=1, **changes):
    given = {name: value for name, value in (base | changes).items() if value is not None}
    return sweep(load_case(given), fineness)


def figures(found):
    demands = [found.wheel_torque.value, found.wheel_momentum.value, found.torquer_dipole.value]
    rows = [
        [row.eclipse_fraction, row.secular_momentum, row.cyclic_momentum, *row.peak_torque.values()]
        for row in found.rows
    ]
    return np.concatenate([demands, *rows])


def test_holding_a_roll_offset_takes_four_thirds_of_the_gravity_gradient():
    (trap,), (roll,) = cases("traps", "gyroscopic_roll"), cases("closed_forms", "gg_nadir_roll_45")

    found = swept(GRAVITY_ALONE, modes=[NADIR | {"roll": 45}])

    CLOSED_FORM.close(found.peak_torque.value, trap["simple_value"], 1e-9)
    CLOSED_FORM.close(found.wheel_torque.value, trap["true_value"], 1e-3)
    CLOSED_FORM.close(found.wheel_momentum.value, roll["value"]["wheel_peak_Nms"], 1e-3)


def test_products_of_inertia_build_momentum_at_nadir():
    (trap,) = cases("traps", "products_at_nadir")
    inertia = {"i_xx": 50, "i_yy": 48, "i_zz": 50, "i_xz": -8, "i_yz": 6, "products": "tensor"}

    found = swept(GRAVITY_ALONE | inertia, dump_interval=3 * PERIOD)

    (row,) = found.rows
    CLOSED_FORM.close(row.peak_torque["gravity_gradient"], trap["true_value"], 1e-9)
    CLOSED_FORM.close(row.secular_momentum, trap["secular_per_orbit_Nms"], 1e-6)
    # To that gain add at most the body's own momentum, and the swing within an orbit.
    gained, own = 3 * trap["secular_per_orbit_Nms"], RATE * np.hypot(48, 6)
    assert gained <= found.wheel_momentum.value <= gained + own + 2 * row.cyclic_momentum
    assert_allclose(found.secular_rate, trap["secular_per_orbit_Nms"] / PERIOD, rtol=1e-6)


def test_a_purely_cyclic_torque_is_not_taken_times_the_period():
    (trap,) = cases("traps", "total_times_period_pure_cyclic")
    held = {
        "modes": [HELD | {"quaternion": [1, 0, 0, 0]}],
        "inclination": 0,
        "i_xx": 60,
        "i_zz": 50,
    }

    found = swept(GRAVITY_ALONE | held)
    often = swept(GRAVITY_ALONE | held, dump_interval=PERIOD / 4)

    CLOSED_FORM.close(found.wheel_momentum.value, trap["true_value"], 1e-3)
    assert found.secular_rate < 1e-12
    # In a quarter of an orbit it swings from end to end, and each dump then removes all of that.
    assert often.wheel_momentum.value >= trap["true_value"] * 0.999
    assert often.secular_rate >= 0.999 * trap["true_value"] / (PERIOD / 4)


def test_any_attitude_finds_the_worst_of_gravity_gradient_in_the_orbit_frame():
    (row,) = swept(GRAVITY_ALONE, modes=[ANY]).rows

    peak = 1.5 * RATE**2 * (60 - 20)
    CLOSED_FORM.close(row.peak_torque["total"], peak, 1e-3)
    CLOSED_FORM.close(row.secular_momentum, peak * PERIOD, 2e-3)  # all of it on the orbit normal
    CLOSED_FORM.close(row.cyclic_momentum, 4 / 3 * peak / RATE, 2e-3)  # a roll of 45 degrees
    longest = cases("closed_forms", "eclipse_r6778_beta0")[0]["value"]["fraction"]
    CLOSED_FORM.close(row.eclipse_fraction, longest, 1e-3)


def test_an_eccentric_orbit_peaks_at_perigee():
    (trap,) = cases("traps", "eccentric_gg_gto")
    transfer = {"radius": None, "perigee_altitude": "250 km", "apogee_altitude": "35786 km"}

    found = swept(GRAVITY_ALONE | transfer, modes=[NADIR | {"roll": 45}])

    CLOSED_FORM.close(found.peak_torque.value, trap["true_value"], 1e-3)


def test_the_longest_eclipse_of_an_eccentric_orbit_is_found_at_apogee():
    """The shadow is taken as a cylinder along the major axis, which the Sun's motion lengthens."""
    earth, perigee, apogee = 6_378e3, 6_895.4e3, 44_854.6e3
    orbit = {
        "radius": None,
        "perigee_altitude": perigee - earth,
        "apogee_altitude": apogee - earth,
        "arg_perigee": 197.7,
        "inclination": 96.157,
        "epoch": "2020-02-01",
        "lifetime": "2000 d",
    }

    (row,) = swept(GRAVITY_ALONE | orbit).rows

    sine, e = earth / np.sqrt(perigee * apogee), (apogee - perigee) / (apogee + perigee)
    CLOSED_FORM.close(row.eclipse_fraction, (np.arcsin(sine) + e * sine) / np.pi, 1e-2)


def test_sunlight_on_a_plate_held_facing_the_sun_far_from_the_shadow():
    """All of it is secular, at perihelion, with the centre of mass moved away from the plate."""
    sail = {
        "radius": 200_000e3,
        "i_xx": 1,
        "i_yy": 1,
        "i_zz": 1,
        "parts": [
            {"shape": "plate", "size": [2, 3], "center": [0.2, 0, 0], "material": "absorber"}
        ],
        "center_of_mass_uncertainty": 0.05,
        "srp.enabled": True,
        "srp.earth": False,
        "modes": [{"pointing": "sun", "axis": "z"}],
    }

    (row,) = swept(GRAVITY_ALONE | sail).rows

    torque = 4.56e-6 / (0.98329 - 200_000e3 / 149.6e9) ** 2 * 6 * (0.2 + 0.05)
    CLOSED_FORM.close(row.peak_torque["solar_pressure"], torque, 2e-3)
    period = 2 * np.pi * np.sqrt(200_000e3**3 / EARTH_MU)
    CLOSED_FORM.close(row.secular_momentum, torque * period, 1e-2)  # the Sun moves 10 degrees


def test_an_open_dipole_meets_the_strongest_field_at_right_angles():
    (trap,) = cases("traps", "field_maximum")
    found = swept(GRAVITY_ALONE, residual_dipole=0.1, inclination=90, epoch="2025-01-01")
    CLOSED_FORM.close(found.peaks["magnetic_residual"], trap["true_value"], 2e-3)


def flight(case, start, attitude_of, dipole, offset):
    """Peak torque, secular and cyclic momentum of one orbit, worked out apart from the sweep."""
    mission, craft = mission_of(case), replace(spacecraft_of(case), dipole=dipole)
    time = start + np.linspace(0, mission.period, 400)
    met = mission.conditions(time)
    attitude, rate = attitude_of(met)
    wrench = torques(craft, met, attitude).wrench
    torque = np.einsum("tij,tj->ti", attitude, wrench[:, 3:] - np.cross(offset, wrench[:, :3]))
    gain = cumulative_trapezoid(torque, time, axis=0, initial=0)
    own = np.einsum("tij,jk,tlk,tl->ti", attitude, case.inertia, attitude, rate)
    swing = gain - own - np.outer(np.linspace(0, 1, len(time)), gain[-1])
    return norm(torque).max(), norm(gain[-1]), norm(swing - swing[:-1].mean(axis=0)).max()


@pytest.mark.parametrize("lifetime_days", [3, 700])
def test_no_flight_in_the_mission_is_worse_than_the_sweep_and_some_come_near(lifetime_days):
    modes = [NADIR | {"roll": 25}, HELD, ANY]
    case = load_case(LOPSIDED | {"raan": 70, "lifetime": f"{lifetime_days} d", "modes": modes})
    mission, craft, rng = mission_of(case), spacecraft_of(case), np.random.default_rng(5)

    def orbit_frame(position, velocity):
        down, against = -unit(position), -unit(np.cross(position, velocity))
        return np.stack([np.cross(against, down), against, down], axis=-1)

    def in_orbit_frame(turn):
        return lambda met: (
            orbit_frame(met.position, met.velocity) @ turn,
            np.cross(met.position, met.velocity) / met.radius[:, None] ** 2,
        )

    def still(turn):
        return lambda met: (np.broadcast_to(turn, (len(met.time), 3, 3)), 0 * met.position)

    ways = [
        lambda: in_orbit_frame(roll_pitch_yaw(np.radians(25), 0, 0)),
        lambda: still(matrix_from_quaternion(HELD["quaternion"])),
        lambda: rng.choice([in_orbit_frame, still])(matrix_from_quaternion(rng.normal(size=4))),
    ]
    for row, way in zip(sweep(case).rows, ways, strict=True):
        flown = [
            flight(
                case,
                mission.start + rng.uniform(0, case.lifetime - mission.period),
                way(),
                *unit(rng.normal(size=(2, 3))) * [[craft.open_dipole], [craft.open_offset]],
            )
            for _ in range(100)
        ]
        reported = row.peak_torque["total"], row.secular_momentum, row.cyclic_momentum
        shares = np.max(flown, axis=0) / reported
        assert np.all((shares > 0.5) & (shares < 1.005)), (row.mode, shares)


def test_a_typed_node_is_followed_through_a_short_mission():
    """A polar orbit that starts face-on to the Sun has no eclipse for a week."""
    dawn = {"inclination": 90, "raan": 90, "epoch": "2027-03-20"}

    assert swept(GRAVITY_ALONE | dawn, lifetime="7 d").rows[0].eclipse_fraction == 0
    assert swept(GRAVITY_ALONE | dawn, lifetime="1 yr").rows[0].eclipse_fraction > 0.389
    assert swept(GRAVITY_ALONE | dawn, lifetime="7 d", raan=None).rows[0].eclipse_fraction > 0.389


@pytest.mark.parametrize("seed", [0, 1, 2, 5, 8, 12])
def test_each_derived_worst_case_term_is_at_least_its_swept_peak(seed):
    given = random_case(seed) | {"activity": ("low", "mean", "high")[seed % 3]}
    given |= {"modes": given["modes"][seed % 3 :: 3], "orbit_maintained": True}

    budget = run(load_case(given))

    peaks, worst = budget.sweep.peaks, budget.torques
    worst["aero_drag"] += worst["wind_allowance"]
    for source in ("gravity_gradient", "solar_pressure", "magnetic_residual", "aero_drag"):
        assert worst[source] >= peaks[source] * (1 - 1e-12), source
    assert worst["solar_pressure"] >= peaks["earth_radiation"]
    assert budget.cells["peak_bound"] >= peaks["total"]


def test_a_sweep_four_times_finer_moves_no_figure_by_two_percent():
    """The full table, which takes minutes, is from scripts/convergence.py."""
    usual, finer = (figures(swept(LOPSIDED, fineness)) for fineness in (1, 4))
    Comparison("Orbit sweep", "Itself, four times finer").within(usual / finer - 1, 0.02)


def test_any_attitude_finds_a_sharp_peak_beside_a_broad_one():
    """Held in inertial axes the 6U gains much in most attitudes; in the orbit frame, in few."""
    cubesat = yaml.safe_load((EXAMPLE_CASES / "cubesat_6u.yaml").read_text(encoding="utf-8"))
    askew = NADIR | {"yaw": -170, "pitch": 34, "roll": -59}

    held, free = (swept(cubesat, activity="high", modes=[mode]) for mode in (askew, ANY))

    assert free.secular_momentum.value > 0.99 * held.secular_momentum.value
    assert free.torquer_dipole.value > 0.99 * held.torquer_dipole.value


def test_the_tables_do_not_hide_the_small_torque_of_two_balanced_wings():
    wing = {"shape": "plate", "size": [0.8, 1.5], "tracks_sun_about": [0, 1, 0]}
    parts = [{"shape": "box", "size": [0.6, 0.7, 1.0]}]
    parts += [wing | {"center": [0, y, -0.3]} for y in (1.25, -1.25)]
    given = GRAVITY_ALONE | {"parts": parts, "center_of_mass": [0.01, 0.01, -0.2], "i_yy": 55}
    given |= {
        "wind": 0,
        "activity": "high",
        "modes": [NADIR | {"yaw": -96, "pitch": 52, "roll": -31}],
    }
    case = load_case({name: value for name, value in given.items() if name != "rho"})
    mission, craft = mission_of(case), spacecraft_of(case)

    exact = replace(craft, surfaces=craft.surfaces.exact)
    expected = sweep_of(mission, exact, case.modes, mission.period, 1)

    found = sweep(case)
    assert_allclose(list(found.peaks.values()), list(expected.peaks.values()), rtol=0.005)
    assert_allclose(found.secular_momentum.value, expected.secular_momentum.value, rtol=0.005)
    assert_allclose(found.wheel_torque.value, expected.wheel_torque.value, rtol=0.005)


def test_the_result_is_the_same_on_one_thread_and_two_and_needs_no_network(monkeypatch):
    monkeypatch.setattr(threads, "_spare_core", threading.Semaphore(0))
    sweep_of.cache_clear()
    first = swept(LOPSIDED)
    sweeps = sweep_of.cache_info().misses
    swept(LOPSIDED, wheel_torque=0.1)
    assert sweep_of.cache_info().misses == sweeps  # a rating does not sweep again
    sweep_of.cache_clear()

    def refuse(*_):
        raise AssertionError("the sweep reached for the network")

    monkeypatch.setattr(threads, "_spare_core", threading.Semaphore(1))
    monkeypatch.setattr(socket, "socket", refuse)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    assert list(map(asdict, swept(LOPSIDED).rows)) == list(map(asdict, first.rows))


def test_writing_into_a_result_changes_no_later_one():
    first = swept(LOPSIDED)
    lit, total = first.series()["lit_fraction"].copy(), first.peaks["total"]

    first.series()["lit_fraction"][:] = -1
    assert (first.series()["lit_fraction"] == lit).all()
    first.driving_orbit.lit[:] = -1
    first.rows[0].peak_torque["total"] = 1e9

    assert (swept(LOPSIDED).series()["lit_fraction"] == lit).all()
    assert swept(LOPSIDED).peaks["total"] == total


def test_the_driving_orbit_shows_the_momentum_that_it_drives():
    found = swept(LOPSIDED)

    orbit, series = found.driving_orbit, found.series()
    assert (orbit.mode, orbit.date) == ("nadir", found.wheel_momentum.date)
    assert_allclose(norm(orbit.wheel_momentum).max(), found.wheel_momentum.value, rtol=1e-4)
    *sources, total = orbit.torques.values()
    assert_allclose(sum(sources), total, atol=1e-18)
    assert norm(total).max() <= found.peak_torque.value
    assert {len(column) for column in series.values()} == {len(orbit.time)}
    assert_allclose(series["aero_drag_y_Nm"], orbit.torques["aero_drag"][:, 1])


def test_rows_cover_every_activity_and_both_ends_of_life():
    fading = {"name": "film", "ca": 0, "cs": 1, "cd": 0, "ca_eol": 1, "cs_eol": 0, "cd_eol": 0}
    plate = {"shape": "plate", "size": [1, 1], "center": [0.5, 0, 0.05], "material": "film"}

    found = swept(LOPSIDED, activity=None, materials=[fading], parts=[plate], modes=[NADIR])

    names = [(row.activity, row.life) for row in found.rows]
    assert names == [(a, life) for a in ("low", "mean", "high") for life in ("beginning", "end")]
    new, old = (row.peak_torque["solar_pressure"] for row in found.rows[:2])
    assert_allclose(new / old, 2, rtol=0.01)  # a mirror, and then black
    drag = [row.peak_torque["aero_drag"] for row in found.rows[::2]]
    assert 2 * drag[0] < drag[1] < drag[2] / 2


@pytest.mark.parametrize(("altitude", "flashing"), [("440 km", False), ("460 km", True)])
def test_flashes_multiply_the_solar_peak_only_above_450_km(altitude, flashing):
    plain = LOPSIDED | {"altitude": altitude, "rho": 0}

    with_flashes = swept(plain | {"srp.flashes": True, "srp.seed": 3})

    ratio = with_flashes.peaks["solar_pressure"] / swept(plain).peaks["solar_pressure"]
    assert_allclose(ratio, Flashes.seeded(3).strongest if flashing else 1, rtol=2e-3)


def test_an_element_set_is_swept_within_its_bounds_and_its_decay_is_foretold(tmp_path):
    path = tmp_path / "station.tle"
    path.write_text(
        "1 25544U 98067A   12035.27140256  .00008132  00000-0  10934-3 0  9453\n"
        "2 25544 051.6417 073.7902 0020652 004.6179 085.0245 15.58669131757138\n"
    )
    given = {k: v for k, v in LOPSIDED.items() if k not in ("altitude", "inclination")}

    budget = run(load_case(given | {"tle": str(path), "lifetime": "10 yr"}))

    typed = swept(LOPSIDED, altitude=None, inclination=51.64, perigee_altitude="374 km",
                  apogee_altitude="402 km", epoch="2012-02-04")  # fmt: skip
    assert_allclose(budget.sweep.peaks["gravity_gradient"], typed.peaks["gravity_gradient"], 5e-3)
    assert_allclose(budget.sweep.peaks["aero_drag"], typed.peaks["aero_drag"], rtol=0.15)
    assert budget["worst_case"]["aero_drag"] >= budget.sweep.peaks["aero_drag"]
    assert any("comes down" in check.message for check in budget.checks)


def test_modes_that_point_alike_each_get_the_figures_of_their_pointing():
    rolled = NADIR | {"name": "rolled", "roll": 45}
    modes = [rolled, NADIR, rolled | {"name": "rolled again", "share": 0.2}]

    found = swept(GRAVITY_ALONE, modes=modes)

    peak = 1.5 * RATE**2 * (60 - 20)
    assert [row.mode for row in found.rows] == ["rolled", "nadir", "rolled again"]
    peaks = [row.peak_torque["total"] for row in found.rows]
    by_mode = [own["peak_torque"] for own in found.by_mode.values()]
    assert_allclose([peaks, by_mode], [[peak, 0, peak]] * 2, atol=1e-6 * peak)

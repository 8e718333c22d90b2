"""Decay against flown spheres, a direct integration and closed forms."""

import numpy as np
import pymsis
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.transform import Rotation
from scipy.stats import qmc

from support.weather import csv_file, day_rows, month_rows
from torquebudget import load_case
from torquebudget.analysis.flight.decay import decay_checks, decay_mass, descend, make_up_delta_v
from torquebudget.analysis.flight.inputs import Inputs
from torquebudget.case.numbers import numbers
from torquebudget.core.errors import InputError

DAY, YEAR = 86_400.0, 365.25 * 86_400
MU, SPIN, SURFACE = 3.986004418e14, 7.292115e-5, 6378e3
BODY = {"i_xx": 1, "i_yy": 1, "i_zz": 1, "mass": 10, "altitude": "400 km", "inclination": 51.6}
TYPED = BODY | {"drag_cd": 2.2, "drag_area": 0.1}
ECCENTRIC = {"altitude": None, "perigee_altitude": "250 km", "apogee_altitude": "1200 km"}


def inputs(base=TYPED, columns=None, **more):
    case = load_case({name: value for name, value in (base | more).items() if value is not None})
    return Inputs(case, numbers(case, columns))


def life(base=TYPED, **more):
    return descend(inputs(base, **more), 100 * YEAR).falls_after


# Monthly means of the observed F10.7 and Ap, from CelesTrak's space-weather file (celestrak.org).
FROM_JUNE_1999 = [
    (175, 7), (166, 10), (171, 15), (136, 19), (165, 19), (192, 14), (170, 10), (158, 13),
    (173, 15), (208, 9), (184, 15), (185, 15),
]  # fmt: skip
FROM_SEPTEMBER_2001 = [
    (234, 13), (208, 20), (213, 16), (236, 9), (227, 8), (205, 10), (180, 10), (190, 17),
    (178, 12), (149, 7), (175, 11), (184, 14), (176, 13), (167, 25), (169, 17), (157, 13),
    (144, 13), (125, 17), (132, 21), (126, 20), (116, 26), (129, 24),
]  # fmt: skip


@pytest.mark.parametrize("from_parts", [False, True])
@pytest.mark.parametrize(
    ("diameter", "mass", "altitude", "inclination", "released", "months", "days"),
    [  # Starshine 1 and 3
        (0.48, 39, "387 km", 51.6, "1999-06-05", FROM_JUNE_1999, 258),
        (0.94, 91, "470 km", 67, "2001-09-29", FROM_SEPTEMBER_2001, 479),
    ],
)
def test_flown_spheres(
    tmp_path, from_parts, diameter, mass, altitude, inclination, released, months, days
):
    shape = {"drag_cd": 2.2, "drag_area": np.pi * diameter**2 / 4}
    if from_parts:
        shape = {"parts": [{"shape": "sphere", "size": [diameter]}]}
    weather = csv_file(tmp_path, month_rows(released, months))
    orbit = {"altitude": altitude, "inclination": inclination, "epoch": released}

    fell = life(BODY | shape | orbit, mass=mass, space_weather=weather)

    # Neither the air's model nor the drag coefficient is fitted to these flights.
    assert_allclose(fell / DAY, days, rtol=0.25)


def integrated_lives(perigee_m, apogee_m, inclination_deg, area_over_mass, count=64):
    """Newton's law with NRLMSISE-00 at each place, from orbits of every node, perigee and date."""
    node, argument, season, hour = qmc.Sobol(4, seed=1).random(count).T
    angles = np.column_stack([360 * node, np.full(count, inclination_deg), 360 * argument])
    turn = Rotation.from_euler("ZXZ", angles, degrees=True)
    low, high = SURFACE + perigee_m, SURFACE + apogee_m
    speed = np.sqrt(2 * MU * high / (low * (low + high)))
    state = np.hstack([turn.apply([low, 0, 0]), turn.apply([0, speed, 0])])
    first = (np.floor(season * 365) + hour) * DAY
    indices = np.full(count, 140.0), np.full(count, 140.0), np.full((count, 7), 15.0)
    with_the_earth = np.cross([0, 0, SPIN], np.eye(3))  # r @ this is the spin x r

    def slope(time, state, up):
        position, velocity = state[:, :3], state[:, 3:]
        radius = np.linalg.norm(position, axis=1)
        latitude = np.arcsin(position[:, 2] / radius)
        height = radius - 6_378_137 * (1 - np.sin(latitude) ** 2 / 298.257)
        longitude = np.arctan2(position[:, 1], position[:, 0]) - SPIN * time
        dates = np.datetime64("2027-01-01") + (first[up] + time).astype("m8[s]")
        place = np.degrees(longitude) % 360, np.degrees(latitude), np.maximum(height / 1e3, 145)
        density = pymsis.calculate(dates, *place, *(i[up] for i in indices), version=0)[:, :1]
        flow = velocity - position @ with_the_earth
        drag = 0.5 * area_over_mass * density * np.linalg.norm(flow, axis=1)[:, None] * flow
        return np.hstack([velocity, -MU * position / radius[:, None] ** 3 - drag])

    lives, time, step = np.full(count, np.inf), 0.0, 80.0
    while (up := np.isinf(lives)).any():
        a = slope(time, state[up], up)
        b = slope(time + step / 2, state[up] + step / 2 * a, up)
        c = slope(time + step / 2, state[up] + step / 2 * b, up)
        d = slope(time + step, state[up] + step * c, up)
        state[up] += step / 6 * (a + 2 * b + 2 * c + d)
        time += step
        lives[up & (np.linalg.norm(state[:, :3], axis=1) < SURFACE + 150e3)] = time
    return lives


@pytest.mark.parametrize(
    ("perigee", "apogee", "inclination", "area_over_mass"),
    [(350e3, 350e3, 51.6, 0.8), (250e3, 1000e3, 98, 3.0), (200e3, 5000e3, 28, 6.0)],
)
def test_direct_integration(perigee, apogee, inclination, area_over_mass):
    lives = integrated_lives(perigee, apogee, inclination, area_over_mass)
    orbit = {"altitude": None, "perigee_altitude_m": perigee, "apogee_altitude_m": apogee}

    ours = life(TYPED | orbit, inclination=inclination, mass=0.22 / area_over_mass, activity="mean")

    # Each of these short falls keeps one season and hour. A long one meets the mean of their rates.
    assert_allclose(ours, 1 / np.mean(1 / lives), rtol=0.05)


def test_an_eccentric_orbit_loses_its_apogee_first():
    time, perigee, apogee, _ = descend(inputs(**ECCENTRIC), 100 * YEAR)
    halfway = np.searchsorted(time, time[-1] / 2)

    assert apogee[0] - apogee[halfway] > 10 * (perigee[0] - perigee[halfway]) > 0
    assert_allclose(perigee[-1], SURFACE + 150e3)


@pytest.mark.parametrize("orbit", [{}, ECCENTRIC, {"altitude": "750 km"}])
def test_a_shorter_descent_ends_on_the_longer_one(orbit):
    whole = descend(inputs(**orbit), 100 * YEAR)

    part = descend(inputs(**orbit), whole.time[5])

    assert part.falls_after == np.inf
    assert_array_equal(part.time[[0, -1]], [0, whole.time[5]])
    assert np.all(np.diff(part.time) > 0)
    assert_allclose(part.apogee_radius[-1], whole.apogee_radius[5], atol=1000)


@pytest.mark.parametrize("orbit", [{}, ECCENTRIC])
def test_rows_are_their_single_cases(orbit):
    columns = {
        "mass": np.array([5.0, 50, 500, 50]),
        "inclination": np.array([0.5, np.nan, 2, 1]),
        "rho": np.array([np.nan, np.nan, np.nan, 0]),
    }
    base = TYPED | orbit | {"inclination": None}

    together = descend(inputs(base, columns), YEAR)

    for row in range(4):
        alone = descend(inputs(base, {name: v[row] for name, v in columns.items()}), YEAR)
        assert_allclose(together.apogee_radius[-1, row], alone.apogee_radius[-1], atol=1)
        assert_allclose(together.falls_after[row], alone.falls_after, rtol=1e-6)


@pytest.mark.parametrize(
    "still", [{"rho": 0}, {"altitude": "35786 km", "drag_area": None, "drag_cd": None}]
)
def test_no_air_no_decay(still):
    found = descend(inputs(**still), 100 * YEAR)

    assert found.falls_after == np.inf
    assert found.perigee_radius[-1] == found.perigee_radius[0]
    assert make_up_delta_v(inputs(**still), YEAR) == 0
    assert not list(decay_checks(inputs(**still)))


def test_any_orbit_comes_down_in_order():
    random = np.random.default_rng(0)
    perigee = np.exp(random.uniform(np.log(100e3), np.log(8000e3), 3000))
    swing = random.choice([0, 1e-3, 1e3, 1e5, 1e7, 1e9], 3000) * random.random(3000)
    columns = {"perigee_altitude": perigee, "apogee_altitude": perigee + swing}
    columns["mass"] = 10 ** random.uniform(-3, 5, 3000)
    duration = 10 ** random.uniform(1, 9.5, 3000)

    time, low, high, falls_after = descend(inputs(TYPED | ECCENTRIC, columns), duration)

    assert np.all(np.diff(time, axis=0) >= -1e-3)
    assert np.all(np.diff([low, high], axis=1) <= 1e-6)
    assert np.all(low <= high + 1e-6)
    assert_array_equal(time[-1], np.minimum(duration, falls_after))
    assert_array_equal(
        np.isfinite(falls_after) & (perigee > 150e3), np.abs(low[-1] - 6528e3) < 1e-3
    )


def test_an_orbit_below_reentry_falls_at_once():
    assert life(altitude="120 km") < 1


def test_an_open_inclination_is_never_milder():
    for altitude in ("250 km", "700 km"):
        given = [life(altitude=altitude, inclination=tilt) for tilt in range(0, 181, 15)]
        assert life(altitude=altitude, inclination=None) <= min(given) * (1 + 1e-9)


def test_a_harsher_density_scales_the_air_and_a_milder_one_does_not():
    densest = float(inputs().bounds.rho)

    assert_allclose(life(rho=3 * densest, activity="high"), life(activity="high") / 3, rtol=1e-6)
    assert life(rho=densest / 3) == life()


def test_holding_the_orbit_costs_the_speed_that_it_would_gain():
    """For a circular orbit, dv = -n da / 2."""
    _, radius, _, _ = descend(inputs(mass=1e5, altitude="500 km"), 5 * YEAR)
    gained = np.sqrt(MU / radius[0] ** 3) * (radius[0] - radius[-1]) / 2

    a_year = make_up_delta_v(inputs(mass=1e5, altitude="500 km"), 5 * YEAR)

    assert_allclose(5 * a_year, gained, rtol=0.01)


def test_decay_follows_the_file_and_then_the_strong_cycle(tmp_path):
    weather = csv_file(
        tmp_path, day_rows("2030-01-01", [(70, 70, 5)] * 100 + [(140, 140, 15)] * 30)
    )
    radius = SURFACE + 400e3
    for steady, days in (({"f107": 70, "activity.ap": 5}, 100), ({"activity": "mean"}, 30)):
        radius = descend(inputs(altitude=None, radius_m=radius, **steady), days * DAY)[1][-1]
    expected = 130 * DAY + life(altitude=None, radius_m=float(radius))

    assert_allclose(life(space_weather=weather, epoch="2030-01-01"), expected, rtol=0.01)
    assert life(space_weather=weather, epoch="2031-01-01") == life()


def test_a_later_start_in_the_strong_cycle_is_quieter():
    later = descend(inputs(), 100 * YEAR, since_launch=8 * YEAR)

    assert life() < life(activity="mean") < later.falls_after


PLATE = BODY | {
    "parts": [{"shape": "box", "size": [0.1, 0.5, 1]}],
    "aero": {"law": "cosine"},
    "activity": "mean",
    "inclination": 0,
    "pointing_error": 0,
}
FACE_ON, END_ON = {"pointing": "nadir"}, {"pointing": "nadir", "pitch": 90}


@pytest.mark.parametrize(
    ("modes", "area"),
    [
        ([FACE_ON], 0.5),
        ([END_ON], 0.05),
        ([END_ON, FACE_ON], 0.5),
        ([END_ON | {"share": 0.8}, FACE_ON], 0.8 * 0.05 + 0.2 * 0.5),
        ([END_ON, FACE_ON | {"share": 0.1}], 0.9 * 0.05 + 0.1 * 0.5),
        ([END_ON | {"share": 0.5}, FACE_ON | {"share": 0.1}], 0.5 * 0.05 + 0.5 * 0.5),
        ([{"pointing": "any"}], np.linalg.norm([0.5, 0.1, 0.05])),
        ([{"pointing": "inertial", "quaternion": [1, 0, 0, 0]}], 2 / np.pi * (0.5 + 0.1)),
    ],
)
def test_the_outline_of_a_box_is_averaged_over_its_modes(modes, area):
    typed = life(PLATE, parts=None, drag_cd=2.2, drag_area=area)

    assert_allclose(life(PLATE, modes=modes), typed, rtol=0.02)


def test_a_wing_that_tracks_the_sun_turns():
    wing = {"shape": "plate", "size": [1, 1], "tracks_sun_about": [0, 1, 0]}
    mean_outline = 2 / np.pi  # of a square metre that turns once in each orbit

    typed = life(PLATE, parts=None, drag_cd=2.2, drag_area=mean_outline)

    assert_allclose(life(PLATE, parts=[wing], modes=[FACE_ON]), typed, rtol=0.02)


def test_a_larger_typed_area_scales_the_parts_and_a_lever_does_not():
    largest = float(inputs(PLATE).values["drag_area"])

    assert_allclose(life(PLATE, drag_area=2 * largest), life(PLATE) / 2, rtol=1e-6)
    assert life(PLATE, drag_lever=10) == life(PLATE)


def test_shares_over_one_are_refused():
    with pytest.raises(InputError, match=r"shares of the time add up to 1\.2"):
        inputs(modes=[FACE_ON | {"share": 0.6}, END_ON | {"share": "60 %"}])


def test_a_derived_mass_is_light_even_where_wings_hold_most_of_the_inertia():
    bus = {"shape": "box", "size": [2, 2, 2]}
    wings = [{"shape": "plate", "size": [2, 10], "center": [0, y, 0]} for y in (-8, 8)]
    solid, winged = 1000 * 8 / 12, 100 * (8**2 + 10**2 / 12)  # 1000 kg of bus, and 100 of wings
    moments = {"i_xx": solid + winged, "i_yy": solid, "i_zz": solid + winged}

    bare = inputs(BODY | dict.fromkeys(moments, solid), mass=None, parts=[bus])
    whole = inputs(BODY | moments, mass=None, parts=[bus, *wings])

    assert 200 < decay_mass(bare) < 1000
    assert 200 < decay_mass(whole) < 1100
    assert "No mass is given" in next(decay_checks(whole)).message


def test_the_checks_say_what_the_sun_is_taken_to_do(tmp_path):
    weather = csv_file(tmp_path, month_rows("2030-01-01", [(100, 10)] * 2))

    def said(**more):
        return " ".join(check.message for check in decay_checks(inputs(**more)))

    assert said(activity="low") == ""
    assert "strong solar cycle" in said()
    assert "until 2030-02-28" in said(space_weather=weather, epoch="2030-01-01")
    assert "before the mission starts" in said(space_weather=weather, epoch="2031-01-01")

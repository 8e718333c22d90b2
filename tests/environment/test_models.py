"""The orbit, the Sun, the shadow, the air and the field, against independent values."""

import re
from dataclasses import replace
from datetime import UTC, datetime

import erfa
import numpy as np
import ppigrf
import pytest
from numpy.testing import assert_allclose
from scipy.integrate import solve_ivp

from support.reference import cases, reference
from support.validation import Comparison
from torquebudget import load_case
from torquebudget.analysis.flight.mission import mission_of
from torquebudget.core.constants import AU_M, DAY_S, EARTH_MU
from torquebudget.core.errors import InputError
from torquebudget.core.frames import norm, unit
from torquebudget.environment import clock, sun
from torquebudget.environment.activity import LEVELS, Activity
from torquebudget.environment.atmosphere import air_at
from torquebudget.environment.bodies import EARTH
from torquebudget.environment.conditions import Environment, Path
from torquebudget.environment.field import extrapolation_checks, field_fixed
from torquebudget.environment.flashes import Flashes
from torquebudget.environment.lookups import air_density, field_strength
from torquebudget.environment.orbits.kepler import Angles, KeplerOrbit, sun_synchronous_inclination

IGRF = Comparison("IGRF-14", "ppigrf", "nT")


def each(*prefixes):
    return pytest.mark.parametrize("case", cases("closed_forms", *prefixes), ids=lambda c: c["id"])


def fault(kind, word):
    """The numbers in the right value of a fault that was reported in another tool."""
    (found,) = (
        case
        for case in reference("field_faults")["cases"]
        if case["kind"] == kind and word in case["fault_elsewhere"]
    )
    return found, [float(x) for x in re.findall(r"-?\d+\.\d+(?:e-?\d+)?", found["right_value"])]


def at(text):
    return clock.seconds_of(datetime.fromisoformat(text))


def spherical_field_nt(radius_km, colatitude_deg, longitude_deg, time):
    """Up, south and east."""
    theta, phi = np.radians([colatitude_deg, longitude_deg])
    up = np.array([np.sin(theta) * np.cos(phi), np.sin(theta) * np.sin(phi), np.cos(theta)])
    east = np.array([-np.sin(phi), np.cos(phi), 0])
    return 1e9 * np.array([up, np.cross(east, up), east]) @ field_fixed(radius_km * 1e3 * up, time)


@each("j2_node")
def test_node_drifts_at_the_first_order_rate(case):
    given = case["inputs"]
    orbit = KeplerOrbit(given["mean_a_m"], given["e"], np.radians(given["inclination_deg"]))

    normal = np.cross(*orbit.states(Angles(0.0, 0.0, 0.0), np.array([DAY_S])))[0]

    node = np.degrees(np.arctan2(normal[0], -normal[1]))
    Comparison("J2 drift of the node", "Closed form").close(
        node, case["value"]["deg_per_day"], 1e-9
    )


def test_perigee_stands_still_at_the_critical_inclination_and_advances_below_it():
    rates = [KeplerOrbit(26_600e3, 0.74, i).rates for i in (np.arccos(5**-0.5), 0.0)]

    assert_allclose(rates[0].arg_perigee, 0, atol=1e-22)
    assert_allclose(rates[1].arg_perigee, -2 * rates[1].node)


@each("sso_")
def test_sun_synchronous_inclination(case):
    radius = case["inputs"]["mean_a_m"]
    found = np.degrees(sun_synchronous_inclination(radius, radius))
    expected = case["value"]["inclination_deg"]
    Comparison("Sun-synchronous inclination", "Closed form").close(found, expected, 1e-9)


def test_no_orbit_is_sun_synchronous_above_6000_km():
    assert np.isnan(sun_synchronous_inclination([12_400e3], [12_400e3])).all()


@pytest.mark.parametrize("eccentricity", [0.0, 0.2, 0.73, 0.98])
def test_kepler_orbit_follows_newtons_law(eccentricity):
    orbit = KeplerOrbit(7e6 / (1 - eccentricity), eccentricity, 1.1).without_drift()
    times = np.linspace(0, 2 * np.pi / orbit.mean_motion, 50)
    position, velocity = orbit.states(Angles(0.4, 2.0, -1.0), times)

    def gravity(_, state):
        return [*state[3:], *(-EARTH_MU * state[:3] / norm(state[:3]) ** 3)]

    start = [*position[0], *velocity[0]]
    flown = solve_ivp(gravity, times[[0, -1]], start, "DOP853", times, rtol=1e-12, atol=1e-9)
    assert_allclose(position, flown.y[:3].T, atol=1e-7 * orbit.semi_major_axis)


def test_ltan_is_the_local_time_at_the_node_years_later():
    mission = mission_of(load_case({"altitude": "600 km", "ltan": "10:30", "epoch": "2028-03-01"}))
    time = at("2031-06-13") + np.arange(0, mission.period)  # sundials agree with clocks that day
    position = mission.path(time).position
    rising = np.flatnonzero((position[:-1, 2] < 0) & (position[1:, 2] >= 0))[0]

    longitude = EARTH.geodetic(EARTH.fixed_from_inertial(time[rising]) @ position[rising])[0]

    local_hours = (time[rising] / 3600 + 12 + np.degrees(longitude) / 15) % 24
    assert_allclose(local_hours, 10.5, atol=1 / 60)


def test_sun_and_earth_rotation_against_the_full_iau_models():
    time = np.random.default_rng(1).uniform(at("1960-01-01"), at("2099-01-01"), 100)
    days = time / DAY_S
    exact = -erfa.epv00(clock.J2000_JULIAN_DATE, days)[0]["p"] * AU_M

    found = EARTH.sun_position(time)

    apart = np.degrees(norm(unit(found) - unit(exact)))
    Comparison("Sun direction", "ERFA epv00", "deg").within(apart, 0.01)
    assert_allclose(norm(found), norm(exact), rtol=1e-4)
    turn = erfa.c2t06a(clock.J2000_JULIAN_DATE, days, clock.J2000_JULIAN_DATE, days, 0, 0)
    difference = EARTH.fixed_from_inertial(time) - turn
    Comparison("Earth rotation", "ERFA c2t06a", "rad").within(difference, 1e-6)


@each("eclipse_")
def test_eclipse_fraction_of_a_circular_orbit(case):
    given = case["inputs"]
    beta, angle = np.radians(given["beta_deg"]), np.linspace(0, 2 * np.pi, 4001) + 0.123
    position = given["radius_m"] * np.column_stack([np.cos(angle), np.sin(angle), 0 * angle])

    far_sun = 1e20 * np.array([np.cos(beta), 0, np.sin(beta)])
    body = replace(EARTH, equatorial_radius_m=6_378_000.0, sun_position=lambda time: far_sun)
    world = Environment(body, conical_shadow=False, has_air=False)
    met = world.conditions(Path(angle, position, position), np.zeros(3))

    expected = case["value"]["fraction"]
    dark = np.trapezoid(1 - sun.lit_between_samples(met.sun_height, angle), angle) / (2 * np.pi)
    Comparison("Eclipse fraction", "Closed form", "of an orbit").within(dark - expected, 2e-6)
    assert set(met.lit) <= {0.0, 1.0}
    assert_allclose(1 - met.lit.mean(), expected, atol=5e-4)  # two samples in 4000


def test_an_earth_smaller_than_the_sun_hides_only_its_own_disc():
    far, distance = np.array([2e9]), np.array([AU_M])
    earth_angle, sun_angle = np.arcsin(6_378_137 / 2e9), np.arcsin(695_700e3 / AU_M)

    lit = sun.conical_lit_fraction(np.array([-earth_angle]), far, distance, 6_378_137, 695_700e3)

    assert_allclose(lit, 1 - (earth_angle / sun_angle) ** 2)


@each("igrf14_")
def test_field_at_published_places(case):
    radius, colatitude, longitude, year = case["inputs"].values()
    found = spherical_field_nt(radius, colatitude, longitude, clock.new_year(int(year)))
    IGRF.within(found - case["value"]["Br_Btheta_Bphi_nT"], 0.1)


@pytest.mark.parametrize("year", [1957, 1999, 2012, 2028])
def test_field_between_epochs(year):
    place = np.random.default_rng(year).uniform([6500, 1, -180], [9000, 179, 180])
    date = datetime(year, 7, 20)
    expected = np.ravel(ppigrf.igrf_gc(*place, date))
    IGRF.within(spherical_field_nt(*place, clock.seconds_of(date)) - expected, 0.1)


def test_geocentric_and_geodetic_places_are_not_confused():
    geocentric, geodetic = fault("frame", "Geocentric")[1]
    time = at("2025-06-11")

    assert_allclose(norm(spherical_field_nt(6878.137, 45, 0, time)), geocentric, atol=0.1)
    assert_allclose(1e9 * field_strength(500e3, 45, 0, time), geodetic, atol=0.1)


def test_field_is_finite_at_the_pole():
    east, north, up = fault("singularity", "NaN")[1][:3]
    found = 1e9 * field_fixed(np.array([0, 0, 6_356_752.314 + 500e3]), at("2025-06-11"))
    assert_allclose(found, [-north, east, up], atol=0.1)


def test_field_goes_on_changing_after_2030_and_says_so():
    early, late = (np.ravel(ppigrf.igrf_gc(6878, 45, 0, datetime(y, 1, 1))) for y in (2025, 2030))

    found = spherical_field_nt(6878, 45, 0, clock.new_year(2035))

    assert_allclose(found, 2 * late - early, atol=0.2)
    assert "extrapolated" in extrapolation_checks(clock.new_year(2035))[0].message
    assert not extrapolation_checks(clock.new_year(2030))


@each("nrlmsise00_")
def test_air_at_published_places(case):
    utc, latitude, longitude, height_km, *indices = case["inputs"].values()

    air = air_at(at(utc), *np.radians([longitude, latitude]), height_km * 1e3, np.array(indices))

    expected = case["value"]
    Comparison("NRLMSISE-00 density", "Its C port").close(air.density, expected["rho_kg_m3"], 1e-4)
    assert_allclose(air.temperature, expected["temperature_K"], rtol=1e-4)


def test_air_is_nitrogen_low_down_oxygen_at_400_km_and_absent_far_out():
    air = air_at(0.0, 0.0, 0.0, np.array([100e3, 400e3, 36e6]), np.array(LEVELS["mean"].indices))

    assert_allclose(air.molecular_mass[:2] / 1.6605e-27, [28.4, 16.0], rtol=0.04)  # US 1976
    assert air.density[2] == 0


def test_density_is_in_si_and_the_indices_are_used_as_given():
    (expected,) = fault("units", "g/cm3")[1]
    found = air_density(400e3, 0, -70, at("2023-06-21T08:03:20"), np.array([150, 150, 4]))
    assert_allclose(found, expected, rtol=1e-4)


@pytest.mark.parametrize(
    "indices", [(999, 150, 4), (150, 20, 4), (150, 150, -1), (150, 150, 900), (400, 70, 4)]
)
def test_indices_beyond_what_has_been_observed_are_refused(indices):
    with pytest.raises(InputError, match="beyond what has been observed"):
        Activity("typed", *indices)


def test_conditions_turn_the_field_and_the_air_with_the_earth():
    mission = mission_of(
        load_case({"altitude": "400 km", "inclination": 60, "raan": 40, "activity": "low"})
    )
    time = at("2027-05-05T07:00") + np.zeros(1)
    met = mission.conditions(time)
    days = time[0] / DAY_S
    turn = erfa.c2t06a(clock.J2000_JULIAN_DATE, days, clock.J2000_JULIAN_DATE, days, 0, 0)
    longitude, latitude, height = erfa.gc2gd(erfa.WGS84, turn @ met.position[0])
    east, north = np.degrees([longitude, latitude])

    field = np.ravel(ppigrf.igrf(east, north, height / 1e3, datetime(2027, 5, 5, 7)))

    assert_allclose(norm(met.field) * 1e9, norm(field), atol=0.5)
    towards_east = turn.T @ [-np.sin(longitude), np.cos(longitude), 0]
    assert_allclose(met.field @ towards_east * 1e9, field[0], atol=0.5)
    low = np.array(LEVELS["low"].indices)
    assert_allclose(met.density, air_density(height, north, east, time, low), rtol=1e-4)


@pytest.mark.parametrize(("shadow", "seconds"), [("conical", 2 * 8.2), ("cylindrical", 0)])
def test_the_case_chooses_whether_the_shadow_has_a_penumbra(shadow, seconds):
    """The Sun's 0.53 degrees take 8.2 s to set at 400 km, when it is in the orbit's plane."""
    given = {"altitude": "400 km", "inclination": 0, "epoch": "2027-03-20", "eclipse": shadow}
    mission = mission_of(load_case(given))

    lit = mission.conditions(mission.start + np.arange(0, mission.period, 0.25)).lit

    assert_allclose(0.25 * np.sum((lit > 0) & (lit < 1)), seconds, atol=0.5)


def test_the_air_turns_with_the_earth():
    (trap,) = cases("traps", "corotation_sso")
    ratios = {97: trap["true_over_simple"], 180: trap["retrograde_equatorial_ratio"]}
    for inclination, expected in ratios.items():
        mission = mission_of(load_case({"radius": 6_778e3, "inclination": inclination}))
        met = mission.conditions(np.array([mission.start]))
        assert_allclose((met.air_speed / norm(met.velocity)) ** 2, expected, rtol=1e-6)


@pytest.mark.parametrize("seed", range(5))
def test_flashes_last_three_steps_and_keep_their_impulse_in_coarse_steps(seed):
    flashes, period = Flashes.seeded(seed), 5800.0
    coarse = np.linspace(0, period, 33)

    fine = flashes.factor(np.arange(0, period, 0.5), period)

    assert 1 <= len(flashes.factors) <= 3
    assert 2 <= fine.max() == flashes.strongest <= 6
    assert (fine > 1).sum() == 60 * len(flashes.factors)
    assert_allclose(np.trapezoid(flashes.mean_factor(coarse, period), coarse), fine.sum() / 2)


def test_samples_that_coincide_keep_the_flashes_impulse():
    time = np.array([0.0, 0.0, 1000.0, 3000.0, 5800.0, 5800.0, 5800.0])
    flashes = Flashes(starts=(0.25,), factors=(3.0,))

    impulse = np.trapezoid(flashes.mean_factor(time, 5800.0), time)

    assert_allclose(impulse, 5800 + 2 * 30)


@pytest.mark.parametrize(("year", "years"), [(1950, 0), (2150, 0), (2090, 20)])
def test_dates_that_the_models_cannot_reach_are_refused(year, years):
    with pytest.raises(InputError, match=r"out of reach.*1955"):
        clock.require_reachable(datetime(year, 1, 1, tzinfo=UTC), years * 365 * DAY_S)


@pytest.mark.parametrize("e", [0.0, 1e-4, 1.9e-3, 0.01, 0.29, 0.31, 0.73, 0.97, 0.995])
def test_the_radius_follows_keplers_equation_at_any_eccentricity(e):
    orbit, eccentric = KeplerOrbit(7e6 / (1 - e), e, 1.0), np.linspace(-7, 7, 1401)
    start = Angles(np.zeros(()), np.zeros(()), eccentric - e * np.sin(eccentric))

    position, _ = orbit.states(start, np.zeros(len(eccentric)))

    assert_allclose(norm(position), orbit.semi_major_axis * (1 - e * np.cos(eccentric)), rtol=1e-10)

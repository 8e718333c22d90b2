"""Ephemeris files: each format, frame and time system, what is refused, and the budget."""

from datetime import UTC

import erfa
import numpy as np
import pytest
import yaml
from numpy.testing import assert_allclose

import torquebudget as tb
from support import flight_files as files
from support.cases import assert_same_budget, worked
from support.flight_files import J2, START, SURFACE, at_perigee, integrated, oem, seen_in, stk
from support.office import stored
from torquebudget.analysis.flight.mission import mission_of
from torquebudget.core.errors import InputError
from torquebudget.core.resources import EXAMPLE_CASES
from torquebudget.environment.clock import seconds_of
from torquebudget.readers.flight_dynamics.ephemeris import read_ephemeris

T0 = seconds_of(START)
MINUTES = np.arange(0, 12_001, 60.0)
ELLIPSE = integrated(at_perigee(450, 620, 63), MINUTES)
SHORT = ELLIPSE[:12]
FIXED = seen_in("ITRF", ELLIPSE)
MODELLED = dict.fromkeys(("altitude", "radius", "rho", "b_field", "b_field_min", "inclination"))


def read(tmp_path, text):
    (path := tmp_path / "orbit.txt").write_text(text, encoding="utf-8")
    return read_ephemeris(path)


def case_with(tmp_path, text, **fields):
    (tmp_path / "orbit.oem").write_text(text, encoding="utf-8")
    return tb.load_case(worked(**MODELLED | {"ephemeris": str(tmp_path / "orbit.oem")} | fields))


def typed(**fields):
    return tb.load_case(worked(**MODELLED | {"epoch": START} | fields))


def ephemeris(layout, rows, **keywords):
    return stk("Ephemeris", layout, rows, **keywords)


def geodetic():
    longitude, latitude, height = erfa.gc2gd(1, FIXED[:, 1:4])
    return np.column_stack([MINUTES, np.degrees(latitude), np.degrees(longitude), height])


def of_epoch():
    matrix = files.from_gcrs("TOD", np.array([-4e8]))[0]
    return np.column_stack([MINUTES, ELLIPSE[:, 1:4] @ matrix.T, ELLIPSE[:, 4:] @ matrix.T])


def with_times(form):
    return [f"{files.stamp(row[0], form=form)} {files.words(row[1:])}" for row in FIXED]


COVARIANCE = "COVARIANCE_START\nEPOCH = 2026-03-01T06:00:00\n1e-3\n-2e-4 1e-3\nCOVARIANCE_STOP\n"
FORMS = {
    **{frame: oem(ELLIPSE, frame=frame) for frame in ("GCRF", "ITRF", "TEME", "TOD", "MOD")},
    **{system: oem(ELLIPSE, system=system) for system in ("TAI", "GPS", "TT", "TDB")},
    "ITRF-93": oem(ELLIPSE, frame="ITRF", REF_FRAME="ITRF-93"),
    "frozen axes": oem(of_epoch(), REF_FRAME="TOD", REF_FRAME_EPOCH=files.stamp(-4e8)),
    "day of the year": oem(ELLIPSE).replace("2026-03-01T", "2026-060T").replace(".000000", "Z"),
    "two segments": oem(ELLIPSE[:80], ELLIPSE[79:]),
    "covariance": oem(ELLIPSE[:80]) + COVARIANCE + oem(ELLIPSE[79:]).partition("TEST")[2],
    "some accelerations": oem(ELLIPSE).rstrip() + " 0.001 0.002 0.003\n",
    "Windows": "\ufeff" + oem(ELLIPSE).replace("\n", " \r\n").replace(" -", "\t-"),
    "XML": files.oem_xml(ELLIPSE),
    "XML, some spaced": files.oem_xml(ELLIPSE).replace("<X>-", "<X >\n-"),
    "XML, a state in a comment": files.oem_xml(np.vstack([2 * ELLIPSE[0], ELLIPSE]))
    .replace("<stateVector>", "<!--<stateVector>", 1)
    .replace("</stateVector>", "</stateVector>-->", 1),
    "STK": files.stk_ephemeris(ELLIPSE),
    "STK, fixed by default": ephemeris("EphemerisTimePosVel", FIXED),
    "STK in km": ephemeris(
        "EphemerisTimePosVel", FIXED / [1, *[1e3] * 6], DistanceUnit="Kilometers"
    ),
    "STK positions": ephemeris("EphemerisTimePos", FIXED[:, :4]),
    "STK geodetic": ephemeris("EphemerisLLATimePos", geodetic()),
    "STK dates": ephemeris("EphemerisTimePosVel", with_times("%d Mar %Y %X"), TimeFormat="UTCG"),
    "STK of epoch": ephemeris(
        "EphemerisTimePosVel",
        of_epoch(),
        CoordinateSystem="TrueOfEpoch",
        CoordinateSystemEpoch=files.stamp(-4e8),
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_orbit_that_was_written(tmp_path, form):
    found = read(tmp_path, FORMS[form])

    path = found.track.path(T0 + MINUTES)
    assert found.epoch == START.replace(tzinfo=UTC)
    # Our nutation is good to 0.1 arcseconds, which is 3 m.
    assert_allclose(path.position, ELLIPSE[:, 1:4], atol=3)
    assert_allclose(path.velocity, ELLIPSE[:, 4:], atol=0.01)
    assert_allclose([found.perigee_altitude, found.apogee_altitude], [450e3, 620e3], atol=50)
    assert_allclose(np.degrees(found.inclination), 63, atol=1e-4)
    assert not found.earlier
    assert not found.checks


@pytest.mark.parametrize("form", ["GCRF", "ITRF", "STK"])
def test_the_worst_case_is_that_of_the_typed_elements(tmp_path, form):
    elements = typed(perigee_altitude="450 km", apogee_altitude="620 km", inclination=63)

    budget = tb.run(case_with(tmp_path, FORMS[form]))

    assert_same_budget(budget.worst_case, tb.run(elements).worst_case, rtol=1e-3)
    assert any("carried on from its elements" in check.message for check in budget.checks)


def test_the_swept_budget_is_that_of_the_typed_elements(tmp_path):
    example = yaml.safe_load((EXAMPLE_CASES / "cubesat_6u.yaml").read_text("utf-8"))
    craft = example | dict.fromkeys(("altitude", "ltan", "inclination", "epoch"))
    craft |= {"lifetime": "30 d", "activity": "high", "modes": [{"pointing": "nadir"}]}
    elements = {"perigee_altitude": "450 km", "apogee_altitude": "620 km", "inclination": 63}
    elements |= {"raan": 40, "arg_perigee": 70, "epoch": START}
    (tmp_path / "fixed.oem").write_text(FORMS["ITRF"])

    found = tb.run(craft | {"ephemeris": str(tmp_path / "fixed.oem")})

    expected = tb.run(craft | elements)
    assert found.sweep
    for name, margin in expected.margins.items():
        assert_allclose(found.margins[name].ratio, margin.ratio, rtol=0.02, err_msg=name)


@pytest.mark.parametrize(
    ("orbit", "miss_m"), [((400, 400, 51.6), 1500), ((500, 500, 0), 1500), ((300, 9000, 98), 10e3)]
)
def test_rows_an_hour_apart_give_the_path_between_them(tmp_path, orbit, miss_m):
    real = integrated(at_perigee(*orbit), np.arange(0, 43_201, 30.0), J2)
    radius = np.linalg.norm(real[:, 1:4], axis=1)

    found = read(tmp_path, oem(real[::120]))

    # SGP4 has J3 and J4 as well, which move the spacecraft by about a kilometre in half an hour.
    # Its ripple is that of a near circle, so it misses more in an eccentric orbit: 0.05 degrees.
    assert_allclose(found.track.path(T0 + real[:, 0]).position, real[:, 1:4], atol=miss_m)
    # J3 can lower the perigee by up to twice its forced eccentricity of 0.001, in time.
    covered = (found, *found.earlier)
    lowest = SURFACE + min(orbit.perigee_altitude for orbit in covered)
    highest = SURFACE + max(orbit.apogee_altitude for orbit in covered)
    assert radius.min() - 20e3 < lowest < radius.min() + 500
    assert 0.997 * radius.max() < highest < 1.003 * radius.max()


def test_an_ellipse_that_a_tool_has_made_to_drift_keeps_its_size(tmp_path):
    seconds, radius, tilt = MINUTES, SURFACE + 500e3, np.radians(28)
    rate, node_rate = np.sqrt(files.MU / radius**3) * 1.003, -1.4e-6

    def position(t):
        angles = np.column_stack([node_rate * t, tilt + 0 * t, rate * t])
        return files.Rotation.from_euler("ZXZ", angles).apply([radius, 0, 0])

    velocity = position(seconds + 0.5) - position(seconds - 0.5)
    found = read(tmp_path, oem(np.column_stack([seconds, position(seconds), velocity])))

    assert_allclose([found.perigee_altitude, found.apogee_altitude], 500e3, atol=50)


def test_the_flight_follows_the_file_and_goes_on_beyond_it(tmp_path):
    real = integrated(at_perigee(500, 520, 97), np.arange(0, 20_000, 50.0), J2)
    mission = mission_of(case_with(tmp_path, oem(real[:240:2])))

    position = mission.path(T0 + real[:, 0]).position

    assert_allclose(position[:239], real[:239, 1:4], atol=10)
    assert_allclose(position[239:], real[239:, 1:4], atol=3000)  # SGP4 against J2 alone


def raised():
    """A Hohmann transfer from 300 to 700 km, after two hours."""
    parked = integrated(at_perigee(300, 300, 51), np.arange(0, 7201, 60.0))
    low, high = SURFACE + 300e3, SURFACE + 700e3
    half_period = np.pi * np.sqrt(((low + high) / 2) ** 3 / files.MU)
    first = parked[-1, 1:] * np.repeat([1, np.sqrt(2 * high / (low + high))], 3)
    transfer = integrated(first, 7200 + np.linspace(0, half_period, 50))
    second = transfer[-1, 1:] * np.repeat([1, np.sqrt((low + high) / (2 * low))], 3)
    return parked, transfer, integrated(second, transfer[-1, 0] + np.arange(0, 7201, 60.0))


@pytest.mark.parametrize("write", [lambda s: oem(*s), lambda s: files.stk_ephemeris(np.vstack(s))])
def test_the_margins_cover_every_orbit_in_the_file(tmp_path, write):
    budget = tb.run(case_with(tmp_path, write(raised())))

    low, high = (tb.run(typed(altitude=f"{km} km", inclination=51)) for km in (300, 700))
    transfer = tb.run(typed(perigee_altitude="300 km", apogee_altitude="700 km", inclination=51))
    assert_same_budget(budget.worst_case, transfer.worst_case, rtol=1e-3)  # its perigee is fastest
    for name, margin in budget.margins.items():
        assert margin.ratio < 1.01 * min(low.margins[name].ratio, high.margins[name].ratio)
    assert any("700 by 700 km at 51.0 deg throughout" in check.message for check in budget.checks)


def test_the_mission_decays_from_the_last_orbit_and_not_the_first(tmp_path):
    budget = tb.run(case_with(tmp_path, oem(*raised()), lifetime="2 yr", mass=100))

    assert budget.sizing["time_to_reentry"] > 2 * 365 * 86400


def test_a_mission_that_starts_later_leaves_out_the_earlier_orbits(tmp_path):
    case = case_with(tmp_path, oem(*raised()), epoch="2026-03-05")

    assert not case.orbit_from_file.earlier
    assert_allclose(case.orbit_from_file.perigee_altitude, 700e3, atol=50)


def test_a_lifetime_that_ends_within_the_file_is_remarked_on(tmp_path):
    days = integrated(at_perigee(20_000, 20_000, 55), np.arange(0, 400_000, 3600.0))

    budget = tb.run(case_with(tmp_path, oem(days), lifetime="1 d"))

    assert any("goes on until 2026-03-05" in check.message for check in budget.checks)


def test_each_phase_has_the_orbits_of_its_own_dates(tmp_path):
    phases = [{"name": "parked", "duration": "1 h"}, {"name": "raise", "duration": "5 h"}]
    phases.append({"name": "work", "duration": "30 d"})
    budget = tb.run(case_with(tmp_path, oem(*raised()), phases=phases, mass=100))

    heights = [phase.cells["perigee_radius"] - SURFACE for phase in budget.phases.values()]
    assert_allclose(heights, [300e3, 300e3, 700e3], atol=100)


@pytest.mark.parametrize("write", [files.opm, files.opm_xml])
@pytest.mark.parametrize("frame", ["RTN", "TNW", "EME2000"])
def test_an_opm_is_flown_through_its_manoeuvres(tmp_path, write, frame):
    before = integrated(at_perigee(600, 600, 45), np.array([0, 2000.0]), J2)
    backwards = -80 * before[-1, 4:] / np.linalg.norm(before[-1, 4:])
    after = integrated(before[-1, 1:] + [0, 0, 0, *backwards], np.arange(2000, 9000, 20.0), J2)
    change = {"RTN": [0, -80, 0], "TNW": [-80, 0, 0], "EME2000": backwards}[frame]

    found = read(tmp_path, write(before[0], files.burn(2000, frame, change)))

    assert_allclose(found.track.path(T0 + after[:, 0]).position, after[:, 1:4], atol=3000)
    lowest = np.linalg.norm(after[:, 1:4], axis=1).min() - SURFACE
    assert lowest - 20e3 < found.perigee_altitude < lowest + 500


def test_rows_outside_the_useable_span_are_not_flown(tmp_path):
    padded = np.vstack([ELLIPSE[:-1], ELLIPSE[-1] * [1, 1, 1, 1, 0.5, 0.5, 0.5]])

    found = read(tmp_path, oem(padded, USEABLE_STOP_TIME=files.stamp(MINUTES[-2])))

    assert_allclose(found.perigee_altitude, 450e3, atol=50)


def test_a_file_that_is_cut_short_is_remarked_on(tmp_path):
    found = read(tmp_path, "\n".join(oem(ELLIPSE).split("\n")[:60]))

    assert "end before its STOP_TIME" in found.checks[0].message


GOOD, GOOD_STK = oem(SHORT), files.stk_ephemeris(SHORT)
REFUSED = {
    r"orbit.txt:8: CENTER_NAME is 'VENUS'": oem(SHORT, CENTER_NAME="VENUS"),
    r"'ITRF', which we cannot use at the Moon": oem(SHORT, frame="ITRF", CENTER_NAME="MOON"),
    r"left out, which we cannot use at Mars": ephemeris(
        "EphemerisTimePosVel", SHORT, CentralBody="Mars"
    ),
    r"REF_FRAME is 'MCI', .* one of EME2000": oem(SHORT, REF_FRAME="MCI"),
    r"CoordinateSystem is 'B1950'": GOOD_STK.replace("ICRF", "B1950"),
    r"time system 'MET'": oem(SHORT, TIME_SYSTEM="MET"),
    r"REF_FRAME is missing": oem(SHORT, REF_FRAME=None),
    r"ScenarioEpoch is missing": ephemeris("EphemerisTimePosVel", SHORT, ScenarioEpoch=None),
    r"'DistanceUnits' is not a keyword": ephemeris("EphemerisTimePos", SHORT, DistanceUnits="km"),
    r"orbit.txt:17: the row does not start with a time": GOOD.replace("T06:02", "T06:62"),
    r"orbit.txt:17: the time is earlier": GOOD.replace("T06:02", "T05:02"),
    r"orbit.txt:27: expected a time and 6 or 9 numbers": GOOD + "2026-03-01T07:00:00 1 2 3\n",
    r"expected a number .* got 'nan'": GOOD + "2026-03-01T07:00:00 1 2 3 4 5 nan\n",
    r"no closed orbit. Check the units": oem(SHORT * [1, *[1e3] * 6]),
    r"not above the ground": files.stk_ephemeris(SHORT / [1, *[1e3] * 6]),
    r"perigee altitude is 50 km": oem(integrated(at_perigee(50, 900, 30), MINUTES)[20:60]),
    r"two histories for one time": oem(SHORT, SHORT),
    r"several objects": GOOD + oem(ELLIPSE[20:30], OBJECT_ID="2026-002A"),
    r"too far apart to show the velocity": ephemeris("EphemerisTimePos", FIXED[::20, :4]),
    r"no END Ephemeris": GOOD_STK[:-40],
    r"XML is malformed": files.oem_xml(SHORT)[:-40],
    r"orbit.txt:4: expected a time and 6": files.oem_xml(SHORT).replace("Y_DOT", "W_DOT"),
    r"has a DOCTYPE": files.oem_xml(SHORT).replace("\n", '<!DOCTYPE a [<!ENTITY b "c">]>', 1),
    r"Give it as tle": "CCSDS_OMM_VERS = 2.0\n",
}


@pytest.mark.parametrize("message", REFUSED)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, REFUSED[message])


@pytest.mark.parametrize("rival", [{"altitude": "500 km"}, {"inclination": 50}, {"ltdn": "10:30"}])
def test_an_ephemeris_settles_the_whole_orbit(tmp_path, rival):
    with pytest.raises(InputError, match="ephemeris is given too"):
        case_with(tmp_path, GOOD, **rival)


def test_a_budget_workbook_reads_back_as_its_case(tmp_path):
    case = case_with(tmp_path, oem(*raised()))

    tb.write_workbook(case, tmp_path / "budget.xlsx")

    assert tb.run(tmp_path / "budget.xlsx").worst_case == tb.run(case).worst_case
    assert not any(
        tmp_path.name in str(value)
        for name, value in stored(tmp_path / "budget.xlsx").items()
        if name.startswith("ephemeris")
    )

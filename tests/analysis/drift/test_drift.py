import json
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.integrate import simpson
from scipy.spatial.transform import Rotation
from scipy.special import ellipk

from support.reference import basilisk
from support.validation import Comparison
from torquebudget import EARTH_MU, InputError, drift, load_case
from torquebudget.dynamics.attitude import principal_angle

CASES = Path(__file__).parents[3] / "templates" / "cases"
BODY = {"i_xx": 50, "i_yy": 60, "i_zz": 20}
GRAVITY_ONLY = BODY | {"residual_dipole": 0, "rho": 0, "srp.enabled": False}


def turns(result):
    return Rotation.from_quat(np.roll(result.quaternion, -1, axis=1))


def sizes(vectors):
    return np.linalg.norm(vectors, axis=-1)


@pytest.mark.parametrize("case", basilisk("rigid_body")["cases"], ids=lambda case: case["name"])
def test_without_the_environment_it_follows_the_converged_history(case):
    (xx, xy, xz), (_, yy, yz), (_, _, zz) = case["inertia_kg_m2"]
    fields = {"i_xx": xx, "i_yy": yy, "i_zz": zz, "i_xy": xy, "i_xz": xz, "i_yz": yz}
    fields |= {
        "products": "tensor",
        "initial_rate [rad/s]": case["initial_rate_rad_s"],
        "body_torque": case["torque_body_Nm"],
        "modes": [
            {"name": "held", "pointing": "inertial", "quaternion": case["initial_quaternion"]}
        ],
    }
    times = case["time_s"]

    result = drift(load_case(fields), times[-1], "held", environment=False, samples=len(times))

    assert_allclose(result.time, times)
    assert principal_angle(result.quaternion, case["truth"]["quaternion"]).max() < 1e-11
    assert_allclose(result.rate, case["truth"]["rate_rad_s"], rtol=0, atol=1e-13)


@pytest.mark.parametrize("samples", [2, 7, None])
def test_the_summary_of_a_steady_spin_up_whatever_the_samples(samples):
    case = load_case(BODY | {"body_torque": [0, 0, 2e-4]})

    result = drift(case, 1234.5, environment=False, angle=2, samples=samples)

    assert result.time[-1] == 1234.5
    assert_allclose(result.summary.time_to_angle, np.sqrt(2 * np.radians(2) / 1e-5), rtol=1e-8)
    assert_allclose(result.summary.peak_rate, 1e-5 * 1234.5, rtol=1e-12)
    assert_allclose(
        result.summary.final_pointing_error, 1e-5 * 1234.5**2 / 2 - 2 * np.pi, rtol=1e-10
    )
    assert result.summary.peak_pointing_error > np.pi - 0.1  # passed between the samples


@pytest.mark.parametrize("swing_deg", [1, 40])
def test_gravity_gradient_libration_has_the_period_of_a_pendulum(swing_deg):
    radius, swing = 30_000e3, np.radians(swing_deg)  # so high that J2 moves the period by 1e-4
    mode = {"name": "tilted", "pointing": "nadir", "pitch": swing_deg}
    case = load_case(GRAVITY_ONLY | {"radius": radius, "inclination": 0, "modes": [mode]})
    motion = np.sqrt(EARTH_MU / radius**3)
    # Twice the pitch angle obeys the pendulum's equation, at n sqrt(3 (Ixx - Izz) / Iyy).
    period = 4 * ellipk(np.sin(swing) ** 2) / (motion * np.sqrt(3 * (50 - 20) / 60))

    result = drift(case, 3.2 * period, "tilted", samples=3201)

    pitch_rate = result.rate[:, 1] + motion
    (before,) = np.nonzero((pitch_rate[:-1] > 0) & (pitch_rate[1:] <= 0))
    before = before[result.time[before] > period / 2]
    share = pitch_rate[before] / (pitch_rate[before] - pitch_rate[before + 1])
    libration = Comparison("Drift: period of libration", "The pendulum's elliptic integral")
    assert len(before) == 3
    libration.close(np.diff(before + share) * result.time[1], period, 2e-4)
    assert_allclose(result.summary.peak_pointing_error, 2 * swing, rtol=2e-3)


def test_a_stable_body_holds_nadir():
    case = load_case(GRAVITY_ONLY | {"altitude": "500 km", "inclination": 50})

    result = drift(case, "6 h", "nadir", angle="1 deg")

    assert result.summary.time_to_angle is None
    assert "not reached" in repr(result)
    assert not any(level == "warning" for level, _ in result.checks)


def test_a_momentum_bias_is_not_passed_over_in_silence():
    result = drift(load_case(BODY | {"momentum_bias": [0, -2, 0]}), 10, environment=False)

    assert any(level == "warning" and "momentum_bias" in text for level, text in result.checks)


def test_a_tumble_comes_with_a_warning_that_its_peak_rate_is_one_of_many():
    result = drift(CASES / "smallsat.yaml", "4 h", "imaging")

    assert any(level == "warning" and "chaotic" in message for level, message in result.checks)


@pytest.mark.parametrize(
    ("name", "mode", "changes"),
    [
        ("smallsat", "off-nadir", {}),
        ("cubesat_6u", None, {"initial_rate": "0.3, -0.2, 0.4 deg/s"}),
        ("worked_example", "any", {"body_torque": [1e-5, 0, -2e-5]}),
    ],
)
def test_inertial_momentum_changes_by_the_integral_of_the_reported_torques(name, mode, changes):
    case = load_case(changes, base=CASES / f"{name}.yaml")

    result = drift(case, 5800, mode, samples=5801)

    momentum = turns(result).apply(result.rate @ case.inertia)
    sources = [torque for source, torque in result.torque.items() if source != "total"]
    impulse = simpson(turns(result).apply(sum(sources)), x=result.time, axis=0)
    assert sum(map(np.any, sources)) == 5
    assert_allclose(sum(sources), result.torque["total"])
    # The torque has corners, at each shadow's edge, that fall between the integrator's samples.
    balance = Comparison(
        "Drift: change of momentum in an orbit", "Simpson's integral of the reported torques"
    )
    balance.close(momentum[-1] - momentum[0], impulse, 1e-3)


def test_an_open_dipole_turns_the_body_as_fast_as_any_given_one():
    fields = GRAVITY_ONLY | {"altitude": "500 km", "inclination": 80, "raan": 20, "arg_perigee": 70}

    def turned(dipole):
        result = drift(load_case(fields | {"residual_dipole": dipole}), 300, samples=2)
        return result.summary.final_pointing_error

    given = [2 * v / sizes(v) for v in np.random.default_rng(3).normal(size=(40, 3))]

    assert 1 <= turned(2.0) / max(turned(list(dipole)) for dipole in given) < 1.1


def test_an_open_orbit_and_activity_turn_the_body_as_fast_as_given_ones():
    def turned(**given):
        case = load_case(given, base=CASES / "cubesat_6u.yaml")
        return drift(case, 100, "nadir", samples=2).summary.final_pointing_error

    nodes, perigees = np.random.default_rng(4).uniform(0, 360, (2, 12))
    given = [turned(raan=n, arg_perigee=p) for n, p in zip(nodes, perigees, strict=True)]

    assert turned() > max(*given, turned(activity="mean"))


def test_an_uncertain_centre_of_mass_gives_a_balanced_plate_its_torque():
    plate = {"shape": "plate", "size": [2, 3], "material": "absorber"}
    fields = GRAVITY_ONLY | {"radius": 42_164e3, "inclination": 0, "parts": [plate]}
    fields |= {"srp.enabled": True, "srp.earth": False, "epoch": "2027-01-03"}
    fields |= {"center_of_mass": [0, 0, 0], "center_of_mass_uncertainty": 0.1}
    case = load_case(fields | {"modes": [{"name": "sun", "pointing": "sun", "axis": "z"}]})

    result = drift(case, 10, "sun")

    at_perihelion = 4.56e-6 / 0.9833**2
    assert_allclose(sizes(result.torque["solar_pressure"][0]), at_perihelion * 6 * 0.1, rtol=2e-3)


def test_with_no_parts_the_worst_case_areas_still_give_torques():
    fields = {
        "solar_area": 2,
        "solar_lever": 0.6,
        "drag_area": 1,
        "drag_lever": 0.5,
        "drag_cd": 2.2,
    }
    fields |= {"altitude": "400 km", "residual_dipole": 0, "initial_rate": "1, 2, 3 deg/s"}

    result = drift(load_case(BODY | fields), 5600, samples=5000)

    solar, drag = (sizes(result.torque[key]).max() for key in ("solar_pressure", "aero_drag"))
    assert_allclose(solar, 4.56e-6 / 0.9833**2 * 2 * 2 * 0.6, rtol=2e-3)
    # At high activity the densest air at 400 km is 2.4e-11 kg/m3; one orbit comes near that.
    assert 0.6 < drag / (0.5 * 2.4e-11 * 7670**2 * 2.2 * 1 * 0.5) < 1
    assert any(level == "warning" and "no parts" in message for level, message in result.checks)
    assert any("polar orbit" in message for _, message in result.checks)


def test_a_sun_mode_does_not_mind_a_spin_about_the_sun_line():
    mode = {"name": "sun", "pointing": "sun", "axis": "-y"}
    case = load_case(BODY | {"altitude": 5e5, "modes": [mode], "initial_rate": "0, 3, 0 deg/s"})

    result = drift(case, "1 d", "sun", environment=False)

    assert_allclose(np.degrees(result.summary.final_pointing_error), 1.019, rtol=0.01)  # January


def test_a_timeline_is_the_reference_from_its_first_row(tmp_path):
    table = tmp_path / "turn.csv"
    rows = [f"{100 + t},{np.cos(t / 2000)},0,0,{np.sin(t / 2000)}" for t in (0, 500, 1000)]
    table.write_text("\n".join(["time,qw,qx,qy,qz", *rows]))
    fields = BODY | {
        "altitude": 5e5,
        "modes": [{"name": "t", "pointing": "timeline", "file": str(table)}],
    }

    along = drift(load_case(fields), 1000, "t", environment=False)
    behind = drift(load_case(fields | {"initial_rate": "0, 0, 0 deg/s"}), 1000, "t", False)

    assert along.summary.peak_pointing_error < 1e-9
    assert_allclose(behind.pointing_error, behind.time / 1000, atol=1e-9)


def test_memory_follows_the_samples_and_progress_is_reported():
    case, peaks, shares = load_case(BODY | {"initial_rate": "10, 20, 30 deg/s"}), [], []
    for duration in (1, 5e3, 1e5):
        shares.clear()
        tracemalloc.start()
        drift(case, duration, environment=False, samples=10, progress=shares.append)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()

    assert peaks[2] < 1.5 * peaks[1]
    assert len(shares) > 10
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_the_result_as_a_dict_a_table_and_in_a_notebook():
    case = load_case(BODY | {"name": "<b>", "initial_rate": "0, 0, 1 deg/s"})

    result = drift(case, 90, environment=False, samples=4)

    plain, table = json.loads(json.dumps(result.to_dict(), allow_nan=False)), result.to_frame()
    assert plain["time"] == [0, 30, 60, 90]
    assert_allclose(plain["quaternion"][-1], [0.5**0.5, 0, 0, 0.5**0.5])
    assert_allclose(table["mrp_z"], np.tan(np.radians(plain["time"]) / 4))
    assert_allclose(table["rate_z_rad_s"], np.radians(1))
    assert "&lt;b&gt;" in result._repr_html_()
    assert "Time to pass 5 deg      5 s" in repr(result)


@pytest.mark.parametrize(
    ("fields", "options", "advice"),
    [
        ({}, {}, "i_xx: missing"),
        (BODY, {"duration": 0}, "duration: must be"),
        (BODY, {"duration": float("nan")}, "duration: "),
        (BODY, {"duration": "2 yr"}, "duration: must be .* got 2 yr"),
        (BODY, {"angle": 200}, "angle: must be .*180"),
        (BODY, {"samples": 1}, "samples: must be a whole number from 2 to 1,000,000"),
        (BODY, {"samples": 2.5}, "samples: must be a whole number"),
        (BODY, {"mode": "nadr"}, "no mode 'nadr'.* Did you mean 'nadir'"),
        (BODY, {"mode": "nadir"}, "altitude: missing. Mode 'nadir' needs an orbit"),
        (BODY, {"environment": True}, "(?s)altitude: missing.*solar_area.*--no-environment"),
        (BODY | {"body_torque": [1, 0, 0]}, {"duration": "30 d"}, "turns .* Shorten it"),
    ],
)
def test_bad_input_is_refused_by_name(fields, options, advice):
    with pytest.raises(InputError, match=advice):
        drift(fields, **{"duration": 60, "environment": False, **options})

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from numpy.testing import assert_allclose
from scipy.optimize import linprog

from support.magnetic_control import (
    SAMPLES,
    b_dot_time,
    circular_track,
    smallest_bounding_dipole,
    wheel_peaks,
)
from support.reference import cases
from support.validation import Comparison
from torquebudget import run
from torquebudget.analysis.actuators.torquers import (
    detumble_field,
    detumble_time,
    dumping_dipole,
    useful_share,
)

ORBITS = 46  # three days
(WEAKEST,) = cases("traps", "magnetorquer_weakest_field")
(ALONG_FIELD,) = cases("traps", "magnetorquer_no_torque_along_B")
WORKED_EXAMPLE_TORQUE = 30 * 3e-5 / ALONG_FIELD["simple_value"]  # N m


def orbit_normal(track):
    return -track.nadir_attitude[0, 0, :, 1]


def test_a_field_that_turns_in_a_plane():
    angle = (np.arange(720) + 0.5) * np.pi / 360
    field = 3e-5 * np.column_stack([np.cos(angle), np.sin(angle), 0 * angle])

    dipoles = dumping_dipole([[0, 0, 2.0], [2.0, 0, 0], [0, 0, 0]], field, 5.0)

    # About the normal all of the field counts; in the plane, the mean of |sin| does.
    assert_allclose(dipoles, 2 / (3e-5 * 3600) * np.array([1, np.pi / 2, 0]), rtol=1e-5)


def test_a_steady_field_cannot_dump_along_itself():
    field = np.tile([0, 0, 3e-5], (10, 1))

    across, along, slanting = dumping_dipole([[1, 0, 0], [0, 0, 1], [1, 0, 1]], field, 100.0)

    assert_allclose(across, 1 / (3e-5 * 1000), rtol=1e-9)
    assert min(along, slanting) > 1e5 * across


def test_a_momentum_that_lies_along_one_sample_of_the_field():
    field = 3e-5 * np.array([[0, 0, 1], [0.5**0.5, 0, 0.5**0.5]])

    dipole = dumping_dipole([0, 0, 1.0], field, [100.0, 200.0])

    # With u = (t, 0, 1), the integral is B (100 |t| + 141 |1 - t|), which is least at t = 1.
    assert_allclose(dipole, 1 / (3e-5 * 100), rtol=1e-4)


@pytest.mark.parametrize("inclination", [0, 10, 51.6, 97])
def test_the_dipole_is_that_of_the_best_plan_found_by_a_linear_program(inclination):
    rng = np.random.default_rng(int(inclination))
    field = circular_track(inclination, ORBITS).field[rng.integers(ORBITS), ::2]
    momentum, steps = rng.normal(size=3), rng.uniform(100, 300, len(field))
    # At each sample the dipole is a blend of 48 directions around the field.
    first = np.cross(field, rng.normal(size=3))
    first /= np.linalg.norm(first, axis=1, keepdims=True)
    second = np.cross(field, first) / np.linalg.norm(field, axis=1, keepdims=True)
    angles = np.arange(48)[:, None, None] * np.pi / 24
    impulses = np.cross(np.cos(angles) * first + np.sin(angles) * second, field) * steps[:, None]
    plan = linprog(
        np.r_[np.zeros(48 * len(field)), 1],
        A_ub=np.column_stack([np.tile(np.eye(len(field)), 48), -np.ones(len(field))]),
        b_ub=np.zeros(len(field)),
        A_eq=np.column_stack([impulses.reshape(-1, 3).T, np.zeros(3)]),
        b_eq=momentum,
    )

    # The 48-gon falls short of the circle by up to 0.2 %.
    best = Comparison("Dipole that dumps a momentum", "A linear program along ppigrf's field")
    best.close(dumping_dipole(momentum, field, steps), plan.fun, 2.2e-3)


@pytest.mark.parametrize("inclination", ALONG_FIELD["by_inclination"])
def test_the_worked_example_has_no_more_margin_than_the_field_across_the_axis_allows(inclination):
    track = circular_track(float(inclination), ORBITS)
    upper_bound = ALONG_FIELD["by_inclination"][inclination]["worst_orbit_margin"]
    momentum = WORKED_EXAMPLE_TORQUE * track.period * orbit_normal(track)

    any_start = sliding_window_view(track.field.reshape(-1, 3), (SAMPLES, 3))[::5, 0]

    margin = 30 / dumping_dipole(momentum, any_start, track.step).max()

    # The bound ignores the torque about the other two axes, which must be cancelled too.
    assert 0.9 * upper_bound < margin < upper_bound


def dipole_to_spare(inclination, about_normal):
    """Our smallest dipole, over the smallest with which a cross-product law holds the wheels."""
    track = circular_track(inclination, ORBITS)
    torque = 1e-4 * (orbit_normal(track) if about_normal else np.array([0.8, -0.36, 0.48]))
    ours = dumping_dipole(torque * track.period, track.field, track.step).max()
    return ours / smallest_bounding_dipole(track, torque)


@pytest.mark.parametrize("inclination", [97, 51.6, 2])
@pytest.mark.parametrize("about_normal", [True, False])
def test_a_cross_product_law_holds_the_wheels_with_our_dipole(inclination, about_normal):
    spare = dipole_to_spare(inclination, about_normal)

    assert spare >= 1
    model = "Smallest dipole, at 2, 51.6 and 97 degrees"
    Comparison(model, "A closed cross-product loop", "times its need").within(spare, 2)


def test_where_one_orbit_follows_the_magnetic_equator_our_dipole_errs_on_the_safe_side():
    # Sizing is for that orbit, which has 1 / 2.28 of the day's mean authority (traps.json). The
    # loop gets by on the mean, by storing more, so here we cannot be within a factor of 2 of it.
    assert dipole_to_spare(10, about_normal=True) > 2.28


@pytest.mark.parametrize("inclination", [97, 51.6, 2])
def test_torquers_that_a_budget_just_passes_hold_the_wheels(inclination):
    track = circular_track(inclination, ORBITS)
    case = {"radius": 6778e3, "inclination": inclination, "epoch": "2025-01-01", "lifetime": "1 yr"}
    case |= {
        "i_xx": 50,
        "i_yy": 20,
        "i_zz": 60,
        "residual_dipole": 0,
        "rho": 0,
        "srp.enabled": False,
    }
    case |= {"parts": [{"shape": "box", "size": [1, 1, 1]}], "center_of_mass": [0, 0, 0]}
    case |= {
        "modes": [{"pointing": "nadir", "pitch": 45}],
        "pointing_error": 0,
        "wheel_momentum": 1,
        "torquer_dipole": 1,
        "torquer_duty": 0.5,
    }
    # Pitched so, gravity gradient is 1.5 n^2 (Izz - Ixx), steadily about the orbit normal.
    torque = -1.5 * (2 * np.pi / track.period) ** 2 * (60 - 50) * orbit_normal(track)

    margins = run(case).margins
    rating = 1 / margins["torquer"].ratio

    assert 1 <= 0.5 * rating / smallest_bounding_dipole(track, torque) <= 2
    held = wheel_peaks(track, torque, np.array([0.5 * rating])).max()
    assert held <= margins["wheel_momentum"].required


@pytest.mark.parametrize("inclination", [0, 6, 10, 28.5, 51.6, 97])
def test_the_detumbling_field_is_the_least_over_all_axes(inclination):
    track = circular_track(inclination, ORBITS)
    field = track.field[:16]
    rng = np.random.default_rng(0)
    axes = np.concatenate([rng.normal(size=(1500, 3)), field.reshape(-1, 3), field.mean(axis=1)])
    axes /= np.linalg.norm(axes, axis=1, keepdims=True)
    across = np.sqrt(np.abs((field**2).sum(axis=-1, keepdims=True) - (field @ axes.T) ** 2))
    searched = across.mean(axis=1).min()
    weakest = 3e-5 * WEAKEST["true_over_simple"]

    assert 0.98 * searched < detumble_field(field, track.step) < 1.001 * searched
    assert weakest * useful_share(np.radians(inclination)) < searched


@pytest.mark.parametrize("dipole", [2.0, 15.0, 100.0])
@pytest.mark.parametrize("inclination", [2, 10, 51.6, 97])
def test_b_dot_is_done_within_the_estimate(inclination, dipole):
    track = circular_track(inclination, ORBITS)
    moments, rate = (24.0, 17.0, 19.0), np.radians(2)
    starts = [rate * np.array(axis) for axis in ([1.0, 0, 0], [0, 0, 1.0], [0.6, 0.64, -0.48])]
    field = detumble_field(track.field, track.step)
    weakest = np.linalg.norm(track.field, axis=-1).min()

    estimate = detumble_time(max(moments) * rate, dipole, field, weakest, track.period)
    flown = max(b_dot_time(track, moments, start, dipole) for start in starts)

    assert estimate > flown
    Comparison("Time to detumble", "A closed B-dot loop", "times its time").within(
        estimate / flown, 8
    )


def test_torquers_that_do_not_span_never_detumble():
    with np.errstate(divide="ignore"):
        assert detumble_time(1.0, np.float64(0), 2e-5, 2e-5, 5500.0) == np.inf

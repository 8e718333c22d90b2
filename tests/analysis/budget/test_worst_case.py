"""A case's worst case is a bound: each trap of the simple formulas, against its true value."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from support.cases import WORKED_EXAMPLE, assert_same_budget, random_worst_case, worked
from support.reference import cases
from torquebudget import EARTH_MU, load_case, run, worst_case_budget

OWN_ENVIRONMENT = dict.fromkeys(("rho", "b_field", "b_field_min", "solar_pressure"))


def trap(name):
    return cases("traps", name)[0]


def worst(**changes):
    return run(worked(**changes)).worst_case


def test_worked_example():
    budget = run(WORKED_EXAMPLE)

    assert_same_budget(
        budget.worst_case,
        worst_case_budget(6778e3, 60, 20, 2, 1, 0.6, 0.1, 3e-5, 3e-12, 2.2, 1, 0.5),
        1e-14,
    )
    assert_allclose(budget.worst_case["total_worst_case"], 1.876372e-4, rtol=5e-7)
    assert {name: round(ratio, 3) for name, ratio in budget.simple_margins.items()} == {
        "wheel_torque": 1065.886,
        "torquer": 4.796,
    }
    assert "Not assessed" in budget.verdict
    assert "Wheel momentum. " in budget.verdict


@pytest.mark.parametrize("case", cases("traps", "spread_"), ids=lambda case: case["id"])
def test_gravity_gradient_takes_the_widest_pair_of_moments(case):
    moments = {key: value for key, value in case["inputs"].items() if key != "radius_m"}
    found = worst(i_xx=None, i_yy=None, i_zz=None, **moments)
    assert_allclose(found["gravity_gradient"], case["true_value"], rtol=1e-11)


@pytest.mark.parametrize(("products", "sign"), [("tensor", 1), ("integral", -1)])
def test_products_of_inertia(products, sign):
    found = worst(i_xx=50, i_yy=48, i_zz=50, i_xz=-8 * sign, i_yz=6 * sign, products=products)
    assert_allclose(
        found["gravity_gradient"], trap("products_worst_case")["true_value"], rtol=1e-11
    )


@pytest.mark.parametrize("seed", range(1, 12, 2))
def test_gravity_gradient_is_the_largest_over_all_directions(seed):
    case = load_case(random_worst_case(seed) | {"theta": 45})
    budget = run(case)
    up = np.random.default_rng(seed).normal(size=(100_000, 3))
    up /= np.linalg.norm(up, axis=1, keepdims=True)
    torques = 3 * EARTH_MU / budget.cells["perigee_radius"] ** 3 * np.cross(up, up @ case.inertia)

    assert (
        0.999 < np.linalg.norm(torques, axis=1).max() / budget.worst_case["gravity_gradient"] <= 1
    )


@pytest.mark.parametrize("orbit", ["400x1500", "gto"])
def test_an_eccentric_orbit_is_taken_at_perigee_with_its_true_period(orbit):
    gravity, drag = trap(f"eccentric_gg_{orbit}"), trap(f"eccentric_drag_{orbit}")
    low, high = gravity["inputs"]["perigee_alt_m"], gravity["inputs"]["apogee_alt_m"]
    found = worst(
        altitude=None, perigee_altitude=low, apogee_altitude=high, b_field_min=None, rho=3e-11
    )
    circular_period = 2 * np.pi * np.sqrt((6378e3 + low) ** 3 / EARTH_MU)

    assert_allclose(found["gravity_gradient"], gravity["true_value"], rtol=1e-11)
    assert_allclose(found["aero_drag"], 10 * drag["true_value"], rtol=1e-11)
    assert_allclose(
        found["orbit_period_s"] / circular_period, drag["period_true_over_simple"], rtol=1e-11
    )


def test_the_air_turns_with_the_earth_only_where_that_adds_drag():
    case = trap("corotation_sso")
    still = case["simple_value"]
    found = [worst(inclination=degrees)["aero_drag"] for degrees in (97, 180, 0)]
    assert_allclose(
        found, [case["true_value"], still * case["retrograde_equatorial_ratio"], still], rtol=1e-9
    )


def test_left_to_itself_the_case_takes_a_bounding_environment():
    case = trap("worked_example_with_bounding_inputs")
    budget = run(worked(**OWN_ENVIRONMENT))

    # The reference searched a grid, in 2025; ours allows 1 % for what a grid misses.
    assert 1 <= budget.worst_case["total_worst_case"] / case["true_value"] < 1.02
    simple = budget.simple_margins["torquer"]
    assert 0.95 < simple / case["magnetorquer_margin_at_weakest_field"] <= 1
    assert (
        1
        <= budget.worst_case["solar_pressure"] / trap("perihelion")["with_panel_source_constant"]
        < 1.001
    )
    assert set(budget.derived) == {*OWN_ENVIRONMENT, "wind"}
    assert not budget.passes


def test_a_typed_value_wins_and_its_shortfall_is_stated():
    messages = " ".join(check.message for check in run(WORKED_EXAMPLE).checks)
    assert "rho is typed as 3e-12 kg/m3, but the orbit meets 2.4" in messages  # 2.41e-11 published
    assert "b_field is typed as 30 µT, but the orbit meets 54" in messages


def test_the_dipole_may_be_a_vector_or_come_from_the_mass():
    assert_allclose(worst(residual_dipole="300, 0, -400 mA m2")["magnetic_residual"], 0.5 * 3e-5)
    assert_allclose(worst(residual_dipole=None, mass=150)["magnetic_residual"], 1.5 * 3e-5)


def test_a_term_that_is_switched_off_is_zero_and_needs_no_inputs():
    gone = dict.fromkeys(("solar_area", "solar_lever", "drag_cd", "drag_area", "drag_lever"))
    found = worst(**gone, rho=0, srp={"enabled": False})
    assert (found["aero_drag"], found["solar_pressure"]) == (0, 0)
    assert_allclose(found["total_worst_case"], 7.680409e-5 + 3e-6, rtol=5e-7)


def test_where_some_factors_of_a_term_are_typed_the_rest_keep_it_a_bound():
    gone = dict.fromkeys(("solar_area", "solar_lever", "drag_cd", "drag_area", "drag_lever"))
    shape = gone | {
        "parts": [{"shape": "box", "size": [1, 2, 0.5]}],
        "center_of_mass": [0.1, 0.2, 0],
        "inclination": None,  # so that there is no sweep
    }
    derived = worst(**shape)

    partly = worst(**shape | {"solar_lever": 0.01, "drag_area": 0.1, "drag_cd": 2})
    assert_same_budget(partly, derived, 1e-12)

    wholly = run(worked(**shape | {"solar_lever": 0.01, "solar_area": 1}))
    assert_allclose(wholly.worst_case["solar_pressure"], 4.5e-6 * 2 * 0.01)
    assert any("the parts need" in check.message for check in wholly.checks)

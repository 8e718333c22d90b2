"""The ten functions against the published worked example, its identities and its refusals."""

import inspect
import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import torquebudget as tb
from support.cases import assert_same_budget
from support.validation import Comparison
from torquebudget.relations import RELATIONS

RADIUS = 6.778e6
N = 1.131401e-3
BUDGET = {
    "radius_m": RADIUS, "i_zz": 60, "i_yy": 20, "solar_area_m2": 2, "cos_incidence": 1,
    "solar_lever_m": 0.6, "residual_dipole": 0.1, "b_field": 3e-5, "rho": 3e-12, "drag_cd": 2.2,
    "drag_area_m2": 1, "drag_lever_m": 0.5,
}  # fmt: skip
PUBLISHED = {
    "mean_motion_rad_s": N,
    "orbital_velocity_m_s": 7668.635675,
    "orbit_period_s": 5553.455897,
    "gravity_gradient": 7.680409e-5,
    "solar_pressure": 1.08e-5,
    "magnetic_residual": 3e-6,
    "aero_drag": 9.703316e-5,
    "total_worst_case": 1.876372e-4,
    "dominant_source": "aero_drag",
    "disturbance_impulse_per_orbit": 1.042035,
}
SEVEN_FIGURES = 5e-7
GOOD = {
    "orbital_mean_motion": {"radius_m": RADIUS},
    "orbital_velocity": {"radius_m": RADIUS},
    "orbit_period_s": {"radius_m": RADIUS},
    "gravity_gradient_torque": {"n_orbital": N, "i_zz": 60, "i_yy": 20, "theta_deg": 45},
    "solar_pressure_torque": {
        "area_m2": 2,
        "cos_incidence": 1,
        "lever_arm_m": 0.6,
        "reflectivity": 1,
    },
    "magnetic_residual_torque": {"residual_dipole": 0.1, "b_field": 3e-5},
    "aero_drag_torque": {
        "rho": 3e-12,
        "velocity_m_s": 7668.635675,
        "cd": 2.2,
        "area_m2": 1,
        "lever_arm_m": 0.5,
    },
    "worst_case_budget": BUDGET | {"theta_deg": 45, "reflectivity": 1},
    "torque_margin": {"available": 0.2, "disturbance": 1.876372e-4},
    "disturbance_impulse": {"torque": 1.876372e-4, "period_s": 5553.455897},
}
OUT_OF_RANGE = {
    "radius_m": (6378e3, 400e3, -1), "n_orbital": (0, -N, 0.11), "theta_deg": (90.001, -91),
    "cos_incidence": (-0.01, 1.01), "reflectivity": (-0.01, 1.01), "residual_dipole": (-1e-9,),
    "b_field": (0, -3e-5, 0.3, 30_000), "torque": (-1e-9,),
}  # fmt: skip
ARGUMENTS = [(name, argument) for name, good in GOOD.items() for argument in good]


def call(name, **changes):
    return getattr(tb, name)(**GOOD[name] | changes)


def test_constants():
    constants = tb.EARTH_RADIUS_M, tb.EARTH_MU, tb.SOLAR_PRESSURE_PA, tb.THETA_WORST_DEG
    assert constants == (6378e3, 3.986004418e14, 4.5e-6, 45)


@pytest.mark.parametrize("name", GOOD)
def test_arguments_keep_their_names_and_order(name):
    names = list(inspect.signature(getattr(tb, name)).parameters)
    assert names in (list(GOOD[name]), [*GOOD[name], "body"])


def test_an_orbit_may_go_round_another_body():
    assert_allclose(
        tb.orbit_period_s([9_376e3], body="Mars"), [0.31891 * 86_400], rtol=5e-4
    )  # Phobos
    with pytest.raises(
        ValueError, match=r"radius_m\[1\] must be above 1737400 m.*the Moon's radius"
    ):
        tb.orbital_velocity([1.8e6, 100e3], "moon")
    with pytest.raises(ValueError, match="body must be one of earth, moon, mars, sun; got 'venus'"):
        tb.orbital_mean_motion(7e6, "venus")


def test_worked_example_has_ten_keys_in_order_with_the_defaults():
    budget = tb.worst_case_budget(*BUDGET.values())

    assert list(budget) == list(PUBLISHED)
    assert_same_budget(budget, PUBLISHED, SEVEN_FIGURES)
    assert budget == tb.worst_case_budget(**BUDGET, theta_deg=45, reflectivity=1)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("orbital_mean_motion", N),
        ("orbital_velocity", 7668.635675),
        ("orbit_period_s", 5553.455897),
        ("gravity_gradient_torque", 7.680409e-5),
        ("solar_pressure_torque", 1.08e-5),
        ("magnetic_residual_torque", 3e-6),
        ("aero_drag_torque", 9.703316e-5),
        ("torque_margin", 1065.886478),
        ("disturbance_impulse", 1.042035),
    ],
)
def test_each_function_gives_its_published_value(name, expected):
    assert type(call(name)) is float
    published = Comparison("The closed-form functions", "Their worked example, to seven figures")
    published.close(call(name), expected, SEVEN_FIGURES)


def test_torquer_margin_and_the_500_km_anchor():
    assert_allclose(tb.torque_margin(30 * 3e-5, 1.876372e-4), 4.796, rtol=2e-4)  # four figures
    n = tb.orbital_mean_motion(6.878e6)
    assert_allclose(tb.gravity_gradient_torque(n, 40, 20), 3.675e-5, rtol=2e-4)


def test_circular_orbit_identities():
    n = tb.orbital_mean_motion(RADIUS)
    assert_allclose(tb.orbital_velocity(RADIUS), n * RADIUS, rtol=1e-15)
    assert_allclose(tb.orbit_period_s(RADIUS), 2 * np.pi / n, rtol=1e-15)


def test_gravity_gradient_zeros_and_symmetry():
    name = "gravity_gradient_torque"
    assert call(name, theta_deg=0) == 0
    assert 0 < call(name, theta_deg=90) < 1e-15
    assert call(name, theta_deg=-45) == call(name) == call(name, i_zz=20, i_yy=60)


@pytest.mark.parametrize(
    ("name", "changes", "factor"),
    [
        ("gravity_gradient_torque", {"i_zz": 100}, 2),
        ("solar_pressure_torque", {"reflectivity": 0}, 0.5),
        ("solar_pressure_torque", {"cos_incidence": 0.25}, 0.25),
        ("solar_pressure_torque", {"area_m2": 8}, 4),
        ("magnetic_residual_torque", {"residual_dipole": 0.2}, 2),
        ("magnetic_residual_torque", {"residual_dipole": 0}, 0),
        ("aero_drag_torque", {"velocity_m_s": 2 * 7668.635675}, 4),
        ("disturbance_impulse", {"torque": 0}, 0),
    ],
)
def test_scaling_is_exact(name, changes, factor):
    assert call(name, **changes) == factor * call(name)


def test_total_is_the_exact_sum_and_equal_torques_give_a_margin_of_one():
    _, _, _, gravity, solar, magnetic, aero, total, _, _ = call("worst_case_budget").values()
    assert total == gravity + solar + magnetic + aero
    assert tb.torque_margin(total, total) == 1


def test_each_source_can_dominate_and_the_first_wins_a_tie():
    def dominant(**changes):
        return call("worst_case_budget", **changes)["dominant_source"]

    assert dominant(i_zz=600) == "gravity_gradient"
    assert dominant(solar_area_m2=200) == "solar_pressure"
    assert dominant(residual_dipole=100) == "magnetic_residual"
    tie = {"i_zz": 20, "rho": 1e-20, "solar_area_m2": 1, "solar_lever_m": 1, "reflectivity": 0}
    assert dominant(**tie, residual_dipole=1, b_field=4.5e-6) == "solar_pressure"


@pytest.mark.parametrize(("name", "argument"), ARGUMENTS)
def test_each_argument_refuses_what_is_not_physical(name, argument):
    never = (np.nan, np.inf, -np.inf, True, np.True_, "1", None, 1j, 10**400, [0.5, True])
    for value in (*OUT_OF_RANGE.get(argument, (0, -1)), *never):
        with pytest.raises(ValueError, match=f"^{argument}.* must be"):
            call(name, **{argument: value})


def test_refusals_give_advice_and_the_place_in_an_array():
    with pytest.raises(ValueError, match=r"radius_m must be above .* add the Earth's radius"):
        tb.orbital_mean_motion(400e3)
    fields = np.full(100_000, 3e-5)
    fields[70_000] = 30
    with pytest.raises(ValueError, match=r"b_field\[70000\] .* got 30\. Give it in tesla"):
        tb.magnetic_residual_torque(1, fields)
    with pytest.raises(ValueError, match=r"b_field\[1\]"):
        tb.magnetic_residual_torque(1, np.ma.array([3e-5, 3e-5], mask=[False, True]))
    with pytest.raises(ValueError, match="overflows"):
        tb.torque_margin(1e300, 1e-300)
    with pytest.raises(ValueError, match=r"do not match: available \(2,\), disturbance \(3,\)"):
        tb.torque_margin([1, 2], [1, 2, 3])


@pytest.mark.parametrize("name", sorted(GOOD.keys() - {"worst_case_budget"}))
def test_arrays_and_series_come_back_as_they_went_in(name):
    argument, value = next(iter(GOOD[name].items()))
    values = [value, 2 * value]
    one_by_one = [call(name, **{argument: v}) for v in values]

    array = call(name, **{argument: np.array(values)})
    series = call(name, **{argument: pd.Series(values, index=["a", "b"])})

    assert type(array) is np.ndarray
    assert list(series.index) == ["a", "b"]
    assert_allclose([array, series], [one_by_one] * 2, rtol=1e-15)


def test_a_budget_of_series_is_ten_series():
    budget = call("worst_case_budget", rho=pd.Series([3e-12, 3e-13], index=[7, 9]))
    assert all(list(column.index) == [7, 9] for column in budget.values())
    assert list(budget["dominant_source"]) == ["aero_drag", "gravity_gradient"]


def test_series_are_matched_by_label_and_never_by_position():
    available = pd.Series({"a": 6.0, "b": 8.0})
    assert tb.torque_margin(available, pd.Series({"b": 4, "a": 2})).to_dict() == {"a": 3, "b": 2}
    with pytest.raises(ValueError, match="index differs"):
        tb.torque_margin(available, pd.Series({"a": 2, "c": 4}))


def test_whole_numbers_do_not_overflow():
    radii = np.array([42_164_000], dtype=np.int32)
    # The Earth's rate (IERS); half a kilometre in the radius is 2e-5 of it.
    assert_allclose(tb.orbital_mean_motion(radii), 7.292115e-5, rtol=2e-5)


def test_firesat_slew():
    assert_allclose(tb.slew_torque(90, 30, 600), 5.24e-4, rtol=1e-3)  # printed to three figures
    assert_allclose(tb.slew_momentum(90, 30, 600), 5.24e-4 * 300, rtol=1e-3)


def test_every_relation_is_public_and_can_go_to_a_worker():
    for relation in RELATIONS.values():
        assert getattr(tb, relation.name) is relation is pickle.loads(pickle.dumps(relation))
        assert relation.name in dir(tb)


@pytest.mark.parametrize("bad", [-1e-300, -1.0, np.nan, -np.nan, np.inf, -np.inf])
def test_an_array_that_may_hold_zero_may_hold_nothing_below_it_and_nothing_endless(bad):
    dipoles = np.array([0.0, -0.0, 2.0, 1e300])
    assert tb.magnetic_residual_torque(dipoles, 1e-5)[:3].tolist() == [0, 0, 2e-5]
    with pytest.raises(ValueError, match=r"residual_dipole\[1\] must be"):
        tb.magnetic_residual_torque(np.array([2.0, 0.0, bad, 0.0])[::2], 1e-5)

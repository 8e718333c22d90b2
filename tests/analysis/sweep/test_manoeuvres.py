"""Laws with brief manoeuvres: their demands against closed forms, even steps and the flight."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
import yaml
from numpy.testing import assert_allclose
from scipy.integrate import cumulative_trapezoid
from scipy.spatial.transform import Rotation

import torquebudget
from support import missions, office, referee
from support.cases import worked
from torquebudget.analysis.budget.allowance import SEARCH_ALLOWANCE
from torquebudget.analysis.flight.mission import mission_of
from torquebudget.analysis.flight.modes import IMPLIED, covered_modes
from torquebudget.analysis.flight.spacecraft import spacecraft_of
from torquebudget.analysis.sweep.closed_loop import TORQUE_SCATTER
from torquebudget.core.frames import norm, unit
from torquebudget.core.resources import EXAMPLE_CASES

RATE, I_ZZ = np.radians(0.2), 1450


def example(name, mode=0, **changes):
    """With one of its modes alone."""
    fields = yaml.safe_load((EXAMPLE_CASES / f"{name}.yaml").read_text(encoding="utf-8"))
    return fields | {"modes": [fields["modes"][mode]]} | changes


@cache
def budget_of(name, mode):
    return torquebudget.run(example(name, mode))


def in_even_steps(case, scenario):
    """The wheels' largest torque and momentum in an orbit, from the attitudes and torques alone."""
    mission, craft = mission_of(case), spacecraft_of(case)
    time = np.linspace(0, mission.period, 20_001)
    _, motion, acting = scenario.course(mission, craft, scenario.conditions(mission, time))
    attitude = motion.inertial_from_body[0]
    torque = np.einsum("tij,tj->ti", attitude, scenario.settled(craft, acting).total[0])
    total = np.einsum("tji,tj->ti", attitude, cumulative_trapezoid(torque, time, axis=0, initial=0))
    turns = Rotation.from_matrix(attitude[:-1].swapaxes(1, 2) @ attitude[1:]).as_rotvec()
    wheels = (total[1:] + total[:-1]) / 2 - turns / time[1] @ case.inertia
    return norm(np.diff(wheels, axis=0)).max() / time[1], norm(wheels).max()


@pytest.mark.parametrize("which", [("navigation", 0), ("agile_imager", 0), ("agile_imager", 1)])
def test_even_fine_steps_meet_the_demands_and_no_other_pass_is_harder(which):
    budget, rng = budget_of(*which), np.random.default_rng(0)
    demands = budget.sweep.wheel_torque, budget.sweep.wheel_momentum
    for figure, demand in enumerate(demands):
        # The sweep's torque has a storm's wind in it, and these steps only the steady part.
        assert_allclose(
            in_even_steps(budget.case, demand.scenario)[figure], demand.value, rtol=0.02
        )
    for _ in range(4):
        driving = demands[0].scenario
        placement = driving.placement._replace(arg_perigee=rng.uniform(0, 2 * np.pi))
        other = replace(driving, turn=unit(rng.normal(size=4)), placement=placement)
        assert (
            in_even_steps(budget.case, other) <= 1.01 * np.array([d.value for d in demands])
        ).all()


def test_a_navigation_satellite_demands_its_own_turn_and_the_flight_confirms_it():
    orthogonal = {"wheel_layout": "orthogonal"}
    budget = torquebudget.run(example("navigation", **orthogonal))
    torque, momentum = (budget.margins[f"wheel_{kind}"].required for kind in ("torque", "momentum"))
    steepest = 3 * np.sqrt(3) / 8 * RATE**2
    assert I_ZZ * RATE <= momentum <= 1.1 * I_ZZ * RATE
    allowances = SEARCH_ALLOWANCE * TORQUE_SCATTER
    assert I_ZZ * steepest <= torque <= 1.01 * allowances * I_ZZ * steepest  # 1 % is disturbance
    peaks = torquebudget.fly(budget.case, "2 d").peaks
    assert_allclose(max(p.value for p in peaks if p.kind == "torque"), I_ZZ * steepest, rtol=0.02)


@pytest.mark.parametrize("which", [("navigation", 0), ("agile_imager", 0), ("agile_imager", 1)])
def test_leaving_out_the_orbit_plane_is_no_milder(which):
    unswept = torquebudget.run(example(*which, inclination=None, ltan=None))
    assert unswept.sweep is None
    for name in ("wheel_torque", "wheel_momentum"):
        assert unswept.margins[name].required >= budget_of(*which).margins[name].required


@pytest.mark.parametrize(
    ("changes", "is_implied"),
    [
        ({}, True),
        ({"inclination": None}, True),
        ({"altitude": "600 km", "inclination": None, "ltan": "06:00"}, True),
        ({"altitude": "600 km", "inclination": None, "ltan": "10:30"}, False),
        ({"altitude": "35786 km", "inclination": 0.1}, False),
        ({"modes": [{"pointing": "nadir"}]}, False),
        ({"parts": [{"shape": "box", "size": [1, 1, 1]}]}, False),
    ],
)
def test_tracking_wings_imply_yaw_steering_where_the_sun_strays(changes, is_implied):
    case = torquebudget.load_case(example("navigation", modes=None) | changes)
    assert (IMPLIED in covered_modes(case)) == is_implied
    assert IMPLIED not in case.modes


@pytest.mark.parametrize("inclination", [56, None])
def test_implied_steering_enters_the_demands_with_a_note(inclination):
    budget = torquebudget.run(example("navigation", modes=None, inclination=inclination))
    assert budget.margins["wheel_momentum"].required >= I_ZZ * RATE
    assert any("also covers yaw_steering at 0.2 deg/s" in c.message for c in budget.checks)
    assert "modes" not in budget.case.given


def test_a_body_let_go_from_yaw_steering_starts_at_the_laws_rate():
    case = torquebudget.load_case(example("navigation", modes=None))
    drift = torquebudget.drift(case, "20 s", mode="yaw_steering", environment=False)
    assert drift.summary.peak_rate >= 2 * np.pi / mission_of(case).period * 0.999
    assert drift.summary.peak_pointing_error < np.radians(0.1)


def test_a_trade_of_typed_areas_follows_the_pass_to_a_lower_orbit():
    fields = worked(modes=[{"pointing": "target", "axis": "+z", "off_nadir": 30}], rho=None)
    table = torquebudget.trade(fields, {"altitude": ["400 km", "800 km"]}).table
    singles = [torquebudget.run(fields | {"radius": None, "altitude": h}) for h in (4e5, 8e5)]
    assert_allclose(table["wheel_torque_ratio"], [b.margins["wheel_torque"].ratio for b in singles])
    for budget, height in zip(singles, (4e5, 8e5), strict=True):
        speed = budget.cells["orbital_velocity_m_s"]
        assert 1 <= budget.cells["turning_rate"] / (speed / height) <= 1.3


def test_a_pyramid_that_manoeuvres_is_rated_for_sharing_by_least_squares():
    budget = budget_of("navigation", 0)
    # The pseudoinverse of a tight frame of four unit vectors has rows of length 3/4.
    assert_allclose(budget.margins["wheel_momentum"].available, 12 * 4 / 3)
    assert_allclose(budget.margins["wheel_torque"].available, 0.05 * 4 / 3)
    assert_allclose(budget.margins["wheel_momentum_one_failed"].available, 12 * (2 / 3) ** 0.5)


def test_the_smallest_redundant_array_can_share_a_turn_in_time():
    fields = referee.with_smallest_hardware(missions.mission(1, 18))
    assert fields["modes"][0]["pointing"] == "yaw_steering"
    assert referee.judged(fields, 20_000.0, seed=0)["saturations"] == []


@pytest.mark.parametrize("name", ["navigation", "agile_imager", "spinner"])
def test_an_example_passes_and_its_workbook_agrees(name, tmp_path):
    budget = torquebudget.run(EXAMPLE_CASES / f"{name}.yaml")
    assert budget.passes
    found = office.recalculated(torquebudget.write_workbook(budget.case, tmp_path / "budget.xlsx"))
    for cell, value in budget.sizing.items():
        assert_allclose(found[cell], value, rtol=1e-9, err_msg=cell)
    for margin, result in budget.margins.items():
        assert_allclose(found[f"{margin}_ratio"], result.ratio, rtol=1e-9)

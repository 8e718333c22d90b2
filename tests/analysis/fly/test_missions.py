"""The quick part of scripts/fly_missions.py: a few drawn missions, each flown for three days."""

import json

import fly_missions
import numpy as np
import pytest
from numpy.testing import assert_allclose

import torquebudget as tb
from support import missions, referee
from torquebudget.analysis.fly.draws import drawn
from torquebudget.analysis.fly.hardware import hardware_of
from torquebudget.analysis.fly.trip import Trip
from torquebudget.core.constants import DAY_S

SEED = 1


@pytest.mark.parametrize("index", range(3, 3 + len(missions.DRAWN_LAWS)))  # each pointing law
def test_the_smallest_hardware_that_passes_does_not_saturate_and_is_not_oversized(index):
    result = referee.judged(missions.mission(SEED, index), 3 * DAY_S, seed=index)

    assert result["saturations"] == []
    assert 1 <= result["oversize"].get("wheels", 1) <= 3  # a spinner has none


@pytest.mark.parametrize(
    "fields",
    [
        pytest.param(missions.mission(104, 21), id="a dump that relieves the wheels may pause"),
        pytest.param(missions.mission(104, 49), id="a mode carries a bias round six wheels"),
        pytest.param(missions.mission_at("sun", 1, 19), id="a slew carries a bias round"),
    ],
)
def test_hard_missions_do_not_saturate(fields):
    result = referee.judged(fields, 3 * DAY_S, seed=19)

    assert result["saturations"] == []


@pytest.mark.parametrize(
    ("body", "perigee", "apogee"), [("mars", 110, 30_000), ("mars", 200, 260), ("earth", 250, 310)]
)
def test_wheels_hold_a_storm_that_fills_the_pass_through_perigee(body, perigee, apogee):
    """The wing is edge-on to the flow, so most of its torque comes from a side wind."""
    fields = {
        "central_body": body, "perigee_altitude_km": perigee, "apogee_altitude_km": apogee,
        "inclination": 93, "lifetime": "20 d", "orbit_maintained": True,
        "mass": 200, "i_xx": 60, "i_yy": 40, "i_zz": 50, "center_of_mass": [0.02, 0, 0.05],
        "parts": [
            {"shape": "box", "size": [1, 1, 1]},
            {"shape": "plate", "size": [1, 2], "center": [0, 1.6, 0]},
        ],
        "modes": [{"pointing": "nadir"}],
        "wheel_layout": "pyramid", "wheel_torque": 1, "wheel_momentum": 100, "required_margin": 1,
        "thruster_force": 40, "thruster_lever": 0.5, "thruster_isp": 210,
    }  # fmt: skip

    result = referee.judged(fields, 2 * DAY_S, seed=1)

    assert result["saturations"] == []
    assert result["oversize"]["wheel_momentum"] < 1.5


def test_wheels_hold_what_a_dump_by_large_torquers_leaves_behind():
    """The torque is along a polar orbit's normal, so the remnant adds in full to what builds up."""
    fields = {
        "altitude_km": 800, "inclination": 90, "lifetime": "1 yr", "orbit_maintained": True,
        "solar_activity": "low", "mass": 10, "i_xx": 0.1, "i_yy": 0.1, "i_zz": 0.1,
        "center_of_mass": [0, 0, 0], "parts": [{"shape": "box", "size": [0.2, 0.2, 0.2]}],
        "residual_dipole": 0, "body_torque": [0, 1e-5, 0], "modes": [{"pointing": "nadir"}],
        "wheel_torque": 1, "wheel_momentum": 100, "torquer_dipole": 100, "dump_interval": "5 d",
        "required_margin": 1,
    }  # fmt: skip
    smallest = referee.with_smallest_hardware(fields)["wheel_momentum"]

    flight = tb.fly(fields | {"wheel_momentum": smallest}, "16 d")

    assert not flight.saturated
    assert_allclose(smallest, 1e-5 * 5 * DAY_S / 0.9, rtol=0.06)  # the search's allowance is 5 %


def test_a_slew_after_weeks_of_slow_dumps_finds_room_in_the_wheels():
    fields = referee.with_smallest_hardware(missions.mission(4127, 131))
    budget = tb.run(fields)
    trip = Trip.of(budget.case, budget.sweep.peak_torque.scenario, 30 * DAY_S)
    hardware = hardware_of(budget.case).with_failed(1)

    assert trip.with_slews(hardware).loads(hardware).saturation is None


def test_slews_wait_for_a_tip_off_to_be_dumped_in_a_mode_that_manoeuvres():
    case = tb.load_case(referee.with_smallest_hardware(missions.mission(60417, 32)))
    placed, scenario, _ = drawn(case, 30 * DAY_S, np.random.default_rng([60417, 32, 1]))
    trip, hardware = (
        Trip.of(placed, scenario, 10 * DAY_S, "tip-off"),
        hardware_of(case).with_failed(1),
    )

    slewed = trip.with_slews(hardware)

    assert slewed.manoeuvres[0].time > DAY_S  # it leaves 42 N m s, and the torquers give 0.6 mN m
    assert slewed.loads(hardware).saturation is None


def test_a_flight_says_when_it_saturates_only_after_the_mission_has_ended():
    fields = referee.with_smallest_hardware(missions.mission(270104, 168))  # its last day drives

    flight = tb.fly(fields, "30 d")

    assert flight.saturation.time > 20 * DAY_S
    assert any("only after the mission's end" in check.message for check in flight.checks)
    assert not tb.run(fields | {"lifetime": "0.6 yr"}).passes


def test_the_flight_from_the_driving_case_finds_wheels_that_are_too_small():
    three_wheels = {"wheel_layout": "orthogonal", "wheel_redundancy": False}
    fields = referee.with_smallest_hardware(missions.mission(SEED, 8) | three_wheels)

    assert not tb.fly(fields, "3 d").saturated
    assert tb.fly(fields | {"wheel_momentum": fields["wheel_momentum"] / 1.5}, "3 d").saturated


def test_the_script_resumes_and_splits_its_missions(tmp_path, capsys):
    results = tmp_path / "results.jsonl"
    saturation = {"flight": "earlier", "shares": {"momentum": 1.2}}
    earlier = {"seed": SEED, "index": 2, "days": 1.0, "flights": 1, "oversize": {"wheels": 0.8}}
    results.write_text(json.dumps(earlier | {"saturations": [saturation]}) + "\n")

    options = ["--seed", str(SEED), "--missions", "6", "--days", "1", "--part", "3/3"]
    status = fly_missions.main([str(results), *options])

    assert [json.loads(line)["index"] for line in results.read_text().splitlines()] == [2, 5]
    assert status == 1
    assert "1 of 1 SATURATE: earlier: momentum 120.0%" in capsys.readouterr().out

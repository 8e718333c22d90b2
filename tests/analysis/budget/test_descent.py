"""The verdict follows the orbit down. Expected values come from runs at the lower orbits."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import torquebudget as tb
from support import flight_files
from support.weather import csv_file, month_rows
from torquebudget.core.constants import DAY_S

TYPED = {
    "altitude": "450 km", "inclination": 51.6, "activity": "mean", "mass": 10, "i_xx": 0.19,
    "i_yy": 0.12, "i_zz": 0.1, "residual_dipole": 0.02, "solar_area": 0.1, "solar_lever": 0.02,
    "drag_area": 0.1, "drag_lever": 0.02, "drag_cd": 2.4, "wheel_torque": 0.004,
    "wheel_momentum": 0.1, "torquer_dipole": 1.5,
}  # fmt: skip
SWEPT = {name: value for name, value in TYPED.items() if not name.startswith(("solar", "drag"))} | {
    "center_of_mass": [0.003, -0.008, 0.015],
    "parts": [{"shape": "box", "size": [0.1, 0.226, 0.34]}],
    "modes": [{"pointing": "nadir"}],
}


def at(case, altitude):
    return tb.run(case | {"altitude": altitude, "orbit_maintained": True})


def least(budget):
    return min(margin.ratio for margin in budget.margins.values())


def test_with_no_lifetime_the_verdict_is_for_the_orbit_as_typed_and_says_so():
    budget = tb.run(TYPED)

    assert budget.margins == at(TYPED, 450e3).margins
    assert any("for the orbit as typed" in check.message for check in budget.checks)
    assert {"holds_down_to", "time_to_reentry"} <= budget.sizing.keys()


@pytest.mark.parametrize("case", [TYPED, SWEPT], ids=["typed", "swept"])
def test_a_lifetime_brings_the_lowest_orbit_into_the_verdict(case):
    case = case | {"lifetime": "300 d"}
    budget = tb.run(case)

    lowest = budget.sizing["lowest_altitude_reached"]
    assert 300e3 < lowest < 440e3
    assert budget.worst_case == at(case, 450e3).worst_case
    for name, margin in at(case, lowest).margins.items():
        assert_allclose(budget.margins[name].ratio, margin.ratio, rtol=0.01)
    assert budget.margins["torquer"].driver.startswith(f"Decayed to {lowest / 1e3:.0f} km")


@pytest.mark.parametrize(
    ("case", "caution_m"), [(TYPED, 2e3), (SWEPT, 50e3)], ids=["typed", "swept"]
)
def test_the_hardware_holds_down_to_the_altitude_that_is_reported_and_not_much_lower(
    case, caution_m
):
    altitude = tb.run(case).sizing["holds_down_to"]

    assert least(at(case, altitude - caution_m)) < 2 < 1.01 * least(at(case, altitude))


def test_a_spacecraft_that_falls_too_soon_fails_whatever_its_hardware_and_says_when():
    huge = TYPED | {"wheel_torque": 1e3, "wheel_momentum": 1e5, "torquer_dipole": 1e7}
    falling = huge | {"lifetime": "20 yr"}

    budget = tb.run(falling)

    assert [name for name, margin in budget.margins.items() if not margin.passes] == [
        "time_in_orbit"
    ]
    assert_allclose(
        budget.margins["time_in_orbit"].available, budget.sizing["time_to_reentry"], rtol=0.01
    )
    days = budget.margins["time_in_orbit"].available / DAY_S
    assert f"re-enters {days:,.0f} days into its mission" in budget.verdict
    assert "orbit_maintained or lowest_altitude" in budget.verdict
    assert tb.run(falling | {"orbit_maintained": True}).passes
    assert tb.run(falling | {"lowest_altitude": "300 km"}).passes


@pytest.mark.parametrize("lifetime", ["20 yr", None])
def test_control_is_needed_down_to_the_lowest_altitude_and_no_lower(lifetime):
    budget = tb.run(TYPED | {"lifetime": lifetime, "lowest_altitude": "380 km"})

    assert_allclose(least(budget), least(at(TYPED | {"lifetime": lifetime}, 380e3)), rtol=1e-6)


def test_a_maintained_orbit_costs_the_speed_that_drag_takes():
    budget = tb.run(TYPED | {"lifetime": "5 yr", "orbit_maintained": True})
    a_week = tb.run(TYPED | {"lifetime": "7 d"})

    # A circular orbit that loses da has lost n da / 2 of speed to drag.
    drop = 450e3 - a_week.sizing["lowest_altitude_reached"]
    lost = budget.worst_case["mean_motion_rad_s"] * drop / 2
    assert_allclose(budget.sizing["yearly_delta_v"], lost * 365.25 / 7, rtol=0.05)


def test_a_typed_density_keeps_its_ratio_to_the_model_on_the_way_down():
    case = TYPED | {"lowest_altitude": "380 km"}
    high, low = (at(TYPED, altitude).cells["rho_si"] for altitude in (450e3, 380e3))

    budget = tb.run(case | {"rho": 3 * high})

    assert_allclose(least(budget), least(at(TYPED | {"rho": 3 * low}, 380e3)), rtol=1e-6)


def test_a_phase_starts_where_the_one_before_it_ended():
    halves = [{"duration": "150 d"}, {"duration": "150 d"}]

    cut, whole = tb.run(TYPED | {"phases": halves}), tb.run(TYPED | {"lifetime": "300 d"})

    drops = [450e3 - budget.sizing["lowest_altitude_reached"] for budget in (cut, whole)]
    assert_allclose(*drops, rtol=0.02)


def test_columns_of_cases_decay_as_each_does_alone():
    base = TYPED | {"lifetime": "300 d"}
    rows = pd.DataFrame({"altitude_km": [350, 450, 450, 900], "drag_area": [0.1, 0.05, 0.1, 0.1]})

    table = tb.budget_table(rows, base)

    for row, found in zip(rows.to_dict("records"), table.to_dict("records"), strict=True):
        alone = tb.run(tb.load_case(row, base))
        assert found["passes"] == alone.passes
        for name, margin in alone.margins.items():
            assert_allclose(found[f"{name}_ratio"], margin.ratio, rtol=0.01)


def test_the_time_to_reentry_is_that_of_the_first_phase_that_falls():
    low = {"name": "Parking", "duration": "1 yr", "altitude": "250 km"}
    budget = tb.run(TYPED | {"phases": [low, {"name": "Raised", "duration": "30 d"}]})

    alone = tb.run(TYPED | {"altitude": "250 km"})
    assert_allclose(budget.sizing["time_to_reentry"], alone.sizing["time_to_reentry"], rtol=1e-3)


def test_a_mission_that_ends_above_the_air_ends_with_its_last_phase():
    high = {"name": "Station", "duration": "100 d", "altitude": "35786 km"}
    budget = tb.run(TYPED | {"phases": [{"name": "Parking", "duration": "1 d"}, high]})

    assert not {"holds_down_to", "time_to_reentry"} & budget.sizing.keys()
    assert budget.profile.time[-1] == 101 * DAY_S


def test_the_demand_on_an_actuator_that_is_left_out_is_that_of_the_lowest_orbit():
    budget = tb.run(TYPED | {"lowest_altitude": "350 km"})

    expected = at(TYPED, 350e3).cells["thruster_required"]
    assert_allclose(budget.cells["thruster_required"], expected, rtol=1e-3)


def phased(*phases, **fields):
    rows = [{"name": f"p{n}", "duration": "1 yr"} | own for n, own in enumerate(phases)]
    return TYPED | fields | {"phases": rows}


def test_a_varied_altitude_is_handed_on_only_in_the_rows_where_the_orbits_are_the_same():
    case = phased({"altitude": "450 km"}, {})
    heights = [430e3, 450e3, 600e3]

    table = tb.budget_table(pd.DataFrame({"altitude": heights}), base=case)

    alone = [tb.run(case | {"altitude": h}).margins["wheel_momentum"].ratio for h in heights]
    assert_allclose(table["wheel_momentum_ratio"], alone, rtol=1e-3)


def test_the_lowest_altitude_does_not_excuse_a_fall_before_a_later_orbit():
    case = phased({"altitude": "300 km"}, {"altitude": "700 km"}, lowest_altitude="280 km")

    margin = tb.run(case).margins["time_in_orbit"]

    assert not margin.passes
    assert margin.smallest == margin.required == 2 * 365.25 * DAY_S


def test_a_lowest_altitude_above_the_orbit_is_remarked():
    budget = tb.run(TYPED | {"lifetime": "1 yr", "lowest_altitude": "500 km"})

    assert any("above the perigee" in check.message for check in budget.checks)


def test_a_phase_with_no_actuator_is_refused_where_others_have_one():
    case = phased({"wheel_torque": 0.004, "wheel_momentum": 0.1}, {})
    case = {name: v for name, v in case.items() if not name.startswith(("wheel", "torquer"))}

    with pytest.raises(tb.InputError, match=r"p1.*no actuator"):
        tb.run(case)


@pytest.mark.parametrize("name", ["rho", "lifetime"])
def test_a_tolerance_needs_one_centre_for_the_whole_mission(name):
    with pytest.raises(tb.InputError, match="centre it on"):
        tb.montecarlo(phased({"altitude": "700 km"}, {}), {name: "+-5%"}, 10)


def test_decay_after_an_ephemeris_meets_the_space_weather_of_its_own_dates(tmp_path):
    """The Sun is quiet for the four months on file, and then as active as the level ``high``."""
    radius, seconds = 6878e3, np.arange(0, 122 * DAY_S + 1, 1800)
    rate = np.sqrt(flight_files.MU / radius**3)
    out, along = (
        np.column_stack([np.cos(angle), 0.6 * np.sin(angle), 0.8 * np.sin(angle)])
        for angle in (rate * seconds, rate * seconds + np.pi / 2)
    )
    states = np.column_stack([seconds, radius * out, radius * rate * along])
    (tmp_path / "orbit.oem").write_text(flight_files.oem(states))
    months = month_rows("2026-01-01", [(65.0, 0)] * 6 + [(250.0, 45)] * 30)
    case = {k: v for k, v in TYPED.items() if k not in ("altitude", "inclination", "activity")}
    case |= {"ephemeris": str(tmp_path / "orbit.oem"), "lifetime": "200 d"}

    budget = tb.run(case | {"space_weather": str(csv_file(tmp_path, months))})

    steady = tb.run(case | {"activity": "high"})
    for name, start in (("lowest_altitude_reached", 500e3), ("time_to_reentry", seconds[-1])):
        assert_allclose(budget.sizing[name] - start, steady.sizing[name] - start, rtol=0.05)


def test_a_swept_orbit_decays_under_a_space_weather_file(tmp_path):
    months = month_rows("2024-01-01", [(140.0, 15)] * 16)
    case = SWEPT | {"epoch": "2024-02-01", "lifetime": "0.5 yr"}
    del case["activity"]

    budget = tb.run(case | {"space_weather": str(csv_file(tmp_path, months))})

    steady = tb.run(case | {"activity": "mean"})  # F10.7 140 and Ap 15
    reached = "decay_lowest_altitude_reached"
    assert_allclose(450e3 - budget.cells[reached], 450e3 - steady.cells[reached], rtol=0.05)

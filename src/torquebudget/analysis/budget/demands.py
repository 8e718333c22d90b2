"""From torques to hardware: what is demanded of each actuator, and what a unit of rating gives.

It joins the steps of `holding` and `manoeuvres`. The cells that no step gives are in `figures`.
"""

import numpy as np

from torquebudget.analysis.budget import spin
from torquebudget.analysis.budget.holding import HOLDING
from torquebudget.analysis.budget.manoeuvres import MANOEUVRES
from torquebudget.analysis.budget.sharing import STATES
from torquebudget.core.quantity import Numeric
from torquebudget.formulas.functions import BLANK, choose, given
from torquebudget.formulas.steps import Workings

DEMANDS = Workings(steps=[*HOLDING.steps, *MANOEUVRES.steps])
step, add = DEMANDS.step, DEMANDS.add

DEMANDS.section = "Holding a spin axis"
DEMANDS.include(spin.HOLDING)

DEMANDS.section = "Demands"


@step("Wheel torque, with a slew or the tip-off", "N m")
def torque_demand(
    carried_torque: Numeric,
    slewing_disturbance: Numeric,
    largest_slew_torque: Numeric,
    slew_turning_torque: Numeric,
    largest_slew_torque_across: Numeric,
    torque_after_tip_off: Numeric,
) -> Numeric:
    # Turning the stored momentum takes a torque across the slew's axis; most of its own is along.
    across = slew_turning_torque + largest_slew_torque_across
    at_right_angles = np.sqrt(largest_slew_torque**2 + across**2)
    in_line = largest_slew_torque + slew_turning_torque
    slewing = carried_torque + slewing_disturbance + np.minimum(at_right_angles, in_line)
    return np.maximum(slewing, torque_after_tip_off)


@step("Wheel momentum, with the bias and a slew or the tip-off", "N m s")
def momentum_demand(
    momentum_beside_slew: Numeric,
    largest_slew_momentum: Numeric,
    momentum_without_slew: Numeric,
    bias_size: Numeric,
) -> Numeric:
    slewing = momentum_beside_slew + largest_slew_momentum
    return bias_size + np.maximum(slewing, momentum_without_slew)


@step("Torquers must hold attitude themselves (1)")
def torquers_hold(has_wheels: Numeric, torquer_dipole_si: Numeric) -> Numeric:
    return (1 - has_wheels) * given(torquer_dipole_si)


@step("Dipole of the torquers", "A m2")
def dipole_demand(
    torquers_hold: Numeric,
    dumping_dipole: Numeric,
    holding_dipole: Numeric,
    unaided_slew_torque: Numeric,
    useful_field: Numeric,
    torquers_dump: Numeric,
    spin_dipole: Numeric,
    further_dipole: Numeric,
    burns_unaided: Numeric,
    largest_burn_torque: Numeric,
) -> Numeric:
    manoeuvres = unaided_slew_torque + burns_unaided * largest_burn_torque
    to_hold = holding_dipole + manoeuvres / useful_field
    to_dump = np.maximum(dumping_dipole, torquers_dump * spin_dipole) + further_dipole
    return np.maximum(to_dump, torquers_hold * to_hold)


@step("Field that the torquers push against (1 with a sweep)", "T")
def torquer_scale(swept: Numeric, useful_field: Numeric) -> Numeric:
    return choose(swept == 1, 1, useful_field)


@step("Torquer demand: in A m2 with a sweep, or else in N m")
def dumping_demand(
    dipole_demand: Numeric, torquer_scale: Numeric, body_has_field: Numeric, build_up: Numeric
) -> Numeric:
    return choose(body_has_field == 1, dipole_demand * torquer_scale, build_up)


@step("Torque of the thrusters", "N m")
def thruster_demand(
    has_wheels: Numeric,
    thruster_force_si: Numeric,
    peak_disturbance: Numeric,
    unaided_torque: Numeric,
    unaided_slew_torque: Numeric,
    spin_thrust: Numeric,
    bias_build_up: Numeric,
    burn_axis_torque: Numeric,
) -> Numeric:
    thrusters_hold = (has_wheels == 0) & given(thruster_force_si)
    usual = choose(thrusters_hold, unaided_torque + unaided_slew_torque, peak_disturbance)
    return np.maximum(usual, spin_thrust) + bias_build_up + burn_axis_torque


DEMANDS.section = "What each unit of rating gives"


@step("Share of the torquers' rating that can be used")
def torquer_share(
    torquer_factor: Numeric, torquer_duty_si: Numeric, body_has_field: Numeric
) -> Numeric:
    return body_has_field * torquer_factor * torquer_duty_si


@step("A storm can leave the torquers with no field, and nothing else holds attitude (1)")
def storm_defeats_torquers(
    torquers_hold: Numeric,
    torquers_dump: Numeric,
    b_field_min_si: Numeric,
    least_holding_field: Numeric,
) -> Numeric:
    return torquers_hold * torquers_dump * (b_field_min_si < least_holding_field)


@step("What each A m2 of torquer rating gives")
def torquer_authority(
    torquer_share: Numeric, torquer_scale: Numeric, storm_defeats_torquers: Numeric
) -> Numeric:
    return (1 - storm_defeats_torquers) * torquer_share * torquer_scale


def _array_authority(
    weakest: Numeric, demand: Numeric, in_slew: Numeric, other: Numeric
) -> Numeric:
    """The array's weakest direction, but more where a known load lies along a stronger one."""
    load = np.minimum(demand, np.maximum(in_slew, other))
    return choose(given(weakest) & (load > 0), weakest * (demand / load), weakest)


def _torque_authority(
    weakest: Numeric, demand: Numeric, beside_slew: Numeric, slew: Numeric, least: Numeric
) -> Numeric:
    return _array_authority(weakest, demand, beside_slew + slew, least)


def _on_faces(beside: Numeric, near: Numeric, far: Numeric, slope: Numeric) -> Numeric:
    """See `faces.Lines`."""
    return np.maximum(beside + near, slope * beside + far)


for state, words in STATES.items():
    name, label = f"wheel_torque{state}", f"Torque of all the wheels together{words}"
    loads = "torque_demand", "torque_beside_slew", f"{name}_slew", "torque_after_tip_off"
    add(f"{name}_authority", label, "wheels", _torque_authority, f"{name}_factor", *loads)

    name, label = f"wheel_momentum{state}", f"Momentum of all the wheels together{words}"
    for known, beside, when in (
        (f"{name}_slew", "momentum_beside_slew", "in a slew"),
        (f"{name}_bias", "momentum_without_slew", "outside slews"),
    ):
        lines = known, f"{known}_far", f"{known}_slope"
        add(f"{known}_load", f"Momentum to hold {when}{words}", "N m s", _on_faces, beside, *lines)
    loads = f"{name}_factor", "momentum_demand", f"{name}_slew_load", f"{name}_bias_load"
    add(f"{name}_authority", label, "wheels", _array_authority, *loads)

DEMANDS.section = "Simple margins, which are shown and not judged"


@step("Wheel rating over the worst-case total")
def simple_wheel_torque(wheel_torque_si: Numeric, total_worst_case: Numeric) -> Numeric:
    ratio = wheel_torque_si / total_worst_case
    return choose(given(wheel_torque_si) & (total_worst_case > 0), ratio, BLANK)


@step("Torquer rating times the weakest field, over that total")
def simple_torquer(
    torquer_dipole_si: Numeric, b_field_min_si: Numeric, total_worst_case: Numeric
) -> Numeric:
    ratio = torquer_dipole_si * b_field_min_si / total_worst_case
    return choose(given(torquer_dipole_si) & (total_worst_case > 0), ratio, BLANK)

"""What holding an attitude against the disturbances demands.

Each demand is first bounded from the worst case. Where there is a sweep, the sweep's figure takes
the bound's place.
"""

import numpy as np

from torquebudget.analysis.actuators.torquers import DUMP_DONE_SHARE, dumping_orbits, useful_share
from torquebudget.core.quantity import Numeric
from torquebudget.formulas.functions import BLANK, choose, given
from torquebudget.formulas.steps import Workings

HOLDING = Workings()
step, add = HOLDING.step, HOLDING.add

HOLDING.section = "Dumping momentum"


@step("The spacecraft has wheels (1)")
def has_wheels(
    wheel_torque_si: Numeric,
    wheel_momentum_si: Numeric,
    wheels_are_laid_out: Numeric,
    bias_size: Numeric,
) -> Numeric:
    are_rated = given(wheel_torque_si) | given(wheel_momentum_si)
    return 1 * (are_rated | (wheels_are_laid_out == 1) | (bias_size > 0))


@step("Torquers alone do the dumping (1)")
def torquers_dump(
    torquer_dipole_si: Numeric, thruster_force_si: Numeric, body_has_field: Numeric
) -> Numeric:
    return choose(given(thruster_force_si), 0, body_has_field * given(torquer_dipole_si))


@step("Share of the weakest field that torquers can use")
def useful_field_share(inclination_si: Numeric) -> Numeric:
    return useful_share(choose(given(inclination_si), inclination_si, 0))


@step("Field that torquers can use", "T")
def useful_field(useful_field_share: Numeric, b_field_min_si: Numeric) -> Numeric:
    # Where there is no field, a dipole that divides by this is huge rather than an error.
    return np.maximum(useful_field_share * b_field_min_si, 1e-30)


@step("Time that a dump by torquers needs", "s")
def dumping_lag(
    torquers_dump: Numeric,
    useful_field_share: Numeric,
    orbit_period_s: Numeric,
    body_spin: Numeric,
) -> Numeric:
    turns_of_planet = body_spin * orbit_period_s / (2 * np.pi)
    return torquers_dump * dumping_orbits(useful_field_share, turns_of_planet) * orbit_period_s


@step("Time between dumps", "s")
def holding_time(
    dump_interval_si: Numeric, orbit_period_s: Numeric, dumping_lag: Numeric, swept: Numeric
) -> Numeric:
    # A sweep starts each dump when it is due, and its momentum has whatever the dumps leave.
    asked = choose(given(dump_interval_si), dump_interval_si, orbit_period_s)
    return choose(swept == 1, asked, np.maximum(asked, dumping_lag))


HOLDING.section = "Upper limits, in any attitude"


@step("Fastest turn of the body", "rad/s")
def turning_rate(
    orbital_velocity_m_s: Numeric, perigee_radius: Numeric, mode_rate: Numeric
) -> Numeric:
    return np.maximum(orbital_velocity_m_s / perigee_radius, mode_rate)


@step("Eccentricity of the orbit")
def eccentricity_of_orbit(perigee_radius: Numeric, apogee_radius: Numeric) -> Numeric:
    return (apogee_radius - perigee_radius) / (apogee_radius + perigee_radius)


@step("Fastest change of the body's turn", "rad/s2")
def turning_acceleration(
    eccentricity_of_orbit: Numeric,
    perigee_rate: Numeric,
    mode_acceleration: Numeric,
) -> Numeric:
    return np.maximum(2 * eccentricity_of_orbit * perigee_rate**2, mode_acceleration)


@step("The body's own momentum in that turn", "N m s")
def turning_momentum(largest_moment: Numeric, turning_rate: Numeric) -> Numeric:
    return largest_moment * turning_rate


def gyroscopic(rate: Numeric, inertia_spread: Numeric) -> Numeric:
    """The largest w x I w, which is about an axis midway between two principal ones."""
    return rate**2 * inertia_spread / 2


@step("Torque to hold attitude, with no momentum stored", "N m")
def unaided_bound(
    peak_bound: Numeric,
    largest_moment: Numeric,
    turning_acceleration: Numeric,
    turning_rate: Numeric,
    inertia_spread: Numeric,
) -> Numeric:
    own_motion = largest_moment * turning_acceleration + gyroscopic(turning_rate, inertia_spread)
    return peak_bound + own_motion


@step("What a dump by torquers leaves, as a time of build-up beyond half a dump", "s")
def leftover_time(torquers_dump: Numeric, holding_time: Numeric, dumping_lag: Numeric) -> Numeric:
    left = holding_time * DUMP_DONE_SHARE / (1 - DUMP_DONE_SHARE)
    return torquers_dump * np.maximum(left - dumping_lag / 2, 0)


@step("Time until a dump starts to empty the wheels", "s")
def time_undumped(
    holding_time: Numeric,
    dumping_lag: Numeric,
    torquers_dump: Numeric,
    eccentricity_of_orbit: Numeric,
    orbit_period_s: Numeric,
    leftover_time: Numeric,
) -> Numeric:
    wait_for_perigee = torquers_dump * eccentricity_of_orbit * orbit_period_s
    between_dumps = np.maximum(holding_time, dumping_lag)
    return between_dumps + dumping_lag / 2 + leftover_time + wait_for_perigee


@step("Momentum that builds up in that time", "N m s")
def build_up_bound(steady_bound: Numeric, time_undumped: Numeric) -> Numeric:
    return steady_bound * time_undumped


@step("Wheel momentum to hold attitude", "N m s")
def momentum_bound(build_up_bound: Numeric, turning_momentum: Numeric) -> Numeric:
    return build_up_bound + turning_momentum


@step("Dipole that keeps up with the steady torque", "A m2")
def dipole_bound(steady_bound: Numeric, useful_field: Numeric) -> Numeric:
    return steady_bound / useful_field


@step("Torque of the torquers, which the wheels must take", "N m")
def dump_torque_bound(
    torquers_dump: Numeric,
    dipole_bound: Numeric,
    b_field_si: Numeric,
    dump_gain: Numeric,
    turning_rate: Numeric,
    momentum_bound: Numeric,
) -> Numeric:
    asked_by_law = dump_gain * turning_rate * momentum_bound
    return torquers_dump * np.minimum(dipole_bound * b_field_si, asked_by_law)


@step("Wheel torque to hold attitude", "N m")
def torque_bound(
    unaided_bound: Numeric,
    turning_rate: Numeric,
    build_up_bound: Numeric,
    dump_torque_bound: Numeric,
) -> Numeric:
    return unaided_bound + turning_rate * build_up_bound + dump_torque_bound


@step("Dipole that holds attitude with no wheels", "A m2")
def unaided_dipole(unaided_bound: Numeric, useful_field: Numeric) -> Numeric:
    return unaided_bound / useful_field


HOLDING.section = "Holding attitude: from the sweep if there is one"


def _if_swept(
    swept: Numeric, torquers_dump: Numeric, prompt: Numeric, by_torquers: Numeric
) -> Numeric:
    return choose(swept == 1, np.maximum(prompt, torquers_dump * by_torquers), BLANK)


for kind, unit in (("torque", "N m"), ("momentum", "N m s")):
    cells = "swept", "torquers_dump", f"swept_wheel_{kind}", f"swept_dumped_{kind}"
    add(f"found_{kind}", f"Wheel {kind} that the sweep found", unit, _if_swept, *cells)


def _searched(
    swept: Numeric, found: Numeric, bound: Numeric, allowance: Numeric, bound_holds: Numeric
) -> Numeric:
    """A search may stop short of the worst, but the worst is not beyond a true bound."""
    ceiling = choose(bound_holds == 1, np.maximum(found, bound), allowance * found)
    return choose(swept == 1, np.minimum(allowance * found, ceiling), bound)


for name, label, unit, found, bound in (
    ("peak_disturbance", "Peak disturbance", "N m", "swept_peak_torque", "peak_bound"),
    ("build_up", "Steady build-up of momentum", "N m", "swept_secular_rate", "steady_bound"),
    (
        "unaided_torque",
        "Torque needed if there are no wheels",
        "N m",
        "swept_unaided_torque",
        "unaided_bound",
    ),
    ("holding_torque", "Wheel torque", "N m", "found_torque", "torque_bound"),
    ("holding_momentum", "Wheel momentum", "N m s", "found_momentum", "momentum_bound"),
    (
        "dumping_dipole",
        "Torquer dipole that unloads the wheels",
        "A m2",
        "swept_torquer_dipole",
        "dipole_bound",
    ),
    (
        "holding_dipole",
        "Torquer dipole needed if there are no wheels",
        "A m2",
        "swept_holding_dipole",
        "unaided_dipole",
    ),
):
    add(name, label, unit, _searched, "swept", found, bound, "search_allowance", "bound_holds")

"""Figures that the live steps read but only Python can work out."""

import math
from functools import reduce
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from torquebudget.analysis.actuators.arrays import torquer_array, wheel_array
from torquebudget.analysis.actuators.torquers import DUMP_GAIN, HEADROOM
from torquebudget.analysis.actuators.wheels import capacity, capacity_one_failed
from torquebudget.analysis.budget.allowance import SEARCH_ALLOWANCE, search_allowance
from torquebudget.analysis.budget.bias import bias_figures
from torquebudget.analysis.budget.burns import burn_figures
from torquebudget.analysis.budget.demands import DEMANDS
from torquebudget.analysis.budget.dumping import DECAY, OUTCOMES, OVER_A_MISSION
from torquebudget.analysis.budget.margins import MARGINS
from torquebudget.analysis.budget.sharing import KINDS, STATES, cannot_trade, usable_faces
from torquebudget.analysis.budget.slews import Turn, slew_figures
from torquebudget.analysis.budget.spin import spin_figures, spins_of
from torquebudget.analysis.budget.worst_case import WORST_CASE
from torquebudget.analysis.flight.inputs import Inputs
from torquebudget.analysis.flight.modes import covered_modes
from torquebudget.case.manoeuvres import stiff_axis
from torquebudget.case.model import Case
from torquebudget.case.pointing.frames import Circuit
from torquebudget.environment.activity import STEADY_WIND_SHARE
from torquebudget.formulas.functions import BLANK, given
from torquebudget.formulas.steps import evaluate, leading_to

if TYPE_CHECKING:
    from torquebudget.analysis.sweep.result import Sweep


class Figure(NamedTuple):
    label: str
    unit: str = ""
    absent: Any = BLANK  # its value for a case that has no such thing


# The sweep's demands, by their names in `Sweep`.
SWEPT = {
    "peak_torque": Figure("Sweep: peak disturbance", "N m"),
    "unaided_torque": Figure("Sweep: torque with no momentum stored", "N m"),
    "wheel_torque": Figure("Sweep: wheel torque, with instant dumps", "N m"),
    "wheel_momentum": Figure("Sweep: wheel momentum, with instant dumps", "N m s"),
    "dumped_torque": Figure("Sweep: wheel torque, with dumps by torquers", "N m"),
    "dumped_momentum": Figure("Sweep: wheel momentum, with dumps by torquers", "N m s"),
    "torquer_dipole": Figure("Sweep: dipole that dumps the wheels", "A m2"),
    "holding_dipole": Figure("Sweep: dipole that holds attitude with no wheels", "A m2"),
}
FIGURES = {
    "body_mu": Figure("The planet's gravitational parameter", "m3/s2"),
    "body_radius": Figure("The radius that altitudes are measured from", "m"),
    "body_spin": Figure("The planet's rate of rotation", "rad/s"),
    "body_albedo": Figure("The share of sunlight that the planet returns at once"),
    "body_infrared": Figure("The pressure of the planet's heat at its surface", "Pa"),
    "body_has_field": Figure("There is a magnetic field for torquers to push against (1)"),
    "least_holding_field": Figure("Torquers alone can hold attitude down to a field of", "T", 0),
    "cruising": Figure("The spacecraft is in cruise (1)"),
    "radiation_off": Figure("Radiation pressure is switched off (1)"),
    "earth_is_covered": Figure("Planet radiation is off, or in the solar term (1)"),
    "body_torque_size": Figure("Size of the body torque", "N m"),
    "steady_wind_share": Figure("Share of a storm's wind that is steady", "", STEADY_WIND_SHARE),
    "mode_rate": Figure("Fastest turn in a mode's manoeuvres", "rad/s", 0),
    "mode_acceleration": Figure("Largest angular acceleration in a mode's manoeuvres", "rad/s2", 0),
    "dump_gain": Figure("Gain of the torquers' controller, over the orbit's rate", "", DUMP_GAIN),
    "wheels_are_laid_out": Figure("The wheels' axes are given (1)", "", 0),
    "wheel_torque_factor": Figure(
        "Torque of all the wheels, in their weakest direction", "wheels", 1
    ),
    "wheel_torque_one_failed_factor": Figure(
        "Torque of the wheels, with the worst one failed", "wheels"
    ),
    "wheel_momentum_factor": Figure(
        "Momentum of all the wheels, in their weakest direction", "wheels", 1
    ),
    "wheel_momentum_one_failed_factor": Figure(
        "Momentum of the wheels, with the worst one failed", "wheels"
    ),
    "torquer_factor": Figure("Dipole in the weakest direction", "torquers", 1),
    "largest_slew_torque": Figure("Largest slew torque", "N m", 0),
    "largest_slew_torque_across": Figure(
        "Largest slew torque at right angles to the slew's axis", "N m", 0
    ),
    "largest_slew_momentum": Figure("Largest slew momentum", "N m s", 0),
    "largest_slew_rate": Figure("Fastest slew", "rad/s", 0),
    "longest_slew": Figure("Longest slew", "s", 0),
    "wheel_torque_slew": Figure("Slew torque, as a load in the weakest direction", "N m", 0),
    "wheel_torque_one_failed_slew": Figure("That slew torque, with one wheel failed", "N m", 0),
    "wheel_momentum_slew": Figure("Slew momentum, as a load in the weakest direction", "N m s", 0),
    "wheel_momentum_one_failed_slew": Figure(
        "That slew momentum, with one wheel failed", "N m s", 0
    ),
    "slew_bias_torque": Figure("Largest torque to carry the bias round a slew", "N m", 0),
    "bias_size": Figure("Size of the momentum bias", "N m s", 0),
    "bias_across_turn": Figure(
        "Largest part of the bias at right angles to a mode's turn", "N m s", 0
    ),
    "bias_drift_rate": Figure(
        "Rate at which the bias must follow the orbit or the Sun", "rad/s", 0
    ),
    "bias_holds_attitude": Figure("The bias alone holds roll and yaw (1)"),
    "inertia_off_bias": Figure("Product of inertia at right angles to the bias", "kg m2", 0),
    "turns_off_bias": Figure("Momentum of modes and slews at right angles to the bias", "N m s", 0),
    **{
        f"wheel_momentum{state}_{name}": Figure(f"{label}{words}", unit, absent)
        for state, words in STATES.items()
        for name, label, unit, absent in (
            ("bias", "Bias, as a load in the weakest direction", "N m s", 0),
            ("bias_far", "Bias, towards the wheels' nearest limit", "N m s", 0),
            ("bias_slope", "Share of other momentum towards that limit", "", 1),
            ("slew_far", "Bias and slew, towards the wheels' nearest limit", "N m s", 0),
            ("slew_slope", "Share of other momentum towards that limit", "", 1),
        )
    },
    "largest_burn_torque": Figure("Largest torque of a burn", "N m", 0),
    "burn_axis_torque": Figure("Largest torque of a burn about a body axis", "N m", 0),
    "burn_impulse": Figure("Impulse of all the burns, added over the body axes", "N m s", 0),
    "brief_burn_momentum": Figure("Brief burns: most momentum gathered", "N m s", 0),
    "brief_burn_steady": Figure("Brief burns: largest steady torque", "N m", 0),
    "longest_brief_burn": Figure("Brief burns: the longest", "s", 0),
    "long_burn_torque": Figure("Long burns: largest torque", "N m", 0),
    "long_burn_steady": Figure("Long burns: largest steady torque", "N m", 0),
    "long_burn_swing": Figure("Long burns: momentum that comes back in each orbit", "N m s", 0),
    "dump_headroom": Figure(
        "Allowance for a real torquer controller over an ideal one", "", HEADROOM
    ),
    "slewed_wheel_momentum": Figure("Sweep: momentum in the modes that slew", "N m s"),
    "slewed_dumped_momentum": Figure(
        "Sweep: momentum in those modes, with dumps by torquers", "N m s"
    ),
    "swept": Figure("Demands come from the orbit sweep (1)", "", 0),
    "is_estimate": Figure("An edit has made the sweep's figures estimates (1)", "", 0),
    "search_allowance": Figure("Allowance for what the search may miss", "", SEARCH_ALLOWANCE),
    "bound_holds": Figure("No typed value is milder than the sweep's (1)", "", 0),
    "modes_turn": Figure("The body may turn with its orbit (1)", "", 1),
    "slews_leave_modes": Figure("Slews pass attitudes that were not swept (1)", "", 0),
    **{f"swept_{name}": figure for name, figure in SWEPT.items()},
    "swept_cyclic_momentum": Figure("Sweep: largest swing of momentum within an orbit", "N m s", 0),
    "swept_secular_rate": Figure("Sweep: steady build-up of momentum", "N m"),
    "swept_dumping_field": Figure("Sweep: mean field at right angles to the worst axis", "T"),
    "spin_momentum": Figure("Momentum of the spin", "N m s"),
    "slewed_spin_momentum": Figure("Momentum of a spin whose axis is slewed", "N m s", 0),
    "swept_spin_torque": Figure("Sweep: peak torque on the spinner", "N m", 0),
    "swept_spin_secular": Figure("Sweep: momentum that the spinner gains in an orbit", "N m s", 0),
    "swept_spin_cyclic": Figure(
        "Sweep: the spinner's swing of momentum within an orbit", "N m s", 0
    ),
    "swept_spin_dipole": Figure("Sweep: dipole that holds the spin axis", "A m2", 0),
}
# What a mission's phases and decay give: see `legs`, `envelope` and `descent`.
MISSION_FIGURES = {
    "enveloped": Figure("The margins are the least over phases or a decaying orbit (1)", "", 0),
    "time_needed_in_orbit": Figure("Time that the mission needs in orbit", "s", 0),
    "share_of_lifetime_flown": Figure("Share of the lifetime flown, if it re-enters too soon"),
    "reentry_driver": Figure("When it re-enters", "", ""),
    "mission_torquer_unit": Figure("Unit of the torquers' margin", "", ""),
    **{f"decay_{name}": Figure(label, unit) for name, (label, unit) in DECAY.items()},
    **{f"mission_{name}": Figure(*OUTCOMES[name][1:3]) for name in OVER_A_MISSION},
    **{
        f"{name}_mission_{part}": Figure(f"{margin.label}: {label}", "", absent)
        for name, margin in MARGINS.items()
        for part, label, absent in (
            ("required", "demand", BLANK),
            ("gain", "what a unit of rating gives", BLANK),
            ("rating", "the phase's own rating", BLANK),
            ("needs", "the phase's own required margin", BLANK),
            ("driver", "what drives it", ""),
        )
    },
}
FIGURES |= MISSION_FIGURES
# These have a cell beside them, ``<name>_driver``, that names the slew or the case that drives.
DRIVEN = (
    *("largest_slew_torque", "largest_slew_momentum", "largest_burn_torque", "burn_axis_torque"),
    *("brief_burn_momentum", "long_burn_torque", "long_burn_steady"),
    *(f"swept_{name}" for name in SWEPT),
)
_ABSENT = {name: figure.absent for name, figure in FIGURES.items()} | {
    f"{name}_driver": "" for name in DRIVEN
}

_TO_TIME_UNDUMPED = leading_to(
    [*WORST_CASE.steps, *DEMANDS.steps], ["time_undumped", "orbital_velocity_m_s"]
)


def figures(inputs: Inputs, sweep: "Sweep | None") -> dict[str, Any]:
    """Where the inputs hold arrays, so may these."""
    case = inputs.case
    found = _ABSENT | _environment(inputs) | array_figures(case) | _manoeuvres(inputs)
    found["search_allowance"] = search_allowance(case, sweep)
    found |= spin_figures(case, inputs.typed, sweep)
    found |= turn_figures(inputs, [Turn(case, inputs.values, slew) for slew in case.slews])
    found |= _swept(inputs, sweep) if sweep else {}
    if case.burns:
        cells = found | {f"{name}_si": value for name, value in inputs.values.items()}
        evaluate(_TO_TIME_UNDUMPED, cells)
        found |= {n: value for n, value in burn_figures(case, cells).items() if n in _ABSENT}
    return found


def turn_figures(inputs: Inputs, turns: list[Turn]) -> dict[str, Any]:
    """What these slews give, with any bias that the wheels carry through them."""
    found = slew_figures(turns) if turns else {}
    return found | (bias_figures(inputs, turns) if inputs.case.has_bias else {})


def _environment(inputs: Inputs) -> dict[str, Any]:
    case, body = inputs.case, inputs.case.body
    is_off = not case.srp_enabled or case.srp_earth == "false"
    is_derived = ~(given(inputs.typed["solar_area"]) & given(inputs.typed["solar_lever"]))
    return {
        "body_mu": body.mu,
        "body_radius": body.radius_m,
        "body_spin": body.spin_rate,
        "body_albedo": body.albedo + body.reradiated,
        "body_infrared": body.infrared_pa,
        "body_has_field": int(body.field is not None),
        "least_holding_field": _least_holding_field(case),
        "cruising": int(not body.has_orbits),
        "radiation_off": int(not case.srp_enabled),
        "earth_is_covered": 1 * (is_off | is_derived),
        "body_torque_size": math.hypot(*case.body_torque),
    }


def _least_holding_field(case: Case) -> float:
    """Where a storm leaves less than it takes, a greater one leaves none. A spinner can wait."""
    always_spins = len(spins_of(case)) == len(case.modes)
    if case.body.field is None or always_spins:
        return 0.0
    return case.body.field.storm_t


def array_figures(case: Case) -> dict[str, float]:
    """Capacities, in units of the rating that the case gives, or of the largest in its table."""
    found = {"torquer_factor": capacity(*torquer_array(case))} if case.torquers else {}
    if not (case.wheel_layout or case.wheels):
        return found
    has_whole_envelope = stiff_axis(case) is None and not cannot_trade(case)

    def factor(kind: str, one_failed: bool) -> float:
        if has_whole_envelope:
            return (capacity_one_failed if one_failed else capacity)(*wheel_array(case, kind))
        return float(usable_faces(case, kind, one_failed).distances.min())

    found["wheels_are_laid_out"] = 1
    for kind in KINDS:
        found[f"wheel_{kind}_factor"] = factor(kind, one_failed=False)
        if case.wheel_redundancy:
            found[f"wheel_{kind}_one_failed_factor"] = factor(kind, one_failed=True)
    return found


def _manoeuvres(inputs: Inputs) -> dict[str, Any]:
    case, values = inputs.case, inputs.typed
    if not (case.parts or "modes" in case.given):
        return {}
    circuit = Circuit.between(case.body, values["perigee_radius"], values["apogee_radius"])
    modes = covered_modes(case)
    fastest = [mode.law.fastest(mode, circuit) for mode in modes]
    rate, acceleration = (reduce(np.maximum, each) for each in zip(*fastest, strict=True))
    return {"mode_rate": rate, "mode_acceleration": acceleration}


def _swept(inputs: Inputs, sweep: "Sweep") -> dict[str, Any]:
    case, values = inputs.case, inputs.values
    ways = [way for mode in case.modes for way in mode.ways(case.start)]
    covers_every_attitude = any(way.covers_every_attitude for way in ways)
    is_worst_attitude = (
        (abs(values["theta"]) == np.pi / 4)
        & (values["cos_incidence"] == 1)
        & (values["reflectivity"] == 1)
    )
    found: dict[str, Any] = {
        "swept": 1,
        "bound_holds": 1 * (is_worst_attitude & inputs.is_never_milder),
        "modes_turn": int(any(way.rotates for way in ways)),
        "slews_leave_modes": int(bool(case.slews) and not covers_every_attitude),
        "swept_cyclic_momentum": max(row.cyclic_momentum for row in sweep.rows),
        "swept_secular_rate": sweep.secular_rate,
        "swept_dumping_field": sweep.dumping_field,
    }
    for name in SWEPT:
        demand = getattr(sweep, name)
        # Where the field keeps to one line no dipole is enough, and a cell cannot hold infinity.
        found[f"swept_{name}"] = min(demand.value, 1e30)
        found[f"swept_{name}_driver"] = str(demand)
    slewed = [own for mode, own in sweep.by_mode.items() if case.slews_in(mode)]
    if 0 < len(slewed) < len(sweep.by_mode):
        for name in ("wheel_momentum", "dumped_momentum"):
            found[f"slewed_{name}"] = max(own[name] for own in slewed)
    return found
